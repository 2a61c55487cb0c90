"""The rolls worth retelling, and who was met. All of it is read from what the viewer may see."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from django.db.models import Count, Min, Q, QuerySet

from characters.text import numbered
from rolls.cards import Card
from rolls.models import Roll, RollRequest
from rolls.rules.base import Outcome, Test
from rolls.visibility import Viewer

MOST_ROLLS = 60
MOST_GROUP_TESTS = 10
_WHEN_NOTHING_STOOD_OUT = 5


class Kind(IntEnum):
    """From the most worth telling to the least."""

    FUMBLE = 1
    GROUP = 2
    CRITICAL = 3
    RESCUE = 4
    TROUBLE = 5
    ROLL = 6


@dataclass(frozen=True)
class Moment:
    kind: Kind
    position: int
    roll_id: int
    who: str
    what: str
    ending: str
    scene_id: int | None = None
    round: int | None = None
    # Whether the whole table would be told less.
    is_secret: bool = False


def moments(viewer: Viewer, rolls: QuerySet[Roll], has_karma: bool) -> list[Moment]:
    """The latest of these rolls that are worth telling, oldest first."""
    knows = viewer.knows
    labelled = knows("label") & ~Q(label="")
    in_a_scene = knows("outcome") & Q(scene__isnull=False)
    worth_telling = (
        ((labelled | in_a_scene) & Q(outcome=Outcome.CRITICAL))
        | (knows("fumble") & Q(fumble=True))
        | (knows("spent") & Q(spent__gt=0, first_outcome=Outcome.FAILURE))
        | (knows("test") & Q(test=Test.TROUBLE))
    )
    # A system with no criticals, fumbles or Karma has only its labels to go by.
    chosen = worth_telling if has_karma else labelled & ~Q(outcome="")
    cards = viewer.cards(list(rolls.filter(chosen).order_by("-position")[:MOST_ROLLS]))
    groups = _group_tests(viewer, rolls)
    grouped = {card.id for answers in groups for card in answers}
    singles = [[card] for card in cards if has_karma or card.id not in grouped]
    return _as_moments(viewer, singles + groups)


def last_rolls(viewer: Viewer, rolls: QuerySet[Roll]) -> list[Moment]:
    """For a story in which nothing stood out."""
    latest = rolls.filter(viewer.knows("outcome")).order_by("-position")[:_WHEN_NOTHING_STOOD_OUT]
    return moments_of(viewer, list(latest))


def moments_of(viewer: Viewer, rolls: list[Roll]) -> list[Moment]:
    return _as_moments(viewer, [[card] for card in viewer.cards(rolls)])


def best_of(moments: list[Moment], most: int) -> list[Moment]:
    best = sorted(moments, key=lambda one: (one.kind, -one.position))[:most]
    return sorted(best, key=lambda one: one.position)


def _as_moments(viewer: Viewer, groups: list[list[Card]]) -> list[Moment]:
    """A moment for each roll or group test. It is secret if the table's own telling differs."""
    table = Viewer(viewer.campaign_id)
    ids = [] if viewer == table else [card.id for cards in groups for card in cards]
    public = {roll.pk: table.card(roll) for roll in table.rolls().filter(pk__in=ids)}
    found = []
    for cards in groups:
        theirs = [public.get(card.id, card) for card in cards]
        moment = _moment(cards)
        is_secret = any(card.secret for card in theirs) or _moment(theirs) != moment
        found.append(replace(moment, is_secret=is_secret))
    return sorted(found, key=lambda moment: moment.position)


def _moment(cards: list[Card]) -> Moment:
    card = cards[0]
    kind, who, what, ending = _one_roll(card) if len(cards) == 1 else _group_test(cards)
    return Moment(kind, cards[-1].position, card.id, who, what, ending, card.scene_id, card.round)


def _one_roll(card: Card) -> tuple[Kind, str, str, str]:
    kind, ending = Kind.ROLL, card.verdict.lower() or _rolled(card)
    if card.fumble:
        kind, ending = Kind.FUMBLE, "a fumble" + (card.ruling_note and f": {card.ruling_note}")
    elif card.outcome == Outcome.CRITICAL:
        kind, ending = Kind.CRITICAL, "a critical success"
    elif card.spent:
        kind, ending = Kind.RESCUE, f"rescued with {card.spent} Karma"
    elif card.test == Test.TROUBLE:
        resisted = card.outcome == Outcome.SUCCESS
        kind, ending = Kind.TROUBLE, f"{'overcame' if resisted else 'fell to'} their Trouble"
    if card.at_name and card.scene_id:
        ending += f", against {card.at_name}"
    return kind, card.character_name, card.label or card.trait_name or card.what, ending


def _group_tests(viewer: Viewer, rolls: QuerySet[Roll]) -> list[list[Card]]:
    asked = RollRequest.objects.filter(character__campaign=viewer.campaign_id)
    known = rolls.filter(viewer.knows("outcome"), pk__in=asked.values("roll"))
    batches = known.values("request__batch").annotate(answers=Count("*")).filter(answers__gt=1)
    latest = batches.order_by("-request__batch")[:MOST_GROUP_TESTS]
    answers = known.filter(request__batch__in=[row["request__batch"] for row in latest])
    groups = defaultdict(list)
    for roll in answers.select_related("request").order_by("position"):
        groups[roll.request.batch].append(viewer.card(roll))
    return list(groups.values())


def _group_test(answers: list[Card]) -> tuple[Kind, str, str, str]:
    judged = [card for card in answers if card.outcome]
    failed = [card.character_name for card in judged if card.outcome == Outcome.FAILURE]
    told = [f"{len(judged) - len(failed)} of {len(judged)} succeeded"] if judged else []
    told += [f"but not {listed(failed)}"] if 0 < len(failed) < len(judged) else []
    # With no difficulty, a roll has only its total.
    told += [f"{card.character_name} {_rolled(card)}" for card in answers if not card.outcome]
    return Kind.GROUP, "The GM asked", answers[0].label or "", ", ".join(told)


def _rolled(card: Card) -> str:
    return "rolled" if card.result is None else f"rolled {card.result}"


def listed(names: Iterable[str]) -> str:
    """Such as "Wren, An NPC ×2"."""
    return ", ".join(name + f" ×{count}" * (count > 1) for name, count in Counter(names).items())


def met(viewer: Viewer, rolls: QuerySet[Roll], party: Iterable[str]) -> list[str]:
    """The NPCs who rolled on stage or were aimed at, in order. Copies read as "Raider ×3"."""
    on_stage = rolls.filter(npc=True, off_stage=False)
    attacks = rolls.filter(viewer.knows_target(), npc=False)
    firsts = [
        *on_stage.values_list("character_name").annotate(first=Min("position")).order_by(),
        *attacks.values_list("at_name").annotate(first=Min("position")).order_by(),
    ]
    names = dict.fromkeys(name for name, _ in sorted(firsts, key=lambda row: row[1]))
    for name in party:
        names.pop(name, None)
    return with_copies_counted(names)


def with_copies_counted(names: Iterable[str]) -> list[str]:
    stems = {name: numbered(name)[0] for name in names}
    copies = Counter(stems.values())
    shown = (
        name if copies[stem] == 1 else f"{stem} ×{copies[stem]}" for name, stem in stems.items()
    )
    return list(dict.fromkeys(shown))
