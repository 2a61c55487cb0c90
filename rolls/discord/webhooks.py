"""Connecting a campaign to a channel."""

import re

from django import forms
from django.http import QueryDict
from django.utils import timezone

from characters.fields import LineInput
from characters.models import Membership
from characters.text import fold
from characters.writes import writing
from rolls.models import Webhook
from rolls.visibility import Viewer

_ADDRESS = re.compile(
    r"(?i:https://(?:(?:canary|ptb)\.)?discord(?:app)?\.com)/api(?:/v[0-9]{1,2})?/webhooks/"
    r"(?P<path>[0-9]{5,25}/[A-Za-z0-9_-]{1,150})/?(?:\?(?P<query>\S*))?"
)


class WebhookForm(forms.Form):
    address = forms.CharField(
        label="Webhook address",
        max_length=300,
        help_text="In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL. "
        "For a thread or a forum post, add ?thread_id= and its ID.",
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url"}),
    )

    def clean_address(self) -> tuple[str, str]:
        if not (match := _ADDRESS.fullmatch(self.cleaned_data["address"].strip("<>"))):
            raise forms.ValidationError(
                "Only Discord's own addresses work. They start https://discord.com/api/webhooks/"
            )
        thread = QueryDict(match["query"]).get("thread_id", "")
        if thread and not re.fullmatch("[0-9]{5,25}", thread):
            raise forms.ValidationError("The thread_id is a long number: use Copy Thread ID.")
        return match["path"], thread


class DiscordIdForm(forms.Form):
    discord_id = LineInput(label="Discord user ID", required=False, max_length=100)

    def clean_discord_id(self) -> str:
        """Takes a pasted mention too, such as <@80351110224678912>."""
        typed: str = fold(self.cleaned_data["discord_id"]).strip("\\<@!> ")
        if typed and not re.fullmatch("[1-9][0-9]{16,18}", typed):
            raise forms.ValidationError("That is a number of 17 to 19 digits, and not your name.")
        return typed


def connect(gm: Membership, path: str, thread: str = "", origin: str = "") -> None:
    """Whatever was waiting for another address goes to this one."""
    with writing(gm, as_gm=True) as write:
        address = {"path": path, "thread": thread, "origin": origin[:200], **_afresh()}
        Webhook.objects.update_or_create(
            campaign=write.campaign,
            defaults=address,
            create_defaults=address | {"sent_up_to": write.revision},
        )


def _afresh() -> dict[str, object]:
    return {"error": "", "failures": 0, "next_try_at": timezone.now()}


def drop_backlog(gm: Membership) -> None:
    with writing(gm, as_gm=True) as write:
        Webhook.objects.filter(campaign=write.campaign).update(sent_up_to=write.revision)


def dismiss_warning(gm: Membership) -> None:
    with writing(gm, as_gm=True) as write:
        Webhook.objects.filter(campaign=write.campaign).update(rejected=0, unconfirmed=0)


def backlog(webhook: Webhook) -> int:
    """How many rolls wait to be posted, or have news that does."""
    table = Viewer(webhook.campaign_id)
    return table.rolls().filter(table.knows("outcome"), revision__gt=webhook.sent_up_to).count()


def ask_for_test(gm: Membership) -> None:
    with writing(gm, as_gm=True):
        webhook = Webhook.objects.filter(campaign=gm.campaign_id)
        webhook.update(wants_test=True)
        webhook.exclude(error="").update(**_afresh())


def disconnect(gm: Membership) -> None:
    with writing(gm, as_gm=True):
        Webhook.objects.filter(campaign=gm.campaign_id).delete()
