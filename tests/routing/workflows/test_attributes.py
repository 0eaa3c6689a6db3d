"""Changing the attributes that workflows and skills depend on."""

from tests.helpers import fault


def test_an_attribute_in_use_cannot_be_deleted(api):
    assert "steps[0].groups[1].when.field" in fault(api.delete("/attributes/channel"), 409)[1]
    api.publish()
    api.agent("a", {"channel": ["chat"]}, limits={"channel": {"chat": 1}})
    api.ticket("t", channel="chat")
    assert "Open tickets" in fault(api.delete("/attributes/channel"), 409)[1]
    api.drain("a")
    assert api.delete("/attributes/channel").status_code == 204
    assert api.ok("POST", "/tickets/t/reopen")["attributes"] == {}
    assert api.drain("a") == ["t"]
    assert "Unknown field" in fault(api.post("/workflows/default/rollback", {"version": 1}))[1]


def test_a_new_matched_attribute_can_be_granted_to_everyone(api):
    api.agent("a")
    for name, grant in (("city", True), ("brand", False)):
        api.ok("PUT", f"/attributes/{name}", {"grant_any": grant})
        api.ticket(name, **{name: "x"})
    assert api.drain("a") == ["city"]
