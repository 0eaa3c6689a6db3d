"""Adding a webhook, and running the sender in the test's own process."""

from datetime import timedelta

from django.utils import timezone

from routing.events.feed import number_events
from routing.webhooks import sender
from routing.webhooks.endpoints import EndpointInput, save_endpoint
from routing.webhooks.models import Delivery
from routing.webhooks.transport import Attempt


def hook(url, name="helpdesk", event_types=("ticket.*", "assignment.*"), **fields):
    number_events()
    return save_endpoint(name, EndpointInput(url=url, event_types=list(event_types), **fields), "tests")[0]


def send(**later):
    """Sends all that is due, with the clock stopped this far ahead."""
    number_events()
    now = timezone.now() + timedelta(**later)
    with sender.sending(lambda: now) as tick:
        while tick():
            pass


def last_attempt():
    return Attempt(**Delivery.objects.get().log[-1])
