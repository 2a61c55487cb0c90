"""Each character's rolls, counted."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.template.defaultfilters import pluralize

from characters.models import Character, Trait, Visibility
from characters.text import fold, isolated
from rolls.review.recap.party import PartyMember
from rolls.rules.base import Outcome, Test

TRAITS_LISTED = 3
COUNTED = (
    *("character_id", "roller_name", "test", "trait_pk", "trait_name", "visibility", "revealed"),
    *("first_outcome", "outcome", "may_fumble", "fumble"),
)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{pluralize(number)}"


@dataclass
class RollCount:
    """One character's part in the rolls. With no character, everyone else's."""

    character: Character | None
    rolls: int = 0
    secret: int = 0
    criticals: int = 0
    fumbles: int = 0
    unruled: int = 0
    rescues: int = 0
    # By the name that each Trait was rolled under.
    uses: Counter[str] = field(default_factory=Counter)
    member: PartyMember | None = None
    # Whether it counts anything that the whole table may not see.
    is_secret: bool = False
    present_names: dict[str, str] = field(default_factory=dict)
    pools: list[tuple[str, int]] = field(default_factory=list)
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
    def tags(self) -> list[str]:
        end = self.member and self.member.at_end
        return end.tags if end and end.in_party else []

    @property
    def balances(self) -> list[str]:
        return [f"{isolated(name)} {balance}" for name, balance in self.pools]

    @property
    def ending(self) -> list[str]:
        """How the character ended: its pools, if the viewer may see them, and its tags."""
        return [*self.balances, *self.tags]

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
        if self.character and group.get("test") == Test.STANDARD:
            self.uses[group["trait_name"]] += count
            for trait in self.traits:
                if trait.pk == group["trait_pk"]:
                    self.present_names[group["trait_name"]] = trait.name
