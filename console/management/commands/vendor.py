import json
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

VENDOR = Path(__file__).parents[2] / "static" / "console" / "vendor"


class Command(BaseCommand):
    help = "Fetches the browser libraries pinned in console/static/console/vendor/packages.json. Needs npm."

    def handle(self, *args: Any, **options: Any) -> None:
        if not shutil.which("npm"):
            raise CommandError("npm is not on the PATH. Only this command needs it.")
        for name, pin in json.loads((VENDOR / "packages.json").read_text()).items():
            files = _fetch(f"{name}@{pin['version']}", pin["files"])
            shutil.rmtree(VENDOR / name, ignore_errors=True)
            (VENDOR / name).mkdir()
            for path, content in files.items():
                (VENDOR / name / Path(path).name).write_bytes(content)
            self.stdout.write(f"{name} {pin['version']}")


def _fetch(package: str, paths: list[str]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        packed = subprocess.run(["npm", "pack", package], cwd=folder, capture_output=True, text=True, check=False)
        if packed.returncode:
            raise CommandError(f"npm could not fetch {package}:\n{packed.stderr}")
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            members = ((member.name.removeprefix("package/"), archive.extractfile(member)) for member in archive)
            files = {path: file.read() for path, file in members if file and path in paths}
    if missing := set(paths) - set(files):
        raise CommandError(f"{package} has no {', '.join(sorted(missing))}.")
    return files
