"""Find the PostgreSQL and Redis programs: installed ones, or else conda-forge's."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from filelock import FileLock

from config.stack import StackError

OLDEST_POSTGRES = 15
FETCHED_POSTGRES = 18
DEBIAN_POSTGRES = Path("/usr/lib/postgresql")


def postgres_folder(major: int | None) -> Path:
    """The folder with `postgres` and `initdb` of this major version or, for None, of any supported one."""
    for folder, version in installed_postgres():
        if version == major or (major is None and version >= OLDEST_POSTGRES):
            return folder
    return fetch("postgresql", major or FETCHED_POSTGRES)


def postgres_clients(major: int) -> Path:
    """The folder with `pg_dump` and `psql` of this major version. A newer one writes SQL that the server refuses."""
    without_server = DEBIAN_POSTGRES / str(major) / "bin"
    return without_server if (without_server / "pg_dump").exists() else postgres_folder(major)


def redis_program() -> Path:
    installed = shutil.which("redis-server") or shutil.which("valkey-server")
    if installed and not fetch_only():
        return Path(installed)
    return fetch("redis-server", 8) / "redis-server"


def fetch_only() -> bool:
    return os.environ.get("ROUTER_FETCH_SERVERS") == "always"


def installed_postgres() -> Iterator[tuple[Path, int]]:
    if fetch_only():
        return
    for program in [shutil.which("postgres"), *sorted(DEBIAN_POSTGRES.glob("*/bin/postgres"), reverse=True)]:
        if program is None:
            continue
        folder = Path(program).resolve().parent
        if os.geteuid() == 0 and not all(path.stat().st_mode & 0o001 for path in [folder, *folder.parents]):
            continue  # PostgreSQL refuses root, and no other account can reach this copy.
        banner = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
        if (version := re.search(r"\d+", banner)) and (folder / "initdb").exists():
            yield folder, int(version[0])


def cache_folder() -> Path:
    # Root's own cache is out of reach of the account that PostgreSQL runs as.
    default = platformdirs.site_cache_dir if os.geteuid() == 0 else platformdirs.user_cache_dir
    return Path(os.environ.get("ROUTER_CACHE_DIR") or default("ticket-router")).resolve()


def fetch(package: str, major: int) -> Path:
    prefix = cache_folder() / f"{package}-{major}"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    umask = os.umask(0o022)  # These are public programs, which root runs under another account.
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.parent / "fetch.lock"):
            if not complete.exists():
                print(f"Fetching {package} {major} from conda-forge into {prefix} ...", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(install(f"{package} {major}.*", prefix))
                complete.touch()
    except Exception as error:  # rattler's errors share no base class
        raise StackError(
            f"Could not fetch {package} {major} from conda-forge: {error}\n"
            "Install it, or set DATABASE_URL and REDIS_URL to servers of your own."
        ) from error
    finally:
        os.umask(umask)
    return prefix / "bin"


async def install(spec: str, prefix: Path) -> None:
    import rattler  # Large, and needed once.

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
