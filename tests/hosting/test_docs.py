"""Examples in the docs, run as they stand there."""

import re
import shutil
import subprocess

import pytest

from characters.paste.reader import read_paste
from characters.sheets.schema import read_file
from characters.sheets.sheet import CharacterFile, check_sheet
from characters.sheets.systems import SYSTEMS
from tests.servers import ROOT, Visitor


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_session(sqlite_server):
    server = sqlite_server
    env = server.env | {"URL": server.url, "TOKEN": Visitor(server.url).sign_up().token}
    command = ["bash", "-euc", example("api.md", "sh")]
    printed = subprocess.check_output(
        command, env=env | {"no_proxy": "*"}, cwd=server.folder, encoding="utf-8"
    )
    for expected in ('"spent": 2', "failure,success", '"role": "gm"', '{"chance": "53/54"}'):
        assert expected in printed


def test_the_character_file():
    file = read_file(example("api.md", "json").encode(), CharacterFile)
    check_sheet(SYSTEMS[file.system], file)
    assert [pool.maximum for pool in file.pools] == [None, 5]


def test_the_pasted_character():
    paste = read_paste(SYSTEMS["five-by-five"], example("players.md", "text"))
    [wren] = paste.checked_sheets()
    assert (paste.warnings, wren.traits[0].description) == ([], "Light on her feet.")
    assert [row.name for row in wren.skills + wren.pools] == [
        "Lockpicking",
        "Bluff",
        "Karma",
        "Wounds",
    ]
