"""The standing cast: a GM, a player, another player and an outsider, and ways to act as them."""

import pickle
import re
from functools import cached_property
from html import unescape

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.models import Sum
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from characters.actions.accounts import create_token
from characters.models import Campaign, Pool, User
from characters.sheets.variants import Variant
from rolls.archive.export import export_pieces
from tests.factories import (
    WREN,
    CampaignFactory,
    CharacterFactory,
    MemberFactory,
    RollFactory,
    UserFactory,
)

FIVE_BY_FIVE = (WREN, "Anselm\nLearned 5, Tough 2\nKarma 1", "Ogre\nBrutal 5, Dim 1\nKarma 7")
DICEX = (
    "Ilse\nAttack 10, Defence 9, Wits 2\nWounds 0/12",
    "Marlo\nAttack 7, Defense 10",
    "Guard\nAttack 11, Defence 12",
)


class Person:
    def __init__(self, user=None, member=None):
        self.member, self.user = member, member.user if member else user

    @cached_property
    def client(self):
        client = Client()
        if self.user:
            client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        return client

    @cached_property
    def token(self):
        return create_token(self.user, "tests") if self.user else "none"

    def get(self, route, *args, headers=None, **query):
        return self.client.get(url(route, *args), query, headers=headers)

    def post(self, route, *args, **data):
        return self.client.post(url(route, *args), data)

    def tap(self, route, *args, **data):
        return self.client.post(url(route, *args), data, headers={"HX-Request": "true"})

    def change(self, route, *args, key="k", **data):
        """A tap as the outbox sends it. Another with the same key is a repeat."""
        headers = {"HX-Request": "true", "Fivefold-User": self.user.browser_id}
        return self.client.post(url(route, *args), data, headers=headers | {"Idempotency-Key": key})

    def reads(self, route, *args, **query):
        response = self.get(route, *args, **query)
        assert response.status_code == 200
        return text_of(response)

    def dialog(self, route, *args, **query):
        return self.reads(route, *args, headers={"HX-Request": "true"}, **query)

    def opens(self, roll):
        """The dialog that a roll in a log opens to."""
        return self.get("roll", roll, headers={"HX-Request": "true"})

    def api(self, method, path, body="", headers=None):
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        call = getattr(Client(), method.lower())
        sending = {} if method == "GET" else {"data": body, "content_type": "application/json"}
        return call(f"/api/v1{path}", headers=headers, **sending)


class Table:
    def __init__(self, system="five-by-five"):
        self.campaign = CampaignFactory(system=system)
        self.gm, self.player, self.other = (
            Person(
                member=MemberFactory(
                    campaign=self.campaign, user__display_name=name, is_gm=name == "Gail"
                )
            )
            for name in ("Gail", "Pat", "Olu")
        )
        self.outsider, self.visitor = Person(UserFactory()), Person()
        texts = FIVE_BY_FIVE if self.campaign.game.points else DICEX
        self.hero = CharacterFactory(member=self.player.member, text=texts[0])
        self.friend = CharacterFactory(member=self.other.member, text=texts[1])
        self.npc = CharacterFactory(member=self.gm.member, text=texts[2], npc=True)

    def roll(self, *faces, who=None, by=None, **order):
        """A roll on server dice that land as given. By default, the hero's first Trait."""
        who = who or self.hero
        owners = {person.user.pk: person for person in (self.player, self.other)}
        by = by or owners.get(who.owner_id, self.gm)
        return RollFactory(character=who, member=by.member, scripted=faces or None, **order)

    def balance(self, name="Karma", who=None):
        return (who or self.hero).pools.get(name=name).balance

    def configure(self, **settings):
        """Any of the campaign's columns, or of its variant's keys."""
        campaigns = Campaign.objects.filter(pk=self.campaign.pk)
        if rules := {
            name: settings.pop(name)
            for name in Variant.model_fields.keys() & settings.keys() - {"system"}
        }:
            variant = Variant.of(self.campaign.system, campaigns.get().rule_changes | rules)
            settings["rule_changes"] = variant.changes
        campaigns.update(**settings)


_first_tables = {}


def fresh_table(system):
    """A `Table`. In an empty database it is a copy of the first, which takes far fewer queries."""
    if User.objects.exists() or Campaign.objects.exists():
        return Table(system)
    models = [m for app in ("characters", "rolls") for m in apps.get_app_config(app).get_models()]
    models = [model for model in models if not model._meta.proxy]
    if system not in _first_tables:
        table = Table(system)
        stored = {model: rows for model in models if (rows := list(model.objects.all()))}
        _first_tables[system] = pickle.dumps((table, stored))
        return table
    table, stored = pickle.loads(_first_tables[system])
    for model, rows in stored.items():
        model.objects.bulk_create(rows)
    # PostgreSQL does not count ids that it was given, and would hand them out again.
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), stored):
            cursor.execute(sql)
    return table


def url(route, *args):
    return reverse(route, args=[getattr(arg, "pk", arg) for arg in args])


def text_of(response):
    html = response.getvalue().decode()
    if "html" in response.get("Content-Type", ""):
        html = re.sub("</?bdi[^>]*>", "", html)
        html = unescape(strip_tags(html.replace("><", "> <")))
    return re.sub(r"\s+", " ", html)


def undo_in(notice):
    """The address of a notice's Undo button."""
    return unescape(re.search('hx-post="(.*?)"', notice.text)[1])


def assert_ledgers_balance():
    for pool in Pool.objects.annotate(total=Sum("entries__amount", default=0)):
        assert pool.balance == pool.total, pool


def export_campaign(campaign):
    return "".join(export_pieces(campaign))
