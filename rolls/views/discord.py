"""The page on which a GM ties a campaign to a Discord channel."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.web.access import Request, get_gm
from rolls.discord import webhooks
from rolls.models import Webhook

_DISCORD_BUTTONS = {
    "test": webhooks.ask_for_test,
    "drop": webhooks.drop_backlog,
    "dismiss": webhooks.dismiss_warning,
    "disconnect": webhooks.disconnect,
}


def discord(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    form = webhooks.WebhookForm(request.POST if "address" in request.POST else None)
    if form.is_valid():
        path, thread = form.cleaned_data["address"]
        webhooks.connect(gm, path, thread, origin=request.build_absolute_uri("/")[:-1])
    elif pressed := _DISCORD_BUTTONS.keys() & request.POST.keys():
        _DISCORD_BUTTONS[pressed.pop()](gm)
    else:
        webhook = Webhook.objects.filter(campaign=campaign_id).first()
        context = {"member": gm, "form": form, "webhook": webhook}
        context["backlog"] = webhooks.backlog(webhook) if webhook else 0
        return render(request, "campaigns/discord.html", context)
    return redirect("discord", campaign_id)
