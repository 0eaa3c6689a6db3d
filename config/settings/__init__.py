"""Production settings, read from the environment. docs/running.md lists the variables."""

from config.settings.admin import *  # noqa: F403
from config.settings.apps import *  # noqa: F403
from config.settings.apps import INSTALLED_APPS
from config.settings.base import *  # noqa: F403
from config.settings.base import ROUTER_PLUGINS
from config.settings.events import *  # noqa: F403
from config.settings.retention import *  # noqa: F403
from config.settings.security import *  # noqa: F403
from config.settings.services import *  # noqa: F403

INSTALLED_APPS = [*INSTALLED_APPS, *ROUTER_PLUGINS]
