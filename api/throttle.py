"""A rate for each token, by its role. Counted in each process's memory, so that it holds without Redis."""

from typing import Any

from rest_framework.exceptions import Throttled
from rest_framework.throttling import SimpleRateThrottle

from api.auth import Caller


class TokenRate(SimpleRateThrottle):
    def __init__(self, caller: Caller) -> None:
        self.scope, self.token = caller.role, caller.token
        super().__init__()

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"token-{self.token}"


def throttle(caller: Caller) -> None:
    if TokenRate.THROTTLE_RATES[caller.role] and not (rate := TokenRate(caller)).allow_request(None, None):  # type: ignore[arg-type]
        raise Throttled(rate.wait())
