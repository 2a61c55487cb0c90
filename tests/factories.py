"""Characters and rolls are made by the real actions, so their ledgers and histories are true."""

import factory

from characters.actions.editing import Cast, create_characters
from characters.actions.stage import set_on_stage
from characters.models import Campaign, Character, Membership, User
from characters.paste.reader import read_paste
from characters.web.access import get_member
from rolls.actions.orders import Order
from rolls.actions.rolling import roll_dice, roll_test
from rolls.models import Roll
from rolls.rules.dice import parse_dice

PASSWORD = "a long walk north"
WREN = """Wren
Nimble 4, Sharp-eyed 3, Mighty 5
Skills: Lockpicking 2, Bluff 1
Trouble: Cannot leave a lock alone
Karma 5
Wounds 1/3
Notes: Owes the guild money"""


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda n: f"user{n}")
    password = factory.django.Password(PASSWORD)


class CampaignFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Campaign

    name = "The Salt Road"


class MemberFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Membership

    campaign = factory.SubFactory(CampaignFactory)
    user = factory.SubFactory(UserFactory)


class CharacterFactory(factory.django.DjangoModelFactory):
    """The character that `member` gets by pasting `text`.

    It is their own, unless it is `claimable`, an `npc`, or an NPC `on_stage`:

        CharacterFactory(member=table.gm.member, text="Ogre\\nBrutal 5", on_stage=True)
    """

    class Meta:
        model = Character

    class Params:
        npc = factory.Trait(cast=Cast.NPC)
        claimable = factory.Trait(cast=Cast.CLAIMABLE)

    member = factory.SubFactory(
        MemberFactory,
        is_gm=factory.LazyAttribute(lambda member: member.factory_parent.cast != Cast.MINE),
    )
    text = WREN
    on_stage = False
    cast = factory.Maybe("on_stage", Cast.NPC, Cast.MINE)

    @classmethod
    def _create(cls, model_class, member, text, cast, on_stage):
        sheets = read_paste(member.campaign.game, text).checked_sheets()
        [character] = create_characters(member, sheets, cast)
        if on_stage:
            set_on_stage(member, character, True)
        return character


def _who_plays(character):
    user = character.owner or character.campaign.members.filter(is_gm=True).first().user
    return get_member(user, character.campaign_id)


class RollFactory(factory.django.DjangoModelFactory):
    """A test by `character`, on its first Trait unless the fields of an `Order` say otherwise.

    The server's dice land as `scripted`, if that is given. `faces` are real dice, as in an order:

        RollFactory(character=table.hero, scripted=[3, 3], trait="Mighty", label="Lift the gate")
    """

    class Meta:
        model = Roll

    character = factory.SubFactory(CharacterFactory)
    member = factory.LazyAttribute(lambda roll: _who_plays(roll.character))
    scripted = None

    @classmethod
    def _create(cls, model_class, character, member, scripted, **order):
        if "test" not in order and "trait" not in order:
            order["trait"] = character.rows.filter(kind="trait").first().name
        return roll_test(member, character, Order(**order), scripted=scripted)


class DiceRollFactory(factory.django.DjangoModelFactory):
    """Plain dice, such as "2d6+1", which need no character."""

    class Meta:
        model = Roll

    member = factory.SubFactory(MemberFactory)
    character = None
    dice = "d6"
    label = ""
    visibility = "public"

    @classmethod
    def _create(cls, model_class, member, character, dice, label, visibility):
        return roll_dice(member, character, parse_dice(dice), label, visibility)
