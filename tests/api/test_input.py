"""Bad input gets a 4xx that names the field and the cause, and writes nothing."""

from urllib.parse import quote

import httpx
import pytest

from agents.models import Agent
from tests.helpers import ago, fault
from tickets import limits
from tickets.models import Ticket


def deep(levels):
    return {"k": deep(levels - 1)} if levels else 1


@pytest.mark.parametrize(
    ("body", "field", "says"),
    [
        ({}, "id", "required"),
        ({"id": 7}, "id", "string"),
        *(({"id": bad}, "id", "id") for bad in ("a/b", ".", "..", " a", "a\n", "a\x00", "bulk")),
        ({"id": "x" * 201}, "id", "200"),
        ({"id": "t", "colour": "red"}, "colour", "Unknown key"),
        ({"id": "t", "subject": "a\x00"}, "subject", "NUL"),
        ({"id": "t", "attributes": {"colour": "red"}}, "attributes.colour", "Unknown attribute"),
        ({"id": "t", "attributes": {"language": ["hi", "en"]}}, "attributes.language", "one value"),
        ({"id": "t", "attributes": {"language": 5}}, "attributes.language", "string"),
        ({"id": "t", "attributes": {"language": "h\x00i"}}, "attributes.language[0]", "NUL"),
        ({"id": "t", "attributes": {"language": "ﷺ" * 100}}, "attributes.language[0]", "200"),
        ({"id": "t", "attributes": {"segment": list(map(str, range(51)))}}, "attributes.segment", "50"),
        ({"id": "t", "created_at": "2026-01-01T10:00:00"}, "created_at", "timezone"),
        ({"id": "t", "created_at": 1700000000}, "created_at", "ISO 8601"),
        ({"id": "t", "due_at": "9999-12-31T23:59:59-12:00"}, "due_at", "100 years"),
        ({"id": "t", "data": {"a\x00": 1}}, "data", "NUL"),
        ({"id": "t", "data": deep(30)}, "data", "too deep"),
        ({"id": "t", "data": {"a": "x" * 70_000}}, "data", "Too large"),
        (b'{"id": "t", "data": {"a": 1e999}}', "data", "too large"),
        (b'{"id": "t", "data": {"a": NaN}}', "", "JSON"),
        (b'{"id": "\\ud800"}', "", "JSON"),
        (b"\xff\xfe", "", "JSON"),
        pytest.param(b"[" * 100_000, "", "JSON", id="deep"),
        ([], "", "object"),
    ],
)
def test_a_bad_ticket(api, body, field, says):
    found, message = fault(api.post("/tickets", body))
    assert found == field
    assert says in message
    assert not Ticket.objects.exists()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"capacity": -1}, "capacity"),
        ({"capacity": 10**30}, "capacity"),
        ({"capacity": True}, "capacity"),
        ({"status": "asleep"}, "status"),
        ({"name": "a\x00"}, "name"),
        ({"teams": [""]}, "teams[0]"),
        ({"skills": [{}, {"colour": ["red"]}]}, "skills[1].colour"),
        ({"skills": [{"language": [{"value": "hi", "level": 6}]}]}, "skills[0].language[0].level"),
        ({"limits": {"colour": {"red": 1}}}, "limits.colour"),
    ],
)
def test_a_bad_agent(api, body, field):
    assert fault(api.put("/agents/a", body))[0] == field
    assert not Agent.objects.exists()


@pytest.mark.parametrize("name", ["टिकट-७", "a.b", "a b?c#d%2F", "<b>'\"", "next"])
def test_unusual_ids_are_addressable(api, name):
    api.agent(quote(name, safe=""))
    api.ticket(name)
    assert api.next(quote(name, safe=""))["ticket"]["id"] == name
    assert api.holder(quote(name, safe="")) == ("assigned", name)


@pytest.mark.parametrize(
    "path",
    [
        "/tickets/a%00",
        "/tickets/a/",
        "/assignments/" + "9" * 30,
        "/agents/a%00",
        "/workflows/default/versions/" + "9" * 18,
    ],
)
def test_what_cannot_exist_is_not_found(api, path):
    assert api.get(path).json()["code"] == "not_found"


@pytest.mark.parametrize(
    "query", ["limit=0", "after=x", "after=" + "9" * 30, "status=lost", "colour=red", "agent=%00", "language=%00"]
)
def test_a_bad_query(api, query):
    assert query.partition("=")[0] in fault(api.get(f"/tickets?{query}"))[0]


def test_a_body_past_the_limit_is_refused(api):
    assert "1 MB" in fault(api.post("/tickets", b" " * (limits.BODY_BYTES + 1)), 413)[1]
    assert "5000" in fault(api.post("/tickets/bulk", [{"id": "t"}] * (limits.BULK_TICKETS + 1)))[1]


def test_a_century_is_accepted(api):
    api.agent("a")
    api.publish([{"name": "ancient", "min_wait_seconds": 36_525 * 86_400}])
    api.ok("POST", "/tickets", {"id": "t", "created_at": ago(days=36_525)})
    assert api.drain("a") == ["t"]


def test_a_repeat_changes_nothing_and_other_content_clashes(api):
    sent = {"id": "t", "attributes": {"language": "hi"}, "data": {"a": 1, "b": 2}}
    assert api.post("/tickets", sent).status_code == 201
    api.ok("PATCH", "/tickets/t", {"attributes": {"language": "en"}})
    repeat = api.post("/tickets", sent | {"data": {"b": 2, "a": 1}})
    assert (repeat.status_code, repeat.json()["attributes"]) == (200, {"language": "en"})
    assert fault(api.post("/tickets", sent | {"subject": "other"}), 409)[0] == "id"


def test_bulk_is_all_or_nothing(api):
    api.ticket("taken")
    assert (
        fault(api.post("/tickets/bulk", [{"id": "a"}, {"id": "b", "attributes": {"x": "y"}}]))[0] == "[1].attributes.x"
    )
    assert fault(api.post("/tickets/bulk", [{"id": "a"}, {"id": "taken", "subject": "x"}]), 409)[0] == "[1].id"
    assert fault(api.post("/tickets/bulk", [{"id": "a"}, {"id": "a", "subject": "x"}]), 409)[0] == "[1].id"
    assert Ticket.objects.count() == 1
    assert api.ok("POST", "/tickets/bulk", [{"id": "a"}, {"id": "a"}]) == {"created": 1, "repeated": 1}
    assert api.ok("POST", "/tickets/bulk", []) == {"created": 0, "repeated": 0}


def test_an_edit_keeps_what_is_left_out(api):
    api.ticket("t", subject="s", data={"a": 1, "b": 2}, language="hi", country="IN")
    edited = api.ok("PATCH", "/tickets/t", {"attributes": {"country": None, "type": "x"}, "data": {"a": None, "c": 3}})
    assert (edited["subject"], edited["attributes"], edited["data"]) == (
        "s",
        {"language": "hi", "type": "x"},
        {"b": 2, "c": 3},
    )
    skills = [{"language": ["hi", {"value": "en", "level": 4}]}]
    api.ok("PUT", "/agents/a", {"skills": skills, "capacity": 3})
    agent = api.ok("PUT", "/agents/a", {"name": "A"})
    assert (agent["skills"], agent["capacity"], agent["status"]) == (skills, 3, "available")


def test_lists_filter_and_page(api):
    for number in range(7):
        api.ticket(f"t{number}", language="hi" if number % 3 else "en")
    seen, url = [], "/tickets?language=HI&status=queued&status=paused&limit=3"
    while url:
        page = api.read(url)
        seen, url = seen + [ticket["id"] for ticket in page["results"]], page["next"]
    assert seen == ["t1", "t2", "t4", "t5"]


def test_a_chunked_body_is_read_up_to_the_limit(api, live_web):
    def post(*chunks):
        return httpx.post(
            f"{live_web}/api/v1/tickets",
            content=iter(chunks),
            headers={"Authorization": f"Bearer {api.token}"},
            trust_env=False,
        )

    assert post(b'{"id": ', b'"t"}').status_code == 201
    assert post(b" " * limits.BODY_BYTES, b"{}").status_code == 413
