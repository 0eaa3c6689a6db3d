import gc

from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import get_resolver

from config.startup import require_environment

require_environment()
application = get_wsgi_application()

# Before gunicorn forks: import every view once for all workers, and leave them no connection to share.
get_resolver().url_patterns  # noqa: B018
connections.close_all()
gc.freeze()  # What is loaded by now lives for ever. No request should pause to find that out.
