"""One of every move that can be made in a campaign, for tests that play them in any order."""

from characters.actions import (
    accounts,
    counters,
    editing,
    encounters,
    looks,
    membership,
    points,
    scenes,
    stage,
    tags,
)
from characters.actions.advancement import buy_advance
from characters.history import read_sheet
from characters.models import LedgerEntry
from characters.pictures import read_whole_picture
from characters.sheets.counters import CounterRow, PlannedCounter
from characters.sheets.merging import snapshot
from characters.sheets.sheet import TagRow
from rolls.actions import (
    aiming,
    combat,
    entries,
    gangs,
    harm,
    karma,
    removal,
    requests,
    rolling,
    rulings,
    seats,
    sessions,
    sharing,
)
from rolls.actions.orders import Order, Terms
from rolls.models import RollRequest, SeatClaim
from tests.factories import CharacterFactory, DiceRollFactory
from tests.pictures import BLUE, give_portrait, plain


def roll(table, who=None, faces=(2, 3), **order):
    return table.roll(*faces if table.campaign.game.points else (), who=who, **order)


def latest(table):
    return table.campaign.rolls.latest("position")


def change_the_rules(table):
    five = {"karma_buys": "both", "doubles_earn": "karma", "table": [[5] * 6] * 5}
    rules = five if table.campaign.game.points else {"sides": 8}
    membership.configure_campaign(table.gm.member, {"rule_changes": rules})
    points.change_pools(table.gm.member, [table.hero], "Karma", 3)


def last_batch():
    return RollRequest.objects.values_list("batch", flat=True).last() or 0


def land_a_hit(table, who, other):
    is_sure = {} if table.campaign.game.points else {"difficulty": 0}
    roll(table, who, faces=(6, 1), at=other.pk, **is_sure)


def first_hit(table):
    hits = table.campaign.rolls.filter(scene__isnull=False, scene__ended_at=None).waiting_hits()
    return hits.order_by("position").first() or latest(table)


def defend(table, **order):
    hit = first_hit(table)
    roll(table, hit.at, against=hit.pk, **order)


def answer(table, **order):
    if request := table.hero.requests.waiting().first():
        roll(table, request=request.pk, **order)


def edit(table, character, **changes):
    character.refresh_from_db()
    sheet = read_sheet(character)
    opened, sheet = snapshot(sheet), sheet.model_copy(update=changes)
    sheet.traits[-1].value = sheet.traits[-1].value % 5 + 1
    editing.edit_character(table.gm.member, character, sheet, opened, character.revision)


def rename(table, character, name):
    character.refresh_from_db()
    sheet = read_sheet(character)
    renamed = sheet.model_copy(update={"name": name})
    editing.edit_character(table.gm.member, character, renamed, snapshot(sheet), character.revision)


def tag(table, name, use, until=None):
    row = TagRow(name=name, modifier=1, use=use, until=until)
    tags.set_tag(table.gm.member, [table.hero], row)


def step(table, by):
    scene = table.campaign.scenes.last()
    scenes.go_to_round(table.gm.member, (scene.round if scene else 0) + by)


def reinforce(table):
    gm = table.gm.member
    encounter = encounters.save_encounter(
        gm, None, "More", "They flee.", [(table.npc.pk, 1)], scene_name="Horns", counter=HORNS
    )
    encounters.start_encounter(gm, encounter, scene_id=table.campaign.scene_id)


def gang(table):
    return list(table.campaign.characters.filter(npc=True).values_list("pk", flat=True))


def roll_for_the_gang(table, **order):
    order = Order(trait=table.npc.rows.first().name, **order)
    return gangs.roll_together(table.gm.member, table.npc, gang(table), order)


def award(table, amount):
    for name in ("Karma", "Advancement", "Wounds"):
        points.change_pools(table.gm.member, [table.hero], name, amount, "Because")


def guest_seat(table):
    seat = membership.join_campaign(accounts.create_guest("Ann"), table.campaign)
    DiceRollFactory(member=seat, dice="d8", label="Ann's secret", visibility="private")
    return seat


def newest(table):
    return table.campaign.characters.party().last()


def last_claim():
    return SeatClaim.objects.filter(refused=False).values_list("pk", flat=True).last() or 0


def write(person, text, **more):
    return entries.write_entry(person.member, entries.Draft(text, **more))


def entry(table):
    return table.campaign.entries.last() or write(table.gm, "It begins.")


def counter(table):
    return table.campaign.counters.in_use().last() or counters.add_counter(table.gm.member, TIDE)


def edit_counter(table, **changes):
    counters.edit_counter(table.gm.member, counter(table), changes)


TIDE = CounterRow(name="The tide", maximum=6, visibility="public", players_may_change=True)
HORNS = PlannedCounter(name="Horns", maximum=4, visibility="public")
ASK = Terms("Duck", 0, None, "public")
MOVES = {
    "roll": roll,
    "spend": lambda t: karma.spend_karma(t.gm.member, latest(t)),
    "undo": lambda t: karma.undo_spend(t.gm.member, latest(t)),
    "doubles": lambda t: roll(t, faces=(3, 3)),
    "fumble": lambda t: rulings.rule_fumble(t.gm.member, latest(t), True, "Ouch"),
    "void": lambda t: rulings.void_roll(t.gm.member, latest(t)),
    "roll in private": lambda t: roll(t, visibility="private", label="The plot"),
    "roll blind": lambda t: roll(t, faces=(4, 4), visibility="blind"),
    "reveal": lambda t: rulings.reveal_roll(t.gm.member, latest(t)),
    "roll for the player": lambda t: roll(t, faces=(2, 2), by=t.gm),
    "the other rolls": lambda t: roll(t, t.friend),
    "the NPC rolls": lambda t: roll(t, t.npc),
    "attack": lambda t: roll(t, t.npc, defender=t.hero.pk),
    "plain dice": lambda t: DiceRollFactory(member=t.other.member, dice="d8"),
    "ask": lambda t: requests.request_rolls(t.gm.member, [t.hero, t.friend], ASK),
    "answer": answer,
    "ask again": lambda t: requests.ask_again(t.gm.member, last_batch()),
    "ask the NPC": lambda t: requests.request_rolls(t.gm.member, [t.npc], ASK),
    "the NPC answers": lambda t: requests.answer_for_npcs(
        t.gm.member, last_batch(), Order(trait=t.npc.rows.first().name)
    ),
    "withdraw": lambda t: requests.withdraw_request(t.gm.member, last_batch()),
    "award": lambda t: award(t, 3),
    "advance": lambda t: buy_advance(t.gm.member, t.hero, "skill", "Cooking", 1),
    "take": lambda t: award(t, -9),
    "tag": lambda t: tag(t, "Broken arm", "always"),
    "help": lambda t: tag(t, "Helped", "once"),
    "roll with tags": lambda t: t.roll(),
    "void it": lambda t: rulings.void_roll(t.gm.member, latest(t)),
    "untag": lambda t: [tags.remove_tag(t.gm.member, t.hero, n) for n in ("Broken arm", "Helped")],
    "edit": lambda t: edit(t, t.hero, notes="Edited", concept="Changed"),
    "rename": lambda t: edit(t, t.hero, name="Robin"),
    "portrait": lambda t: give_portrait(t.gm, t.hero),
    "colour": lambda t: looks.set_colour(t.gm.member, t.friend, 9),
    "the NPC's portrait": lambda t: give_portrait(t.gm, t.npc, BLUE),
    "edit the NPC": lambda t: edit(t, t.npc),
    "stage": lambda t: stage.set_on_stage(t.gm.member, t.npc, not t.npc.on_stage),
    "open rolls": lambda t: membership.configure_campaign(t.gm.member, {"open_rolls": True}),
    "the NPC rolls again": lambda t: roll(t, t.npc),
    "start a scene": lambda t: scenes.start_scene(t.gm.member, "Ambush"),
    "name the scene": lambda t: scenes.name_scene(t.gm.member, "Night"),
    "show harm": lambda t: membership.configure_campaign(t.gm.member, {"show_harm": True}),
    "aim": lambda t: aiming.aim(t.gm.member, t.npc, t.hero.pk),
    "bless": lambda t: tag(t, "Blessed", "always", until=1),
    "hit": lambda t: roll(t, t.npc, aim=t.hero.pk),
    "apply": lambda t: harm.apply_harm(t.gm.member, latest(t), 99),
    "undo it": lambda t: harm.undo_changes(
        t.gm.member, [line.pk for line in LedgerEntry.objects.all()[:1]]
    ),
    "land a hit": lambda t: land_a_hit(t, t.npc, t.hero),
    "land another": lambda t: land_a_hit(t, t.friend, t.hero),
    "defend": defend,
    "buy the defence": lambda t: karma.spend_karma(t.gm.member, latest(t)),
    "defend in private": lambda t: defend(t, visibility="private"),
    "dismiss": lambda t: harm.dismiss_hit(t.gm.member, first_hit(t)),
    "hit the NPC": lambda t: land_a_hit(t, t.hero, t.npc),
    "take a hit": lambda t: harm.apply_harm(t.gm.member, first_hit(t), 1),
    "the NPC defends": defend,
    "tick": lambda t: scenes.set_acted(t.gm.member, t.hero, True),
    "write": lambda t: write(t.player, "*Hush.*", character=t.hero.pk),
    "pin": lambda t: entries.pin_entry(t.gm.member, entry(t), True),
    "reword": lambda t: entries.edit_text(t.gm.member, entry(t), "Listen."),
    "hide it": lambda t: entries.set_readers(t.gm.member, entry(t), True, []),
    "prepare a handout": lambda t: entries.prepare_handout(
        t.gm.member, "1. Rain\n2. Fog", pinned=True
    ),
    "add a picture": lambda t: entries.set_picture(
        t.gm.member, entry(t), read_whole_picture(plain())
    ),
    "show it to one": lambda t: entries.show_entry(t.gm.member, entry(t), t.hero.pk),
    "roll on it": lambda t: entries.roll_on_entry(t.gm.member, entry(t), is_shown=False),
    "show it to all": lambda t: entries.show_entry(t.gm.member, entry(t), None),
    "remove the entry": lambda t: entries.remove_entry(t.gm.member, entry(t)),
    "restore the entry": lambda t: entries.restore_entry(t.gm.member, entry(t)),
    "count": lambda t: points.adjust_pool(t.other.member, counter(t), 4, clamp=True),
    "hide the counter": lambda t: edit_counter(t, secret=True),
    "count in secret": lambda t: points.adjust_pool(t.gm.member, counter(t), 4, clamp=True),
    "remove the counter": lambda t: edit_counter(t, removed=True),
    "give": lambda t: tags.give_tag(
        t.gm.member, t.hero, getattr(t.hero.tags.first(), "pk", 0), t.friend.pk
    ),
    "next round": lambda t: step(t, 1),
    "the other acts": lambda t: roll(t, t.friend, at=t.npc.pk),
    "back a round": lambda t: step(t, -1),
    "reinforce": reinforce,
    "rename the NPC": lambda t: rename(t, t.npc, "Duke Aldric"),
    "end the scene": lambda t: encounters.finish_scene(t.gm.member, t.campaign.scene_id),
    "copy": lambda t: editing.copy_npc(t.gm.member, t.npc, 2, on_stage=True),
    "spread out": lambda t: gangs.spread_out(t.gm.member, gang(t)),
    "the gang rolls": roll_for_the_gang,
    "the gang rolls blind": lambda t: roll_for_the_gang(t, visibility="blind"),
    "change the rules": change_the_rules,
    "fail with doubles": lambda t: roll(t, faces=(3, 3)),
    "roll it again": lambda t: rolling.reroll(t.gm.member, latest(t), [4, 5]),
    "void the second try": lambda t: rulings.void_roll(t.gm.member, latest(t)),
    "fail once more": lambda t: roll(t, faces=(4, 4)),
    "roll that again": lambda t: rolling.reroll(t.player.member, latest(t), [1, 2]),
    "split": lambda t: combat.split_defence(t.gm.member, t.hero, {t.friend: 1}),
    "new session": lambda t: sessions.start_session(t.gm.member, ""),
    "add": lambda t: CharacterFactory(member=t.other.member, text="Odo\nKind 3"),
    "hand over": lambda t: membership.hand_over(t.gm.member, t.hero, t.other.member),
    "set free": lambda t: membership.hand_over(t.gm.member, t.hero, None),
    "claim": lambda t: membership.claim_character(t.player.member, t.hero),
    "prepare": lambda t: CharacterFactory(member=t.gm.member, text="Una\nKind 3", claimable=True),
    "claim a second": lambda t: membership.claim_character(t.player.member, newest(t)),
    "release": lambda t: membership.release_character(t.player.member, newest(t)),
    "set free again": lambda t: membership.hand_over(t.gm.member, t.hero, None),
    "claim again": lambda t: membership.claim_character(t.player.member, t.hero),
    "play the claimed": roll,
    "retire": lambda t: removal.remove_character(t.gm.member, t.hero),
    "bring back": lambda t: editing.unretire(t.gm.member, t.hero),
    "clear away": lambda t: stage.clear_away(t.gm.member, [t.npc]),
    "make an NPC": lambda t: stage.make_npc(t.gm.member, t.friend),
    "say I am Ann": lambda t: seats.claim_seat(t.other.member, "Ann", guest_seat(t)),
    "move the seat": lambda t: seats.answer_claim(t.gm.member, last_claim(), confirmed=True),
    "open the display": lambda t: sharing.open_display(t.gm.member),
    "promote": lambda t: membership.set_gm(t.gm.member, t.other.member, True),
    "demote": lambda t: membership.set_gm(t.gm.member, t.other.member, False),
    "remove": lambda t: membership.remove_member(t.gm.member, t.player.member),
    "rename a player": lambda t: accounts.rename_user(t.player.user, "Patricia"),
    "rename the campaign": lambda t: membership.configure_campaign(t.gm.member, {"name": "Salt"}),
    "no real dice": lambda t: membership.configure_campaign(
        t.gm.member, {"allow_real_dice": False}
    ),
}
