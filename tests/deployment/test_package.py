import re
import subprocess

import httpx

from config.stack import PROJECT_ROOT
from config.stack.system import free_port


def test_the_wheel_holds_every_file_of_its_packages(installed):
    packages = [folder.parent.name for folder in PROJECT_ROOT.glob("*/__init__.py")]
    shipped = set(packages) - {"tests", "benchmarks"}
    files = [file for package in shipped for file in (PROJECT_ROOT / package).rglob("*") if file.is_file()]

    assert [f for f in files if f.suffix != ".pyc" and not (installed / f.relative_to(PROJECT_ROOT)).exists()] == []


def test_the_demo_runs_from_a_wheel_outside_the_checkout(installed_environment, spawn, tmp_path):
    port = free_port()
    command = ["ticket-router", "demo", "--still", "--port", str(port)]
    demo = spawn(command, cwd=tmp_path, env=installed_environment, stdout=subprocess.PIPE, text=True)
    try:
        token = next(line.split()[1] for line in demo.stdout if line.split()[:1] == ["Token"])
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:
            tickets = http.get("/api/v1/tickets", headers={"Authorization": f"Bearer {token}"})
            assert tickets.json()["results"]
            files = re.findall(r'"(/static/[^"]+)"', http.get("/admin/login/").text + http.get("/api/v1/docs").text)
            assert "/static/console/base.css" in files
            assert [file for file in files if http.get(file).status_code != 200] == []
    finally:
        demo.terminate()
        demo.communicate(timeout=60)
    assert demo.returncode == 0
