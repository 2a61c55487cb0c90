"""Guests: keeping a seat, playing alone, and being warned before a login is lost."""

import re

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode

from characters.actions import accounts, membership
from characters.models import Campaign, Membership, User
from rolls.models import SeatClaim
from tests.cast import Person, export_campaign, text_of, url
from tests.factories import PASSWORD


@pytest.fixture
def guest(table):
    """Pat, as a guest with a private roll and that setting."""
    table.player.user.set_unusable_password()
    table.player.user.save()
    table.player.tap("secrecy", table.campaign, visibility="private")
    table.player.tap(
        "table-dice", table.campaign, dice="d6", label="The plot", visibility="private"
    )
    return table.player


def say_i_am(campaign, who):
    person = Person()
    assert person.post("join", campaign.invite_code, i_am=who).status_code == 302
    return person, SeatClaim.objects.last()


def test_a_seat_moves_only_when_a_gm_confirms(table, guest):
    invite = table.visitor.reads("join", table.campaign.invite_code)
    assert re.findall(r"I am (\w+)", invite) == ["Pat"]
    back, claim = say_i_am(table.campaign, f"seat {guest.member.pk}")
    assert "The plot" not in back.reads("table", table.campaign)
    assert back.tap("answer-claim", table.campaign, claim, confirm="yes").status_code == 403
    assert "says “I am Pat”" in table.gm.reads("log", table.campaign)
    assert "says “I am" not in table.other.reads("log", table.campaign)

    table.gm.tap("answer-claim", table.campaign, claim, confirm="yes")
    sheet = back.get("sheet", table.hero)
    assert ("The plot" in sheet.text, "Owes the guild" in sheet.text) == (True, True)
    assert '<option value="private" selected>' in sheet.text
    assert sheet.wsgi_request.user != guest.user
    assert (guest.get("table", table.campaign).status_code, table.campaign.members.count()) == (
        404,
        3,
    )


def test_a_refused_claim_moves_nothing(table, guest):
    back, claim = say_i_am(table.campaign, f"seat {guest.member.pk}")
    table.gm.tap("answer-claim", table.campaign, claim)
    assert table.gm.tap("answer-claim", table.campaign, claim, confirm="yes").status_code == 409
    assert "The plot" not in back.reads("table", table.campaign)


@pytest.mark.parametrize("typed", ["Pat", " pat ", "PÁT"])
def test_a_name_that_is_at_the_table_is_asked_about_once(table, guest, typed):
    person, code = Person(), table.campaign.invite_code
    page = person.post("join", code, display_name=typed, asked_about="")
    assert ("Is that you?" in page.text, "I am Pat" in text_of(page)) == (True, True)
    assert table.campaign.members.count() == 3
    [asked] = re.findall('name="asked_about" value="([^"]*)"', page.text)
    person.post("join", code, display_name=typed, asked_about=asked)
    assert table.campaign.members.count() == 4


def test_the_name_of_an_account_leads_to_signing_in_and_a_new_name_just_joins(table, guest):
    code = table.campaign.invite_code
    page = text_of(Person().post("join", code, display_name="Gail", asked_about=""))
    assert ("Yes, sign in" in page, "I am" in page) == (True, False)
    assert Person().post("join", code, display_name="Pat B", asked_about="Pat").status_code == 302


@pytest.mark.parametrize("refused", [False, True])
def test_a_mistaken_claim_leaves_no_namesake_and_can_be_made_again(table, guest, refused):
    back, claim = say_i_am(table.campaign, f"seat {guest.member.pk}")
    assert re.findall(r"I am (\w+)", Person().reads("join", table.campaign.invite_code)) == ["Pat"]
    if refused:
        table.gm.tap("answer-claim", table.campaign, claim)
    else:
        back.post("choose-again", table.campaign, withdraw="")
    assert table.gm.tap("answer-claim", table.campaign, claim, confirm="yes").status_code == 409
    assert "Say who you are" in back.reads("table", table.campaign)
    back.post("choose-again", table.campaign, display_name="Sam", asked_about="")
    assert sorted(map(str, table.campaign.members.all())) == ["Gail", "Olu", "Pat", "Sam"]


def test_a_confirmed_guest_takes_the_seats_name(table, guest):
    _, claim = say_i_am(table.campaign, f"seat {guest.member.pk}")
    table.gm.tap("answer-claim", table.campaign, claim, confirm="yes")
    assert sorted(map(str, table.campaign.members.all())) == ["Gail", "Olu", "Pat"]


def test_an_account_or_a_gm_is_never_taken_over(table, guest):
    for seat in (table.other.member, table.gm.member):
        assert (
            Person().post("join", table.campaign.invite_code, i_am=f"seat {seat.pk}").status_code
            == 422
        )
    _, claim = say_i_am(table.campaign, f"seat {guest.member.pk}")
    guest.user.set_password(PASSWORD)
    guest.user.save()
    assert table.gm.tap("answer-claim", table.campaign, claim, confirm="yes").status_code == 409
    assert guest.user.characters.count() == 1


def test_imported_rolls_go_back_to_their_players(table):
    table.roll(visibility="private", label="The plot")
    table.roll(who=table.friend, by=table.gm, visibility="private", label="For Olu")
    table.gm.tap("roll-target", table.campaign, target=4, visibility="private")
    table.gm.tap("table-dice", table.campaign, dice="d8", visibility="private")
    assert table.campaign.rolls.count() == 4
    copy = table.gm.api("POST", "/campaigns/import", export_campaign(table.campaign)).json()
    campaign = Campaign.objects.get(pk=copy["id"])
    assert re.findall(r"I am (\w+)", Person().reads("join", campaign.invite_code)) == ["Olu", "Pat"]
    back, claim = say_i_am(campaign, "name Pat")
    table.gm.post("claim-seat", campaign, i_am="name Gail")
    for one in SeatClaim.objects.all():
        table.gm.tap("answer-claim", campaign, one, confirm="yes")
    assert "The plot" in back.reads("log", campaign, player=claim.member.user_id)
    assert "For Olu" in table.gm.reads("log", campaign, player=table.gm.user.pk)
    assert "For Olu" not in back.reads("log", campaign)
    assert list(map(str, claim.member.user.characters.all())) == ["Wren"]


def make_a_character(person):
    builder = person.post("solo", system="dicex").url
    assert "Who plays it?" not in person.client.get(builder).text
    rows = {
        "traits-TOTAL_FORMS": 1,
        "traits-INITIAL_FORMS": 0,
        "pools-TOTAL_FORMS": 0,
        "pools-INITIAL_FORMS": 0,
    }
    sheet = {"name": "Ilse", "traits-0-name": "Wits", "traits-0-value": 5, "cast": "mine"}
    return person.client.post(builder, rows | sheet).url


def test_one_person_alone(db):
    person = Person()
    person.post("solo", system="dicex")
    sheet = make_a_character(person)
    [character] = Campaign.objects.get().characters.all()
    person.tap("make-roll", character, trait=character.rows.get().pk, visibility="public")
    assert "rolled by GM" not in text_of(person.client.get(sheet))
    assert re.search("only GM.*Set a password.*Play Ilse", person.reads("home"))


def test_solo_follows_the_sign_up_setting(db, settings):
    settings.OPEN_SIGNUP = False
    assert "Make a character" not in Person().reads("home")
    assert (Person().post("solo", system="dicex").status_code, User.objects.count()) == (403, 0)


def test_a_demos_guest_keeps_its_character_and_is_asked_for_a_name(table):
    person = Person()
    demo = person.client.get(person.post("demo").url)
    assert "only GM" not in person.reads("home")
    kept = person.client.get(person.post("keep", demo.context["character"]).url).context[
        "character"
    ]
    assert (kept.name, kept.campaign.expires_at, kept.owner.is_guest) == ("Wren", None, True)
    assert "Your name" in person.reads("join", table.campaign.invite_code)
    assert person.post("join", table.campaign.invite_code, display_name=" ").status_code == 200
    person.post("join", table.campaign.invite_code, display_name="Sam")
    assert str(table.campaign.members.last()) == "Sam"


def test_an_invite_survives_signing_in_and_signing_up(table):
    person, invite = Person(), url("join", table.campaign.invite_code)
    page = person.client.get(invite).text
    for name in ("Sign in", "Sign up"):
        [address] = re.findall(f'href="([^"]+)">{name}<', page)
        page = person.client.get(address).text
    account = {"username": "sam", "password1": PASSWORD, "password2": PASSWORD}
    assert person.client.post(address, account).url == invite
    elsewhere = Person().client.post("/sign-up/?next=//example.com/", account | {"username": "kim"})
    assert elsewhere.url == "/"


def password_link(user):
    who = urlsafe_base64_encode(str(user.pk).encode())
    return url("reset-password", who, default_token_generator.make_token(user))


def test_whatever_would_replace_a_guest_warns_first(table, guest):
    paths = [
        url("login"),
        url("admin:login"),
        url("use-device-link", accounts.create_link(table.other.user)),
        url("first-admin", accounts.create_link(None)),
        password_link(table.other.user),
    ]
    for path in paths:
        assert "signs that guest out for good" in guest.client.get(path, follow=True).text, path
        assert "that guest" not in table.visitor.client.get(path, follow=True).text
    assert "This link is for Olu" in text_of(guest.client.get(paths[-1], follow=True))


def test_a_guest_with_a_password_link_chooses_a_username(table, guest):
    person = Person()
    form = person.client.get(password_link(User.objects.get(pk=guest.user.pk))).url
    passwords = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    for bad in (table.gm.user.username.upper(), "two words"):
        assert person.client.post(form, passwords | {"username": bad}).status_code == 200
    person.client.post(form, passwords | {"username": "Pat"})
    assert Person().post("login", username="pat", password=PASSWORD).status_code == 302


def test_locked_sheets_allow_one_claim(table):
    membership.hand_over(table.gm.member, table.friend, None)
    table.configure(sheets_locked=True)
    assert "Claim Anselm" not in table.player.reads("table", table.campaign)
    assert [one.post("claim", table.friend).status_code for one in (table.player, table.other)] == [
        403,
        302,
    ]


def test_a_change_of_role_says_what_it_means(table):
    Membership.objects.filter(pk=table.other.member.pk).update(is_gm=True)
    page = table.gm.get("people", table.campaign).text
    assert (page.count("can remove you"), page.count("only another GM can give")) == (1, 1)


@pytest.fixture
def imported(table):
    """The table's campaign, imported by its GM, with Pat yet to come back."""
    table.roll(2, 3)
    file = table.gm.api("GET", f"/campaigns/{table.campaign.pk}/export").getvalue()
    return Campaign.objects.get(pk=table.gm.api("POST", "/campaigns/import", file).json()["id"])


def test_a_second_claim_to_one_name_moves_the_seat_on(table, imported):
    claims = [say_i_am(imported, "name Pat")[1] for _ in "12"]
    for claim in claims:
        assert "has moved" in table.gm.tap("answer-claim", imported, claim, confirm="yes").text
    assert list(imported.members.filter(user__display_name="Pat")) == [claims[1].member]
    assert imported.characters.get(name="Wren").owner == claims[1].member.user


def test_a_claim_that_an_account_has_won_is_refused_and_told(table, imported):
    table.player.post("join", imported.invite_code, i_am="name Pat")
    first = SeatClaim.objects.get()
    late, second = say_i_am(imported, "name Pat")
    table.gm.tap("answer-claim", imported, first, confirm="yes")
    assert table.gm.tap("answer-claim", imported, second, confirm="yes").status_code == 409
    assert "did not confirm that you are Pat" in late.reads("table", imported)


def test_a_claim_to_a_seat_that_has_gone_is_not_confirmed(table, guest):
    back, claim = say_i_am(table.campaign, f"seat {guest.member.pk}")
    membership.remove_member(table.gm.member, guest.member)
    assert table.gm.tap("answer-claim", table.campaign, claim, confirm="yes").status_code == 409
    table.gm.tap("answer-claim", table.campaign, claim)
    assert "says “I am" not in table.gm.reads("table", table.campaign)
    assert "did not confirm" in back.reads("table", table.campaign)
    assert "did not confirm" not in table.other.reads("table", table.campaign)
    back.post("choose-again", table.campaign, withdraw="")
    assert "did not confirm" not in back.reads("table", table.campaign)


def test_a_guest_is_told_once_how_to_keep_their_seat(table):
    guest = Person()
    for person in (guest, table.outsider):
        person.post("join", table.campaign.invite_code, display_name="Ann")
    pages = [one.reads("table", table.campaign) for one in (guest, guest, table.outsider)]
    assert ["To keep your seat" in page for page in pages] == [True, False, False]
