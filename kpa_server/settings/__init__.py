"""Settings. Those that come from the environment are listed in docs/settings.md."""

from kpa_server.settings.api import *
from kpa_server.settings.base import *
from kpa_server.settings.limits import *
from kpa_server.settings.logs import *
from kpa_server.settings.security import *
from kpa_server.settings.stores import *
