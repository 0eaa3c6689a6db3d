"""The event-stream process. Everything else is faster under WSGI."""

import gc
import resource
from contextlib import suppress

import django

from config.startup import require_environment

require_environment()
django.setup()

from api.stream.app import StreamApp  # noqa: E402 (it imports models)

# Each stream is an open file, and the usual soft limit is 1,024. macOS refuses its own hard limit.
with suppress(ValueError):
    _, _hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (_hard_limit, _hard_limit))

application = StreamApp()
gc.freeze()  # A full collection stalls every stream, so spare it all that was imported.
