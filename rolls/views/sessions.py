from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from characters.actions.editing import StaleEdit
from characters.forms.base import cleaned
from characters.views.editing import is_to_save, saved
from characters.views.replies import changed
from characters.web.access import Request, get_gm, get_member
from characters.web.outbox import earlier_save
from characters.web.paging import page_of
from rolls.actions import sessions
from rolls.forms.review import SessionForm, SessionNameForm, SessionNotesForm
from rolls.pages.feed import Feed


def session_list(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    page = page_of(member.campaign.sessions.all(), "number", request.GET.get("cursor"))
    context = {"member": member, "feed": Feed(member), "page": page, "form": SessionNameForm()}
    return render(request, "review/sessions.html", context)


@require_POST
def start(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    session = sessions.start_session(gm, **cleaned(SessionNameForm(request.POST)))
    messages.success(request, f"The next roll goes into {session}.")
    return redirect("sessions", campaign_id)


def edit(request: Request, campaign_id: int, session_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    session = get_object_or_404(gm.campaign.sessions.all(), pk=session_id)
    data = request.POST.copy()
    form = SessionForm(data or None, initial=vars(session))
    if is_to_save(request, form):
        try:
            # A form that has no summary field leaves the summary alone.
            sent = {k: v for k, v in form.cleaned_data.items() if k != "summary" or k in data}
            sessions.edit_session(gm, session, **sent)
            return saved(request, redirect("sessions", campaign_id))
        except StaleEdit as stale:
            data["revision"] = str(session.revision)
            form.add_error(None, f"{stale} Save again to replace that with what is below.")
    return render(request, "review/session.html", {"member": gm, "session": session, "form": form})


def notes(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        session = sessions.open_session(gm.campaign)
        context = {"member": gm, "session": session, "form": SessionNotesForm(session)}
        return render(request, "screen/_session_notes.html", context)
    data = cleaned(SessionNotesForm(None, request.POST))
    opened = {name: data[f"opened_{name}"] for name in SessionNotesForm.texts}
    earlier = SessionNotesForm(None, earlier_save(request.POST))
    if earlier.is_valid():
        opened = earlier.cleaned_data
    texts = {name: (opened[name], data[name]) for name in SessionNotesForm.texts}
    sessions.write_in_session(gm, data["session"], texts)
    return changed()


@require_POST
def remove(request: Request, campaign_id: int, session_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    session = get_object_or_404(gm.campaign.sessions.all(), pk=session_id)
    sessions.remove_session(gm, session)
    messages.success(request, f"{session} is removed.")
    return redirect("sessions", campaign_id)
