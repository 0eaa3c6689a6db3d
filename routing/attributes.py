"""Defining and removing attributes, without stranding a ticket or breaking a workflow."""

from collections.abc import Iterator
from typing import Annotated

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from agents.models import Agent, SkillSet
from agents.profile import ANY
from routing.events.log import record
from routing.models import TicketRun, Workflow
from routing.workflows.published import stored_version
from routing.workflows.validation import faults_of
from tickets import limits
from tickets.catalog import Categories
from tickets.categories import current_catalog
from tickets.errors import Conflict, Invalid, NotFound, parse, path_of
from tickets.inputs import Input, Value
from tickets.models import ATTRIBUTE_NAME, CLOSED, Attribute, AttributeValue, Ticket
from tickets.revisions import advance
from tickets.text import fold
from tickets.vocabulary import Vocabulary, current_vocabulary, record_values

# Conditions, import files and the filters of lists already give these names a meaning.
RESERVED = {
    *("id", "subject", "status", "data", "agent", "created_at", "due_at"),
    *("name", "team", "teams", "capacity", "push", "active", "limits", "skills"),
    *("limit", "after", "created_after", "created_before", "due_after", "due_before"),
}
Target = Annotated[int, Field(ge=0, le=limits.SECONDS)]


class _Name(Input):
    name: str = Field(pattern=ATTRIBUTE_NAME, max_length=50)


class AttributeInput(Input):
    """A new attribute gets these defaults. An existing one keeps what is left out."""

    multiple: bool = False
    matched: bool = True
    aliases: dict[Value, Value] = Field({}, max_length=limits.VALUES_PER_SKILL, examples=[{"pt-BR": "pt"}])
    response_seconds: dict[Value, Target] = Field({}, max_length=limits.VALUES_PER_SKILL, examples=[{"chat": 60}])
    grant_any: bool = Field(False, description="Give `*` to every skill set that does not name this attribute.")


@transaction.atomic
def save_attribute(name: str, sent: AttributeInput, actor: str) -> bool:
    """Returns whether it is new."""
    parse(_Name, {"name": name})
    if name in RESERVED:
        raise Invalid(f"The name {name!r} is one of a ticket's or an agent's own fields.", "name")
    advance("attributes")
    given = sent.given()
    kind: dict[str, bool] = {key: given[key] for key in ("multiple", "matched") if key in given}
    attribute, created = Attribute.objects.update_or_create(name=name, defaults=kind)
    if Attribute.objects.count() > limits.ATTRIBUTES:
        raise Invalid(f"There can be at most {limits.ATTRIBUTES} attributes.", "name")
    if "aliases" in given:
        _replace_aliases(attribute, sent.aliases)
    if "response_seconds" in given:
        attribute.values.exclude(response_seconds=None).update(response_seconds=None)
        values = record_values((name, value) for value in sent.response_seconds)
        for value, seconds in sent.response_seconds.items():
            row = values[name, fold(value)]
            AttributeValue.objects.filter(pk=row.alias_of_id or row.pk).update(response_seconds=seconds)
    if sent.grant_any:
        lacking = list(SkillSet.objects.exclude(skills__has_key=name))
        for skill_set in lacking:
            skill_set.skills[name] = {ANY: None}
        SkillSet.objects.bulk_update(lacking, ["skills"], batch_size=1_000)
    if not attribute.multiple and not created:
        if _has_open_tickets(current_catalog().where(name, lambda values: len(values) > 1)):
            raise Conflict("Open tickets have several values for this attribute.", "multiple")
        _refuse_if_workflows_break(current_vocabulary())
    record("attribute.saved", actor, timezone.now(), attribute=name, **sent.model_dump(exclude_unset=True))
    return created


def _replace_aliases(attribute: Attribute, aliases: dict[str, str]) -> None:
    alias_keys = set(map(fold, aliases))
    for alias, meaning in aliases.items():
        if ANY in (fold(alias), fold(meaning)):
            raise Invalid(
                "'*' means any value in a skill set, so it takes no part in aliases.", path_of("aliases", alias)
            )
        if fold(meaning) in alias_keys:
            raise Invalid(f"{meaning!r} is an alias itself.", path_of("aliases", alias))
    attribute.values.exclude(alias_of=None).update(alias_of=None)
    values = record_values((attribute.name, value) for value in [*aliases.values(), *aliases])
    rows = []
    for alias, meaning in aliases.items():
        rows.append(row := values[attribute.name, fold(alias)])
        row.alias_of = values[attribute.name, fold(meaning)]
    AttributeValue.objects.bulk_update(rows, ["alias_of"], batch_size=1_000)


def find_attribute(name: str) -> Attribute:
    if attribute := Attribute.objects.filter(name=name).first():
        return attribute
    raise NotFound(f"There is no attribute {name!r}.")


@transaction.atomic
def delete_attribute(name: str, actor: str) -> None:
    """Refuses while a workflow or an open ticket uses it. Skill sets and limits simply lose it."""
    advance("attributes")
    attribute = find_attribute(name)
    catalog = current_catalog()
    _refuse_if_workflows_break(Vocabulary({n: k for n, k in catalog.vocabulary.kinds.items() if n != name}))
    if _has_open_tickets(catalog.where(name, bool)):
        raise Conflict("Open tickets have this attribute.")
    for skill_set in SkillSet.objects.filter(skills__has_key=name):
        del skill_set.skills[name]
        skill_set.save()
    for agent in Agent.objects.filter(limits__has_key=name):
        del agent.limits[name]
        agent.save(update_fields=["limits"])
    attribute.delete()
    advance("attributes")  # The catalog read above still has it.
    record("attribute.deleted", actor, timezone.now(), attribute=name)


def _has_open_tickets(categories: Categories) -> bool:
    return Ticket.objects.filter(category__in=list(categories)).exclude(status__in=CLOSED).exists()


def _refuse_if_workflows_break(vocabulary: Vocabulary) -> None:
    for use in _broken_uses(vocabulary):
        raise Conflict(f"A workflow depends on this attribute as it is: {use}.")


def _broken_uses(vocabulary: Vocabulary) -> Iterator[str]:
    published = Workflow.objects.exclude(published=None).values_list("published", flat=True)
    still_running = TicketRun.objects.exclude(wake_at=None).values_list("version", flat=True).distinct()
    for version in map(stored_version, sorted({*published, *still_running})):
        for fault in faults_of(version.definition, vocabulary):
            yield f"{version.name!r} version {version.number}, at {fault.field}"
