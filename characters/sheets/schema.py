"""Building blocks for JSON that comes from outside, in files and through the API."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
)
from pydantic_core import from_json

from characters import text
from characters.errors import BadInput
from characters.sheets.systems import SYSTEMS

MOST_PROBLEMS_SHOWN = 5


def _tidied(tidy: Callable[[str], str]) -> BeforeValidator:
    return BeforeValidator(
        lambda value: tidy(value or "") if isinstance(value, str | None) else value
    )


def _whole(value: object) -> object:
    """Other programs write 4 as 4.0 or "4". True is no number, though Python says so."""
    if isinstance(value, bool):
        raise ValueError("this is a whole number, not true or false")
    return value


AS_LINE, AS_PARAGRAPHS = _tidied(text.one_line), _tidied(text.paragraphs)
AS_WHOLE = BeforeValidator(_whole)

ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Name = Annotated[str, StringConstraints(min_length=1, max_length=text.NAME_LENGTH), AS_LINE]
OptionalName = Annotated[str, StringConstraints(max_length=text.NAME_LENGTH), AS_LINE]
TraitName = Annotated[str, StringConstraints(min_length=1, max_length=text.TRAIT_LENGTH), AS_LINE]
Label = Annotated[str, StringConstraints(max_length=text.LABEL_LENGTH), AS_LINE]
Concept = Annotated[str, StringConstraints(max_length=text.CONCEPT_LENGTH), AS_LINE]
Reason = Annotated[str, StringConstraints(max_length=text.REASON_LENGTH), AS_LINE]
Description = Annotated[str, StringConstraints(max_length=text.DESCRIPTION_LENGTH), AS_LINE]
Notes = Annotated[str, StringConstraints(max_length=text.NOTES_LENGTH), AS_PARAGRAPHS]


def _known_system(key: object) -> object:
    if not isinstance(key, str) or key not in SYSTEMS:
        raise ValueError(f"the systems are {', '.join(SYSTEMS)}")
    return key


SystemKey = Annotated[str, BeforeValidator(_known_system)]


class Record(BaseModel):
    # An ignored key would be a misspelt one's data silently lost.
    model_config = ConfigDict(extra="forbid")


File = TypeVar("File", bound=BaseModel)


@dataclass(frozen=True)
class FileFormat:
    """A kind of file. Only its newest version is written, and every version is read.

    Each version has only added optional keys, so one schema reads them all.
    """

    name: str
    newest: int

    def check_header(self, data: object) -> dict[str, Any]:
        """Refuses the wrong kind of file, which would otherwise get an error for each field.

        What it returns has a whole number for a version that was written as 1.0 or "1".
        """
        if not isinstance(data, dict):
            raise ValueError(f'this is not a "{self.name}" file')
        if data.get("format") != self.name:
            raise ValueError(f'its "format" is not "{self.name}"')
        version = data.get("version")
        if re.fullmatch(r"[0-9]{1,9}(\.0)?", str(version)):
            version = int(float(data["version"]))
            data = data | {"version": version}
        if isinstance(version, int) and version > self.newest:
            raise ValueError(
                f'its "version" is from a newer Fivefold. This one reads version {self.newest}, '
                "so upgrade it first"
            )
        return data


def decoded(raw: bytes) -> str:
    try:
        read = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"Byte {error.start} is not UTF-8 text. Save the file as UTF-8.") from error
    if not read or read.isspace():
        raise BadInput("The file is empty.")
    return read


def not_json(error: Exception) -> BadInput:
    return BadInput(f"This is cut off, nested too deep or not JSON: {error}.")


def parse_json(raw: bytes) -> Any:
    try:
        return from_json(decoded(raw), allow_inf_nan=False)
    except ValueError as error:
        raise not_json(error) from error


def read_file(raw: bytes, schema: type[File]) -> File:
    try:
        return schema.model_validate(parse_json(raw))
    except ValidationError as error:
        raise BadInput(explain(error.errors(include_input=False))) from error


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's errors as sentences that say where each is, such as `traits[1].value`."""
    lines = [
        f"{path(error['loc'])}: {error['msg'].removeprefix('Value error, ')}."
        for error in errors[:MOST_PROBLEMS_SHOWN]
    ]
    more = len(errors) - len(lines)
    return " ".join(lines) + (f" And {more} more." if more else "")


def path(steps: Iterable[str | int]) -> str:
    joined = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    return text.one_line(joined.lstrip("."))[: text.REASON_LENGTH] or "The JSON"
