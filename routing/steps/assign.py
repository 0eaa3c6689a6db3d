from routing.run import Backlog, Run, Stale
from routing.steps.contract import RoutingStep, register
from routing.workflows.settings import Timing
from scoring.contract import Candidate


@register
class Assign(RoutingStep):
    """Gives the best ticket to the agent."""

    name = "assign"
    stage = 3
    queue = "assign"

    def run(self, run: Run, backlog: Backlog) -> None:
        if not run.candidates:
            return
        run.candidates.sort(key=Candidate.rank)
        limit: Timing = "offer_seconds" if run.request.offer else "hold_seconds"
        expires_at = run.route.settings.ends(limit, run.now, run.catalog, run.agent, run.candidates[0].category)
        run.claim = backlog.claim(run, expires_at)
        if run.claim is None:
            raise Stale
