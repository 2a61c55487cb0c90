"""No refusal is in a library's words. Wrong values go to every field of every form and schema."""

import re
from typing import get_args

import pytest
from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.urls import get_resolver
from pydantic import ValidationError as SchemaError

from characters.sheets.schema import Record
from characters.sheets.wording import explain

STOCK = re.compile(
    r"Input should|should (have|be|match)|Field required|Extra inputs|Value error|The JSON"
    r"|function-|constrained-|literal\[|enum\[|\.(int|str)\b|EOF|Fivefold cannot use|\{\w+\}"
    r"|valid (choice|value|date|JSON)|Ensure this|field is required|Enter a (whole|list|number)"
    r"|submitted|Null characters|ManagementForm"
)
WRONG = [None, True, -(10**9), 10**30, 1.5, "", "x", "\0", "x" * 20_000, [], [[]], [0] * 300, {}]
WRONG += [{"x": 1}, "0001-01-01T00:00:00Z", "9999-01-01T00:00:00Z", "2026-01-01T00:00", "9" * 5000]


def descendants(kind):
    assert get_resolver().url_patterns, "The addresses import every form and schema."
    return {one for child in kind.__subclasses__() for one in (child, *descendants(child))}


def stock_among(messages):
    assert messages
    return {message[:200] for message in messages if STOCK.search(message)}


def test_no_file_or_call_is_refused_in_pydantics_words():
    said = set()
    for schema in descendants(Record):
        header = {
            name: get_args(schema.model_fields[name].annotation)[0]
            for name in ("format", "version")
            if name in schema.model_fields
        }
        given = [header | {name: value} for name in schema.model_fields for value in WRONG]
        for data in [*WRONG, *given]:
            try:
                schema.model_validate(data)
            except SchemaError as error:
                said |= {explain([one]) for one in error.errors()}
    assert not stock_among(said)


def test_no_form_refuses_in_djangos_words(admin_user, rf):
    request = rf.get("/")
    request.user = admin_user
    ours = [one for one in descendants(forms.BaseForm) if not one.__module__.startswith("django")]
    admins = [one.get_form(request) for one in admin.site._registry.values()]
    said = set()
    for form in [*ours, *admins]:
        for field in getattr(form, "base_fields", {}).values():
            is_a_list = getattr(field.widget, "allow_multiple_selected", False)
            for value in ["", "x", "\0", "x" * 20_000, "-9999999999", "9999999999", "1.5"]:
                try:
                    field.clean([value] if is_a_list else value)
                except ValidationError as error:
                    said.update(error.messages)
    assert not stock_among(said)


@pytest.mark.parametrize(
    ("path", "body", "detail"),
    [
        (
            "tags",
            {"name": "A", "until": 0},
            'until: This must be a round from 1 to 999, or "scene".',
        ),
        ("tags", [], "This must be a JSON object, in curly brackets."),
        ("tags", "", "Nothing was sent. This call takes a JSON object."),
        ("pools", {"change": 1}, "name: This is missing."),
        ("pools", '{\n"a" 1}', "It cannot be read past line 2, column 5."),
    ],
)
def test_the_api_says_what_is_wrong(table, path, body, detail):
    refused = table.player.api("POST", f"/characters/{table.hero.pk}/{path}", body)
    assert (refused.status_code, refused.json()["detail"][-len(detail) :]) == (422, detail)


def test_a_file_of_the_wrong_kind_is_named_so(table):
    paths = {
        "/campaigns/import": "campaign",
        f"/campaigns/{table.campaign.pk}/characters": "character",
    }
    for path, kind in paths.items():
        detail = table.gm.api("POST", path, {"format": "other"}).json()["detail"]
        assert detail.startswith(f"This is not a {kind} file.")


def test_a_field_that_is_made_with_its_form_has_our_words_too(table):
    refused = table.gm.tap("hand-over-any", table.campaign, character=table.npc.pk)
    assert "not one of the choices here" in refused.text
