"""A counter as a plain value, for forms, files and the API."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from characters.sheets import schema
from characters.sheets.sheet import MOST_POINTS, Points

# A private counter is for the GMs.
Audience = Annotated[Literal["public", "private"], schema.ANY_CASE]


class PlannedCounter(schema.Record):
    """The one that an encounter brings."""

    name: schema.Name
    visibility: Audience
    maximum: Annotated[int, Field(ge=1, le=MOST_POINTS), schema.AS_WHOLE] | None = None


class CounterRow(PlannedCounter):
    value: Points = 0
    players_may_change: StrictBool = False

    @property
    def problem(self) -> str:
        if self.maximum is not None and self.value > self.maximum:
            return f"{self.name} holds {self.value}, which is over {self.maximum}."
        return ""
