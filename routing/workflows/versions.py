"""Publishing, drafts and rollback. The admin's lists, the editor, the API and the commands all come here."""

import json
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from agents.models import Team
from agents.state import profiles_of, read_state
from routing.events.log import record
from routing.models import Draft, Trigger, Workflow, WorkflowVersion
from routing.workflows.advice import warnings_for
from routing.workflows.definition import DEFAULT_NAME, Version
from routing.workflows.published import current_workflows
from routing.workflows.validation import check_size, validate
from tickets.errors import Conflict, Fault, Invalid, NotFound, parse
from tickets.inputs import Input, Note, Slug
from tickets.revisions import advance
from tickets.vocabulary import current_vocabulary


class _Label(Input):
    name: Slug
    note: Note


class Published(NamedTuple):
    version: WorkflowVersion
    warnings: list[Fault]


def find_workflow(name: str) -> Workflow:
    if workflow := Workflow.objects.select_related("published").filter(name=name).first():
        return workflow
    raise NotFound(f"There is no workflow {name!r}.")


def find_version(name: str, number: int) -> WorkflowVersion:
    if version := find_workflow(name).versions.filter(number=number).first():
        return version
    raise NotFound(f"The workflow {name!r} has no version {number}.", "version")


def find_draft(name: str) -> Draft:
    if draft := Draft.objects.filter(workflow=find_workflow(name)).first():
        return draft
    raise NotFound(f"The workflow {name!r} has no draft.")


def find_definition(name: str, reference: str) -> Any:
    """The JSON of a version, by its number, or of the draft, by the word `draft`."""
    return (find_draft(name) if reference == "draft" else find_version(name, int(reference))).definition


def load_version(name: str, reference: str | None = None) -> Version:
    """A version or the draft, validated and ready to run. By default, the newest version."""
    reference = reference or str(newest_number(find_workflow(name)))
    definition = validate(find_definition(name, reference), current_vocabulary())
    return Version(name, definition, 0 if reference == "draft" else int(reference))


def name_for_agent(agent_id: str) -> str:
    """Of the workflow that governs them."""
    _, state = read_state(agent_id)
    (agent,) = profiles_of([state], current_vocabulary())
    return current_workflows().for_agent(agent).name


def review(raw: object) -> tuple[list[Fault], list[Fault]]:
    """What publishing would say: faults, and warnings."""
    vocabulary = current_vocabulary()
    try:
        return [], warnings_for(validate(raw, vocabulary), vocabulary)
    except Invalid as error:
        return error.faults, []


def newest_number(workflow: Workflow) -> int:
    return workflow.versions.values_list("number", flat=True).first() or 0


def to_source(definition: object) -> str:
    return json.dumps(definition, indent=2, ensure_ascii=False) + "\n"


@transaction.atomic
def publish(name: str, raw: Any, *, actor: str, note: str = "", based_on: int | None = None) -> Published:
    """`based_on` is the newest version that the author saw (0 for none). If there is a newer one, this refuses."""
    parse(_Label, {"name": name, "note": note})
    # Attribute changes take the same lock, so none can remove what is validated here.
    advance("workflows")
    vocabulary = current_vocabulary()
    definition = validate(raw, vocabulary)
    workflow, _ = Workflow.objects.get_or_create(name=name)
    newest = workflow.versions.first()
    number = newest.number if newest else 0
    if based_on is not None and based_on != number:
        since = f"{newest.author} has since published version {number}" if newest else "there is none yet"
        raise Conflict(f"This was based on version {based_on}, but {since}.", "version")
    if newest and (workflow.trigger == Trigger.ROUTING) != definition.routes_agents:
        raise Invalid("A workflow cannot change between routing and tickets. Use another name.", "trigger")

    now = timezone.now()
    workflow.trigger = definition.trigger
    workflow.published = version = workflow.versions.create(
        number=number + 1, source=to_source(raw), author=actor, note=note, saved_at=now
    )
    workflow.save()
    record("workflow.published", actor, now, workflow=name, version=version.number, note=note)
    return Published(version, warnings_for(definition, vocabulary))


def rollback(name: str, number: int, *, actor: str, note: str = "", based_on: int | None = None) -> Published:
    """Publishes an old version again under a new number, so that history only grows."""
    old = find_version(name, number).definition
    return publish(name, old, actor=actor, note=note or f"Rolled back to version {number}", based_on=based_on)


@transaction.atomic
def unpublish(name: str, *, actor: str) -> None:
    """Switches a workflow off and keeps its versions. Ticket runs that have begun go on."""
    advance("workflows")
    workflow = find_workflow(name)
    if name == DEFAULT_NAME:
        raise Conflict("The default workflow cannot be switched off.")
    if teams := list(Team.objects.filter(workflow=name).values_list("name", flat=True)):
        raise Conflict(f"These teams use this workflow: {', '.join(teams)}.")
    if workflow.published:
        workflow.published = None
        workflow.save()
        record("workflow.unpublished", actor, timezone.now(), workflow=name)


@transaction.atomic
def save_draft(
    name: str, raw: Any, *, actor: str, note: str = "", revision: int = 0, based_on: int | None = None
) -> Draft:
    """`revision` is that of the draft which the author opened (0 for none). If it has moved on, this refuses."""
    parse(_Label, {"name": name, "note": note})
    check_size(raw)
    if not isinstance(raw, dict):
        raise Invalid("A workflow is a JSON object.")
    trigger = raw["trigger"] if raw.get("trigger") in Trigger.values else Trigger.ROUTING
    workflow, _ = Workflow.objects.select_for_update().get_or_create(name=name, defaults={"trigger": trigger})
    draft = Draft.objects.filter(workflow=workflow).first()
    draft = draft or Draft(workflow=workflow, based_on=newest_number(workflow))
    _check_revision(draft, revision)
    draft.source, draft.author, draft.note, draft.saved_at = to_source(raw), actor, note, timezone.now()
    draft.based_on = draft.based_on if based_on is None else based_on
    draft.revision += 1
    draft.save()
    return draft


@transaction.atomic
def publish_draft(name: str, *, actor: str, note: str = "", revision: int | None = None) -> Published:
    draft = find_draft(name)
    published = publish(name, draft.definition, actor=actor, note=note or draft.note, based_on=draft.based_on)
    discard_draft(name, revision=draft.revision if revision is None else revision)
    return published


@transaction.atomic
def discard_draft(name: str, *, revision: int | None = None) -> None:
    Workflow.objects.select_for_update().filter(name=name).first()
    draft = find_draft(name)
    _check_revision(draft, draft.revision if revision is None else revision)
    draft.delete()
    Workflow.objects.filter(name=name, versions=None).delete()


def _check_revision(draft: Draft, seen: int) -> None:
    if draft.revision != seen:
        what = f"{draft.author} has saved revision {draft.revision}" if draft.pk else "it is gone"
        raise Conflict(f"The draft has changed since you opened it: {what}.", "revision")
