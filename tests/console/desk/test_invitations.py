from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.test import Client, RequestFactory
from django.utils import timezone

from agents.models import Agent
from console.desk.invitations import invite
from tickets.errors import Conflict

pytestmark = pytest.mark.django_db
PASSWORD = "a long and odd phrase"


def link_for(agent_id="ana"):
    return invite(Agent.objects.get(external_id=agent_id), RequestFactory().get("/"), "user:lead")


def join(link, password=PASSWORD):
    """A browser that is logged in, if the link worked."""
    client = Client()
    form = client.get(link, follow=True)
    client.post(form.request["PATH_INFO"], {"new_password1": password, "new_password2": password})
    return client if client.get("/desk/").status_code == 200 else None


@pytest.fixture(autouse=True)
def ana(api):
    api.agent("ana")


def test_a_link_sets_a_password_once(api):
    link = link_for()

    assert link.startswith("http://testserver/desk/join/")
    assert not join(link, "12345678")
    client = join(link)
    assert client.get("/admin/").status_code == 302
    assert not join(link, "someone else's phrase")
    assert User.objects.get(agent__external_id="ana").check_password(PASSWORD)
    assert [event["actor"] for event in api.events("type=agent.invited")] == ["user:lead"]


def test_a_link_expires():
    link = link_for()
    with time_machine.travel(timezone.now() + timedelta(days=3, minutes=1)):
        assert not join(link)


def test_a_new_link_ends_an_unused_one_but_not_a_working_login():
    first, second = link_for(), link_for()
    assert not join(first)
    client = join(second)

    third = link_for()

    assert client.get("/desk/").status_code == 200
    assert join(third, "a forgotten one replaced")
    assert client.get("/desk/").status_code == 302


def test_a_user_who_has_the_agents_name_is_not_taken_over(api):
    other = User.objects.create_superuser("Ana", password="their own")
    api.agent("bo b <x>")

    assert join(link_for())
    assert join(link_for("bo b <x>"))

    assert set(Agent.objects.values_list("user__username", flat=True)) == {"ana-2", "bo-b--x-"}
    assert User.objects.get(pk=other.pk).password == other.password


@pytest.mark.parametrize("power", ["is_staff", "is_superuser"])
def test_a_staff_login_is_neither_reset_nor_reactivated(power):
    earlier = link_for()
    User.objects.update(**{power: True})
    assert not join(earlier)

    User.objects.update(is_active=False)
    with pytest.raises(Conflict, match="staff login"):
        link_for()
    assert not User.objects.get().is_active


def test_deactivating_ends_logins_and_links_until_a_new_invitation(api):
    client, unused = join(link_for()), link_for()

    api.ok("PATCH", "/agents/ana", {"active": False})
    with pytest.raises(Conflict, match="deactivated"):
        link_for()
    api.ok("PATCH", "/agents/ana", {"active": True})
    fresh = link_for()

    assert client.get("/desk/").status_code == 302
    assert not join(unused)
    assert join(fresh)
