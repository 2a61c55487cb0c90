"""A GM's calls for a roll."""

from collections.abc import Sequence
from dataclasses import replace

from characters.errors import Refused
from characters.models import Character, Membership
from characters.writes import catch_up, writing
from rolls.actions.orders import Order, Terms, as_able, terms_of
from rolls.actions.rolling import roll_test
from rolls.models import RollRequest
from rolls.models.table import RollRequestQuerySet


def request_rolls(
    gm: Membership, characters: Sequence[Character], terms: Terms, key: str = ""
) -> None:
    with writing(gm, as_gm=True) as write:
        if write.is_repeat(key, [character.pk for character in characters], terms):
            return
        for character in characters:
            catch_up(character)
            character.requests.create(
                batch=write.revision,
                label=terms.label,
                modifier=terms.modifier,
                difficulty=terms.difficulty,
                hide_difficulty=terms.hide_difficulty and terms.difficulty is not None,
                visibility=terms.visibility,
            )


def withdraw_request(gm: Membership, batch: int) -> None:
    with writing(gm, as_gm=True) as write:
        asked = RollRequest.objects.filter(character__campaign=write.campaign, batch=batch)
        asked.update(withdrawn=True)


def ask_again(gm: Membership, batch: int, key: str = "") -> None:
    """Repeat a request, to those of its characters who are still in play."""
    if not (asked := list(_in_play(gm, batch))):
        raise Refused("Nobody who was asked is still in play.")
    request_rolls(gm, [request.character for request in asked], terms_of(asked[0]), key)


def answer_for_npcs(gm: Membership, batch: int, order: Order) -> list[Character]:
    """Roll for each NPC that a request waits for, and return those that lack the Trait.

    The order gives its Trait and Skill by name. An NPC without that Skill rolls with none.
    """
    lacking = []
    for request in _in_play(gm, batch).waiting().filter(character__npc=True):
        npc = request.character
        if own := as_able(npc, order):
            roll_test(gm, npc, replace(own, request=request.pk))
        else:
            lacking.append(npc)
    return lacking


def _in_play(gm: Membership, batch: int) -> RollRequestQuerySet:
    asked = RollRequest.objects.filter(character__campaign=gm.campaign_id, batch=batch)
    return asked.filter(character__retired=False).select_related("character")
