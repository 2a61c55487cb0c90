"""A new column of `Roll` fails here until someone decides who sees it, and if files hold it."""

from dataclasses import fields

from rolls.archive.format import RollRecord
from rolls.cards import Card
from rolls.models import Roll
from rolls.visibility import NAME_FIELDS, NEEDS

COLUMNS = sorted(field.attname for field in Roll._meta.concrete_fields)

# `Viewer.card` passes these on only to the character's player and the GMs. The price is the offer.
FOR_THOSE_IN_CONTROL = ["price", "shortfall"]
# And this only to the target's player and the GMs.
FOR_THE_TARGET = ["applied"]
NEVER_SHOWN = [
    *("campaign_id", "revision", "off_stage", "in_the_open", "house_rules"),
    *("key", "fingerprint", "karma_owed", "at_id"),
]

# The file holds these under other names, or by where the roll stands in it.
EXPORTED_AS = {
    "session_id": "session",
    "character_id": "character",
    "trait_pk": "trait",
    "at_id": "at",
    "scene_id": "scene",
    "created_at": "events",
    "roller_name": "events",
}
WORKED_OUT_ON_IMPORT = [
    *("system", "position", "revision", "chance", "level", "may_fumble", "price"),
    *("skill_pk", "name_key", "label_key", "trait_key", "tag_key", "opens_round"),
]
OF_THIS_SERVER_ONLY = ["id", "campaign_id", "roller_id", "key", "fingerprint", "tags_off"]


def test_each_column_has_one_audience():
    assert sorted(
        [*NEEDS, *NAME_FIELDS, *FOR_THOSE_IN_CONTROL, *FOR_THE_TARGET, *NEVER_SHOWN]
    ) == sorted([*COLUMNS, "colour", "portrait_id"])
    assert not {field.name for field in fields(Card)} & set(NEVER_SHOWN)


def test_each_column_is_exported_or_left_out_on_purpose():
    by_name = RollRecord.model_fields.keys() - EXPORTED_AS.values()
    assert sorted([*by_name, *EXPORTED_AS, *WORKED_OUT_ON_IMPORT, *OF_THIS_SERVER_ONLY]) == COLUMNS
