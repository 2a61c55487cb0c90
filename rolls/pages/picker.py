"""The list in which a sheet or a GM's row picks whom to aim at."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from characters.models import Character, Membership, Trait
from rolls.actions import aiming, combat
from rolls.actions.orders import rows_of
from rolls.visibility import Harm, Viewer


@dataclass
class Picker:
    member: Membership
    character: Character

    @cached_property
    def stats(self) -> list[Trait]:
        return rows_of(self.character) if self.member.campaign.game.has_defence else []

    @cached_property
    def attack_stat(self) -> Trait | None:
        return aiming.attack_stat(self.character, self.stats)

    def choices(self) -> Iterator[tuple[Character, str]]:
        """The other side first, each with what the viewer may know that bears on the choice."""
        character, campaign = self.character, self.member.campaign
        harm = Viewer.of(self.member).harm(campaign)
        splits = combat.splits_in(campaign) if self.member.is_gm else {}
        for other in sorted(combat.opponents(character), key=lambda one: one.npc == character.npc):
            share = combat.share_against(splits.get(other.pk, []), character)
            notes = [harm.get(other.pk), None if share is None else f"share {share}"]
            yield other, ", ".join(note for note in notes if note not in (None, Harm.UNHURT))
