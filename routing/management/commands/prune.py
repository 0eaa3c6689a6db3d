from collections import Counter
from typing import Any

from django.core.management.base import BaseCommand
from django.utils import timezone

from routing.housekeeping import prune


class Command(BaseCommand):
    help = "Delete old events, run histories and keys now. The scheduler does this every hour."

    def handle(self, **options: Any) -> None:
        removed: Counter[str] = Counter()
        for name, count in prune(timezone.now()):
            removed[name] += count
        self.stdout.write(f"Removed {', '.join(f'{count:,} {name}' for name, count in removed.items()) or 'nothing'}.")
