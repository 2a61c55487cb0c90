"""The two small editors that open over a live page."""

from typing import Any

from django import forms

from characters import text
from characters.fields import LineInput, NumberInput, ParagraphsInput
from characters.forms.base import SnapshotField
from characters.models import Character, Membership, Tag
from characters.sheet import TagRow, Use

_USES = [
    (Use.ALWAYS.value, "Always"),
    (Use.CHOSEN.value, "When chosen"),
    (Use.ONCE.value, "Once"),
]


class TagForm(forms.Form):
    name = LineInput(
        max_length=text.TRAIT_LENGTH,
        widget=forms.TextInput({"list": "tag-names", "placeholder": "Broken arm, Rope…"}),
    )
    use = forms.ChoiceField(label="It applies", choices=_USES, initial=Use.ALWAYS.value)
    description = LineInput(max_length=text.DESCRIPTION_LENGTH, required=False)
    opened = SnapshotField(required=False, widget=forms.HiddenInput)

    def __init__(self, member: Membership, character: Character, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.auto_id = "tag-%s"
        self.member, self.character = member, character
        most = member.campaign.game.most_modifier
        self.fields["modifier"] = NumberInput(
            min_value=-most, max_value=most, initial=0, required=False
        )
        stage = member.campaign.characters.active().named_to_players().exclude(pk=character.pk)
        self.others = stage if member.is_gm else stage.none()
        self.fields["characters"] = forms.ModelMultipleChoiceField(self.others, required=False)

    def suggestions(self) -> list[Tag]:
        """One tag for each name, the character's own if it has it. Players get none from NPCs."""
        tags = Tag.objects.filter(character__campaign=self.member.campaign_id)
        known = tags if self.member.is_gm else tags.filter(character__npc=False)
        own_last = sorted(known, key=lambda tag: tag.character_id == self.character.pk)
        return list({text.fold(tag.name): tag for tag in own_last}.values())

    def row(self, pk: int | None) -> TagRow:
        data = self.cleaned_data
        # Plain gear is stored as a file would have it, whatever the unused menu said.
        use = data["use"] if data["modifier"] else Use.CHOSEN
        return TagRow(
            name=data["name"],
            modifier=data["modifier"] or 0,
            use=use,
            description=data["description"],
            pk=pk,
        )


class NotesForm(forms.Form):
    notes = ParagraphsInput(
        max_length=text.NOTES_LENGTH, required=False, widget=forms.Textarea({"rows": 9})
    )
    # The notes as they were when the editor opened.
    opened = ParagraphsInput(required=False, widget=forms.HiddenInput)
