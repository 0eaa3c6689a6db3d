"""Reading the admin's pages as a person would."""

import re
from html import unescape

from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tickets.models import Ticket

TICKETS = "/admin/tickets/ticket/"
ASSIGNMENTS = "/admin/routing/assignment/"
EVENTS = "/admin/routing/event/"
MARKUP = "<img src=x onerror=alert(1)>"


def staff_with(*codenames):
    user = User.objects.create(username=f"staff-{User.objects.count()}", is_staff=True)
    user.user_permissions.set([Permission.objects.get(codename=codename) for codename in codenames])
    client = Client()
    client.force_login(user)
    return client


def text_of(response):
    assert response.status_code == 200
    content = response.text.partition('id="main"')[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", content)).split())


def url_of(ticket_id, page="change", *more):
    return reverse(f"admin:tickets_ticket_{page}", args=[Ticket.objects.get(external_id=ticket_id).pk, *more])


def queries_of(client, url):
    """Once the caches are warm."""
    client.get(url)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
