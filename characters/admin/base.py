from typing import Any

from django.http import HttpRequest

from characters.models import Campaign, Membership, User


def acting_gm(request: HttpRequest, campaign_id: int) -> Membership:
    """An admin writes as a GM would, under the same lock, without joining the campaign."""
    assert isinstance(request.user, User)
    return Membership(campaign=Campaign(pk=campaign_id), user=request.user, is_gm=True)


class NoDeleting:
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(NoDeleting):
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
