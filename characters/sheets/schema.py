"""Building blocks for JSON that comes from outside, in files and through the API."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    StringConstraints,
    ValidationError,
)
from pydantic_core import core_schema, from_json

from characters import text
from characters.errors import BadInput
from characters.sheets.systems import SYSTEMS
from characters.sheets.wording import explain_refusal

EMPTY = "The file is empty."
# Parsing, tidying and refusing take many times the memory of what was sent. The fullest sheet has
# a tenth of these values, and no stored text comes near this length.
_MOST_VALUES = 20_000
_LONGEST_TEXT = 2**20
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?')


def _tidied(tidy: Callable[[str], str]) -> BeforeValidator:
    def tidied(value: object) -> object:
        # Most of a roll's texts are empty, and a campaign file has a dozen for each roll.
        if value is None or value == "":
            return ""
        if isinstance(value, str) and len(value) > _LONGEST_TEXT:
            raise ValueError("This text is far too long.")
        return tidy(value) if isinstance(value, str) else value

    return BeforeValidator(tidied)


def _whole(value: object) -> object:
    """Other programs write 4 as 4.0 or "4". True is no number, though Python says so."""
    if isinstance(value, bool):
        raise ValueError("This must be a whole number, not true or false.")
    return value


def one_of(sentence: str) -> GetPydanticSchema:
    """One refusal for a union, where Pydantic gives one for each branch, under its class's name."""
    return GetPydanticSchema(
        lambda source, handler: core_schema.custom_error_schema(
            handler(source),
            "one_of",
            custom_error_message="{error}",
            custom_error_context={"error": sentence},
        )
    )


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
EntryText = Annotated[
    str, StringConstraints(min_length=1, max_length=text.NOTES_LENGTH), AS_PARAGRAPHS
]


def _known_system(key: object) -> object:
    if not isinstance(key, str) or key not in SYSTEMS:
        raise ValueError(f"The systems are {', '.join(SYSTEMS)}.")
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
    # What a file of any other kind is told.
    wrong_kind: str

    def check_header(self, data: object) -> dict[str, Any]:
        """Refuses the wrong kind of file, which would otherwise get an error for each field.

        What it returns has a whole number for a version that was written as 1.0 or "1".
        """
        if not isinstance(data, dict) or data.get("format") != self.name:
            raise ValueError(self.wrong_kind)
        version = data.get("version")
        if re.fullmatch(r"[0-9]{1,9}(\.0)?", str(version)):
            version = int(float(data["version"]))
            data = data | {"version": version}
        if isinstance(version, int) and version > self.newest:
            raise ValueError(
                f"This file is from a newer Fivefold. This one reads up to version {self.newest}, "
                "so upgrade it first."
            )
        return data


def decoded(raw: bytes) -> str:
    try:
        read = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(error.start) from error
    if not read or read.isspace():
        raise BadInput(EMPTY)
    return read


def not_utf8(place: int) -> BadInput:
    return BadInput(f"Byte {place} is not UTF-8 text. Save the file as UTF-8.")


def not_json(line: int, column: int) -> BadInput:
    return BadInput(
        "This is cut off, nested too deep or not JSON. "
        f"It cannot be read past line {line}, column {column}."
    )


def parse_json(raw: bytes) -> Any:
    """For a character file or a request, which are small. A campaign file has its own reader."""
    read = decoded(raw)
    if sum(map(_STRING.sub("", read).count, ",[{")) > _MOST_VALUES:
        raise BadInput("This holds far more values than a character file or a request can.")
    try:
        return from_json(read, allow_inf_nan=False)
    except ValueError as error:
        # The parser gives the place only at the end of its message.
        line, column = re.findall("[0-9]+", f"1 1 {error}")[-2:]
        raise not_json(int(line), int(column)) from error


def read_file(raw: bytes, schema: type[File]) -> File:
    return checked(parse_json(raw), schema)


def checked(data: object, schema: type[File], *within: str | int) -> File:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        raise BadInput(explain_refusal(error, *within)) from error
