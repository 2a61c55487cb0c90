from django.contrib.sessions.models import Session

from characters.actions import accounts
from characters.actions.points import adjust_pool
from characters.models import Campaign, Hit, LoginLink, Submission, User
from config.server.housekeeping import tidy_up
from rolls.models import Roll
from tests.cast import Person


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
