from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from characters.invites import SharedLink
from characters.models import User


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    fieldsets = [
        (None, {"fields": ["username", "display_name", "password"]}),
        *(auth_admin.UserAdmin.fieldsets or ())[2:],
    ]
    list_display = ["username", "display_name", "is_staff", "date_joined"]
    search_fields = ["username", "display_name"]
    actions = ["make_password_link"]

    @admin.action(description="Make a link for setting a new password", permissions=["change"])
    def make_password_link(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            who = urlsafe_base64_encode(str(user.pk).encode())
            path = reverse("reset-password", args=[who, default_token_generator.make_token(user)])
            url = SharedLink.to(request, path).url
            self.message_user(request, f"Give this to {user.username} within three days: {url}")
