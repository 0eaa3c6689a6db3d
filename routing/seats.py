"""An agent together with the route that they take."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from agents.profile import Profile
from agents.state import AgentState, profiles_of
from routing.backlog.postgres import POSTGRES
from routing.run import Group, WaitingTicket
from routing.workflows.definition import Route, route_for
from routing.workflows.published import workflows_at
from tickets.catalog import Catalog
from tickets.categories import catalog_at
from tickets.revisions import Revisions, current_revisions
from tickets.vocabulary import Attributes


@dataclass(slots=True, eq=False)
class Seat:
    profile: Profile
    state: AgentState
    route: Route

    def might_take(self, attributes: Attributes) -> bool:
        """A quick test that rules most agents out, without working out their groups."""
        return self.profile.covers(attributes, self.route.relaxed)

    def groups(self, catalog: Catalog, *, with_limits: bool = True) -> tuple[Group, ...]:
        return self.route.prioritize.groups_for(catalog, self.profile, self.state if with_limits else None)

    def group_of(
        self, ticket: WaitingTicket, catalog: Catalog, now: datetime, *, with_limits: bool = True
    ) -> int | None:
        """The position of their highest group that holds the ticket."""
        for position, group in enumerate(self.groups(catalog, with_limits=with_limits)):
            if ticket.category in group.categories and group.window.admits(ticket.waiting_since, ticket.due_at, now):
                return position
        return None


def seats_of(states: Sequence[AgentState], revisions: Revisions, catalog: Catalog) -> list[Seat]:
    workflows = workflows_at(revisions.workflows)
    return [
        Seat(profile, state, route_for(catalog, workflows.for_agent(profile), profile))
        for profile, state in zip(profiles_of(states, catalog.vocabulary), states, strict=True)
    ]


def read_seats(states: Sequence[AgentState]) -> tuple[list[Seat], Catalog]:
    """Reads the catalog after the states, so that it has the category of every ticket that they hold."""
    revisions = current_revisions()
    catalog = catalog_at(revisions)
    return seats_of(states, revisions, catalog), catalog


def read_seat(agent: int) -> tuple[Seat, Catalog]:
    seats, catalog = read_seats([POSTGRES.agent_state(agent)])
    return seats[0], catalog
