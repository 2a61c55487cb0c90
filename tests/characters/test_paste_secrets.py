"""Nothing in a paste is lost, and nothing becomes public by a guess."""

import re
from itertools import count, product
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.paste.reader import read_paste
from tests.characters.test_paste import SKILLED, assert_only_in_the_notes, read

WRAPPERS = [
    *("[spoiler GM only]{}[/spoiler]", "[whisper Bob]{}[/whisper]", "[gm-only]{}[/gm-only]"),
    *("\\[spoiler\\]{}\\[/spoiler\\]", '[spoiler "Me"]{}[/spoiler]'),
    *("[spoiler]{}[/spoiler]", "[SPOILER=GM]{}[/SPOILER]", '[details="GM only"]{}[/details]'),
    *("[spoil]{}[/spoil]", "[hide]{}[/hide]", "[pm=Gail]{}[/pm]", "[ooc]{}[/ooc]", "‖{}‖"),
    *(">!{}!<", "<details><summary>GM</summary>{}</details>", "<!-- {} -->", "%%{}%%"),
    *("[spoiler]a [spoiler]b[/spoiler] {}[/spoiler]", "[b][spoil]{}[/spoil][/b]"),
]
PLACES = [
    *("Kit|Sly 4|{}", "Kit|{}|Sly 4", "Kit {}|Sly 4", "Kit|Sly 4 {}", "Kit|Sly 4|> {}"),
    *("Kit|Sly 4|Gear: rope, {}", "Kit|Sly 4|Gear:|Rope|{}", "Kit|Sly 4|Trouble: {}|Karma 2"),
    *("Name,Sly,Concept|Kit,4,{}", "[spoiler=Sheet]|Kit|Sly 4|[/spoiler]|{}"),
    "[sblock]Kit|Sly 4|{}[/sblock]",
]
SECRETS = ["the ferry", "|Sank the ferry|Skills: Ferrying the ferry 4|Name: \\ the ferry|"]


def pasted(text):
    return read(text.replace("|", "\n").replace("‖", "||"), SKILLED)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_what_is_wrapped_is_a_note_wherever_it_stands(wrapper):
    for place, secret in product(PLACES, SECRETS):
        [kit] = pasted(place.format(wrapper.format(secret)))
        assert (kit.name, [row.name for row in kit.traits]) == ("Kit", ["Sly"]), place
        assert_only_in_the_notes([kit], "the ferry")


@pytest.mark.parametrize(
    "text",
    [
        *("Kit|Sly 4|‖{}", "Kit|Sly 4|[spoiler]|{} (4)", "Kit|Sly 4|[details=GM]|Gear: {}"),
        *("Kit|Sly 4|::: spoiler GM|{} (4)|:::", "Kit|A kindly host|‖{}, rank 4‖"),
        *("Kit|Sly 4|Notizen: {}", "Kit|Sly 4|  Notizen: {}", "Kit|Geheimnis: {}|Sly 4"),
        *("Kit|Sly 4|Big 2|{}", "Kit|Sly 4|{}|Big 2", "Kit|Sly 4|Trouble: Lies|{}"),
        *("Kit|Sly 4|A fox.|Big 2|A bear.|{}", "Kit|Sly 4 - a fox|{}", "Kit|Sly\t4|Notizen\t{}"),
        *("Kit|Trait\tLevel\tGM notes|Sly\t4\t{}", "Kit|Trait,Level,Notizen|Sly,4,{}"),
        *("Name,Sly,Big,For the GM|Kit,4,3,{}", "Monster,Role,Secret|Kit,Scout,{}"),
        *("Kit|Sly 4|GM only:|Skills: {} 4", "Kit|Sly 4|Secret powers|{} (4)"),
        *("Kit|Sly 4|Geheim:|{} (4)", "Kit|Sly 4|Geheim: {} (4)", "Kit|Secretly {}|Sly 4"),
        *("Kit|Sly 4|Trouble:|‖x‖|{}", "Kit|Sly 4|Gear:|Rope|Contacts|{}"),
        *("Kit|Sly 4|Gear:|Rope|Hidden aim: {}", "Kit|Sly 4|Notes:|A spy.||Possessions: {}"),
        *("Kit|Sly 4|> GM only: {}", "Kit|Sly 4|> [!secret]|> {}", "Kit|Sly 4|  Secretly {}"),
        *("Kit|Sly 4|For the GM only:|Trouble: {}", "Kit|Sly 4|GM ONLY - no peeking|Gear: {}"),
        *("Kit|Sly 4|[hide]|{} 3", "Kit|[spoiler=Secret]|{} 3|Big 2[/spoiler]"),
        "Kit|[spoiler]A tale.|She sank {} when she was 5[/spoiler]|[spoiler]Sly 4, Big 2[/spoiler]",
        *("Kit|Sly 4|Background:|{} in the year 4", "Kit|Sly 4|Gear:|- Rope|{}"),
    ],
)
def test_what_may_be_secret_is_a_note(text):
    [kit] = pasted(text.format("the ferry"))
    assert kit.name == "Kit"
    assert_only_in_the_notes([kit], "the ferry")


def test_only_the_first_spoiler_that_holds_traits_is_opened_and_only_if_none_stands_outside():
    spoilers = "[spoiler]A tale.[/spoiler][spoiler=Me]\nSly 4\nBig 2[/spoiler]\n||Wolf 5, Bite 4||"
    paste = read_paste(SKILLED, f"Kit\n{spoilers}")
    assert [row.name for row in paste.sheets[0].traits] == ["Sly", "Big"]
    assert paste.warnings == ["Line 2: The spoiler “Me” holds the sheet, and is not kept secret."]
    [kit] = read(f"Kit\nTall 1\n{spoilers}", SKILLED)
    assert (len(kit.traits), kit.notes) == (1, "A tale.\nMe\nSly 4\nBig 2\nWolf 5, Bite 4")


def test_a_concept_that_sounds_secret_is_a_note_and_takes_no_trait_with_it():
    [kit] = pasted("Kit|Secret agent|Sly 4")
    assert (kit.notes, len(kit.traits)) == ("Secret agent", 1)


def test_empty_cells_between_pipes_are_no_spoiler():
    [kit] = read("|Name|Big|Sly|Loud|Concept|\n|Kit||4||A fox|", SKILLED)
    assert (kit.concept, kit.traits[0].name, kit.notes) == ("A fox", "Sly", "")


# Each @ becomes a word that the paste has nowhere else.
LINES = [
    *("@", "@ @ @ @ @.", "@ 4", "@ (3)*", "@: 2 (@)", "@ 2, @ 1", "@ 1/5", "@ 0/3 - @", "@ (D)"),
    *("  @", "> @", "- @", "* @", "**@**", "@:", "@: @", "", "Name: @", "Concept: @", "@ (NPC)"),
    *("Skills:", "Skills: @ 1", "Traits: @", "Gear:", "Gear: @, @ (1 easier)", "Conditions:"),
    *("Trouble:", "Trouble: @ - @", "Trouble: @ (D): @", "Notes:", "Notes: @", "GM only", "NPCs"),
    *("NPC: @", "NPC: no @", "Retired: @", "Age: @", "Defends with: @", "Whole sheet: @", "Name:"),
    *("@\t3\t@", "@\t@", "4\t2", "| @ | 2 |", "Trait\tLevel", "Name,@,@", "@,3,@", "@,@,2,@"),
    *("||@||", "[spoiler]@", "[/spoiler]", "[details]@[/details]", "\\ @ (2)", "Tag: \\ @"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=9))
def test_every_word_is_on_a_sheet_or_in_its_notes(lines):
    made = (f"zq{ascii_lowercase[n // 26]}{ascii_lowercase[n % 26]}" for n in count())
    text = re.sub("@", lambda _: next(made), "\n".join(lines))
    paste = read_paste(SKILLED, text)
    # Where there is a problem nothing is saved, and the text is still there.
    if not paste.problems:
        assert set(re.findall("zq..", text)) <= set(re.findall("zq..", repr(paste.sheets))), text
