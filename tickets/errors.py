"""What a service raises when it refuses. The API, the admin and the commands each word these their own way."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


class Fault(NamedTuple):
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class RouterError(Exception):
    """A refusal. Nothing was changed."""

    def __init__(self, message: str, field: str = "") -> None:
        self.faults = [Fault(field, message)]
        super().__init__(message, field)

    def __str__(self) -> str:
        return " ".join(map(str, self.faults))


class Invalid(RouterError):
    """The input is wrong in itself."""

    @classmethod
    def of(cls, faults: Iterable[Fault]) -> "Invalid":
        error = cls("")
        error.faults = list(faults)
        return error


class NotFound(RouterError):
    """The input names something that does not exist."""


class Conflict(RouterError):
    """The input is fine, but not in the present state."""


class Unavailable(RouterError):
    """Something the request depends on is down. Asking again later may work."""


def path_of(*parts: str | int) -> str:
    """`steps[0].groups[1].when`, from its parts."""
    text = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts if part != "")
    return text.removeprefix(".")


_PLAINER = {
    "extra_forbidden": "Unknown key.",
    "missing": "This field is required.",
    "model_type": "Input should be an object.",
    "dict_type": "Input should be an object.",
}


def faults_in(error: ValidationError, *prefix: str | int) -> list[Fault]:
    return [
        Fault(
            path_of(*prefix, *(part for part in found["loc"] if part != "[key]")),
            _PLAINER.get(found["type"]) or found["msg"].removeprefix("Value error, ").removesuffix(".") + ".",
        )
        for found in error.errors(include_url=False, include_input=False, include_context=False)
    ]


def parse(model: type[Model], raw: object, *prefix: str | int) -> Model:
    try:
        return model.model_validate(raw)
    except ValidationError as error:
        raise Invalid.of(faults_in(error, *prefix)) from None
