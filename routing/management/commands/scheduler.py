import signal
from threading import Event
from typing import Any

from django.core.management.base import BaseCommand

from routing.scheduler import run_until


class Command(BaseCommand):
    help = "Make offers, fire timers and number events, until stopped. A second one is harmless."

    def handle(self, **options: Any) -> None:
        stop = Event()
        for signum in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signum, lambda *_: stop.set())
        run_until(stop)
