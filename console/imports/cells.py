"""The text of a cell, as a value. Each function raises ValueError with the cause."""

import re
from shlex import quote
from typing import Generic, TypeVar

from console.imports.columns import plain
from tickets import limits

Meaning = TypeVar("Meaning")

_ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d\d")
_WHOLE = re.compile(r"\d{1,15}([.,]00?)?|\d([.,]\d{1,15})?[eE]\+?\d\d?")
_NUMBER = re.compile(r"\d{1,15}([.,]\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2},\d{3}")
_DURATION = re.compile(r"(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")


def identifier(text: str) -> str:
    if "+" in text and _ROUNDED.fullmatch(text):
        raise ValueError(f"A spreadsheet has rounded this id to {text}. Export again, with the column as text.")
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text  # Exported from a numeric column.


def whole_number(text: str) -> int:
    if not _WHOLE.fullmatch(text) or not (number := float(text.replace(",", "."))).is_integer():
        raise ValueError(f"{text[:60]!r} is not a whole number of 0 or more, in plain digits.")
    return int(number)


def seconds(text: str) -> float:
    """`90`, `90.5`, `90,5` or `0:01:30`."""
    if clock := _DURATION.fullmatch(text):
        value = int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])
    elif _GROUPED.fullmatch(text):
        raise ValueError(f"The comma in {text!r} may mark thousands or decimals. Write the number without it.")
    elif _NUMBER.fullmatch(text):
        value = float(text.replace(",", "."))
    else:
        raise ValueError(f"{text[:60]!r} is not a number of seconds, such as 90, 90.5 or 0:01:30.")
    if value > limits.SECONDS:
        raise ValueError(f"{text} seconds is more than 100 years.")
    return value


class Words(Generic[Meaning]):
    """Reads one of a few meanings, each of which has several words."""

    def __init__(self, field: str, words: dict[Meaning, str]) -> None:
        self.field = field
        self.meanings = {plain(word): meaning for meaning, text in words.items() for word in text.split(",")}
        self.usual = list(dict.fromkeys(text.split(",")[0] for text in words.values()))

    def __call__(self, text: str) -> Meaning:
        if (word := plain(text)) not in self.meanings:
            option = quote(f"{self.field}:{text[:60]}={self.usual[0]}")
            usual = ", ".join(self.usual)
            raise ValueError(f"{text[:60]!r} is unknown. Say which of {usual} it means, as in --map-value {option}")
        return self.meanings[word]


def yes_or_no(field: str) -> Words[bool]:
    return Words(field, {True: "true, yes, y, t, 1, on, x", False: "false, no, n, f, 0, off"})
