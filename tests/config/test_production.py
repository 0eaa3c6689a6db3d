import json
import logging
import secrets
import subprocess
import sys

import pytest
from django.core.cache import cache
from django.utils import timezone

from api.throttle import TokenRate
from config.logs import JsonLines
from config.stack import PROJECT_ROOT
from config.stack.system import free_port, wait_until
from routing import pulse
from tests.helpers import AGE


def test_the_deploy_check_is_clean():
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    environment = {"SECRET_KEY": secrets.token_hex(32)}
    result = subprocess.run(command, cwd=PROJECT_ROOT, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_wrong_passwords_lock_that_login_from_that_address(client, django_user_model, settings, clock):
    settings.ROUTER_PLAIN_HTTP = False
    django_user_model.objects.create_superuser("lead", password="right")

    def attempt(password, address="192.0.2.1", forged="192.0.2.9"):
        form = {"username": "lead", "password": password}
        return client.post("/admin/login/", form, headers={"X-Forwarded-For": f"{forged}, {address}"}).status_code

    assert [attempt("wrong", forged=f"198.51.100.{n}") for n in range(5)] == [200, 200, 200, 200, 429]
    assert attempt("right") == 429
    assert attempt("right", address="192.0.2.2") == 302
    clock(15 * 60 + 1)
    assert attempt("right") == 302


def test_only_agent_tokens_are_rate_limited(api, monkeypatch):
    monkeypatch.setitem(TokenRate.THROTTLE_RATES, "agent", "3/minute")
    cache.clear()
    api.agent("a")
    first, second = (api.as_role("agent", "a") for _ in range(2))
    answers = [first.get("/agents/a") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert int(answers[-1]["Retry-After"]) <= 60
    assert {caller.get("/agents/a").status_code for caller in [second, *[api] * 5]} == {200}


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/admin/login/", "/api/v1/docs"])
def test_pages_allow_no_inline_or_foreign_script(client, path):
    assert "script-src 'self' 'unsafe-eval'" in client.get(path)["Content-Security-Policy"].split("; ")


def test_an_exceptions_message_stays_out_of_the_log():
    ticket_text = "my card number"
    try:
        raise KeyError(ticket_text)
    except KeyError:
        line = JsonLines().format(logging.LogRecord("x", logging.ERROR, "", 0, "It failed", (), sys.exc_info()))
    assert ticket_text not in line
    assert json.loads(line)["exception"] == "builtins.KeyError"


def test_a_request_id_follows_the_chain_into_a_worker(api, start_process, tmp_path, capfd):
    (tmp_path / "nosy").mkdir()
    (tmp_path / "nosy" / "scorers.py").write_text(
        "from scoring.contract import Scorer, register\n"
        "@register\n"
        "class Nosy(Scorer):\n"
        "    name = 'nosy'\n"
        "    def score(self, agent, candidates, now): raise ValueError(candidates[0].data)\n"
    )
    environment = {"ROUTER_PLUGINS": "nosy", "PYTHONPATH": str(tmp_path), "ROUTER_LOG_LEVEL": "INFO"}
    start_process("worker", **environment)
    api = api.over(start_process("web", **environment).url)
    api.agent("a")
    api.ticket("t", subject="private words", data={"note": "private words"})
    api.publish(scorers=[AGE, {"scorer": "nosy"}], execution="queued")

    assert api.post("/agents/a/next", headers={"X-Request-ID": "trace-me"}).headers["X-Request-ID"] == "trace-me"
    assert wait_until(lambda: api.live("a"), 30)

    log = capfd.readouterr().err
    traced = [json.loads(line)["message"] for line in log.splitlines() if '"request_id": "trace-me"' in line]
    assert {"The scorer nosy failed", "POST api/v1/agents/<text:agent_id>/next 202"} <= set(traced)
    assert "private words" not in log + api.get("/metrics").text
    assert api.token not in log


def test_readyz_says_what_is_down(client, api, start_process):
    assert client.get("/readyz").json() == {"status": "degraded", "database": "ok", "redis": "ok", "scheduler": "down"}
    pulse.beat(timezone.now())
    assert client.get("/readyz").json()["status"] == "ok"

    web = start_process("web", REDIS_URL=f"redis://127.0.0.1:{free_port()}").url
    assert api.over(web).get(f"{web}/readyz").json()["redis"] == "down"
    web = start_process("web", DATABASE_URL=f"postgresql://127.0.0.1:{free_port()}/none").url
    assert api.over(web).get(f"{web}/readyz").status_code == 503


def test_a_worker_does_not_start_without_its_settings():
    command = [sys.executable, "-m", "celery", "--app", "config.celery", "worker"]
    environment = {"REDIS_URL": f"redis://127.0.0.1:{free_port()}", "DATABASE_URL": "host=/dev/null dbname=none"}
    result = subprocess.run(
        command, cwd=PROJECT_ROOT, env=environment, capture_output=True, text=True, check=False, timeout=60
    )
    assert result.returncode == 1
    assert "SECRET_KEY" in result.stderr
