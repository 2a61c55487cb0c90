from datetime import datetime
from operator import not_
from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest
from ninja import Header
from pydantic import BaseModel, BeforeValidator, Field, StrictBool, StrictInt
from pydantic.json_schema import SkipJsonSchema

from characters import pictures
from characters.models import Membership, User, Visibility
from characters.models.encounters import MOST_IN_AN_ENCOUNTER
from characters.paste.reader import PASTE_LENGTH
from characters.sheets import schema
from characters.sheets.counters import PlannedCounter
from characters.sheets.harm import HarmPool
from characters.sheets.sheet import (
    MOST_POINTS,
    MOST_TAGS,
    Flag,
    PoolRow,
    Row,
    Sheet,
    TagRow,
    Trouble,
)
from characters.sheets.systems import DEFAULT_SYSTEM, SYSTEMS
from rolls.archive.format import RuleChanges, Settings
from rolls.cards import Card
from rolls.models import FREE
from rolls.rules.base import Outcome, Test
from rolls.rules.dice import MOST_DICE
from rolls.rules.typed import TYPED_LENGTH

Id = Annotated[str, BeforeValidator(str)]
PathId = Annotated[str, Field(examples=["1"])]
KEY_HEADER = Header("", alias="Idempotency-Key", max_length=255)
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_PICTURES = dict.fromkeys(pictures.ACCEPT.split(","), _BYTES)
TAKES_A_PICTURE = {"requestBody": {"required": True, "content": _PICTURES}}


class ApiRequest(HttpRequest):
    """A request whose token has been checked. For type checking only."""

    auth: User


def pk(opaque_id: str) -> int:
    if not (opaque_id.isascii() and opaque_id.isdecimal() and len(opaque_id) < 19):
        raise Http404
    return int(opaque_id)


class Error(BaseModel):
    detail: str


def answers(status: int, body: Any) -> dict[Any, Any]:
    return {status: body, frozenset({401, 403, 404, 409, 413, 422, 429}): Error}


class Me(BaseModel):
    id: Id
    username: str
    name: str


class NewCampaign(schema.Record):
    name: schema.Name
    system: schema.SystemKey = Field(DEFAULT_SYSTEM, examples=list(SYSTEMS))
    open_rolls: StrictBool = False
    show_harm: StrictBool = False
    rules: RuleChanges = {}
    harm_pool: HarmPool = HarmPool()


class CampaignChanges(Settings):
    """Only what is given changes. `rules` replaces the whole variant, but for the house rules."""

    name: schema.Name = Field(default_factory=str)


class CampaignOut(Settings):
    id: Id
    name: str
    system: str
    role: Literal["gm", "player"]
    invite_code: str | None = Field(description="For GMs only.")

    @classmethod
    def of(cls, member: Membership) -> "CampaignOut":
        campaign = member.campaign
        return cls(
            id=str(campaign.pk),
            name=campaign.name,
            system=campaign.system,
            role="gm" if member.is_gm else "player",
            invite_code=campaign.invite_code if member.is_gm else None,
            **dict(Settings.of_campaign(campaign)),
        )


class PasteIn(schema.Record):
    text: str = Field(max_length=PASTE_LENGTH)


class PastePreview(BaseModel):
    sheets: list[Sheet]
    warnings: list[str]
    problems: list[str] = Field(description="While there are any, the paste cannot be saved.")


class CharacterOut(BaseModel):
    id: Id
    format: str
    version: int
    system: str
    name: str
    concept: str
    notes: str | None = Field(description="For the owner and the GMs only.")
    traits: list[Row]
    skills: list[Row]
    trouble: Trouble | None
    pools: list[PoolRow] | None = Field(description="For the owner and the GMs only.")
    tags: list[TagRow] = Field([], description="Left out if there are none.", exclude_if=not_)
    colour: int | None = Field(
        None, description="From 0 to 11, if one was chosen.", exclude_if=lambda one: one is None
    )
    portrait_url: str | None = Field(None, description="It takes the same token.", exclude_if=not_)
    npc: Flag = False
    retired: Flag = False
    on_stage: bool | None = Field(
        None,
        description="For an NPC on stage, and in the reply to a move.",
        exclude_if=lambda value: value is None,
    )


class StageIn(schema.Record):
    on_stage: StrictBool


class PoolChange(schema.Record):
    name: schema.Name
    change: StrictInt = Field(ge=-MOST_POINTS, le=MOST_POINTS)
    reason: schema.Reason | None = None
    clamp: StrictBool = Field(False, description="Stop at the pool's limit, in place of a 409.")


class SceneIn(schema.Record):
    name: schema.OptionalName = Field(
        "", description="What players see. By default, the encounter's `scene_name`."
    )
    encounter: str | None = None


class PartIn(schema.Record):
    character: str
    copies: StrictInt | None = Field(
        None, description="Left out for the NPC itself.", exclude_if=lambda copies: copies is None
    )


class EncounterIn(schema.Record):
    name: schema.Name
    scene_name: schema.OptionalName = Field("", description="What players see its scene called.")
    notes: schema.Notes = ""
    cast: list[PartIn] = Field([], max_length=MOST_IN_AN_ENCOUNTER)
    counter: PlannedCounter | None = Field(None, description="It lasts as long as the scene.")
    # What the API gives out must be fit to send back.
    id: SkipJsonSchema[str | None] = None


class EncounterOut(BaseModel):
    id: Id
    name: str
    scene_name: str = Field("", description="Left out if there is none.", exclude_if=not_)
    notes: str
    cast: list[PartIn]
    counter: PlannedCounter | None = Field(None, exclude_if=not_)


class SceneChanges(schema.Record):
    """Only what is given changes."""

    round: StrictInt | None = Field(None, description="The next, the one before, or this one.")
    name: schema.OptionalName | None = Field(None, description="What players see. It may be empty.")


class ActedIn(schema.Record):
    acted: StrictBool


class SceneOut(BaseModel):
    name: str = Field(description="What players see. If that is empty, a GM gets the encounter's.")
    name_is_secret: bool = Field(False, description="Left out unless it is true.", exclude_if=not_)
    round: int
    acted: list[Id]
    on_stage: list[Id]


class ApplyIn(schema.Record):
    amount: StrictInt = Field(ge=-MOST_POINTS, le=MOST_POINTS, description="Negative heals.")
    pool: schema.OptionalName = Field("", description="The harm pool, unless one is named.")


class DiceIn(schema.Record):
    dice: str = Field(max_length=TYPED_LENGTH, examples=["2d6+1"])
    at: str | None = Field(None, description="A character to aim at.")
    label: schema.Label | None = None
    visibility: Annotated[Visibility, schema.ANY_CASE] = Visibility.PUBLIC


class RollIn(schema.Record):
    test: Annotated[Test, schema.ANY_CASE] = Test.STANDARD
    trait: schema.Label | None = None
    skill: schema.Label | None = None
    shift: StrictInt | None = Field(None, description="Five by Five. Positive is easier.")
    modifier: StrictInt | None = Field(None, description="Dicex and Rollover.")
    difficulty: StrictInt | None = Field(None, description="Dicex and Rollover.")
    defender: str | None = Field(None, description="A character to attack, for the difficulty.")
    at: str | None = Field(None, description="A character to aim at. It changes no number.")
    against: str | None = Field(None, description="A waiting hit, which makes this a defence.")
    label: schema.Label | None = None
    visibility: Annotated[Visibility, schema.ANY_CASE] = Visibility.PUBLIC
    faces: list[StrictInt] | None = Field(None, max_length=MOST_DICE, description="Real dice.")
    tags: list[schema.Label] | None = Field(
        None, max_length=MOST_TAGS, description="Exactly those that apply, if not the usual ones."
    )


class RerollIn(schema.Record):
    faces: list[StrictInt] | None = Field(None, max_length=MOST_DICE, description="Real dice.")


class VoidIn(schema.Record):
    reason: schema.Reason | None = None


class Earned(BaseModel):
    karma: int
    advancement: int


class OfferOut(BaseModel):
    cost: int
    outcome: Outcome


class RollOut(BaseModel):
    """What does not apply, or is hidden from the caller, is null."""

    id: Id
    time: datetime
    character: Id | None
    character_name: str
    rolled_by: str | None
    test: str | None
    trait: str | None
    skill: str | None
    tags: list[str] | None
    label: str | None
    at_name: str | None
    against: Id | None = Field(description="For a defence, the hit.")
    defence: Outcome | None = Field(description="For a hit, how the latest defence went.")
    dismissed: bool | None
    reroll_of: Id | None = Field(description="For a second try, the first.")
    rerolled: bool | None = Field(description="Whether a second try stands in its place.")
    round: int | None
    visibility: str | None
    revealed: bool
    voided: bool
    real_dice: bool | None
    faces: list[int] | None
    result: int | None
    target: int | None
    first_outcome: Outcome | None
    outcome: Outcome | None
    may_fumble: bool | None
    level: int | None
    earned: Earned | None
    offer: OfferOut | None
    may_reroll: bool | None = Field(description="Whether a second try is on offer to the caller.")
    spent: int | None

    @classmethod
    def of(cls, card: Card) -> "RollOut":
        with_karma = bool(SYSTEMS[card.system].points) and card.test != FREE
        earned = card.earned if with_karma else None
        renamed = {
            "time": card.created_at,
            "character": card.character_id,
            "rolled_by": card.roller_name,
            "at_name": card.at_name or None,
            "against": card.against_id,
            "reroll_of": card.reroll_of_id,
            "rerolled": None if card.secret else card.rerolled,
            "may_reroll": None if card.faces is None else card.may_reroll,
            "defence": card.defence or None,
            "trait": card.trait_name or None,
            "skill": card.skill_name or None,
            "tags": None if card.tags is None else card.tag_names,
            "first_outcome": card.first_outcome or None,
            "outcome": card.outcome or None,
            "may_fumble": card.may_fumble if with_karma else None,
            "earned": earned and Earned(karma=earned[0], advancement=earned[1]),
            "spent": card.spent if with_karma else None,
        }
        return cls.model_validate(vars(card) | renamed, from_attributes=True)


class RollPage(BaseModel):
    items: list[RollOut]
    next: str | None


class OddsIn(schema.Record):
    system: schema.SystemKey = Field(DEFAULT_SYSTEM, examples=list(SYSTEMS))
    rules: RuleChanges = {}
    value: StrictInt = Field(description="The Trait or the stat.")
    skill: StrictInt | None = Field(None, description="Trait + Skill.")
    difficulty: StrictInt | None = Field(None, description="Dicex and Rollover.")


class Odds(BaseModel):
    chance: str = Field(examples=["53/54"])
