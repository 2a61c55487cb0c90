"""Every way of signing out has the next page delete that user's drafts."""

import pytest

from characters.models import User
from tests.factories import PASSWORD

COOKIE = "fivefold_signed_out"


@pytest.mark.parametrize("path", ["/sign-out/", "/admin/logout/"])
def test_the_page_after_signing_out_is_told_whose_work_to_delete(admin_client, admin_user, path):
    assert f'data-user="{admin_user.browser_id}"' in admin_client.get("/admin/").text
    reply = admin_client.post(path)
    assert (reply.url, reply.cookies[COOKIE].value) == ("/", admin_user.browser_id)


def test_deleting_an_account_does_so_too(table):
    user = table.outsider.user
    reply = table.outsider.post("delete-account", name=str(user))
    assert not User.objects.filter(pk=user.pk).exists()
    assert reply.cookies[COOKIE].value == user.browser_id


def test_signing_in_again_keeps_it_and_signing_in_over_someone_does_not(table):
    def sign_in(person):
        reply = table.gm.post("login", username=person.user.username, password=PASSWORD)
        return reply.cookies[COOKIE].value if COOKIE in reply.cookies else None

    assert [sign_in(table.gm), sign_in(table.player)] == [None, table.gm.user.browser_id]
