"""A sheet as a plain value. Forms, pasted text, files and the API all pass through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import not_
from typing import Annotated, Any, Literal, Protocol, TypeVar

from pydantic import Field, StrictBool, ValidationInfo, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from characters.errors import BadInput
from characters.sheets import schema
from characters.sheets.systems import ADVANCEMENT, KARMA, Scale, System
from characters.sheets.wording import MOST_PROBLEMS_SHOWN, path
from characters.text import fold

MOST_ROWS = 40
MOST_POOLS = 20
MOST_TAGS = 40
# In release 1.1, two edits could merge into more than `MOST_ROWS`. Such a sheet still has to open.
MOST_STORED_ROWS = 5 * MOST_ROWS
MOST_POINTS = 999_999
MOST_ROUNDS = 999
WHOLE_SCENE = "scene"
# The stylesheet has a colour for each of these, by its number.
COLOUR_NAMES = (
    *("Blue", "Green", "Purple", "Yellow", "Turquoise", "Red"),
    *("Orange", "Pink", "Brown", "Grey", "Lime", "Ink"),
)
CHARACTER_FORMAT = schema.FileFormat(
    "fivefold.character",
    newest=4,
    wrong_kind='This is not a character file. One has "format": "fivefold.character" in it.',
)

Points = Annotated[int, Field(ge=0, le=MOST_POINTS), schema.AS_WHOLE]
Flag = Annotated[StrictBool, Field(exclude_if=not_)]
# Ties an edited row to the stored one, so that a rename is not a removal and an addition.
StoredAs = Annotated[SkipJsonSchema[int | None], Field(exclude=True)]
Colour = Annotated[int, Field(ge=0, lt=len(COLOUR_NAMES)), schema.AS_WHOLE]
Round = Annotated[int, Field(ge=1, le=MOST_ROUNDS), schema.AS_WHOLE]
_Until = Annotated[
    Round | Literal["scene"] | None,
    schema.one_of(f'This must be a round from 1 to {MOST_ROUNDS}, or "{WHOLE_SCENE}".'),
    schema.ANY_CASE,
]


class Row(schema.Record):
    name: schema.TraitName
    value: Annotated[int, schema.AS_WHOLE]
    description: schema.Description = ""
    defence: Flag = False
    pk: StoredAs = None


class Trouble(schema.Record):
    name: schema.TraitName
    description: schema.Description = ""


class Counts(StrEnum):
    """Which way a pool moves as things get worse."""

    UP = "up"
    DOWN = "down"

    @classmethod
    def guess(cls, start: int, maximum: int | None) -> "Counts":
        """Hit Points and Arrows start high, and Wounds start low."""
        return cls.DOWN if start > (maximum or 0) // 2 else cls.UP


class PoolRow(schema.Record):
    name: schema.Name
    balance: Points = 0
    maximum: Points | None = Field(default=None, exclude_if=lambda maximum: maximum is None)
    counts: Annotated[Counts | None, schema.ANY_CASE] = Field(default=None, exclude_if=not_)
    harm: Flag = False
    pk: StoredAs = None

    def as_written(self, start: int | None = None) -> "PoolRow":
        """For a file or a text, which says how it counts only where a reader would guess wrong."""
        guess = Counts.guess(self.balance if start is None else start, self.maximum)
        return self.model_copy(update={"counts": None}) if self.counts == guess else self


class Use(StrEnum):
    """When a tag's modifier applies."""

    ALWAYS = "always"
    CHOSEN = "chosen"
    ONCE = "once"


class TagRow(schema.Record):
    name: schema.TraitName
    modifier: Annotated[int, schema.AS_WHOLE] = 0
    use: Annotated[Use, schema.ANY_CASE] = Use.CHOSEN
    description: schema.Description = ""
    # A timed tag's last round, or the whole scene.
    until: _Until = Field(default=None, exclude_if=not_)
    pk: StoredAs = None

    @field_validator("modifier", "description", mode="before")
    @classmethod
    def _null_is_none_given(cls, value: Any, info: ValidationInfo) -> Any:
        return cls.model_fields[info.field_name or ""].default if value is None else value

    def effect(self, system: System) -> str:
        """Such as "1 harder, always". Plain gear has none."""
        if not self.modifier:
            return ""
        return f"{system.modifier_words(self.modifier)}, {self.use}"

    @property
    def lasts(self) -> str:
        return lasting(self.until)


def lasting(until: int | str | None) -> str:
    if until == WHOLE_SCENE:
        return "to the scene's end"
    return f"to round {until}" if until else ""


class _Stat(Protocol):
    """A `Row`, or the stored `Trait` that it is read from."""

    @property
    def name(self) -> str: ...
    @property
    def defence(self) -> bool: ...


_AnyStat = TypeVar("_AnyStat", bound=_Stat)


def defending(stats: Sequence[_AnyStat]) -> _AnyStat | None:
    """The stat that is marked as defending or, failing that, named so."""
    marked = [stat for stat in stats if stat.defence]
    named = [stat for stat in stats if fold(stat.name) in ("defence", "defense")]
    return next(iter(marked + named), None)


def attacking(stats: Sequence[_AnyStat]) -> list[_AnyStat]:
    """The stats that a character may attack with: the one named Attack, or else all but Defence."""
    defence = defending(stats)
    others = [stat for stat in stats if stat is not defence]
    return [stat for stat in others if fold(stat.name) == "attack"] or others


class Sheet(schema.Record):
    name: schema.Name
    concept: schema.Concept = ""
    notes: schema.Notes = ""
    traits: list[Row] = Field(default=[], max_length=MOST_ROWS)
    skills: list[Row] = Field(default=[], max_length=MOST_ROWS)
    trouble: Trouble | None = None
    pools: list[PoolRow] = Field(default=[], max_length=MOST_POOLS + 2)
    tags: list[TagRow] = Field(default=[], max_length=MOST_TAGS, exclude_if=not_)
    npc: Flag = False
    retired: Flag = False

    @property
    def lists(self) -> dict[str, list[Row]]:
        return {"trait": self.traits, "skill": self.skills}

    @property
    def lasting_tags(self) -> list[TagRow]:
        """A timed tag belongs to its scene, so a file, a text and a copy leave it out."""
        return [tag for tag in self.tags if not tag.until]

    @property
    def defence(self) -> Row | None:
        return defending(self.traits)


class FileHeader(schema.Record):
    format: Literal["fivefold.character"]
    version: Literal[1, 2, 3, 4]
    system: schema.SystemKey


class Looks(schema.Record):
    colour: Colour | None = Field(default=None, exclude_if=lambda one: one is None)
    portrait: str | None = Field(default=None, description="A picture in base64.", exclude_if=not_)


class CharacterFile(Looks, Sheet, FileHeader):
    # The API adds these three, and what it gives out must be fit to send back.
    id: Annotated[SkipJsonSchema[str | None], Field(exclude=True)] = None
    portrait_url: Annotated[SkipJsonSchema[str | None], Field(exclude=True)] = None
    on_stage: Annotated[SkipJsonSchema[bool | None], Field(exclude=True)] = False

    @model_validator(mode="before")
    @classmethod
    def _check_header(cls, data: Any) -> Any:
        return CHARACTER_FORMAT.check_header(data)


@dataclass(frozen=True)
class Problem:
    section: str
    row: int | None
    field: str
    message: str

    def __str__(self) -> str:
        steps: list[str | int] = [] if self.row is None else [self.row, self.field]
        return f"{path([self.section, *steps])}: {self.message}"


def check_sheet(system: System, sheet: Sheet, most_rows: int = MOST_ROWS) -> None:
    for kind, scale in system.scales.items():
        if (count := len(sheet.lists[kind])) > most_rows:
            raise BadInput(f"That makes {count} {scale.noun}s, and a sheet holds {most_rows}.")
    if problems := list(sheet_problems(system, sheet)):
        raise BadInput(" ".join(map(str, problems[:MOST_PROBLEMS_SHOWN])))


def sheet_problems(system: System, sheet: Sheet) -> Iterator[Problem]:
    yield from row_problems(system, "traits", system.traits, sheet.traits)
    yield from row_problems(system, "skills", system.skills, sheet.skills)
    yield from pool_problems(system, sheet.pools)
    yield from tag_problems(system, sheet.tags)
    if sheet.trouble and not system.has_trouble:
        yield Problem("trouble", None, "name", f"{system.name} has no Trouble Trait.")


def row_problems(
    system: System, section: str, scale: Scale | None, rows: Sequence[Row]
) -> Iterator[Problem]:
    yield from _repeats(section, rows)
    for index, row in enumerate(rows):
        if message := scale.problem(row.value) if scale else f"{system.name} has no Skills.":
            yield Problem(section, index, "value", message)
        if row.defence and not system.has_defence:
            yield Problem(section, index, "defence", f"{system.name} has no Defence.")
        elif row.defence and any(earlier.defence for earlier in rows[:index]):
            yield Problem(section, index, "defence", "Only one stat can defend.")


def pool_problems(system: System, pools: Sequence[PoolRow]) -> Iterator[Problem]:
    yield from _repeats("pools", pools)
    own = [pool for pool in pools if not points_name(system, pool.name)]
    if len(own) > MOST_POOLS:
        yield Problem("pools", None, "name", f"A sheet holds up to {MOST_POOLS} pools of its own.")
    for index, pool in enumerate(pools):
        if pool.harm and (name := points_name(system, pool.name)):
            yield Problem("pools", index, "harm", f"{name} cannot take harm.")
        elif pool.harm and any(earlier.harm for earlier in pools[:index]):
            yield Problem("pools", index, "harm", "Only one pool can take harm.")
        if pool.counts and (name := points_name(system, pool.name)):
            yield Problem("pools", index, "counts", f"{name} counts neither up nor down.")
        if pool.maximum is None:
            continue
        if name := points_name(system, pool.name):
            yield Problem("pools", index, "maximum", f"{name} has no maximum.")
        elif pool.balance > pool.maximum:
            message = f"{pool.name} holds {pool.balance}, which is over {pool.maximum}."
            yield Problem("pools", index, "maximum", message)


def tag_problems(system: System, tags: Sequence[TagRow]) -> Iterator[Problem]:
    yield from _repeats("tags", tags)
    most = system.most_modifier
    for index, tag in enumerate(tags):
        if abs(tag.modifier) > most:
            yield Problem("tags", index, "modifier", f"A modifier runs from -{most} to {most}.")


def points_name(system: System, name: str) -> str | None:
    """Karma or Advancement, if this is a way to write one and the system has it."""
    found = {"karma": KARMA, "advancement": ADVANCEMENT}.get(_pool_key(name))
    return found if found in system.points else None


def _pool_key(name: str) -> str:
    return fold(name).removesuffix(" points").removesuffix(" point")


def _repeats(section: str, rows: Sequence[Row | PoolRow | TagRow]) -> Iterator[Problem]:
    seen = set()
    for index, row in enumerate(rows):
        key = _pool_key(row.name) if isinstance(row, PoolRow) else fold(row.name)
        if key in seen:
            yield Problem(section, index, "name", f"{row.name} is on this list already.")
        seen.add(key)


class SheetSnapshot(schema.Record):
    """What a recap needs to know of a character at some past time."""

    name: schema.Name
    in_party: StrictBool = False
    player: schema.OptionalName = ""
    traits: Annotated[list[schema.Label], Field(max_length=MOST_STORED_ROWS)] = []
    tags: Annotated[list[schema.Label], Field(max_length=MOST_TAGS)] = []
