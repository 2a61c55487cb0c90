"""Each character's rolls, counted."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.template.defaultfilters import pluralize

from characters.models import Trait, Visibility
from characters.text import fold
from rolls.review.recap.party import PartyMember
from rolls.review.recap.story import Scope
from rolls.rules.base import Outcome, Test

TRAITS_LISTED = 3
COUNTED = (
    *("character_id", "test", "trait_pk", "trait_name", "visibility", "revealed"),
    *("first_outcome", "outcome", "may_fumble", "fumble"),
)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{pluralize(number)}"


@dataclass
class RollCount:
    """One character's part in the rolls. With no member, everyone else's."""

    member: PartyMember | None
    rolls: int = 0
    secret: int = 0
    criticals: int = 0
    fumbles: int = 0
    unruled: int = 0
    rescues: int = 0
    # By the name that each Trait was rolled under.
    uses: Counter[str] = field(default_factory=Counter)
    # Whether it counts anything that the whole table may not see.
    is_secret: bool = False
    present_names: dict[str, str] = field(default_factory=dict)
    # Set for a finished session, whose answers a later rename must not change.
    is_past: bool = False

    @property
    def name(self) -> str:
        return self.member.name if self.member else "NPCs and rolls with no sheet"

    @property
    def played_by(self) -> str:
        snapshots = self.member.throughout if self.member else []
        return ", ".join(sorted({it.player for it in snapshots} - {""}))

    @property
    def traits(self) -> list[Trait]:
        rows = self.member.character.rows.all() if self.member and self.member.is_followed else []
        return [row for row in rows if row.kind == Trait.Kind.TRAIT]

    @property
    def most_used(self) -> list[tuple[str, int]]:
        merged: Counter[str] = Counter()
        for name, count in sorted(self.uses.items()):
            merged[self.present_names.get(name, name)] += count
        return merged.most_common(TRAITS_LISTED)

    @property
    def never_used(self) -> list[str]:
        """A roll that is hidden from the viewer may have used any Trait, so then there are none."""
        snapshots = self.member.throughout if self.member and not self.secret else []
        if not snapshots:
            return []
        used = {
            *map(fold, self.uses),
            *map(fold, () if self.is_past else self.present_names.values()),
        }
        kept = [name for name in snapshots[0].traits if name in snapshots[-1].traits]
        return [name for name in kept if fold(name) not in used]

    @property
    def highlights(self) -> str:
        counts = {
            "critical": self.criticals,
            "fumble": self.fumbles,
            "possible fumble": self.unruled,
            "Karma rescue": self.rescues,
            "secret roll": self.secret,
        }
        return ", ".join(counted(number, noun) for noun, number in counts.items() if number)

    def add(self, group: dict[str, Any], count: int) -> None:
        self.rolls += count
        if "outcome" not in group:
            self.secret += count
            return
        self.criticals += count * (group["outcome"] == Outcome.CRITICAL)
        self.fumbles += count * bool(group["fumble"])
        self.unruled += count * (group["may_fumble"] and group["fumble"] is None)
        self.rescues += count * (group.get("first_outcome") == Outcome.FAILURE != group["outcome"])
        is_hidden = group["visibility"] != Visibility.PUBLIC and not group["revealed"]
        self.is_secret |= is_hidden or (group["npc"] and "trait_name" in group)
        if self.member and group.get("test") == Test.STANDARD:
            self.uses[group["trait_name"]] += count
            for trait in self.traits:
                if trait.pk == group["trait_pk"]:
                    self.present_names[group["trait_name"]] = trait.name


def count_rolls(scope: Scope, party: list[PartyMember]) -> list[RollCount]:
    """Those who were there, with the busiest first, and then everyone else as one."""
    shares = {one.character.pk: RollCount(one, is_past=scope.is_past) for one in party}
    others = RollCount(None)
    for group, count in scope.viewer.tally(scope.rolls(), *COUNTED):
        share = others if group.get("npc") else shares.get(group.get("character_id", 0), others)
        share.add(group, count)
    present = [one for one in shares.values() if one.rolls or (one.member and one.member.was_there)]
    present.sort(key=lambda one: -one.rolls)
    return [*present, others] if others.rolls else present
