"""A new column of `Roll` fails here until someone decides who sees it."""

from dataclasses import fields

from rolls.cards import Card
from rolls.models import Roll
from rolls.visibility import NAME_FIELDS, NEEDS

COLUMNS = sorted(field.attname for field in Roll._meta.concrete_fields)

# `Viewer.card` passes these on only to the character's player and the GMs. The price is the offer.
FOR_THOSE_IN_CONTROL = ["price", "shortfall"]
# And these only to the target's player and the GMs.
FOR_THE_TARGET = ["applied", "dismissed"]
NEVER_SHOWN = [
    *("campaign_id", "revision", "off_stage", "in_the_open"),
    *("key", "fingerprint", "karma_owed", "at_id", "roller_known_as"),
]


def test_each_column_has_one_audience():
    assert sorted(
        [*NEEDS, *NAME_FIELDS, *FOR_THOSE_IN_CONTROL, *FOR_THE_TARGET, *NEVER_SHOWN]
    ) == sorted([*COLUMNS, "defence", "known_id", "colour", "portrait_id"])
    assert not {field.name for field in fields(Card)} & set(NEVER_SHOWN)
