"""An uploaded file, and the preview of a table, which carries its rows from reply to reply."""

from typing import Any

from django import forms
from django.core import signing

from characters.errors import BadInput
from characters.forms.sheets import NewCharacterForm
from characters.models import Membership
from characters.paste.table import Column, Record, Role, Table

_SALT = "the rows of a table"
_ROLE_NAMES = {
    Role.NAME: "Name",
    Role.CONCEPT: "Concept",
    Role.TRAIT: "Trait",
    Role.SKILL: "Skill",
    Role.POOL: "Pool",
    Role.TROUBLE: "Trouble",
    Role.TAG: "Tags",
    Role.NOTE: "Notes",
    Role.NPC: "Is an NPC",
    Role.SHEET: "Whole sheet",
    Role.SKIP: "Leave out",
}


class UploadForm(NewCharacterForm):
    file = forms.FileField(
        label="Character file or spreadsheet",
        widget=forms.FileInput({"accept": ".json,.xlsx,.csv,.tsv,.txt"}),
    )
    field_order = ["file"]


def packed(records: list[Record]) -> str:
    """Signed, so that only what we have compressed is ever unpacked."""
    return signing.dumps(records, salt=_SALT, compress=True)


def unpacked(rows: str) -> list[Record]:
    try:
        records = signing.loads(rows, salt=_SALT)
    except signing.BadSignature as error:
        raise BadInput("This preview is out of date. Upload the file again.") from error
    return [Record(n, {int(place): cell for place, cell in cells.items()}) for n, cells in records]


class TableForm(NewCharacterForm):
    rows = forms.CharField(widget=forms.HiddenInput)
    update = forms.BooleanField(label="Update those that the cast has", required=False)

    def __init__(self, member: Membership, table: Table, data: dict[str, Any]) -> None:
        game = member.campaign.game
        absent = {Role.SKILL: not game.skills, Role.TROUBLE: not game.has_trouble}
        names = _ROLE_NAMES | {Role.TRAIT: game.traits.noun.capitalize()}
        likely = {f"role-{column.place}": column.role for column in table.columns}
        super().__init__(member, likely | data)
        self.as_read = table
        for column in table.columns:
            roles = [one for one in Role if one is column.role or not absent.get(one)]
            self.fields[f"role-{column.place}"] = forms.TypedChoiceField(
                choices=[(role.value, names[role]) for role in roles],
                coerce=Role,
                widget=forms.Select({"aria-label": f"What {column.name or 'this column'} is"}),
            )

    def heads(self) -> list[tuple[Column, forms.BoundField]]:
        return [(column, self[f"role-{column.place}"]) for column in self.as_read.columns]

    def table(self) -> Table:
        return self.as_read.with_roles([self.cleaned_data[role.name] for _, role in self.heads()])
