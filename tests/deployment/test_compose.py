"""docker-compose.yml, as far as it can be tried without a container engine."""

import json
import re
import shutil
import ssl
import subprocess

import httpx
import psycopg
import pytest
from django.conf import settings

from config.stack import PROJECT_ROOT, binaries
from config.stack.system import HOST, free_port, wait_until
from tests.helpers import Api

DOCKERFILE = (PROJECT_ROOT / "Dockerfile").read_text()
IMAGE_COMMAND = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
IMAGE_ENVIRONMENT = dict(re.findall(r"(\w+)=(\S+)", " ".join(re.findall(r"^ENV (.*)", DOCKERFILE, re.MULTILINE))))


@pytest.fixture
def make_env(tmp_path):
    command = [PROJECT_ROOT / "deploy" / "make-env", "localhost"]
    return lambda: subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)


@pytest.fixture
def configure(program, tmp_path):
    command = [program("docker-compose"), "config", "--format", "json"]
    shutil.copy(PROJECT_ROOT / "docker-compose.yml", tmp_path)
    environment = {"HOME": str(tmp_path)}
    return lambda: subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture
def services(make_env, configure):
    make_env()
    result = configure()
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.replace("$$", "$"))["services"]


@pytest.mark.parametrize("name", ["SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD"])
def test_no_secret_has_a_default(make_env, configure, tmp_path, name):
    make_env()
    file = tmp_path / ".env"
    file.write_text(re.sub(f"{name}=[0-9a-f]{{64}}", "", file.read_text()))

    assert f"required variable {name} is missing" in configure().stderr


def test_secrets_are_private_and_never_overwritten(make_env, tmp_path):
    make_env()
    first = (tmp_path / ".env").read_text()

    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
    assert make_env().returncode == 1
    assert (tmp_path / ".env").read_text() == first


def test_each_queue_has_a_service_that_can_be_scaled(services):
    workers = {name: service["command"] for name, service in services.items() if name.startswith("worker-")}

    assert {name: command[command.index("--queues") + 1] for name, command in workers.items()} == {
        f"worker-{queue}": queue for queue in settings.ROUTER_QUEUES
    }
    assert [name for name, service in services.items() if {"ports", "container_name"} & service.keys()] == ["proxy"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]


def test_the_image_is_not_root_and_can_back_up_the_database(services):
    assert re.findall(r"^USER (\d+)", DOCKERFILE, re.MULTILINE) == ["10001"]
    assert f"postgresql-client-{services['postgres']['image'].removeprefix('postgres:')} " in DOCKERFILE


class Host:
    """Runs the services' commands here. Only names, addresses and folders differ from those in a container."""

    def __init__(self, services, servers, environment, folder):
        self.services, self.folder = services, folder
        self.ports = ports = {name: str(free_port()) for name in ("web", "stream", "redis", "http", "https")}
        (folder / "metrics").mkdir()
        self.base = environment | IMAGE_ENVIRONMENT | {"HOME": str(folder)}
        self.base["PATH"] += f":{binaries.redis_program().parent}"
        self.local = {
            "DATABASE_URL": servers.postgres.url,
            "REDIS_URL": services["web"]["environment"]["REDIS_URL"].replace("redis:6379", f"{HOST}:{ports['redis']}"),
            "PROMETHEUS_MULTIPROC_DIR": str(folder / "metrics"),
            "UVICORN_HOST": HOST,
            "UVICORN_PORT": ports["stream"],
        }
        self.base |= {"PORT": ports["web"], "GUNICORN_CMD_ARGS": f"--bind {HOST}:{ports['web']}"}
        self.base |= dict.fromkeys(("PROXY_ADDRESS", "WEB_HOST", "STREAM_HOST"), HOST)
        self.base |= {f"{name.upper()}_PORT": port for name, port in ports.items()}

    def options(self, name):
        given = self.services[name]["environment"]
        own_host = {"HOSTNAME": name, "CELERY_WORKER_HOSTNAME": f"celery@{name}"}
        return {
            "cwd": self.folder,
            "env": self.base | own_host | {key: self.local.get(key, given[key]) for key in given},
        }

    def command(self, name):
        command = self.services[name].get("command") or IMAGE_COMMAND
        if name == "redis":
            return [binaries.redis_program(), *command[1:], "--bind", HOST, "--port", self.ports["redis"]]
        return [part.replace("/etc/caddy", str(PROJECT_ROOT / "deploy")) for part in command]

    def run(self, name, command):
        return subprocess.run(command, capture_output=True, text=True, check=False, **self.options(name))

    def is_healthy(self, name):
        _, script = self.services[name]["healthcheck"]["test"]
        return self.run(name, ["sh", "-c", script]).returncode == 0


def test_the_services_work_together_behind_the_proxy(
    program, services, servers, installed_environment, spawn, tmp_path
):
    for needed in ("caddy", "curl"):
        program(needed)
    with psycopg.connect(servers.postgres.url, autocommit=True) as database:
        for setting in services.pop("postgres")["command"][2::2]:
            database.execute("ALTER SYSTEM SET {} = '{}'".format(*setting.split("=")))
    host = Host(services, servers, installed_environment, tmp_path)
    assert host.run("migrate", host.command("migrate")).returncode == 0
    lasting = [name for name in services if name != "migrate"]
    assert not any(host.is_healthy(name) for name in ("redis", "web", "stream", "scheduler", "proxy"))

    running = {name: spawn(host.command(name), **host.options(name)) for name in lasting}
    for name in lasting:
        assert wait_until(lambda name=name: host.is_healthy(name), 180), f"{name} is not healthy"
    assert wait_until(lambda: host.run("migrate", ["ticket-router", "doctor", "--only=services"]).returncode == 0, 60)

    token = host.run("migrate", ["ticket-router", "create_token", "compose", "--role", "admin"]).stdout.strip()
    api = Api(token)
    trust = ssl.create_default_context(cafile=next(tmp_path.rglob("root.crt")))
    url = f"https://localhost:{host.ports['https']}"
    with httpx.Client(base_url=url, verify=trust, timeout=60, trust_env=False) as api.http:
        use(api)
        login = api.http.get("/admin/login/")
        assert "Secure" in login.headers["Set-Cookie"]
        assert api.http.get("/static/console/base.css").status_code == 200

    ours = [process for name, process in running.items() if name != "redis"]
    for process in ours:
        process.terminate()
    assert {process.wait(timeout=60) for process in ours} <= {0, -15}  # uvicorn ends by raising the signal again.
    assert not host.is_healthy("worker-fetch")


def use(api):
    """One assignment each by a web process, by the workers and by the scheduler."""
    for name in ("eager", "queued"):
        api.agent(name)
        api.ticket(name)
    assert api.next("eager")
    run = api.post("/agents/queued/next", headers={"Prefer": "respond-async"}).json()
    assert run["url"].startswith("https://localhost:")
    assert wait_until(lambda: api.read(run["url"])["status"] == "assigned", 30)

    api.agent("pushed", push=True)
    with api.http.stream("GET", "/api/v1/agents/pushed/stream", headers={"Authorization": f"Bearer {api.token}"}) as s:
        api.ticket("offered")
        assert any("assignment.offered" in line for line in s.iter_lines())

    def claims_counted():
        return float(re.search(r'router_step_seconds_count{step="assign"} (\S+)', api.get("/metrics").text)[1])

    assert wait_until(lambda: claims_counted() == 3, 10), claims_counted()
