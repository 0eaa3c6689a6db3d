"""The types from which every way in (API, import, admin, workflow JSON) builds its validation."""

import math
import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    Strict,
    WithJsonSchema,
)
from pydantic_core import to_json

from tickets import limits
from tickets.text import fold

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_LONGEST_SPAN = timedelta(seconds=limits.SECONDS)


class Input(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)

    def given(self) -> dict[str, Any]:
        """The fields that the caller sent, as opposed to those left at their defaults."""
        return {name: getattr(self, name) for name in self.model_fields_set}


def _storable(text: str) -> str:
    if "\x00" in text:
        raise ValueError("Text cannot contain the NUL character")
    return text


def _addressable(text: str) -> str:
    if "/" in text or text in (".", ".."):
        raise ValueError("An id is part of a URL, so it cannot contain '/' or be '.' or '..'")
    if text != text.strip() or _CONTROL.search(text):
        raise ValueError("An id cannot contain control characters such as NUL, or start or end with a space")
    return text


@lru_cache(maxsize=65_536)
def _value(text: str) -> str:
    if _CONTROL.search(text := text.strip()):
        raise ValueError("A value cannot contain control characters such as NUL")
    if not 0 < len(fold(text)) <= limits.VALUE_LENGTH:
        raise ValueError(f"A value needs 1 to {limits.VALUE_LENGTH} characters")
    return text


def _as_values(raw: object) -> object:
    if isinstance(raw, str):
        return [raw] if raw.strip() else []
    if raw is not None and not isinstance(raw, list):
        raise ValueError("Input should be a string or a list of strings")
    return raw or []


def _written_out(raw: object) -> object:
    # Pydantic would read a number as a Unix time, guessing between seconds and milliseconds.
    if isinstance(raw, datetime) or (isinstance(raw, str) and raw[4:5] == "-"):
        return raw
    raise ValueError("Input should be an ISO 8601 time with a zone, such as 2026-03-01T09:30:00Z")


def _plausible(moment: datetime) -> datetime:
    if abs(moment - datetime.now(UTC)) > _LONGEST_SPAN:
        raise ValueError("A time must be within 100 years of now")
    return moment.astimezone(UTC)


def check_json(node: object, *, depth: int, size: int) -> None:
    """Raise ValueError for JSON that is too deep or too large, or that PostgreSQL could not store."""
    level = [node]
    for _ in range(depth + 1):
        below: list[object] = []
        for item in level:
            if isinstance(item, str):
                _storable(item)
            elif isinstance(item, dict):
                below += [*item, *item.values()]
            elif isinstance(item, list):
                below += item
            elif isinstance(item, float) and not math.isfinite(item):
                raise ValueError("A number is too large, or is not a number")
        if len(below) > size or (not below and len(to_json(node)) > size):
            raise ValueError(f"Too large: the limit is {size // 1024} KB")
        if not (level := below):
            return
    raise ValueError(f"Nested too deep: the limit is {depth} levels")


def _data(data: dict[str, Any]) -> dict[str, Any]:
    check_json(data, depth=limits.DATA_DEPTH, size=limits.DATA_BYTES)
    return data


Identifier = Annotated[str, Field(min_length=1, max_length=limits.ID_LENGTH), AfterValidator(_addressable)]
Slug = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)]
Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(_storable)]
Subject = Annotated[str, Field(max_length=limits.SUBJECT_LENGTH), AfterValidator(_storable)]
Note = Annotated[str, Field(max_length=limits.NOTE_LENGTH), AfterValidator(_storable)]
Value = Annotated[str, Field(max_length=limits.VALUE_LENGTH), AfterValidator(_value)]
Seconds = Annotated[float, Field(ge=0, le=limits.SECONDS)]
Moment = Annotated[AwareDatetime, Strict(False), BeforeValidator(_written_out), AfterValidator(_plausible)]
Data = Annotated[dict[str, Any], AfterValidator(_data)]

_TEXT = {"type": "string", "maxLength": limits.VALUE_LENGTH}
Values = Annotated[
    list[Value],
    Field(max_length=limits.VALUES_PER_ATTRIBUTE),
    BeforeValidator(_as_values),
    WithJsonSchema({"anyOf": [_TEXT, {"type": "array", "items": _TEXT}, {"type": "null"}]}),
]
AttributeValues = Annotated[dict[Name, Values], Field(max_length=limits.ATTRIBUTES)]
