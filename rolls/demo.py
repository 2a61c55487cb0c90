"""Throwaway campaigns for a first look. Their logs are played through the real rules.

The visitor's own character has not rolled, so its tray opens on templates/sheet/_premise.html.
"""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from characters.actions.counters import add_counter
from characters.actions.editing import Cast, copy_npc, create_characters
from characters.actions.encounters import save_encounter
from characters.actions.looks import set_portrait
from characters.actions.membership import create_campaign
from characters.actions.scenes import go_to_round, start_scene
from characters.actions.stage import set_on_stage
from characters.actions.tags import set_tag
from characters.models import Character, Membership, User
from characters.paste.reader import read_paste
from characters.pictures import read_picture
from characters.sheets.counters import CounterRow
from characters.sheets.ready import ready_sheets
from characters.sheets.sheet import PoolRow, TagRow, Use
from characters.sheets.systems import KARMA
from rolls.actions.aiming import aim
from rolls.actions.entries import Draft, prepare_handout, write_entry
from rolls.actions.harm import apply_harm
from rolls.actions.karma import spend_karma
from rolls.actions.orders import Order
from rolls.actions.rolling import roll_test
from rolls.models import Roll
from rolls.rules.base import Test

DEMO_LIFE = timedelta(days=1)

ILSE = "Ilse\nA caravan guard\nAttack 10, Defence 9, Strength 7, Wits 5\nWounds 0/12"
MARLO = "Marlo\nHer talkative cousin\nAttack 8, Defence 10, Strength 4, Wits 9\nWounds 0/10"
GUARD = "Gate Guard\nAttack 10, Defence 12, Strength 7, Wits 2\nWounds 0/8"
RAIDER = "Raider\nTough 3, Watchful 2, Quick 2\nSkills: Swords 1\nWounds 0/3"

INSCRIPTION = "**Cut over the cellar door**\n*The salt keeps what the abbey forgets.*"
LETTER = "**The letter in the raider's boot**\n*Take the third cask, and burn the rest. — A.*"
NOTICE = "**Nailed to the gate**\n*Shut from dusk to dawn, by order of the Margrave.*"
WHO_COMES = "**Who hears the fight?**\n1. A baker\n2. A drunk sergeant\n3. The Margrave's cook"


def five_by_five_demo(user: User) -> Character:
    gm = _campaign(user, "The Salt Road (demo)", "five-by-five")
    wren, anselm = _hero(gm, "wren", 5, Cast.MINE), _hero(gm, "anselm", 2, Cast.CLAIMABLE)
    set_portrait(
        gm, wren, read_picture((settings.ASSETS_DIR / "static/img/wren.webp").read_bytes())
    )
    raiders = _gang(gm, RAIDER, 3)
    script = [
        (anselm, Order(trait="Learned", skill="Latin", label="Read the inscription"), [2, 4]),
        (anselm, Order(Test.TROUBLE, label="Get past the porter"), [2, 5]),
        (anselm, Order(trait="Learned", label="Find the way down"), [3, 3]),
    ]
    _play(gm, script)
    write_entry(gm, Draft(INSCRIPTION, pinned=True))
    prepare_handout(gm, LETTER)
    add_counter(gm, CounterRow(name="The torch", value=2, maximum=6, visibility="public"))
    add_counter(
        gm, CounterRow(name="Silver", value=42, visibility="public", players_may_change=True)
    )
    start_scene(gm, "Ambush in the cellars")
    swing = Order(trait="Tough", skill="Swords", label="Ambush", at=anselm.pk)
    throw = Order(trait="Tough", skill="Wrestling", label="Throw a raider", at=raiders[0].pk)
    script = [
        *zip(raiders, [swing] * 3, ([4, 5], [2, 5], [3, 4]), strict=True),
        (anselm, throw, [2, 5]),
    ]
    *_, thrown = _play(gm, script)
    spend_karma(gm, thrown)
    apply_harm(gm, thrown, 3)
    go_to_round(gm, 2)
    set_tag(gm, [raiders[1]], TagRow(name="Dazzled", modifier=-1, use=Use.ALWAYS, until=3))
    notes = "They bar the stairs, and run when two are down."
    save_encounter(gm, None, "The way back up", notes, [(raiders[0].pk, 3)])
    return wren


def dicex_demo(user: User) -> Character:
    gm = _campaign(user, "The North Gate (demo)", "dicex", open_rolls=True)
    ilse, marlo = _character(gm, ILSE, Cast.MINE), _character(gm, MARLO, Cast.CLAIMABLE)
    guard, second = _gang(gm, GUARD, 2)
    _play(gm, [(marlo, Order(trait="Wits", difficulty=12, label="Talk the gate open"), [2, 3, 4])])
    write_entry(gm, Draft(NOTICE, pinned=True))
    prepare_handout(gm, WHO_COMES, pinned=True)
    add_counter(gm, CounterRow(name="The watch comes", value=1, maximum=4, visibility="public"))
    start_scene(gm, "The fight at the gate")
    script = [
        (guard, Order(trait="Attack", defender=marlo.pk), [1, 2, 4]),
        (second, Order(trait="Attack", defender=ilse.pk), [2, 4, 5]),
        (marlo, Order(trait="Attack", defender=guard.pk), [6, 5]),
    ]
    for hit in _play(gm, script)[1:]:
        apply_harm(gm, hit, hit.level or 1)
    go_to_round(gm, 2)
    aim(gm, ilse, guard.pk)
    notes = "They come when the bell is rung, and would rather take a bribe."
    save_encounter(gm, None, "The night watch", notes, [(guard.pk, 2)])
    return ilse


def _campaign(user: User, name: str, system: str, **chosen: bool) -> Membership:
    return create_campaign(
        user, name, system, expires_at=timezone.now() + DEMO_LIFE, show_harm=True, **chosen
    )


def _character(gm: Membership, text: str, cast: Cast) -> Character:
    return create_characters(gm, read_paste(gm.campaign.game, text).checked_sheets(), cast)[0]


def _hero(gm: Membership, key: str, karma: int, cast: Cast) -> Character:
    sheet = ready_sheets(gm.campaign.game)[key]
    sheet.pools = [PoolRow(name=KARMA, balance=karma), gm.campaign.harm_pool.unhurt()]
    return create_characters(gm, [sheet], cast)[0]


def _gang(gm: Membership, text: str, size: int) -> list[Character]:
    first = _character(gm, text, Cast.NPC)
    set_on_stage(gm, first, True)
    return [first, *copy_npc(gm, first, size - 1, on_stage=True)]


def _play(gm: Membership, script: list[tuple[Character, Order, list[int]]]) -> list[Roll]:
    return [roll_test(gm, who, order, scripted=faces) for who, order, faces in script]
