from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from characters.actions.accounts import token_user
from characters.models import Portrait
from characters.text import one_line
from rolls.visibility import may_see_portrait


@login_not_required
@require_safe
def portrait(request: HttpRequest, digest: str, size: str) -> HttpResponse:
    """For a login, an API token, or the code of a display or a shared roll in `via`."""
    _, _, token = request.headers.get("Authorization", "").partition("Bearer ")
    user = token_user(token) if token else request.user
    if not may_see_portrait(
        digest, user.pk if user else None, one_line(request.GET.get("via", ""))
    ):
        raise Http404
    if not (picture := Portrait.objects.filter(pk=digest).values_list(size, flat=True).first()):
        raise Http404
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(bytes(picture), content_type="image/webp", headers=headers)
