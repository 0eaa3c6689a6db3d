import gc
import os
import socket

from django.apps import AppConfig
from prometheus_client import values

# Containers that share one metrics folder reuse process ids, so each file is named for its host too.
# This must run before any metric exists, and `config` is the first app.
if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
    _host = socket.gethostname().replace("_", "-")
    values.ValueClass = values.MultiProcessValue(lambda: f"{_host}-{os.getpid()}")


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        import config.celery  # noqa: F401 - every shared task binds to this app

        # By default a large batch sets off full collections, which walk all of Django and cost as much as the batch.
        gc.set_threshold(100_000)
