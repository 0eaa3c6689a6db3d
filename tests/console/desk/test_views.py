from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents.models import Agent
from console.desk.views import SILENCE_SECONDS
from routing.events import passes
from tests.helpers import fire_timers, push

pytestmark = pytest.mark.django_db


@pytest.fixture
def desk(api, client):
    api.agent("ana", capacity=20)
    Agent.objects.update(user=(user := User.objects.create_user("ana", password="her own")))
    client.force_login(user)
    return client


def status(api):
    return api.read("/agents/ana")["status"]


def test_only_an_agent_gets_in(desk, admin_user):
    stranger, staff = Client(), Client()
    staff.force_login(admin_user)

    for client in (stranger, staff):
        assert client.get("/desk/").url == client.post("/desk/stream/").url == "/desk/login/"
    assert "no active agent" in stranger.post("/desk/login/", {"username": "admin", "password": "password"}).text
    assert stranger.post("/desk/login/", {"username": "ana", "password": "her own"}).url == "/desk/"


def test_actions_need_a_post_with_its_csrf_token(desk):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = desk.cookies

    assert strict.post("/desk/next/").status_code == 403
    assert strict.get("/desk/next/").status_code == 405


def test_taking_releasing_and_completing(api, desk):
    assert desk.post("/desk/next/").json()["notice"] == "Nothing is waiting for you right now."
    for ticket, action, ends in [("T1", "release", ("queued", None)), ("T2", "complete", ("completed", "ana"))]:
        api.ticket(ticket, subject=f"About {ticket}")
        assert f"About {ticket}" in desk.post("/desk/next/").json()["html"]
        desk.post(f"/desk/assignments/{api.live('ana')[0]['id']}/{action}/")
        assert api.holder(ticket) == ends
    assert api.events("type=assignment.completed")[0]["actor"] == "user:ana"


def test_the_empty_list_counts_the_offers(api, desk):
    api.agent("ana", capacity=20, push=True)
    for ticket, heading in [("T1", "A ticket is on offer"), ("T2", "2 tickets are on offer")]:
        api.ticket(ticket)
        push()
        assert heading in desk.get("/desk/").text


def test_a_refusal_is_told(api, desk):
    assert desk.post("/desk/status/", {"status": "asleep"}).json()["refused"]
    assert desk.post("/desk/status/", {"status": "away"}).json()["status"] == "away"

    answer = desk.post("/desk/next/").json()

    assert answer["refused"]
    assert "away" in answer["notice"]


def test_another_agents_work_is_out_of_sight_and_reach(api, desk):
    api.agent("bo", push=True)
    api.ticket("T1", subject="For Bo")
    push()
    (offer,) = api.live("bo")

    for action in ("accept", "decline", "complete", "release"):
        answer = desk.post(f"/desk/assignments/{offer['id']}/{action}/").json()
        assert answer["notice"] == f"There is no assignment {offer['id']}."
        assert "For Bo" not in answer["html"]
    assert api.live("bo") == [offer]
    (signed,) = parse_qs(urlsplit(desk.post("/desk/stream/").json()["url"]).query)["pass"]
    assert passes.verify(signed) == ("ana", "http://testserver")


def test_only_a_closed_desk_goes_offline(api, desk):
    desk.post("/desk/status/", {"status": "offline"})
    desk.post("/desk/status/", {"status": "available"})
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for _ in range(3):  # A throttled tab is heard from once a minute.
            clock.shift(timedelta(seconds=61))
            fire_timers()
            assert desk.post("/desk/refresh/").json()["status"] == "available"

        clock.shift(timedelta(seconds=SILENCE_SECONDS))
        fire_timers()

    assert status(api) == "offline"


def test_the_desk_beats_as_often_as_the_workflow_demands(api, desk):
    api.publish(heartbeat_seconds=20)

    assert desk.post("/desk/refresh/").json()["beatSeconds"] == 5


def test_logging_out_goes_offline_at_once(api, desk):
    desk.post("/desk/logout/")

    assert status(api) == "offline"
    assert desk.get("/desk/").status_code == 302


def test_queries_do_not_grow_with_the_work_held(api, desk):
    counts = []
    for number in range(5):
        api.ticket(f"T{number}", data={"items": ["tea", 2]})
        api.next("ana")
        with CaptureQueriesContext(connection) as queries:
            assert desk.get("/desk/").text.count("<dd>tea, 2</dd>") == number + 1
        counts.append(len(queries))

    assert len(set(counts)) == 1
