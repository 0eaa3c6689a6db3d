import pytest

from tests.console.staffing.forms import OpenForm, messages, url
from tickets.models import Attribute
from tickets.vocabulary import record_values


def address(name, verb="change"):
    return url(f"tickets_attribute_{verb}", Attribute.objects.get(name=name).pk)


def target(value, amount, unit="minutes"):
    return {"value": value, "amount": amount, "unit": unit}


@pytest.mark.parametrize(("changes", "taken"), [({}, ["t"]), ({"grant_any": None}, [])])
def test_a_new_matched_attribute_strands_no_ticket_by_default(admin_client, api, changes, taken):
    api.agent("asha")
    OpenForm(admin_client, url("tickets_attribute_add")).save(name="product", **changes)
    api.ticket("t", product="bikes")
    assert api.drain("asha") == taken


def test_any_is_granted_only_when_an_attribute_becomes_matched(admin_client, api):
    api.agent("asha", {"language": ["hi"]})
    OpenForm(admin_client, url("tickets_attribute_add")).save(name="mood", matched="False")
    OpenForm(admin_client, address("segment")).save(aliases=[{"alias": "VIP+", "value": "vip"}])
    OpenForm(admin_client, address("priority")).save(multiple="True")
    OpenForm(admin_client, address("channel")).save(matched="True")
    assert api.read("/agents/asha")["skills"] == [{"language": ["hi"], "channel": ["*"]}]


def test_values_aliases_and_targets_keep_what_changed_meanwhile(admin_client, api):
    api.ok("PUT", "/attributes/channel", {"aliases": {"im": "chat"}, "response_seconds": {"chat": 90, "email": 7200}})
    form = OpenForm(admin_client, address("channel"))
    assert form.rows("response_seconds") == [target("chat", "90", "seconds"), target("email", "2", "hours")]
    meanwhile = {"multiple": True, "aliases": {"im": "chat", "mail": "email"}}
    api.ok("PUT", "/attributes/channel", meanwhile | {"response_seconds": {"chat": 30, "email": 7200}})
    form.save(
        name="renamed",
        values=["Letter"],
        aliases=[{"alias": "call", "value": "phone"}],
        response_seconds=[form.rows("response_seconds")[0], target("phone", "1.5")],
    )
    assert api.read("/attributes/channel") == {
        "name": "channel",
        "multiple": True,
        "matched": False,
        "aliases": {"mail": "email", "call": "phone"},
        "response_seconds": {"chat": 30, "phone": 90},
    }
    offered = admin_client.get(url("suggest_values", attribute="channel")).json()["options"]
    assert [option["value"] for option in offered] == ["chat", "email", "im", "Letter", "phone"]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("name", "Product line", "small letters"),
        ("name", "status", "own fields"),
        ("name", "channel", "Another attribute"),
        ("values", ["a\x00"], "control characters"),
        ("aliases", [{"alias": "a", "value": "b"}, {"alias": "b", "value": "c"}], "alias itself"),
        ("response_seconds", [target("a", "soon")], "length of time"),
        ("response_seconds", [target("a", "1e999999")], "length of time"),
        ("response_seconds", [target("a", "99999", "days")], "less than or equal"),
    ],
)
def test_bad_input_is_named_and_saves_nothing(admin_client, field, value, message):
    before = list(Attribute.objects.values())
    errors = OpenForm(admin_client, url("tickets_attribute_add")).errors(**{"name": "product", field: value})
    assert message in errors[field]
    assert list(Attribute.objects.values()) == before


def test_the_services_refusals_are_shown(admin_client, api):
    api.ticket("t", country="IN", segment=["a", "b"])
    assert "several values" in OpenForm(admin_client, address("segment")).errors(multiple="False")["multiple"]
    for name, refusal in (("country", "Open tickets have"), ("priority", "A workflow depends"), ("type", "deleted")):
        assert refusal in messages(admin_client.post(address(name, "delete"), {"post": "yes"}, follow=True))
    assert [str(row) for row in Attribute.objects.all()] == ["language", "country", "segment", "priority", "channel"]


def test_suggestions_are_few_and_put_the_exact_value_first(admin_client, api):
    record_values(("type", value) for value in ["a7", *(f"7{number}" for number in range(2_000)), "7"])
    api.ok("PUT", "/attributes/type", {"aliases": {"Seven": "7"}})

    def suggest(typed):
        return admin_client.get(url("suggest_values", attribute="type", q=typed))

    found = suggest("7").json()
    assert (found["options"][0]["value"], len(found["options"]), found["total"], found["known"]) == (
        "7",
        40,
        2002,
        True,
    )
    assert suggest(" SEVEN").json()["options"] == [{"value": "7", "note": "also written Seven"}]
    assert suggest("%").json() == {"options": [], "total": 0, "known": False}
    assert suggest("\x00").status_code == 400
