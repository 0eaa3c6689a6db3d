"""PostgreSQL, Redis and Celery."""

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from config.settings.environment import env, text

DATABASE_URL = text("DATABASE_URL")
REDIS_URL = text("REDIS_URL")

try:
    _connection = conninfo_to_dict(DATABASE_URL)  # Whatever works with psql works here.
except ProgrammingError:  # Its message would repeat the password.
    raise SystemExit("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME.") from None

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": _connection.pop("dbname", ""),
        "USER": _connection.pop("user", ""),
        "PASSWORD": _connection.pop("password", ""),
        "HOST": _connection.pop("host", ""),
        "PORT": _connection.pop("port", ""),
        # Connecting, or even a health check, would be a large part of a routing request.
        "CONN_MAX_AGE": None,
        "DISABLE_SERVER_SIDE_CURSORS": True,  # They would not pass PgBouncer.
        "OPTIONS": {
            "connect_timeout": 2,
            # A host that vanishes closes no connection. With these, a call to it fails in seconds, not hours.
            "tcp_user_timeout": 5_000,
            "keepalives_idle": 2,
            "keepalives_interval": 1,
            "keepalives_count": 3,
            # The ORM binds on the client and is never prepared; raw psycopg cursors are, from their first use.
            "prepare_threshold": 0 if env.bool("ROUTER_PREPARED_STATEMENTS", default=True) else None,
            **_connection,
        },
    }
}

ROUTER_QUEUES = ["prioritize", "fetch", "score", "assign", "simulation"]

CELERY_BROKER_URL = REDIS_URL
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # A worker outlasts any Redis outage.
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_ACCEPT_CONTENT = ["json"]
CELERY_TASK_SERIALIZER = "json"
CELERY_TASK_DEFAULT_QUEUE = "score"  # Celery's own default is a queue that no worker here consumes.
CELERY_TASK_IGNORE_RESULT = True
# Redis would redeliver a dead worker's task an hour later, long after the scheduler has failed that run. And
# acknowledging a task in a Redis that has restarted meanwhile makes the worker exit.
CELERY_BROKER_TRANSPORT_OPTIONS = {"ack_emulation": False}
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_DB_REUSE_MAX = 100_000  # Unset, a worker reconnects to PostgreSQL for every task.
