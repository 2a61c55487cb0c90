"""The campaign file. It holds no ids: one record points at another by its place in a list."""

from collections import Counter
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

from characters.models import Campaign, LedgerEntry, SheetChange, Visibility
from characters.models.encounters import MOST_ENCOUNTERS
from characters.models.pools import REASON_ROOM
from characters.models.sheets import COLOURS
from characters.sheets import schema
from characters.sheets.counters import CounterRow, PlannedCounter
from characters.sheets.harm import HarmPool
from characters.sheets.sheet import (
    MOST_POINTS,
    MOST_STORED_ROWS,
    MOST_TAGS,
    Looks,
    Round,
    Row,
    Sheet,
    SheetSnapshot,
    TagRow,
)
from characters.sheets.variants import HOUSE_RULES, RANGES, DoublesEarn
from characters.text import ROLLED_LINE_LENGTH, numbered
from rolls.models import RollEvent
from rolls.models.entries import MOST_RECIPIENTS
from rolls.rules.base import Outcome
from rolls.rules.dice import MOST_DICE, NOTATION_LENGTH

CAMPAIGN_FORMAT = schema.FileFormat(
    "fivefold.campaign",
    newest=4,
    wrong_kind='This is not a campaign file. One has "format": "fivefold.campaign" in it.',
)

# What a roll may point at among those before it.
EARLIER_ROLLS = ("against", "reroll_of")

Time = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 2, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]
Index = Annotated[StrictInt, Field(ge=0)]
Small = Annotated[StrictInt, Field(ge=0, le=999)]
LongReason = Annotated[str, StringConstraints(max_length=REASON_ROOM), schema.AS_LINE]
_Outcome = Annotated[
    Outcome | Literal[""], schema.one_of(f"This must be empty, or one of {', '.join(Outcome)}.")
]
_Rows = Annotated[list[Row], Field(max_length=MOST_STORED_ROWS)]
# Which keys are allowed depends on the system, so `Variant.read` checks them.
RuleChanges = Annotated[
    dict[str, Any],
    Field(description="What differs from the standard rules.", examples=[{"dice": "1D20"}]),
]


class Settings(schema.Record):
    allow_real_dice: StrictBool = True
    sheets_locked: StrictBool = False
    open_rolls: StrictBool = False
    show_harm: StrictBool = False
    manual_sessions: StrictBool = False
    allow_sharing: StrictBool = True
    doubles_earn: DoublesEarn = DoublesEarn.BOTH
    trouble_bonus: StrictBool = False
    zero_buys_critical: StrictBool = False
    starting_karma: Annotated[StrictInt, Field(ge=0, le=RANGES["starting_karma"][-1])] = 0
    rules: RuleChanges = {}
    harm_pool: HarmPool = HarmPool()

    @classmethod
    def of_campaign(cls, campaign: Campaign) -> "Settings":
        columns = (name for name in Settings.model_fields if name not in (*HOUSE_RULES, "rules"))
        rules = dict(campaign.rule_changes)
        house_rules = {name: rules.pop(name) for name in HOUSE_RULES if name in rules}
        return Settings(
            **{name: getattr(campaign, name) for name in columns}, **house_rules, rules=rules
        )


def as_columns(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings as a `Campaign` has them: all rules in one column, and the harm pool in three."""
    columns = dict(settings)
    harm_pool = {f"harm_{part}": one for part, one in columns.pop("harm_pool", {}).items()}
    house_rules = {name: columns.pop(name) for name in HOUSE_RULES if name in columns}
    return {"rule_changes": house_rules | columns.pop("rules", {})} | columns | harm_pool


class Signed(schema.Record):
    at: Time
    by: schema.OptionalName


class Change(Signed):
    kind: SheetChange.Kind = SheetChange.Kind.OTHER
    summary: Annotated[str, schema.AS_LINE]
    notable: StrictBool = False
    before: SheetSnapshot | None = None


class ShareRecord(schema.Record):
    attacker: Index
    share: Small


class GuiseRecord(Looks):
    name: schema.Name
    colour_chosen: StrictBool = False
    portrait_met: StrictBool = False


class CharacterRecord(Looks, Sheet):
    traits: _Rows = []
    skills: _Rows = []
    played_by: schema.OptionalName = ""
    claimable: StrictBool = False
    # False for a colour that it was given, which is left out where a reader would give the same.
    colour_chosen: StrictBool = True
    # An earlier character with the same portrait, which is written only once.
    portrait_of: Index | None = None
    # For an NPC off stage whose portrait the players have seen.
    portrait_met: StrictBool = False
    # False for an NPC that has not been on stage under its name.
    name_met: StrictBool = True
    guises: list[GuiseRecord] = []
    on_stage: StrictBool = False
    removed_pools: list[schema.Name] = []
    history: list[Change] = []
    # Before version 4, it was left out wherever the character's history and name told as much.
    is_copy: StrictBool | None = None
    copy_of: Index | None = None
    # Places among its skills, the characters and its traits.
    last_skill: Index | None = None
    last_defender: Index | None = None
    attack_stat: Index | None = None
    aims_at_fallen: StrictBool = False
    split: list[ShareRecord] = []
    # If it has left the stage or play during the running scene: how many rolls came before that.
    left_after: Index | None = None


class PartRecord(schema.Record):
    character: Index
    copies: StrictInt | None = None


class EncounterRecord(schema.Record):
    name: schema.Name
    scene_name: schema.OptionalName = ""
    notes: schema.Notes = ""
    cast: list[PartRecord] = []
    counter: PlannedCounter | None = None


class CounterRecord(CounterRow):
    removed: StrictBool = False
    ends_with_scene: StrictBool = False


class Line(Signed):
    # Left out for a counter.
    character: Index | None = None
    # Counted through the character's pools and then the removed ones, or through the counters.
    pool: Index
    kind: LedgerEntry.Kind
    amount: Annotated[StrictInt, Field(ge=-MOST_POINTS, le=MOST_POINTS)]
    # What it counts as when an earlier line is taken back, if not its amount.
    asked: Annotated[StrictInt, Field(ge=-MOST_POINTS, le=MOST_POINTS)] | None = None
    # It was typed as a new value.
    sets_balance: StrictBool = False
    reason: LongReason
    # Nobody gave a reason, so that holds only stock words.
    unexplained: StrictBool = False
    # Its counter was for the GMs only at the time.
    secret: StrictBool = False
    # It has been undone, or is itself an undo.
    settled: StrictBool = False
    # Left out where the pool still has this name.
    pool_name: schema.OptionalName = ""


class TickRecord(schema.Record):
    character: Index
    round: Round
    acted: StrictBool
    # How many of the campaign's rolls came before it, since a later test overrides it.
    after: Index


class EndedTagRecord(schema.Record):
    character: Index
    tag: TagRow


class FallRecord(schema.Record):
    line: Index
    round: Round
    name: schema.Name
    shown: StrictBool = False


class SceneRecord(schema.Record):
    """The last one is running if it has not ended. Only that has the lists below `falls`."""

    name: schema.OptionalName = ""
    gm_name: schema.OptionalName = ""
    round: Round = 1
    started_at: Time
    ended_at: Time | None = None
    falls: list[FallRecord] = []
    ticks: list[TickRecord] = []
    ended_tags: list[EndedTagRecord] = []
    # The encounters that have joined it, and the characters that they made.
    encounters: list[Index] = []
    copies: list[Index] = []


class Session(schema.Record):
    # Left out where it is one more than the last session's.
    number: Annotated[StrictInt, Field(ge=1, le=MOST_POINTS)] | None = None
    name: schema.OptionalName = ""
    summary: schema.Notes = ""
    notes: schema.Notes = ""
    started_at: Time
    # Written only for one with entries, which may have kept it going after its last roll.
    last_roll_at: Time | None = None
    ended_at: Time | None = None


class RequestRecord(schema.Record):
    character: Index
    # Those that were made together have the same, counted from 0.
    batch: Index
    label: schema.Label
    modifier: Annotated[StrictInt, Field(ge=-999, le=999)] = 0
    difficulty: Small | None = None
    hide_difficulty: StrictBool = False
    visibility: Visibility = Visibility.PUBLIC
    withdrawn: StrictBool = False


class Event(Signed):
    kind: RollEvent.Kind
    note: LongReason = ""
    ledger: list[Index] = []


class RulesUsed(schema.Record):
    doubles_earn_karma: StrictBool = True
    doubles_earn_advancement: StrictBool = True
    trouble_bonus: StrictBool = False
    zero_buys_critical: StrictBool = False

    @property
    def changes(self) -> dict[str, Any]:
        """The same as a variant has it."""
        changes = self.model_dump(exclude_defaults=True)
        if not changes.pop("doubles_earn_advancement", True):
            changes["doubles_earn"] = DoublesEarn.KARMA.value
        if not changes.pop("doubles_earn_karma", True):
            changes["doubles_earn"] = DoublesEarn.ADVANCEMENT.value
        return changes


def rules_in_a_file(rule_changes: dict[str, Any]) -> dict[str, Any]:
    """A roll's `house_rules` and its other `rules`."""
    rules = dict(rule_changes)
    house_rules = {name: rules.pop(name) for name in HOUSE_RULES if name in rules}
    if only := house_rules.pop("doubles_earn", None):
        house_rules["doubles_earn_karma"] = only == DoublesEarn.KARMA
        house_rules["doubles_earn_advancement"] = only == DoublesEarn.ADVANCEMENT
    return {"house_rules": house_rules, "rules": rules}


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
    # Left out where it is the defender's, unless that one is gone and another has its name.
    at_name: schema.OptionalName = ""
    # It was aimed at an NPC off stage, so `at_name` is nobody's name.
    at_off_stage: StrictBool = False
    round: Round | None = None
    applied: Annotated[str, StringConstraints(max_length=10_000), schema.AS_LINE] = ""
    dismissed: StrictBool = False
    label: Annotated[str, StringConstraints(max_length=ROLLED_LINE_LENGTH), schema.AS_LINE] = ""
    visibility: Visibility = Visibility.PUBLIC
    real_dice: StrictBool = False
    dice: Annotated[str, StringConstraints(max_length=NOTATION_LENGTH)]
    faces: Annotated[list[StrictInt], Field(max_length=MOST_DICE)]
    result: Annotated[StrictInt, Field(ge=-MOST_POINTS, le=MOST_POINTS)] | None = None
    first_outcome: _Outcome = ""
    karma_earned: Small = 0
    advancement_earned: Small = 0
    outcome: _Outcome = ""
    spent: Small = 0
    rerolled: StrictBool = False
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
    # Whom it is aimed at. Where an attack leaves this out, that is whoever has the defender's name.
    at: Index | None = None
    # For a defence, the hit's place among the rolls.
    against: Index | None = None
    # For a second try, the first one's place.
    reroll_of: Index | None = None
    scene: Index | None = None
    request: Index | None = None
    # Its place among the character's traits now, whatever it was called then.
    trait: Index | None = None
    # The same among its skills, where that has another name now.
    skill: Index | None = None
    # Its roller by the name in `played_by`, where that is not the one on the roll.
    roller_known_as: schema.OptionalName = ""
    # Places among its tags.
    tags_off: Annotated[list[Index], Field(max_length=MOST_TAGS)] = []
    house_rules: RulesUsed = RulesUsed()
    rules: RuleChanges = Field(default_factory=dict)
    imported: StrictBool = False
    # The first is the roll itself, and gives its time and who rolled.
    events: Annotated[list[Event], Field(min_length=1)]


class EntryRecord(Signed):
    """Those in the log come first, in its order. A handout that is not shown yet has no `after`."""

    # How many of the campaign's rolls came before it.
    after: Index | None = None
    session: Index | None = None
    scene: Index | None = None
    round: Round | None = None
    by_gm: StrictBool = False
    character: Index | None = None
    character_name: schema.OptionalName = ""
    text: schema.EntryText
    # In base64.
    picture: str = ""
    private: StrictBool = False
    to: Annotated[list[Index], Field(max_length=MOST_RECIPIENTS)] = []
    pinned: StrictBool = False
    edited: StrictBool = False


class GivenColours:
    """The colour that a reader gives each character in turn, where the file has none."""

    def __init__(self) -> None:
        self.used: Counter[tuple[object, int]] = Counter()

    def next_for(self, sheet: Sheet) -> int:
        """The one that is used least: by the party, then its numbered copies, then anyone."""
        groups = (True, numbered(sheet.name)[0], None)
        return min(COLOURS, key=lambda colour: [self.used[group, colour] for group in groups])

    def note(self, sheet: Sheet, colour: int) -> None:
        if not sheet.retired:
            groups = (not sheet.npc, numbered(sheet.name)[0], None)
            self.used.update((group, colour) for group in groups)


def places_by_name(names: Iterable[str]) -> dict[str, int | None]:
    """Each character's place by its name, or None where several have that name."""
    places: dict[str, int | None] = {}
    for place, name in enumerate(names):
        places[name] = None if name in places else place
    return places


class CampaignFile(schema.Record):
    format: Literal["fivefold.campaign"]
    version: Literal[1, 2, 3, 4]
    name: schema.Name
    system: schema.SystemKey
    settings: Settings = Settings()
    characters: Annotated[list[CharacterRecord], Field(fail_fast=True)]
    counters: Annotated[list[CounterRecord], Field(fail_fast=True)] = []
    ledger: Annotated[list[Line], Field(fail_fast=True)]
    sessions: Annotated[list[Session], Field(fail_fast=True)]
    encounters: Annotated[
        list[EncounterRecord], Field(max_length=MOST_ENCOUNTERS, fail_fast=True)
    ] = []
    scenes: Annotated[list[SceneRecord], Field(fail_fast=True)] = []
    requests: Annotated[list[RequestRecord], Field(fail_fast=True)] = []
    rolls: Annotated[list[RollRecord], Field(fail_fast=True)]
    entries: Annotated[list[EntryRecord], Field(fail_fast=True)] = []

    @model_validator(mode="before")
    @classmethod
    def _check_header(cls, data: Any) -> Any:
        return CAMPAIGN_FORMAT.check_header(data)
