"""The rolls worth retelling, and who was met. All of it is read from what the viewer may see."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from django.db.models import Count, Min, Q, QuerySet

from characters.text import numbered
from rolls.cards import UNNAMED, Card
from rolls.models import Roll, RollRequest
from rolls.rules.base import Outcome, Test
from rolls.visibility import Viewer

MOST_ROLLS = 60
MOST_GROUP_TESTS = 10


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


def moments(viewer: Viewer, rolls: QuerySet[Roll], has_karma: bool) -> list[Moment]:
    """The latest of these rolls that are worth telling, oldest first."""
    knows = viewer.knows
    labelled = knows("label") & ~Q(label="")
    worth_telling = (
        (labelled & Q(outcome=Outcome.CRITICAL))
        | (knows("fumble") & Q(fumble=True))
        | (knows("spent") & Q(spent__gt=0, first_outcome=Outcome.FAILURE))
        | (knows("test") & Q(test=Test.TROUBLE))
    )
    # A system with no criticals, fumbles or Karma has only its labels to go by.
    chosen = worth_telling if has_karma else labelled & ~Q(outcome="")
    cards = viewer.cards(list(rolls.filter(chosen).order_by("-position")[:MOST_ROLLS]))
    groups = _group_tests(viewer, rolls)
    grouped = {card.id for answers in groups for card in answers}
    singles = [one for one in map(_moment, cards) if has_karma or one.roll_id not in grouped]
    found = [*singles, *map(_group_moment, groups)]
    return sorted(found, key=lambda moment: moment.position)


def _moment(card: Card) -> Moment:
    kind, ending = Kind.ROLL, card.verdict.lower()
    if card.fumble:
        kind, ending = Kind.FUMBLE, "a fumble" + (card.ruling_note and f": {card.ruling_note}")
    elif card.outcome == Outcome.CRITICAL:
        kind, ending = Kind.CRITICAL, "a critical success"
    elif card.spent:
        kind, ending = Kind.RESCUE, f"rescued with {card.spent} Karma"
    elif card.test == Test.TROUBLE:
        resisted = card.outcome == Outcome.SUCCESS
        kind, ending = Kind.TROUBLE, f"{'overcame' if resisted else 'fell to'} their Trouble"
    what = card.label or card.trait_name or card.what
    return Moment(kind, card.position, card.id, card.character_name, what, ending)


def _group_tests(viewer: Viewer, rolls: QuerySet[Roll]) -> list[list[Card]]:
    asked = RollRequest.objects.filter(character__campaign=viewer.campaign_id)
    judged = rolls.filter(viewer.knows("outcome"), ~Q(outcome=""), pk__in=asked.values("roll"))
    batches = judged.values("request__batch").annotate(answers=Count("*")).filter(answers__gt=1)
    latest = batches.order_by("-request__batch")[:MOST_GROUP_TESTS]
    answers = judged.filter(request__batch__in=[row["request__batch"] for row in latest])
    groups = defaultdict(list)
    for roll in answers.select_related("request").order_by("position"):
        groups[roll.request.batch].append(viewer.card(roll))
    return list(groups.values())


def _group_moment(answers: list[Card]) -> Moment:
    first = answers[0]
    failed = [card.character_name for card in answers if card.outcome == Outcome.FAILURE]
    ending = f"{len(answers) - len(failed)} of {len(answers)} succeeded"
    if 0 < len(failed) < len(answers):
        ending += f", but not {', '.join(failed)}"
    return Moment(Kind.GROUP, first.position, first.id, "Group test", first.label or "", ending)


def met(viewer: Viewer, rolls: QuerySet[Roll], party: Iterable[str]) -> list[str]:
    """The NPCs who rolled on stage or were aimed at, in order. Copies read as "Raider ×3"."""
    on_stage = rolls.filter(npc=True, off_stage=False)
    attacks = rolls.filter(viewer.knows("at_name"), npc=False).exclude(at_name__in=["", UNNAMED])
    firsts = [
        *on_stage.values_list("character_name").annotate(first=Min("position")).order_by(),
        *attacks.values_list("at_name").annotate(first=Min("position")).order_by(),
    ]
    names = dict.fromkeys(name for name, _ in sorted(firsts, key=lambda row: row[1]))
    for name in party:
        names.pop(name, None)
    stems = {name: numbered(name)[0] for name in names}
    copies = Counter(stems.values())
    shown = (
        name if copies[stem] == 1 else f"{stem} ×{copies[stem]}" for name, stem in stems.items()
    )
    return list(dict.fromkeys(shown))
