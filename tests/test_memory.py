"""JSON whose shape would take far more memory than a real file of its size."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import AsyncMock

import pytest
from django.urls import reverse

from characters.errors import BadInput
from characters.sheets.schema import parse_json
from config.server.limits import BodyLimit
from rolls.archive import scanning
from rolls.archive.reading import read_campaign

_HEAD = '{"format": "fivefold.campaign", "version": 4, "name": "A", "system": "dicex",'
_HEAD += '"characters": [], "ledger": [], "sessions": [], "rolls": [],'
# Each is a start, what is repeated and how many megabytes of that, an end, and the refusal.
SHAPES = [
    ("[", "[],", 95, "0]", "not a campaign file"),
    ('{"data": [', "{},", 95, "0]}", "not a campaign file"),
    (_HEAD + '"data": [', "[[[]]],", 95, "0]}", "far larger"),
    (_HEAD, '"a": 0,', 95, '"a": 0}', "not a campaign file"),
    (_HEAD + '"rolls": [', "{},", 95, "{}]}", "rolls[0]"),
    (_HEAD + '"characters": [', '{"name":"a"},', 95, "{}]}", "holds up to 2,000"),
    (_HEAD + '"scenes": [', '{"falls": [' + "{}," * 9999 + "{}]},", 95, "{}]}", "an upload may"),
    (_HEAD + '"characters": [{"history": [', "{},", 0.3, "{}]}]}", "too many problems"),
    (_HEAD + '"name": "😀', "ab ", 95, '"}', "far larger"),
    (_HEAD + '"name": "😀', "ab ", 20, '"}', "far too long"),
]
_READ_UNDER_A_CAP = """
import json, resource, sys, django
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
django.setup()
from characters.errors import BadInput
from rolls.archive.reading import read_campaign
for start, repeated, megabytes, end, _ in json.load(sys.stdin):
    middle = repeated.encode() * int(megabytes * 2**20 / len(repeated))
    try:
        read_campaign(b"".join([start.encode(), middle, end.encode()]), 2000)
    except BadInput as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces this cap on memory")
def test_a_large_file_that_is_no_campaign_is_refused_within_a_gigabyte(tmp_path):
    settings = {"DJANGO_SETTINGS_MODULE": "config.settings", "FIVEFOLD_DATA_DIR": str(tmp_path)}
    read = subprocess.run(
        [sys.executable, "-c", _READ_UNDER_A_CAP],
        input=json.dumps(SHAPES),
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert read.returncode == 0, read.stderr
    for shape, refusal in zip(SHAPES, read.stdout.splitlines(), strict=True):
        assert shape[-1] in refusal


@pytest.mark.parametrize("window", range(13, 40))
def test_a_file_reads_the_same_wherever_a_window_ends(monkeypatch, window):
    data = json.loads(Path(__file__).with_name("files").joinpath("campaign-v3.json").read_bytes())
    raw = json.dumps(data | {"name": 'é "😀\\'}, ensure_ascii=bool(window % 2), indent=1).encode()
    whole = read_campaign(raw)
    monkeypatch.setattr(scanning, "_WINDOW", window)
    pieced = read_campaign(raw)
    assert (pieced.name, pieced.characters) == ('é "😀\\', whole.characters)
    assert list(pieced.rolls) == list(whole.rolls)


def test_a_request_is_limited_by_its_values_and_not_by_its_text():
    assert parse_json(json.dumps({"text": '",[{' * 50_000}).encode())["text"]
    with pytest.raises(BadInput, match="far more values"):
        parse_json(json.dumps({str(key): 0 for key in range(50_000)}).encode())


@pytest.mark.parametrize(
    ("route", "kind", "is_read"),
    [
        ("import-campaign", b"application/x-www-form-urlencoded", False),
        ("import-campaign", b"multipart/form-data; boundary=b", True),
        # As curl labels a file, unless it is told otherwise.
        ("api:import_campaign", b"application/x-www-form-urlencoded", True),
    ],
)
def test_only_a_file_gets_a_files_room(route, kind, is_read):
    headers = [(b"content-type", kind), (b"content-length", b"%d" % (95 * 2**20))]
    scope = {"type": "http", "method": "POST", "path": reverse(route), "headers": headers}
    receive = AsyncMock(return_value={"type": "http.disconnect"})
    asyncio.run(BodyLimit(AsyncMock())(scope, receive, AsyncMock()))
    assert receive.called == is_read
