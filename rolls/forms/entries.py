from django import forms

from characters import pictures
from characters.fields import ParagraphsInput
from characters.forms.base import OnceForm, ids_in
from characters.models import Membership, Visibility
from characters.text import NOTES_LENGTH
from rolls.actions.entries import Draft


class EntryForm(OnceForm):
    """The field by the log, with what is chosen under it."""

    text = ParagraphsInput(
        max_length=NOTES_LENGTH,
        widget=forms.Textarea({"rows": 10}),
        help_text="Markdown: **bold**, *italic*, # a heading. A numbered list can be rolled on.",
        error_messages={"required": "Write something first."},
    )
    private = forms.BooleanField(required=False)
    character = forms.IntegerField(required=False)
    pinned = forms.BooleanField(label="Pin it in the Journal", required=False)

    def draft(self) -> Draft:
        """Naming anyone makes it private."""
        data, to = self.cleaned_data, ids_in(self.data, "to")
        return Draft(
            data["text"], data["private"] or bool(to), to, data["character"], data["pinned"]
        )

    def secrecy(self, member: Membership) -> str:
        """For dice that are typed in it: the greatest that is chosen anywhere."""
        on_the_page = [one for one in Visibility.values if one == self.data.get("visibility")]
        for_the_entry = Visibility.PRIVATE if self.draft().private else Visibility.PUBLIC
        return Visibility.most_secret(member.visibility, for_the_entry, *on_the_page)


class EntryPageForm(EntryForm):
    picture = forms.FileField(
        label="A picture", required=False, widget=forms.FileInput({"accept": pictures.ACCEPT})
    )
    remove_picture = forms.BooleanField(label="Remove the picture", required=False)
    opened = ParagraphsInput(required=False, widget=forms.HiddenInput)


class RecipientForm(forms.Form):
    # With none, it is shown to everyone.
    to = forms.IntegerField(required=False)
