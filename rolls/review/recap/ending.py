"""Who was on stage, and where the counters stood."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import OuterRef, Q, Subquery

from characters.text import in_order, numbered
from rolls.review.recap.sentences import Sentence, sentence
from rolls.review.recap.story import Scope
from rolls.visibility import Viewer


@dataclass(frozen=True)
class Standing:
    sentence: Sentence
    is_secret: bool


def on_stage(scope: Scope, party: set[str]) -> list[str]:
    """The NPCs that the table saw act, be aimed at or go down, by the names that they had then.

    Copies read as "Raider ×3". Nothing records an NPC that only stood by, once it has left.
    """
    table = Viewer(scope.campaign.pk)
    seen = replace(scope, viewer=table)
    rollers = seen.rolls().filter(npc=True, off_stage=False).values_list("character_name")
    aimed = seen.rolls().filter(table.knows_aim()).exclude(at__npc=False)
    speakers = seen.entries().filter(character__npc=True).prefetch_related(None)
    fallen = table.falls().filter(
        scope.before_the_end("line__created_at"),
        line__created_at__gte=scope.start,
        line__pool__character__npc=True,
    )
    others = [
        aimed.values_list("at_name"),
        speakers.values_list("character_name"),
        fallen.values_list("name"),
    ]
    if not scope.is_past:
        others.append(table.in_play().filter(npc=True).values_list("name"))
    # A character that has become an NPC since was not one then.
    names = {name for rows in others for (name,) in rows.order_by().distinct()} - party
    names |= {name for (name,) in rollers.distinct()}
    copies = Counter(numbered(name)[0] for name in names)
    shown = {}
    for name in sorted(names, key=lambda name: (in_order(name), name)):
        stem = numbered(name)[0]
        shown[stem] = f"{stem} ×{copies[stem]}" if copies[stem] > 1 else name
    return list(shown.values())


def counters(scope: Scope) -> list[Standing]:
    """Those in use, and those that moved in the session and have been removed since.

    A past value comes from the last line that the viewer may see. Adding up lines, or working back
    from the present value, would tell what happened while the counter was secret.
    """
    lines = scope.viewer.counter_lines().filter(scope.before_the_end("created_at"))
    last = lines.filter(pool=OuterRef("pk")).order_by("-id")[:1]
    marked: Any = scope.viewer.counters().annotate(
        last_value=Subquery(last.values("balance")),
        was_secret=Subquery(last.values("secret")),
        moved_at=Subquery(last.values("created_at")),
    )
    moved = Q(moved_at__gte=scope.start) if scope.session else Q(pk=None)
    found = []
    for counter in marked.filter(Q(removed=False) | moved):
        is_over = scope.is_past or counter.removed
        value = counter.last_value if is_over else counter.balance
        if value is None:
            continue
        # Its maximum may have been lowered since.
        has_maximum = counter.maximum is not None and value <= counter.maximum
        words = _STANDINGS[is_over, has_maximum]
        told = sentence(words, name=counter.name, value=value, maximum=counter.maximum)
        found.append(Standing(told, counter.secret or (is_over and counter.was_secret)))
    return found


_STANDINGS = {
    (True, True): "{name} stood at {value} of {maximum}.",
    (True, False): "{name} stood at {value}.",
    (False, True): "{name} stands at {value} of {maximum}.",
    (False, False): "{name} stands at {value}.",
}
