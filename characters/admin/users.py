from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.http import urlsafe_base64_encode

from characters.actions.accounts import are_the_last_admins, campaigns_only_of, delete_accounts
from characters.actions.membership import reset_invite
from characters.admin.base import acting_gm, told_apart
from characters.forms.accounts import AdminPasswordForm
from characters.models import Campaign, Membership, User
from characters.models.accounts import NEEDS_AN_ADMIN
from characters.web.invites import SharedLink
from characters.web.paging import read_cursor


class UserForm(UserChangeForm):
    def clean(self) -> None:
        super().clean()
        if self.instance.is_the_only_admin:
            for needed in ("is_active", "is_staff", "is_superuser"):
                if getattr(self.instance, needed) and not self.cleaned_data.get(needed):
                    self.add_error(needed, NEEDS_AN_ADMIN)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    form = UserForm
    fieldsets = [
        (None, {"fields": ["username", "display_name", "password", "may_start_campaigns"]}),
        *(auth_admin.UserAdmin.fieldsets or ())[2:],
    ]
    list_display = ["username", "display_name", "plays", "is_staff", "date_joined"]
    readonly_fields = ["last_login", "date_joined"]
    change_password_form = AdminPasswordForm
    search_fields = ["username", "display_name"]
    actions = ["make_password_link"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("memberships__campaign", "characters")

    @admin.display(description="plays")
    def plays(self, user: User) -> str:
        def seat(member: Membership) -> str:
            own = [
                one.name for one in user.characters.all() if one.campaign_id == member.campaign_id
            ]
            parts = ", ".join(["GM", *own] if member.is_gm else own) or "nobody"
            return f"{parts} in {told_apart(member.campaign)}"

        return "; ".join(seat(one) for one in user.memberships.all() if not one.campaign.deleted_at)

    def get_deleted_objects(self, users: Any, request: HttpRequest) -> Any:
        listed, counts, permissions, protected = super().get_deleted_objects(users, request)
        if emptied := [
            f"Campaign: {told_apart(one)}, which has no other member. "
            "You can bring it back for 30 days, under Campaigns."
            for one in campaigns_only_of(users)
        ]:
            listed, counts = [*listed, *emptied], {**counts, "campaigns": len(emptied)}
        others = Membership.objects.undeleted().exclude(user__in=users)
        stranded = Campaign.objects.filter(members__user__in=users).filter(members__in=others)
        stranded = stranded.exclude(members__in=others.filter(is_gm=True)).distinct()
        if are_the_last_admins(users):
            protected = [*protected, NEEDS_AN_ADMIN]
        first = [
            f"{one} needs a GM. First make another member one, or delete it." for one in stranded
        ]
        return listed, counts, permissions, [*protected, *first]

    def save_model(self, request: HttpRequest, user: User, form: Any, change: bool) -> None:
        if "display_name" in form.changed_data:
            user.has_stock_name = False
        if "is_active" in form.changed_data and not user.is_active:
            _reset_invites(request, user)
        super().save_model(request, user, form, change)

    def delete_model(self, request: HttpRequest, user: User) -> None:
        _reset_invites(request, user)
        delete_accounts([user])

    def delete_queryset(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            _reset_invites(request, user)
        delete_accounts(list(users))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.password_links)
        return [path("password-links/", view, name="password-links"), *super().get_urls()]

    @admin.action(description="Make a link for setting a new password", permissions=["change"])
    def make_password_link(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse:
        # A page of their own, since a message is gone with the reply that a second click drops.
        return redirect(reverse("admin:password-links", query={"user": [u.pk for u in users]}))

    def password_links(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        ids = filter(None, map(read_cursor, request.GET.getlist("user")))
        links = [
            (told_apart(u), _password_link(request, u)) for u in User.objects.filter(pk__in=ids)
        ]
        context = self.admin_site.each_context(request) | {"title": "Links for a new password"}
        return render(request, "admin/password_links.html", context | {"links": links})


def _reset_invites(request: HttpRequest, user: User) -> None:
    """Someone who is shut out could otherwise come back as a guest, by a link that they hold."""
    for member in user.memberships.order_by("campaign_id"):
        reset_invite(acting_gm(request, member.campaign_id))


def _password_link(request: HttpRequest, user: User) -> str:
    """Nothing for a deactivated account. A link is worked out, and stored nowhere."""
    if not user.is_active:
        return ""
    who = urlsafe_base64_encode(str(user.pk).encode())
    address = reverse("reset-password", args=[who, default_token_generator.make_token(user)])
    return SharedLink.to(request, address).url
