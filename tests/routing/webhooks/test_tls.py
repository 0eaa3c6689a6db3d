"""The connection goes to an address, but the certificate must be for the URL's name."""

import ssl
import subprocess

import pytest

from routing.webhooks import transport
from tests.routing.webhooks.sending import hook, last_attempt, send


@pytest.mark.django_db
@pytest.mark.parametrize(("certified", "trusted"), [("localhost", True), ("other.example", False)])
def test_the_certificate_is_checked_against_the_name(api, receiver, tmp_path, monkeypatch, request, certified, trusted):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    make = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN=tests -addext subjectAltName=DNS:{certified}"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    receiver.socket = context.wrap_socket(receiver.socket, server_side=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    transport._tls_context.cache_clear()
    request.addfinalizer(transport._tls_context.cache_clear)

    hook(f"https://localhost:{receiver.server_port}/")
    api.ticket("T1")
    send()

    assert last_attempt().succeeded == bool(receiver.received) == trusted
    assert trusted or "Hostname mismatch" in last_attempt().error
