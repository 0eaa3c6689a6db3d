"""The skills matrix: skill sets against the values of one attribute, under the demand for each value."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.defaultfilters import pluralize

from agents.models import Agent, Membership, SkillSet, Team
from agents.profile import ANY
from console.access import may
from console.actors import actor_of
from console.admin.base import AdminPage, show_refusal
from console.admin.staffing.coverage import Coverage, Demand, tone_of
from console.admin.staffing.matrix_edits import Edits, apply_cells
from console.admin.staffing.skills import held_in_brief
from console.admin.staffing.suggestions import agents_matching, parameter
from routing.insight.census import Tally
from tickets.catalog import Catalog
from tickets.categories import current_catalog
from tickets.errors import NotFound, RouterError
from tickets.models import AttributeValue
from tickets.text import fold_text

AGENTS_PER_PAGE = 25
VALUES_PER_PAGE = 8


class Column(NamedTuple):
    key: str
    label: str
    agents: int
    waiting: Tally
    for_nobody: Tally
    for_one: Tally
    tone: str


class Line(NamedTuple):
    """One skill set of one agent. A cell is "" (not held), "held", or a level."""

    skill_set: SkillSet | None
    scope: str
    cells: list[str]


class SkillsMatrix(AdminPage):
    title = "Skills matrix"
    template_name = "console/staffing/matrix.html"

    def has_permission(self) -> bool:
        return may(self.request, "agents.view_agent")

    @cached_property
    def catalog(self) -> Catalog:
        return current_catalog()

    @cached_property
    def attributes(self) -> list[str]:
        return [name for name, kind in self.catalog.vocabulary.kinds.items() if kind.matched]

    @cached_property
    def attribute(self) -> str:
        asked = parameter(self.request, "attribute")
        return asked if asked in self.attributes else next(iter(self.attributes), "")

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.catalog)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        demand = self.coverage.demand[self.attribute]
        focus = self.catalog.vocabulary.label(self.attribute, parameter(self.request, "value"))
        values = Paginator(self.values(focus), VALUES_PER_PAGE).get_page(self.request.GET.get("columns"))
        columns = [self.column(key, label) for key, label in [(ANY, ANY), *values]]
        fit = self.coverage.fit((self.attribute, fold_text(focus)))
        agents = Paginator(self.agents(fit), AGENTS_PER_PAGE).get_page(self.request.GET.get("page"))
        return super().get_context_data(
            attributes=[(name, tone_of(self.coverage.demand[name].values())) for name in self.attributes],
            attribute=self.attribute,
            focus=fold_text(focus),
            teams=Team.objects.all(),
            columns=columns,
            values=values,
            agents=agents,
            rows=list(self.rows(list(agents), columns)),
            uncovered=sum(bool(each.for_nobody) for each in demand.values()),
            thin=sum(bool(each.for_one and not each.for_nobody) for each in demand.values()),
            editable=self.request.user.has_perm("agents.change_agent"),
        )

    def values(self, focus: str) -> list[tuple[str, str]]:
        """The one asked for, then those that most need attention. Names order the rest, so that few move."""
        known = AttributeValue.objects.filter(attribute__name=self.attribute, alias_of=None).order_by()
        labels = dict(
            known.filter(key__contains=fold_text(parameter(self.request, "find"))).values_list("key", "label")
        )
        if first := fold_text(focus):
            labels.setdefault(first, focus)
        labels.pop(ANY, None)
        demand, total, none = self.coverage.demand[self.attribute], self.coverage.census.total, Demand()

        def place(key: str) -> tuple:
            each = demand.get(key, none)
            return key != first, -total(each.for_nobody).waiting, -total(each.for_one).waiting, not each.waiting, key

        return [(key, labels[key]) for key in sorted(labels, key=place)]

    def column(self, key: str, label: str) -> Column:
        demand, total = self.coverage.demand[self.attribute][key], self.coverage.census.total
        agents = self.coverage.holders((self.attribute, key))
        return Column(
            key,
            label,
            agents,
            total(demand.waiting),
            total(demand.for_nobody),
            total(demand.for_one),
            tone_of([demand]),
        )

    def agents(self, fit: Counter[int]) -> list[int]:
        """The primary keys of those who pass the filters: the best fit first, and otherwise by name."""
        agents = agents_matching(parameter(self.request, "q"))
        if team := parameter(self.request, "team"):
            agents = agents.filter(teams__key=fold_text(team))
        return sorted(agents.order_by("name", "external_id").values_list("pk", flat=True), key=lambda pk: -fit[pk])

    def rows(self, agents: Sequence[int], columns: Sequence[Column]) -> Iterator[tuple[Agent, list[Line]]]:
        memberships = list(Membership.objects.filter(agent__in=agents).values_list("agent", "team"))
        own, by_team = defaultdict(list), defaultdict(list)
        for skill_set in SkillSet.objects.filter(agent__in=agents):
            own[skill_set.agent_id].append(self.line(skill_set, columns))
        for skill_set in SkillSet.objects.filter(team__in={team for _, team in memberships}).select_related("team"):
            by_team[skill_set.team_id].append(self.line(skill_set, columns))
        for agent_pk, team in memberships:
            own[agent_pk] += by_team[team]
        named = Agent.objects.only("name", "external_id").in_bulk(agents)
        for pk in agents:
            yield named[pk], own[pk] or [self.line(None, columns)]

    def line(self, skill_set: SkillSet | None, columns: Sequence[Column]) -> Line:
        skills = skill_set.skills if skill_set else {}
        held = {
            self.catalog.vocabulary.key(self.attribute, value): str(level or "held")
            for value, level in skills.get(self.attribute, {}).items()
        }
        others = (held_in_brief(name, skills.get(name, {})) for name in self.attributes if name != self.attribute)
        return Line(skill_set, " · ".join(others), [held.get(column.key, "") for column in columns])

    def post(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm("agents.change_agent"):
            raise PermissionDenied
        try:
            self.save(request.POST.get("attribute", ""), Edits.read(request.POST.get("edits", "")))
        except RouterError as error:
            show_refusal(request, error)
        return HttpResponseRedirect(request.get_full_path())

    def save(self, attribute: str, edits: Edits) -> None:
        if attribute not in self.catalog.vocabulary.kinds:
            raise NotFound(f"There is no attribute {attribute!r}.")
        count = 0
        for agent_id, cells in edits.agents.items():
            try:
                count += apply_cells(agent_id, attribute, cells, self.catalog.vocabulary, actor_of(self.request))
            except RouterError as error:
                messages.error(self.request, f"{agent_id} was not changed. {error.faults[0].message}")
        if count:
            messages.success(self.request, f"Changed the skills of {count:,} agent{pluralize(count)}.")
