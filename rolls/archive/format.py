"""The campaign file. It holds no ids: one record points at another by its place in a list."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AwareDatetime,
    Field,
    StrictBool,
    StrictInt,
    StringConstraints,
    model_validator,
)

from characters import schema
from characters.actions.editing import DUPLICATED
from characters.models import Campaign, LedgerEntry, Visibility
from characters.models.campaigns import MOST_STARTING_KARMA
from characters.models.encounters import MOST_ENCOUNTERS
from characters.models.pools import REASON_ROOM
from characters.sheet import MOST_POINTS, MOST_TAGS, Looks, Round, Sheet, Standing, TagRow
from characters.text import numbered
from rolls.models import RollEvent
from rolls.rules.base import Outcome
from rolls.rules.dice import MOST_DICE, NOTATION_LENGTH

CAMPAIGN_FORMAT = schema.FileFormat("fivefold.campaign", newest=3)

Time = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 2, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]
Index = Annotated[StrictInt, Field(ge=0)]
Small = Annotated[StrictInt, Field(ge=0, le=999)]
LongReason = Annotated[str, StringConstraints(max_length=REASON_ROOM), schema.AS_LINE]


class Settings(schema.Record):
    allow_real_dice: StrictBool = True
    sheets_locked: StrictBool = False
    open_rolls: StrictBool = False
    show_harm: StrictBool = False
    manual_sessions: StrictBool = False
    allow_sharing: StrictBool = True
    doubles_earn: Campaign.DoublesEarn = Campaign.DoublesEarn.BOTH
    trouble_bonus: StrictBool = False
    zero_buys_critical: StrictBool = False
    starting_karma: Annotated[StrictInt, Field(ge=0, le=MOST_STARTING_KARMA)] = 0


class Signed(schema.Record):
    at: Time
    by: schema.OptionalName


class Change(Signed):
    summary: Annotated[str, schema.AS_LINE]
    notable: StrictBool = False
    before: Standing | None = None


class CharacterRecord(Looks, Sheet):
    # False for a colour that it was given, which is left out where a reader would give the same.
    colour_chosen: StrictBool = True
    # An earlier character with the same portrait, which is written only once.
    portrait_of: Index | None = None
    # For an NPC off stage whose portrait the players have seen.
    portrait_met: StrictBool = False
    on_stage: StrictBool = False
    removed_pools: list[schema.Name] = []
    history: list[Change] = []
    # Left out where it can be guessed: a copy began as one, and still has a number.
    is_copy: StrictBool | None = None

    @property
    def looks_like_a_copy(self) -> bool:
        began = bool(self.history) and self.history[0].summary.startswith(f"{DUPLICATED}:")
        return self.npc and began and bool(numbered(self.name)[1])


class PartRecord(schema.Record):
    character: Index
    copies: StrictInt | None = None


class EncounterRecord(schema.Record):
    name: schema.Name
    notes: schema.Notes = ""
    cast: list[PartRecord] = []


class Line(Signed):
    character: Index
    # Counted through the character's pools, and on through the removed ones.
    pool: Index
    kind: LedgerEntry.Kind
    amount: Annotated[StrictInt, Field(ge=-MOST_POINTS, le=MOST_POINTS)]
    reason: LongReason
    # It has been undone, or is itself an undo.
    settled: StrictBool = False


class TickRecord(schema.Record):
    character: Index
    round: Round
    acted: StrictBool


class EndedTagRecord(schema.Record):
    character: Index
    tag: TagRow


class SceneRecord(schema.Record):
    """The last one is running if it has not ended. Only that has any of the lists."""

    name: schema.OptionalName = ""
    round: Round = 1
    started_at: Time
    ended_at: Time | None = None
    ticks: list[TickRecord] = []
    ended_tags: list[EndedTagRecord] = []
    # The encounters that have joined it, and the characters that they made.
    encounters: list[Index] = []
    copies: list[Index] = []


class Session(schema.Record):
    name: schema.OptionalName = ""
    summary: schema.Notes = ""
    notes: schema.Notes = ""
    started_at: Time
    ended_at: Time | None = None


class Event(Signed):
    kind: RollEvent.Kind
    note: LongReason = ""
    ledger: list[Index] = []


class RulesUsed(schema.Record):
    doubles_earn_karma: StrictBool = True
    doubles_earn_advancement: StrictBool = True
    trouble_bonus: StrictBool = False
    zero_buys_critical: StrictBool = False


class RollFacts(schema.Record):
    """The fields that are stored under the same names."""

    character_name: schema.Name
    by_gm: StrictBool = False
    npc: StrictBool = False
    off_stage: StrictBool = False
    in_the_open: StrictBool = False
    test: Literal["standard", "unskilled", "trouble", "free"]
    trait_name: schema.Label = ""
    trait_value: Small = 0
    skill_name: schema.Label = ""
    skill_value: Small = 0
    modifier: Annotated[StrictInt, Field(ge=-999, le=999)] = 0
    tags: Annotated[list[TagRow], Field(max_length=MOST_TAGS)] = []
    target: Small | None = None
    target_hidden: StrictBool = False
    defender_name: schema.OptionalName = ""
    # Left out where it is the defender's.
    at_name: schema.OptionalName = ""
    round: Round | None = None
    applied: Annotated[str, StringConstraints(max_length=10_000), schema.AS_LINE] = ""
    label: schema.Label = ""
    visibility: Visibility = Visibility.PUBLIC
    real_dice: StrictBool = False
    dice: Annotated[str, StringConstraints(max_length=NOTATION_LENGTH)]
    faces: Annotated[list[StrictInt], Field(max_length=MOST_DICE)]
    result: Annotated[StrictInt, Field(ge=-MOST_POINTS, le=MOST_POINTS)] | None = None
    first_outcome: Outcome | Literal[""] = ""
    karma_earned: Small = 0
    advancement_earned: Small = 0
    outcome: Outcome | Literal[""] = ""
    spent: Small = 0
    revealed: StrictBool = False
    fumble: StrictBool | None = None
    ruling_note: schema.Reason = ""
    voided: StrictBool = False
    void_reason: schema.Reason = ""
    shortfall: schema.Reason = ""
    karma_owed: Small = 0


class RollRecord(RollFacts):
    session: Index
    character: Index | None = None
    # Its target. Where an attack leaves this out, that is whoever has the defender's name.
    at: Index | None = None
    scene: Index | None = None
    # Its place among the character's traits now, whatever it was called then.
    trait: Index | None = None
    house_rules: RulesUsed = RulesUsed()
    imported: StrictBool = False
    # The first is the roll itself, and gives its time and who rolled.
    events: Annotated[list[Event], Field(min_length=1)]


def places_by_name(names: Iterable[str]) -> dict[str, int | None]:
    """Each character's place by its name, or None where several have that name."""
    places: dict[str, int | None] = {}
    for place, name in enumerate(names):
        places[name] = None if name in places else place
    return places


class CampaignFile(schema.Record):
    format: Literal["fivefold.campaign"]
    version: Literal[1, 2, 3]
    name: schema.Name
    system: schema.SystemKey
    settings: Settings = Settings()
    characters: Annotated[list[CharacterRecord], Field(fail_fast=True)]
    ledger: Annotated[list[Line], Field(fail_fast=True)]
    sessions: Annotated[list[Session], Field(fail_fast=True)]
    encounters: Annotated[
        list[EncounterRecord], Field(max_length=MOST_ENCOUNTERS, fail_fast=True)
    ] = []
    scenes: Annotated[list[SceneRecord], Field(fail_fast=True)] = []
    rolls: Annotated[list[RollRecord], Field(fail_fast=True)]

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, data: Any) -> Any:
        return CAMPAIGN_FORMAT.upgrade(data)
