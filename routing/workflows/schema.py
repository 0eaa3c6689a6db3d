"""The JSON Schema of a workflow, with the plugins that are installed here."""

import json
from typing import Any

from pydantic.json_schema import models_json_schema

from routing.dispatch.contract import rankers
from routing.steps.contract import If, RoutingStep, steps
from routing.workflows.definition import Definition
from scoring.conditions import All, AnyOf, Comparison, Not
from scoring.contract import scorers
from scoring.plugins import Node, Registry


def workflow_schema() -> dict[str, Any]:
    registries: list[Registry[Any]] = [steps, scorers, rankers]
    conditions: list[type[Node]] = [Comparison, All, AnyOf, Not]
    models: list[type[Node]] = [
        Definition,
        *conditions,
        *(plugin for each in registries for plugin in each.classes.values()),
    ]
    references, schema = models_json_schema([(model, "validation") for model in models])
    definitions = schema["$defs"]

    def definition_of(model: type[Node]) -> Any:
        return definitions[references[model, "validation"]["$ref"].rpartition("/")[2]]

    for registry in registries:
        for name, plugin in registry.classes.items():
            definition = definition_of(plugin)
            definition["properties"] = {registry.kind: {"const": name}, **definition.get("properties", {})}
            definition["required"] = [registry.kind, *definition.get("required", [])]
            if registry is steps and plugin is not If:
                definition["x-workflow"] = "routing" if issubclass(plugin, RoutingStep) else "ticket"
        choices = [references[plugin, "validation"] for plugin in registry.classes.values()]
        definitions[registry.kind.title()] = {"oneOf": choices}
    definitions["Condition"] = {"oneOf": [references[model, "validation"] for model in conditions]}

    whole = {"$schema": "https://json-schema.org/draft/2020-12/schema", **definition_of(Definition), **schema}
    linked: dict[str, Any] = json.loads(json.dumps(whole).replace('"x-ref"', '"$ref"'))
    return linked
