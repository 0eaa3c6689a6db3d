"""Dates as exports spell them. Nothing is guessed: a part that is missing or could mean two things is a fault."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from dateutil.parser import parserinfo

_NAMES = parserinfo()
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?")
_CLOCK_STARTS = re.compile(r"(?:[ T]|,\s?)(?=\d\d?(?::\d\d|\s?[ap]\.?m))|(?<=\d{4}) (?=\d\d?\.\d\d)", re.IGNORECASE)
_CLOCK = re.compile(
    r"(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?)?\s*(?:([ap])\.?m\.?)?\s*"
    r"([a-z]{1,5})?\s*(?:([+-])(\d\d?):?([0-5]\d)?)?",
    re.IGNORECASE,
)
_WORDS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+)", re.IGNORECASE)
_LONGEST = 80
_UNREADABLE = "is not a date in a known spelling, such as 2026-03-01 09:30, 1/3/2026 9:30 or 1/Mar/26 9:30 AM"


@dataclass(frozen=True)
class DateReader:
    zone: tzinfo
    day_first: bool | None = None
    reason: str = ""
    """Why the column is read in that order."""

    def __call__(self, text: str) -> datetime:
        try:
            if _ISO.fullmatch(text):
                moment = datetime.fromisoformat(text)
                return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)
            day, clock = _split(text)
            at, zone_name = _time(clock)
            moment = datetime.combine(_date(day, bool(self.day_first)), at, at.tzinfo or self.zone)
            return (_in_named_zone(moment, zone_name) if zone_name else moment).astimezone(UTC)
        except _Unreadable as error:
            raise ValueError(f"{text[:_LONGEST]!r} {error}.") from None
        except (ValueError, OverflowError):
            order = f" The column is read {self.order}, {self.reason}." if self.reason else ""
            raise ValueError(f"There is no such date or time as {text!r}.{order}") from None

    @property
    def order(self) -> str:
        return "day first" if self.day_first else "month first"


def orders_of(text: str) -> dict[bool, date]:
    """The dates that a text may mean, by whether the day is first. Empty if the order makes no difference."""
    if _ISO.fullmatch(text):
        return {}
    readings = {}
    for day_first in (True, False):
        try:
            readings[day_first] = _date(_split(text)[0], day_first)
        except (ValueError, OverflowError):
            continue
    return {} if readings.get(True) == readings.get(False) else readings


class _Unreadable(ValueError):
    pass


def _split(text: str) -> tuple[str, str]:
    if len(text) > _LONGEST:
        raise _Unreadable(_UNREADABLE)
    found = _CLOCK_STARTS.search(text)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


@lru_cache(maxsize=8_192)
def _date(text: str, day_first: bool) -> date:
    found = _WORDS.findall(text)
    numbers = [number for number, _ in found if number]
    words = [word for _, word in found if word and _NAMES.weekday(word) is None and not _NAMES.jump(word)]
    match numbers, words:
        case [digits], [] if len(digits) == 8 and digits[:2] in ("19", "20"):
            year, month, day = digits[:4], digits[4:6], digits[6:]
        case [first, second, third], [] if len(first) == 4:
            year, month, day = first, second, third
        case [first, second, year], []:
            day, month = (first, second) if day_first else (second, first)
        case [first, second], [name] if _NAMES.month(name):
            month = str(_NAMES.month(name))
            year, day = (first, second) if len(first) == 4 else (second, first)
        case (([days] | [days, _]), []) if len(days) == 5:
            raise _Unreadable("looks like a spreadsheet's count of days. Format the column as dates, and save again")
        case _:
            raise _Unreadable(_UNREADABLE)
    if len(year) not in (2, 4):
        raise _Unreadable(_UNREADABLE)
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # The POSIX rule.
    return date(century + int(year), int(month), int(day))


@lru_cache(maxsize=8_192)
def _time(text: str) -> tuple[time, str]:
    """The time, and the zone's abbreviation if that is all that tells the zone."""
    if not (found := _CLOCK.fullmatch(text or "0")):
        raise _Unreadable(_UNREADABLE)
    hours, minutes, seconds, fraction, half, name, sign, ahead_hours, ahead_minutes = found.groups("")
    hour = int(hours)
    if half:
        if hour > 12:
            raise _Unreadable("has an hour above 12 before AM or PM")
        hour = hour % 12 + (12 if half in "pP" else 0)
    zone = None
    if sign:
        zone = timezone(timedelta(hours=int(sign + ahead_hours), minutes=int(sign + (ahead_minutes or "0"))))
    elif name.upper() in _NAMES.UTCZONE:
        zone = UTC
    at = time(hour, int(minutes or 0), int(seconds or 0), int(fraction[:6].ljust(6, "0")), zone)
    return at, "" if zone else name.upper()


def _in_named_zone(moment: datetime, name: str) -> datetime:
    for reading in (moment, moment.replace(fold=1)):
        if reading.tzname() == name:
            return reading
    raise _Unreadable(f"is in {name}, which may mean several zones. Name the one with --timezone")
