import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from console.imports import limits
from tickets.models import Ticket


def upload(client, text, kind="tickets", **fields):
    file = SimpleUploadedFile("export.csv", text.encode())
    return client.post(reverse(f"admin:import_{kind}"), {"file": file, **fields})


@pytest.mark.parametrize("kind", ["ticket", "agent"])
def test_importing_needs_add_and_updating_needs_change(client, django_user_model, kind):
    user = django_user_model.objects.create_user("clerk", is_staff=True)
    client.force_login(user)

    def answers():
        return [upload(client, "id\n1\n", f"{kind}s", **fields).status_code for fields in ({}, {"update": "on"})]

    assert answers() == [403, 403]
    user.user_permissions.add(Permission.objects.get(codename=f"add_{kind}"))
    assert answers() == [200, 403]
    user.user_permissions.add(Permission.objects.get(codename=f"change_{kind}"))
    assert answers() == [200, 200]


def test_faults_name_the_pages_controls_and_stay_text(admin_client):
    page = upload(admin_client, "id,status,<b>x</b>\n1,<i>Parked here,\n", action="import").text
    assert "“Replace values”: status:&lt;i&gt;Parked here=queued" in page
    assert "<b>x</b>" not in page
    assert not Ticket.objects.exists()


def test_a_large_upload_is_refused(admin_client, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 3)
    assert "Use the import command" in upload(admin_client, "id\n1\n").text
