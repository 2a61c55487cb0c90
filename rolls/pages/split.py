"""The dialog in which a defender splits Defence."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from characters.models import Character, Membership, Trait, Visibility
from characters.sheets.sheet import Row
from rolls.actions import aiming, combat
from rolls.actions.orders import Order, Terms, applied_tags
from rolls.rules import rules_of
from rolls.rules.base import Test
from rolls.visibility import Viewer


@dataclass
class Split:
    member: Membership
    defender: Character

    @cached_property
    def defence(self) -> Row:
        return combat.defence_of(self.defender)

    @cached_property
    def declared(self) -> dict[Character, int]:
        return {one.attacker: one.share for one in combat.split_of(self.defender)}

    @cached_property
    def opponents(self) -> list[Character]:
        """Those who are attacking, and then the other side."""
        everyone = combat.opponents(self.defender).prefetch_related("rows", "tags")
        return sorted(
            everyone, key=lambda one: (one.pk not in self.attacking, one.npc == self.defender.npc)
        )

    @cached_property
    def attacking(self) -> set[int]:
        """The ids of those who aim at the defender. Players know it from the scene's rolls."""
        opponents, scene = combat.opponents(self.defender), self.member.campaign.scene
        if self.member.is_gm:
            aiming = opponents.filter(last_defender=self.defender.pk)
            return set(aiming.values_list("pk", flat=True))
        if scene is None:
            return set()
        viewer = Viewer.of(self.member)
        known = viewer.knows_aim() & viewer.knows_as(opponents.values_list("pk", flat=True))
        aimed = viewer.rolls_among(scene.rolls.filter(voided=False).values("pk")).filter(known)
        latest = dict(aimed.order_by("position").values_list("character", "at"))
        return {pk for pk, at in latest.items() if at == self.defender.pk}

    def evenly(
        self, typed: Mapping[Character, int], shown: list[Character]
    ) -> dict[Character, int]:
        """Among those with a number, or else those attacking, or else the other side."""
        marked = [one for one, share in typed.items() if share]
        attacking = [one for one in shown if one.pk in self.attacking]
        other_side = [one for one in shown if one.npc != self.defender.npc]
        return combat.even_shares(self.defence.value, marked or attacking or other_side or shown)

    def chances(self, attacker: Character, faces: int) -> list[tuple[Trait, Fraction | None]]:
        """Each stat's chance to hit, as its roll would be made with the tags that are on."""
        # The chance to hit would give an NPC's Attack away.
        if attacker.npc and not self.member.is_gm:
            return []
        campaign = attacker.campaign = self.member.campaign
        rules, tags = rules_of(campaign.variant), applied_tags(list(attacker.tags.all()), Order())
        terms = Terms("", 0, faces, Visibility.PUBLIC, tags=tags)
        return [
            (stat, rules.chance(terms.attempt(campaign, Test.STANDARD, stat, None)))
            for stat in aiming.attack_stats(attacker, attacker.rows.all())
        ]
