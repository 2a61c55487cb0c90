import factory

from characters.actions.editing import Cast, create_characters
from characters.models import Campaign, Membership, User
from characters.paste.reader import read_paste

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


def make_character(member, text=WREN, cast=Cast.MINE):
    sheets = read_paste(member.campaign.game, text).checked_sheets()
    return create_characters(member, sheets, cast)[0]
