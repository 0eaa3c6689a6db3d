"""The JSON Schema of a workflow, with the plugins that are installed here."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from routing.dispatch.contract import rankers
from routing.steps.contract import If, RoutingStep, steps
from routing.workflows.definition import Definition
from routing.workflows.settings import Override, Timings
from routing.workflows.wording import label, unit_of
from scoring.conditions import All, AnyOf, Comparison, Not
from scoring.contract import scorers
from scoring.plugins import Node, Registry


class _ForForms(GenerateJsonSchema):
    """Adds what a form needs: a plain title for each parameter, and the unit of each duration as its `format`."""

    def model_fields_schema(self, schema: Any) -> dict[str, Any]:
        described = super().model_fields_schema(schema)
        for key, parameter in described["properties"].items():
            parameter.setdefault("title", label(key))
            types = {choice.get("type") for choice in parameter.get("anyOf", [parameter])}
            if (unit := unit_of(key)) and types & {"number", "integer"}:
                parameter.setdefault("format", unit)
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def workflow_schema() -> dict[str, Any]:
    registries: list[Registry[Any]] = [steps, scorers, rankers]
    conditions: list[type[Node]] = [Comparison, All, AnyOf, Not]
    models: list[type[Node]] = [
        Definition,
        Override,
        *conditions,
        *(plugin for each in registries for plugin in each.classes.values()),
    ]
    references, schema = models_json_schema([(model, "validation") for model in models], schema_generator=_ForForms)
    definitions = schema["$defs"]

    def definition_of(model: type[Node]) -> Any:
        return definitions[references[model, "validation"]["$ref"].rpartition("/")[2]]

    for registry in registries:
        for name, plugin in registry.classes.items():
            definition = definition_of(plugin)
            definition["title"] = plugin.model_config.get("title") or label(name)
            definition["properties"] = {registry.kind: {"const": name}, **definition.get("properties", {})}
            definition["required"] = [registry.kind, *definition.get("required", [])]
            if registry is steps and plugin is not If:
                definition["x-workflow"] = "routing" if issubclass(plugin, RoutingStep) else "ticket"
            if issubclass(plugin, RoutingStep) and plugin.stage is not None:
                definition["x-stage"] = plugin.stage
        choices = [references[plugin, "validation"] for plugin in registry.classes.values()]
        definitions[registry.kind.title()] = {"oneOf": choices}
    definitions["Condition"] = {"oneOf": [references[model, "validation"] for model in conditions]}
    for name in Timings.model_fields:
        # A time that an override leaves out is not overridden, so it has no default and "empty" means nothing more.
        timing = definition_of(Override)["properties"][name]
        del timing["default"]
        timing["description"] = timing["description"].partition(" Empty means")[0]

    whole = {"$schema": "https://json-schema.org/draft/2020-12/schema", **definition_of(Definition), **schema}
    linked: dict[str, Any] = json.loads(json.dumps(whole).replace('"x-ref"', '"$ref"'))
    return linked
