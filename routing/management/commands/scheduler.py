import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from routing.scheduler import run_until_interrupted


class Command(BaseCommand):
    help = "Make offers, fire timers and number events, until stopped. A second one is harmless."

    def handle(self, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # `up` starts it without the entry point.
        with suppress(KeyboardInterrupt):
            run_until_interrupted()
