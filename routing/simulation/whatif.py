"""Changes to a scenario: more or fewer tickets, other agents, a new skill."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import count
from random import Random
from typing import Annotated

from pydantic import Field

from agents.profile import DEFAULT_LEVEL, Profile
from routing.simulation.scenario import MOST_TICKETS, Arrival, Scenario, Staff
from tickets.errors import Invalid
from tickets.inputs import Identifier, Input, Name, Value
from tickets.text import fold
from tickets.vocabulary import Vocabulary

# An extra ticket falls in the same quarter of an hour as its model, which keeps peaks and opening hours.
QUARTER_SECONDS = 900


class TeamSkill(Input):
    team: Value
    attribute: Name
    value: Value


class WhatIf(Input):
    scale_arrivals: float = Field(1, gt=0, le=100)
    """1.2 is a fifth more tickets."""
    add_agents: dict[Identifier, Annotated[int, Field(ge=1, le=10_000)]] = {}
    """How many more agents like this one, with the same skills and shifts."""
    remove_agents: list[Identifier] = []
    give_skills: list[TeamSkill] = []

    def described(self) -> list[str]:
        return [
            *([f"{self.scale_arrivals:g} times the tickets"] if self.scale_arrivals != 1 else []),
            *(f"{number} more like {agent}" for agent, number in self.add_agents.items()),
            *(f"without {agent}" for agent in self.remove_agents),
            *(f"{skill.team} learns {skill.attribute} {skill.value}" for skill in self.give_skills),
        ]

    def apply(self, scenario: Scenario, seed: int) -> Scenario:
        if not self.described():
            return scenario
        if len(scenario.arrivals) * self.scale_arrivals > MOST_TICKETS:
            raise Invalid(f"That many arrivals would be over the limit of {MOST_TICKETS:,} tickets.")
        staff = self._staffed(scenario.staff)
        for skill in self.give_skills:
            staff = _taught(staff, skill, scenario.vocabulary)
        return replace(scenario, arrivals=list(self._scaled(scenario.arrivals, Random(seed))), staff=staff)

    def _scaled(self, arrivals: Sequence[Arrival], random: Random) -> Iterator[Arrival]:
        whole, fraction = divmod(self.scale_arrivals, 1)
        for arrival in arrivals:
            if copies := int(whole) + (random.random() < fraction):
                yield arrival
            for copy in range(1, copies):
                into_quarter = arrival.created_at.timestamp() % QUARTER_SECONDS
                moved = timedelta(seconds=random.uniform(0, QUARTER_SECONDS) - into_quarter)
                yield arrival._replace(
                    id=f"{arrival.id}+{copy}",
                    created_at=arrival.created_at + moved,
                    due_at=arrival.due_at and arrival.due_at + moved,
                )

    def _staffed(self, staff: Sequence[Staff]) -> list[Staff]:
        by_id = {member.profile.id: member for member in staff}
        for agent in (*self.add_agents, *self.remove_agents):
            if agent not in by_id:
                raise Invalid(f"There is no agent {agent!r} in this simulation.")
        pks = count(max((member.profile.pk for member in staff), default=0) + 1)
        return [member for member in staff if member.profile.id not in self.remove_agents] + [
            by_id[agent]._replace(profile=replace(by_id[agent].profile, pk=next(pks), id=f"{agent}+{copy + 1}"))
            for agent, number in self.add_agents.items()
            for copy in range(number)
        ]


def _taught(staff: Sequence[Staff], skill: TeamSkill, vocabulary: Vocabulary) -> list[Staff]:
    """Adds the value to each skill set of the team's members: alone, in a set of its own, it would cover little."""
    if (name := fold(skill.attribute)) not in vocabulary.matched:
        raise Invalid(f"{skill.attribute!r} is not a skill. The skills are: {', '.join(sorted(vocabulary.matched))}.")
    members = {member.profile for member in staff if fold(skill.team) in map(fold, member.profile.teams)}
    if not members:
        raise Invalid(f"No agent in this simulation is in the team {skill.team!r}.")
    learned = {vocabulary.key(name, skill.value): DEFAULT_LEVEL}

    def taught(profile: Profile) -> Profile:
        skill_sets = [{**skills, name: {**learned, **skills.get(name, {})}} for skills in profile.skill_sets or [{}]]
        return replace(profile, skill_sets=skill_sets)

    return [m._replace(profile=taught(m.profile)) if m.profile in members else m for m in staff]
