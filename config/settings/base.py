from config.settings.environment import env, names

ROUTER_PLUGINS = names("ROUTER_PLUGINS")

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

USE_TZ = True
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
# Served straight from the apps' folders, so there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "config.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "loggers": {
        "django.request": {"level": "ERROR"},  # A 4xx is an ordinary answer.
        "celery.app.trace": {"level": "WARNING"},  # Below that it prints each task's result, tickets and all.
        "httpx": {"level": "WARNING"},  # Below that it prints webhook URLs, which can hold secrets.
    },
    "root": {"handlers": ["stderr"], "level": env.str("ROUTER_LOG_LEVEL", default="WARNING").upper()},
}
