from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from django import forms
from django.forms.models import ModelChoiceIterator

from characters.fields import LineInput, ParagraphsInput
from characters.models import Campaign, Character
from characters.text import NAME_LENGTH, NOTES_LENGTH
from rolls.models import GameSession
from rolls.visibility import sessions_seen

SESSIONS_IN_A_MENU = 20


class LatestSessions(ModelChoiceIterator):
    field: "SessionField"

    def __iter__(self) -> Iterator[Any]:
        yield "", "All sessions"
        sessions = dict.fromkeys([*self.queryset[:SESSIONS_IN_A_MENU], self.field.chosen])
        yield from map(self.choice, filter(None, sessions))


class SessionField(forms.ModelChoiceField):
    """Accepts any of the campaign's sessions, and lists only the latest and the chosen one."""

    iterator = LatestSessions
    chosen: GameSession | None = None

    def __init__(self, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(campaign.sessions.all(), **kwargs)

    def clean(self, value: Any) -> Any:
        self.chosen = super().clean(value)
        return self.chosen


class ScopeForm(forms.Form):
    def __init__(self, campaign: Campaign, *args: Any) -> None:
        super().__init__(*args)
        if self.data.get("session") == "last":
            played = sessions_seen(campaign.pk).values_list("pk", flat=True)
            self.data = {**dict(self.data.items()), "session": played.first()}
        self.fields["session"] = SessionField(campaign, label="Session", required=False)


class LedgerForm(ScopeForm):
    def __init__(self, character: Character, *args: Any) -> None:
        super().__init__(character.campaign, *args)
        self.fields["pool"] = forms.ModelChoiceField(character.pools.all(), required=False)


class SessionNameForm(forms.Form):
    name = LineInput(max_length=NAME_LENGTH, required=False)


class SessionForm(SessionNameForm):
    summary = ParagraphsInput(
        label="Summary for the players",
        max_length=NOTES_LENGTH,
        required=False,
        help_text="It opens the recap, for everyone.",
    )
    notes = ParagraphsInput(
        label="GMs' notes", max_length=NOTES_LENGTH, required=False, help_text="Only GMs see these."
    )
    revision = forms.IntegerField(widget=forms.HiddenInput)


class SessionNotesForm(forms.Form):
    """The two texts of a session, in a dialog on the GM's screen."""

    texts = ("notes", "summary")
    session = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, session: GameSession | None, data: Any = None) -> None:
        super().__init__(data, auto_id="session-%s", initial={"session": session and session.pk})
        for name in self.texts:
            self.fields[name] = deepcopy(SessionForm.base_fields[name])
            self.fields[name].widget.attrs["rows"] = 6
            self.fields[f"opened_{name}"] = ParagraphsInput(
                required=False, widget=forms.HiddenInput
            )
            self.initial[name] = self.initial[f"opened_{name}"] = getattr(session, name, "")


class ExportForm(forms.Form):
    version = forms.IntegerField(required=False)


class CampaignUploadForm(forms.Form):
    file = forms.FileField(label="Campaign file", widget=forms.FileInput({"accept": ".json"}))
