from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle


class TokenRate(SimpleRateThrottle):
    """A rate for each token, by its role. Counted in each process's memory, so that it holds without Redis."""

    def __init__(self) -> None:
        """The rate depends on the caller, who is not known yet."""

    def allow_request(self, request: Request, view: Any) -> bool:
        self.rate = self.THROTTLE_RATES[view.caller.role]
        self.num_requests, self.duration = self.parse_rate(self.rate)
        return super().allow_request(request, view)

    def get_cache_key(self, request: Request, view: Any) -> str:
        return f"token-{view.caller.token}"
