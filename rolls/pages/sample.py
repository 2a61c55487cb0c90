"""The sheet on the front page: a play page whose rows were never stored."""

from django.utils import timezone

from characters.models import Campaign, Character, Membership, Pool, Trait, User
from characters.sheets.ready import ready_sheets
from characters.sheets.systems import KARMA
from rolls.models import Roll
from rolls.pages.feed import Feed
from rolls.pages.play import Play
from rolls.rules.base import Attempt
from rolls.visibility import Sight, Viewer


def sample_play() -> Play:
    campaign = Campaign(pk=0)
    sheet = ready_sheets(campaign.game)["wren"]
    character = Character(0, campaign=campaign, name=sheet.name, concept=sheet.concept, colour=1)
    play = Play(Feed(Membership(campaign=campaign, user=User(), is_gm=True)), character)
    listed = [(kind, row.name, row.value) for kind, rows in sheet.lists.items() for row in rows]
    listed += [("trouble", sheet.trouble.name, 0)] if sheet.trouble else []
    play.rows = [
        Trait(pk, kind=kind, name=name, value=value)
        for pk, (kind, name, value) in enumerate(listed)
    ]
    play.pools = [
        Pool(0, name=KARMA, built_in=True, balance=3),
        Pool(1, name="Wounds", balance=1, maximum=5, harm=True),
    ]
    play.tags, play.requests, play.aimed_at, play.again = [], [], None, None

    trait = sheet.traits[1]
    roll = Roll(0, system=campaign.system, character_name=sheet.name, created_at=timezone.now())
    roll.trait_name, roll.label = trait.name, "Spot the tripwire"
    roll.resolve(play.rules, Attempt(value=trait.value), [2, 3])
    roll.sight, roll.owner_id, roll.known_id = Sight.ALL, None, None
    play.tray = [Viewer.of(play.feed.member).card(roll, holds_offer=True)]
    play.lesson = None
    return play
