import os
import signal

import httpx
import pytest
from django.conf import settings

from config.celery import app
from config.stack.supervisor import restart_the_dead
from config.stack.system import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def test_web_uses_the_test_database(live_web, client, admin_user):
    client.force_login(admin_user)
    cookies = {name: morsel.value for name, morsel in client.cookies.items()}

    assert httpx.get(f"{live_web}/admin/", cookies=cookies).status_code == 200
    assert httpx.get(f"{live_web}/admin/").status_code == 302


def test_static_files_need_no_collecting(live_web):
    assert httpx.get(f"{live_web}/static/admin/css/base.css").status_code == 200


def test_worker_consumes_every_queue(live_worker):
    [queues] = app.control.inspect(timeout=30, limit=1).active_queues().values()

    assert {queue["name"] for queue in queues} == set(settings.ROUTER_QUEUES)


def test_killing_a_process_takes_its_children_too(start_process):
    web = start_process("web")

    web.kill()

    assert wait_until(lambda: not web.is_healthy(), 10)


def test_a_process_that_died_is_restarted(start_process):
    web = start_process("web")
    os.kill(crashed := web.pid, signal.SIGKILL)
    assert wait_until(lambda: not web.is_running(), 10)

    restart_the_dead([web])

    assert wait_until(web.is_healthy, 60)
    assert web.is_running()
    assert web.pid != crashed
