"""One move of the GM's for several NPCs at once, such as the copies of one foe."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from characters.errors import BadInput, Refused
from characters.models import Character, Membership
from characters.text import in_order
from characters.writes import writing
from rolls.actions import aiming
from rolls.actions.orders import Order, as_able, find_rows, rows_of
from rolls.actions.rolling import roll_test
from rolls.visibility import Harm, Viewer


def roll_together(
    gm: Membership, lead: Character, ids: Collection[int], order: Order, key: str = ""
) -> list[Character]:
    """Make the lead's roll for each NPC that is not down, with its own aim: for all, or for none.

    Gives those that lack the Trait, and so did not roll.
    """
    if order.faces is not None:
        raise BadInput("Several roll at once only with the server's dice.")
    with writing(gm, as_gm=True):
        trait, skill = find_rows(lead, rows_of(lead), order)
        by_name = replace(
            order,
            trait=trait.name if trait else None,
            skill=skill.name if skill else None,
            request=None,
            against=None,
        )
        lacking = []
        for npc in _standing(gm, ids):
            if own := as_able(npc, by_name):
                aimed_at = aiming.kept_aim(gm, npc)
                roll_test(gm, npc, replace(own, aim=aimed_at.pk if aimed_at else None), key)
            else:
                lacking.append(npc)
        return lacking


def spread_out(gm: Membership, ids: Collection[int]) -> None:
    """Aim each NPC at whoever of the party is standing and has the fewest foes on them."""
    with writing(gm, as_gm=True) as write:
        viewer, npcs = Viewer.of(gm), _standing(gm, ids)
        harm = viewer.harm(write.campaign)
        standing = [one for one in viewer.taking_part() if harm[one.pk] is not Harm.DOWN]
        if not (party := [one for one in standing if not one.npc]):
            raise Refused("Nobody in the party is standing.")
        foes_on = Counter(one.last_defender for one in standing if one.npc and one not in npcs)
        for npc in npcs:
            npc.last_defender = min(party, key=lambda one: foes_on[one.pk]).pk
            npc.aims_at_fallen = False
            npc.save(update_fields=["last_defender", "aims_at_fallen"])
            foes_on[npc.last_defender] += 1


def _standing(gm: Membership, ids: Collection[int]) -> list[Character]:
    harm = Viewer.of(gm).harm(gm.campaign)
    on_stage = gm.campaign.characters.active().filter(pk__in=ids, npc=True, on_stage=True)
    if npcs := [npc for npc in on_stage if harm[npc.pk] is not Harm.DOWN]:
        return sorted(npcs, key=lambda npc: in_order(npc.name))
    raise Refused("None of them is on stage and standing.")
