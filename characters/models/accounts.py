from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.utils import timezone

from characters.fields import LineField
from characters.text import NAME_LENGTH, one_line

NEEDS_AN_ADMIN = "This server needs an admin. Make someone else one first."


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username))

    def admins(self) -> "models.QuerySet[User]":
        """Those who can sign in to the admin, and put anything right there."""
        allowed = self.filter(is_superuser=True, is_staff=True, is_active=True)
        return allowed.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)


class User(auth.AbstractUser):
    display_name = LineField("name at the table", max_length=NAME_LENGTH, blank=True)
    # They came as a guest with no name, and have only a stock one until they give their own.
    has_stock_name = models.BooleanField(default=False, editable=False)
    may_start_campaigns = models.BooleanField(
        default=True,
        help_text="Counts only while sign-up is closed. A password set then leaves it off.",
    )
    # Each rule that a sheet has explained to them, and the id of the roll that it was explained on.
    lessons = models.JSONField(default=dict, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    def __str__(self) -> str:
        return self.display_name or self.username[:NAME_LENGTH]

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Django keeps a new password here until it is saved.
        if self.pk and getattr(self, "_password", None) is not None:
            self.login_links.all().delete()
        super().save(*args, **kwargs)

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        # Phones capitalise the first letter of whatever is typed.
        return one_line(super().normalize_username(username or "")).casefold()

    @property
    def is_guest(self) -> bool:
        return not self.has_usable_password()

    @property
    def is_unnamed(self) -> bool:
        return self.is_guest and self.has_stock_name

    def take_name(self, display_name: str) -> None:
        self.display_name, self.has_stock_name = display_name, False
        self.save(update_fields=["display_name", "has_stock_name"])

    @property
    def browser_id(self) -> str:
        """Whose waiting changes a browser holds. A new installation at one address reuses ids."""
        return f"{self.pk}-{self.date_joined.timestamp():.0f}"

    @property
    def is_the_only_admin(self) -> bool:
        return list(User.objects.admins().values_list("pk", flat=True)[:2]) == [self.pk]


class LoginLink(models.Model):
    """A single-use link. It signs its user in or, with no user, creates the first admin."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="login_links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user or 'the first admin'}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = LineField("what it is for", max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Hit(models.Model):
    """One use of something throttled. It is kept here so that every process counts it."""

    key = models.CharField(max_length=100, db_index=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.key


class Submission(models.Model):
    """What a browser or a program has sent under a key, so that sending it again does nothing."""

    key = models.CharField(max_length=64, unique=True)
    # What a repeat is answered with: the page that a form led to, or the notice of a change.
    led_to = models.TextField(blank=True)
    notice = models.TextField(blank=True)
    # A form is recorded before its view runs, so that a second click can wait for the first.
    is_finished = models.BooleanField(default=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.key
