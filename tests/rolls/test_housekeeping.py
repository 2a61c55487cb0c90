from django.contrib.sessions.models import Session

from characters.actions import accounts
from characters.actions.points import adjust_pool
from characters.models import Campaign, Hit, LedgerEntry, LoginLink, Submission, User
from config.server.housekeeping import tidy_up
from rolls.models import Roll
from tests.cast import Person, Table


def test_expired_things_go_and_real_ones_stay(table, wait):
    Person().post("demo")
    Person().post("join", table.campaign.invite_code, display_name="Real guest")
    accounts.create_link(table.gm.user)
    tidy_up()
    assert (Campaign.objects.count(), LoginLink.objects.count()) == (2, 1)
    wait(days=366)
    tidy_up()
    assert list(Campaign.objects.all()) == [table.campaign]
    assert [model.objects.count() for model in (Roll, LoginLink, Hit, Session)] == [0, 0, 0, 0]
    guests = User.objects.filter(username__startswith="guest-")
    assert [str(guest) for guest in guests] == ["Real guest"]


def test_old_submissions_go_and_recent_ones_stay(table, wait):
    pool = table.hero.pools.get(name="Wounds")
    adjust_pool(table.gm.member, pool, 1, key="from a program")
    table.gm.post("new-campaign", page="a", name="Another", system="dicex")
    table.gm.change("adjust-pool", pool, amount=1)
    left = []
    for days in (0, 2, 29, 60):
        wait(days=days)
        tidy_up()
        left.append(Submission.objects.count())
    assert left == [4, 3, 1, 0]


def test_deleting_a_campaign_needs_its_name_and_touches_no_other(table):
    other = Table()
    kept = other.roll(1, 1)
    table.roll(1, 1)
    table.gm.post("delete-campaign", table.campaign, name="Oops")
    assert Campaign.objects.count() == 2
    table.gm.post("delete-campaign", table.campaign, name="the salt road")
    assert list(Roll.objects.all()) == [kept]
    assert set(LedgerEntry.objects.values_list("pool__character__campaign")) == {
        (other.campaign.pk,)
    }


def test_deleting_an_account_takes_a_campaign_with_nobody_else_in_it(table):
    table.outsider.post("new-campaign", name="Solo", system="dicex")
    table.outsider.post("delete-account", name=str(table.outsider.user))
    tidy_up()
    assert list(Campaign.objects.all()) == [table.campaign]
