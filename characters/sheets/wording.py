"""What is wrong with JSON from outside, in our words. Pydantic's own are for programmers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from characters import text

MOST_PROBLEMS_SHOWN = 5
# Listing problems takes a kilobyte for each, and a few bytes of JSON can make one.
_MOST_PROBLEMS_LISTED = 20_000

# Each sentence, and the types of Pydantic's errors that it stands for.
_SENTENCES = {
    "This is missing.": "missing",
    "Fivefold knows no such key. Check its spelling.": "extra_forbidden",
    "This must be a whole number.": "int_type int_parsing int_from_float finite_number",
    "This number is too large.": "int_parsing_size",
    "This must be true or false.": "bool_type bool_parsing",
    "This must be text, in quotes.": "string_type",
    "This holds a character that cannot be stored.": "string_unicode",
    "This cannot be empty.": "string_too_short too_short",
    "This can be up to {max_length:,} characters long.": "string_too_long",
    "This list holds up to {max_length:,}.": "too_long",
    "This must be a list, in square brackets.": "list_type",
    "This must be a JSON object, in curly brackets.": "model_type model_attributes_type dict_type",
    "This must be {expected}.": "enum literal_error",
    "This must be {ge} or more.": "greater_than_equal",
    "This must be {le} or less.": "less_than_equal",
    "This must be over {gt}.": "greater_than",
    "This must be under {lt}.": "less_than",
    "This must be a date and time with its zone, such as 2026-01-31T19:30:00Z.": (
        "datetime_type datetime_parsing datetime_from_date_parsing timezone_aware"
    ),
    # Our own validators' sentences.
    "{error}": "value_error one_of",
}
_BY_TYPE = {kind: sentence for sentence, kinds in _SENTENCES.items() for kind in kinds.split()}


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
    """Sentences that say where each problem is, such as `traits[1].value`."""
    lines = [_located(error) for error in errors[:MOST_PROBLEMS_SHOWN]]
    more = len(errors) - len(lines)
    return " ".join(lines) + (f" And {more:,} more." if more else "")


def explain_refusal(error: ValidationError, *within: str | int) -> str:
    """The same for a record that stands at that place in a file."""
    if error.error_count() > _MOST_PROBLEMS_LISTED:
        return f"{path(within) or 'The file'} has too many problems to list."
    found = error.errors(include_input=False, include_url=False)
    return explain([one | {"loc": (*within, *one["loc"])} for one in found])


def _located(error: Mapping[str, Any]) -> str:
    place = path(error["loc"])
    if not place and error["type"] == "missing":
        return "Nothing was sent. This call takes a JSON object."
    return f"{place}: {sentence_for(error)}" if place else sentence_for(error)


def sentence_for(error: Mapping[str, Any]) -> str:
    sentence = _BY_TYPE.get(error["type"], "Fivefold cannot use this value.")
    return sentence.format_map(error.get("ctx", {}))


def path(steps: Iterable[str | int]) -> str:
    most = text.REASON_LENGTH
    joined = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:most]}" for step in steps)
    return text.one_line(joined.lstrip("."))[:most]
