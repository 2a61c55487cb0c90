"""The two small editors that open over a live page."""

from typing import Any

from django import forms

from characters import text
from characters.fields import LineInput, NumberInput, ParagraphsInput
from characters.forms.base import SnapshotField
from characters.models import Character, Membership, Scene, Tag
from characters.sheets.sheet import MOST_ROUNDS, WHOLE_SCENE, TagRow, Use

USES = [
    (Use.ALWAYS.value, "Always"),
    (Use.CHOSEN.value, "When chosen"),
    (Use.ONCE.value, "Once"),
]
_ROUNDS_OFFERED = 20


def _endings(scene: Scene, chosen: object) -> list[tuple[object, str]]:
    now = scene.round
    later = range(now + 2, min(now + _ROUNDS_OFFERED, MOST_ROUNDS) + 1)
    rounds = sorted({*later, chosen} if isinstance(chosen, int) and chosen > now + 1 else later)
    return [
        ("", "Until it is removed"),
        (now, f"To the end of this round, {now}"),
        (now + 1, f"To the end of the next, {now + 1}"),
        (WHOLE_SCENE, "To the end of the scene"),
        *((number, f"To the end of round {number}") for number in rounds),
    ]


class TagForm(forms.Form):
    name = LineInput(
        max_length=text.TRAIT_LENGTH,
        widget=forms.TextInput({"list": "tag-names", "placeholder": "Broken arm, Rope…"}),
    )
    use = forms.ChoiceField(label="It applies", choices=USES, initial=Use.ALWAYS.value)
    description = LineInput(max_length=text.DESCRIPTION_LENGTH, required=False)
    until = forms.RegexField(
        rf"^([1-9][0-9]{{0,2}}|{WHOLE_SCENE})$",
        label="It lasts",
        required=False,
        widget=forms.Select,
    )
    opened = SnapshotField(required=False, widget=forms.HiddenInput)
    scene = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, member: Membership, character: Character | None, *args: Any, **kwargs: Any
    ) -> None:
        """With no character, the tag is for the rows that are ticked on the GM's screen."""
        super().__init__(*args, **kwargs)
        self.auto_id = "tag-%s"
        self.member, self.character = member, character
        most = member.campaign.game.most_modifier
        self.fields["modifier"] = NumberInput(
            min_value=-most, max_value=most, initial=0, required=False
        )
        if scene := member.campaign.scene:
            self.fields["until"].widget.choices = _endings(scene, self.initial.get("until"))
            self.initial["scene"] = scene.pk
        if character:
            stage = member.campaign.characters.active().named_to_players().exclude(pk=character.pk)
            self.others = stage if member.is_gm else stage.none()
            self.fields["characters"] = forms.ModelMultipleChoiceField(self.others, required=False)

    def suggestions(self) -> list[Tag]:
        """One tag for each name, the character's own if it has it. Players get none from NPCs."""
        tags = Tag.objects.filter(character__in=self.member.campaign.characters.unspent())
        known = tags if self.member.is_gm else tags.filter(character__npc=False)
        own_last = sorted(
            known, key=lambda tag: tag.character_id == getattr(self.character, "pk", 0)
        )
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
            until=data["until"] or None,
            pk=pk,
        )


class NotesForm(forms.Form):
    notes = ParagraphsInput(
        max_length=text.NOTES_LENGTH, required=False, widget=forms.Textarea({"rows": 9})
    )
    # The notes as they were when the editor opened.
    opened = ParagraphsInput(required=False, widget=forms.HiddenInput)


class GiveForm(forms.Form):
    tag = forms.IntegerField()
    to = forms.IntegerField()
