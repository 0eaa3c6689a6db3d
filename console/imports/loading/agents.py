from collections.abc import Container, Iterable, Mapping
from typing import Any

from django.db.models import Prefetch

from agents.inputs import AgentInput, StoredSkills, stored, written
from agents.models import Agent, Membership, SkillSet
from console.imports.agents import AgentFile
from console.imports.columns import listed
from console.imports.loading.summary import Stages, Summary, analyze, unserved_now, writing
from routing.staffing import create_agents, save_agent
from tickets.errors import Invalid, parse
from tickets.text import fold

BATCH = 500


def import_agents(
    file: AgentFile, actor: str, *, update: bool = False, dry_run: bool = False, stages: Stages = lambda _: None
) -> Summary:
    sent = file.read(stages("Checking"))
    summary = Summary("agent", dry_run)
    changed, new = {}, dict(sent)
    for agent in _stored(sent):
        wanted = _changes(agent, new.pop(agent.external_id), file)
        if not wanted:
            summary.results["repeated"] += 1
        elif update:
            summary.results["updated"] += 1
            changed[agent.external_id] = _update(agent, wanted, file)
        else:
            summary.results["differs"] += 1
    file.table.raise_faults()
    summary.results["created"] = len(new)
    if new and (lacking := sorted(file.vocabulary.matched - file.attributes.keys())):
        summary.notes.append(
            f"No column gives skills in {listed(lacking)}. A new agent's own skills cover only tickets that have "
            "no such value. Write * for any."
        )
    if not dry_run:
        _write(new, changed, actor, stages)
        summary.unserved = unserved_now()
    return summary


@writing()
def _write(new: Mapping[str, AgentInput], changed: Mapping[str, AgentInput], actor: str, stages: Stages) -> None:
    progress = stages("Importing") or (lambda share: None)
    ids, total = list(new), len(new) + len(changed)
    for start in range(0, len(ids), BATCH):
        create_agents({agent_id: new[agent_id] for agent_id in ids[start : start + BATCH]}, actor)
        progress(start / total)
    for done, (agent_id, wanted) in enumerate(changed.items(), len(new)):
        save_agent(agent_id, wanted, actor)
        progress(done / total)
    analyze(total, Agent, SkillSet, Membership)


def _stored(sent: Mapping[str, AgentInput]) -> Iterable[Agent]:
    teams = Prefetch("memberships", Membership.objects.select_related("team"))
    ids = list(sent)
    for start in range(0, len(ids), BATCH):
        yield from Agent.objects.filter(external_id__in=ids[start : start + BATCH]).prefetch_related(
            "skill_sets", teams
        )


def _changes(agent: Agent, wanted: AgentInput, file: AgentFile) -> dict[str, Any]:
    """The fields in which the file differs from the stored agent. What it has no column for is no difference."""
    given = wanted.given()
    if not wanted.active:
        given.pop("status", None)  # A deactivated agent is offline, whatever the file says.
    if "data" in given:
        keys = {key for _, key in file.data_keys}
        given["data"] = {key: value for key, value in agent.data.items() if key not in keys} | wanted.data

    def is_same(name: str) -> bool:
        if name == "skills":
            held = [each.skills for each in agent.skill_sets.all()]
            return _comparable(held, file.attributes) == _comparable(map(stored, wanted.skills), file.attributes)
        if name == "teams":
            return [each.team.key for each in agent.memberships.all()] == list(dict.fromkeys(map(fold, wanted.teams)))
        return bool(getattr(agent, name) == given[name])

    return {name: value for name, value in given.items() if not is_same(name)}


def _comparable(skill_sets: Iterable[StoredSkills], names: Container[str]) -> set[frozenset[tuple[Any, ...]]]:
    each = (
        frozenset((name, fold(v), level) for name in skills if name in names for v, level in skills[name].items())
        for skills in skill_sets
    )
    return set(filter(None, each))


def _update(agent: Agent, changes: dict[str, Any], file: AgentFile) -> AgentInput:
    row = file.first_rows[agent.external_id]
    if "status" in changes and not agent.active and "active" not in changes:
        cause = "The agent is deactivated. To bring them back, add a column 'active' that says true."
        file.table.refuse(row, "status", cause)
    if "skills" in changes:
        held = [each.skills for each in agent.skill_sets.all()]
        others = sorted({name for skills in held for name in skills} - file.attributes.keys())
        if unclear := [
            name for name in others if len(_comparable(held, [name])) > 1 or not all(name in s for s in held)
        ]:
            cause = f"This agent's skill sets differ in {listed(unclear)}, so the file needs that column too."
            file.table.refuse(row, "id", cause)
        elif others:
            kept = written({name: held[0][name] for name in others})
            changes["skills"] = [{**kept, **skills} for skills in changes["skills"] or [{}]]
    try:
        return parse(AgentInput, changes)
    except Invalid as error:
        file.table.refuse(row, "", str(error))
        return AgentInput()
