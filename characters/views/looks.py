from base64 import b64encode

from csp.constants import SELF
from csp.decorators import csp_update
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.actions import looks
from characters.errors import BadInput, Refused
from characters.forms.base import cleaned
from characters.forms.looks import LooksForm
from characters.pictures import MOST_WITH_A_FORM, preview_of, read_picture
from characters.web import throttle
from characters.web.access import Request, get_own_character
from characters.web.pacing import heavy


# The preview of a picture is stored nowhere, and so comes as a data address.
@csp_update({"img-src": [SELF, "data:"]})  # type: ignore[arg-type]
@heavy("POST", most_bytes=MOST_WITH_A_FORM)
def edit_looks(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    form = LooksForm(
        request.POST or None, request.FILES or None, initial={"colour": character.colour}
    )
    if request.htmx:
        return _preview(request, form)
    if form.is_valid():
        try:
            if "remove" in request.POST:
                looks.set_portrait(member, character, None)
            elif guise := form.cleaned_data["guise"]:
                looks.take_portrait_of(member, character, guise)
            elif preview := form.cleaned_data["preview"]:
                throttle.take_portrait(request, request.user)
                looks.set_portrait(member, character, looks.picture_in_file(preview, form.crop()))
            elif upload := form.cleaned_data["picture"]:
                throttle.take_portrait(request, request.user)
                looks.set_portrait(member, character, read_picture(upload.read(), form.crop()))
            if "colour" in form.changed_data and form.cleaned_data["colour"] is not None:
                looks.set_colour(member, character, form.cleaned_data["colour"])
            return redirect(character)
        except Refused as refusal:
            form.add_error("picture", str(refusal))
    context = {"member": member, "character": character, "form": form}
    context["guises"] = character.guises.exclude(portrait=None)
    return render(request, "characters/looks.html", context)


def _preview(request: Request, form: LooksForm) -> HttpResponse:
    """What will be refused is refused here, before anyone has picked a square."""
    if not (upload := cleaned(form)["picture"]):
        raise BadInput("Choose a picture.")
    throttle.take_preview(request, request.user)
    context = {"preview": b64encode(preview_of(upload.read())).decode()}
    return render(request, "characters/looks.html#preview", context)
