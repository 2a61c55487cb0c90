from tests.cast import assert_ledgers_balance
from tests.factories import CharacterFactory, DiceRollFactory, RollFactory


def test_a_roll_needs_nothing_made_first_and_earns_through_the_ledger(db):
    roll = RollFactory(scripted=[3, 3])
    assert (roll.trait_name, roll.roller) == ("Nimble", roll.character.owner)
    assert roll.character.pools.get(name="Karma").balance == 6
    assert_ledgers_balance()


def test_an_npc_is_made_and_rolled_by_a_gm(db):
    roll = RollFactory(character__on_stage=True)
    assert (roll.npc, roll.by_gm, roll.off_stage) == (True, True, False)


def test_a_claimable_character_has_no_player(db):
    character = CharacterFactory(claimable=True)
    assert (character.claimable, character.owner) == (True, None)


def test_plain_dice_need_no_character(db):
    roll = DiceRollFactory(dice="2d6+1")
    assert (roll.character, roll.result) == (None, sum(roll.faces) + 1)
