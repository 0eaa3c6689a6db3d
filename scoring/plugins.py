"""How installed apps add scorers, steps and rankers: a class with typed parameters, in a well-known module."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Annotated, Any, ClassVar, Generic, NoReturn, TypeVar

from django.apps import apps
from django.core import checks
from django.utils.module_loading import module_has_submodule
from pydantic import BaseModel, ConfigDict, PlainValidator, TypeAdapter, ValidationInfo, WithJsonSchema
from pydantic_core import InitErrorDetails, PydanticCustomError, ValidationError


class Node(BaseModel):
    """A part of a workflow. Compared by identity, which makes it a cheap cache key."""

    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other


class Plugin(Node):
    """Its fields are its parameters, and its docstring is what operators read."""

    name: ClassVar[str] = ""


class Missing(Plugin):
    """Stands for a plugin that a published workflow names, but that is no longer installed."""

    name = "missing"
    plugin: str

    def fail(self) -> NoReturn:
        raise LookupError(f"The plugin {self.plugin!r} is not installed, or its parameters have changed.")


Base = TypeVar("Base", bound=Plugin)
Class = TypeVar("Class", bound=type)


def fault_at(key: str, message: str) -> ValidationError:
    """For a validator to raise about one key of the object in hand."""
    error = PydanticCustomError("invalid", "{message}", {"message": message})
    return ValidationError.from_exception_data(key, [InitErrorDetails(type=error, loc=(key,), input=None)])


def reference(definition: str) -> WithJsonSchema:
    """Stands in the JSON Schema for a union that `routing.workflows.schema` fills in."""
    return WithJsonSchema({"x-ref": f"#/$defs/{definition}"})


class Registry(Generic[Base]):
    """The plugins of one kind. In JSON, the key `kind` names the plugin; apps declare them in `<kind>s.py`."""

    def __init__(self, kind: str, base: type[Base], missing: type[Base]) -> None:
        self.kind = kind
        self.base = base
        self.missing = missing
        self.classes: dict[str, type[Base]] = {}
        self.problems: list[checks.Error] = []
        self.field: Any = Annotated[Any, PlainValidator(self.parse), reference(kind.title())]

    def register(self, plugin: Class) -> Class:
        """A class decorator. A broken plugin is left out, and the system check names it."""
        if problem := next(self._problems_of(plugin), None):
            self._report(f"{plugin.__module__}.{plugin.__qualname__}", problem)
        else:
            self.classes[plugin.name] = plugin  # type: ignore[attr-defined]
        return plugin

    def discover(self) -> None:
        """Import each installed app's module, the way the admin finds `admin.py`."""
        for app in apps.get_app_configs():
            if app.module and module_has_submodule(app.module, f"{self.kind}s"):
                try:
                    import_module(f"{app.name}.{self.kind}s")
                except Exception as error:
                    self._report(f"{app.name}.{self.kind}s", f"cannot be imported: {error!r}")
        checks.register(lambda **_: self.problems, "plugins")

    def parse(self, raw: object, info: ValidationInfo) -> Base:
        if not isinstance(raw, dict):
            raise ValueError(f"Input should be an object with the key {self.kind!r}")
        parameters = dict(raw)
        name = parameters.pop(self.kind, None)
        try:
            if not isinstance(name, str) or name not in self.classes:
                raise fault_at(self.kind, f"Unknown {self.kind} {name!r}. Choose from: {', '.join(self.classes)}")
            return self.classes[name].model_validate(parameters, context=info.context)
        except ValidationError:
            if info.context != "stored":
                raise
            # It was valid when published, so its plugin has since gone or changed. It now counts as failing.
            common = {key: value for key, value in parameters.items() if key in self.base.model_fields}
            return self.missing.model_validate({**common, "plugin": name})

    def _problems_of(self, plugin: type) -> Iterator[str]:
        if not issubclass(plugin, self.base):
            yield f"is not a subclass of {self.base.__name__}"
            return
        if not re.fullmatch(r"[a-z][a-z0-9_.]*", plugin.name):
            yield "needs a `name` of lower-case letters, digits, dots and underscores"
        if other := self.classes.get(plugin.name):
            yield f"uses the name {plugin.name!r}, which {other.__module__}.{other.__qualname__} has taken"
        if inspect.isabstract(plugin):
            yield f"does not define {', '.join(sorted(plugin.__abstractmethods__))}()"
        try:
            TypeAdapter(plugin).json_schema()
        except Exception as error:
            yield f"has a parameter that JSON cannot express: {error}"

    def _report(self, culprit: str, problem: str) -> None:
        self.problems.append(checks.Error(f"The {self.kind} plugin {problem}.", obj=culprit, id="plugins.E001"))
