import io
import os
from pathlib import Path

import pytest
from pypdf import PdfReader

from tests.browser.party import Party
from tests.servers import WREN


def rows(noun, count):
    return "\n".join(f"{noun} number {'x' * n} (3): {'and so on ' * 8}" for n in range(count))


CROWDED = (
    f"Crowded\nTraits:\n{rows('Trait', 10)}\nSkills:\n{rows('Skill', 10)}\n"
    f"Trouble: Curious\nWounds 1/5\nNotes:\n{'A long tale. ' * 700}"
)
FULLEST = (
    f"Fullest\nTraits:\n{rows('Trait', 40)}\nSkills:\n{rows('Skill', 40)}\nTrouble: Curious\n"
    + "".join(f"Pool {number} 1/5\n" for number in range(20))
    + f"Notes:\n{'A long tale. ' * 700}"
)
PRICE = "A new Skill at 1 costs 1"


def printed(page, name):
    for paper in ("A4", "Letter"):
        pdf = page.pdf(format=paper)
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder).mkdir(exist_ok=True)
            Path(folder, f"{name}-{paper}.pdf").write_bytes(pdf)
        [sheet] = PdfReader(io.BytesIO(pdf)).pages
        yield " ".join(sheet.extract_text().split())


@pytest.mark.parametrize(
    ("system", "text", "shows"),
    [
        ("five-by-five", WREN, ["Nimble 4 4 6 8 10 12 15", "Curious", "a 6 counts as 0", PRICE]),
        ("five-by-five", CROWDED, [f"Skill number {'x' * 9}", "A long tale", "and so on"]),
        (
            "five-by-five",
            FULLEST,
            [f"Skill number {'x' * 10}", "Pool 19", "a 6 counts as 0", PRICE],
        ),
        ("dicex", "Ilse\nAttack 10, Wits 1", ["Attack 10 3D6+1", "1D3-1", "Defence"]),
    ],
    ids=["usual", "crowded", "fullest", "dicex"],
)
def test_a_sheet_prints_on_one_page(devices, system, text, shows):
    party = Party(devices, system, (text, "Other\nWits 2"))
    page = devices.phone(party.pat)
    page.goto(f"{party.sheet_path}print/")
    for words in printed(page, text.split()[0]):
        assert [part for part in shows if part not in words] == []


@pytest.mark.parametrize("system", ["five-by-five", "five-by-five-ranked", "dicex", "rollover"])
def test_so_does_a_blank_one(devices, system):
    page = devices.laptop()
    page.goto(f"/rules/blank/{system}/")
    for words in printed(page, f"blank-{system}"):
        assert "Roll" in words
