"""Production settings, less the costs that every test server would pay again."""

import gc
import os
import random
import secrets
from threading import Thread

from django.conf import global_settings
from django.core.management import ManagementUtility

from config.settings import *  # noqa: F403
from config.settings import STORAGES
from tests.quick.stack import give_room

# At Python's usual pace, looking for garbage takes a fifth of a start.
gc.set_threshold(500_000)
give_room(ManagementUtility.execute, Thread.run)

# The dice are seeded, so that a test meets the same results, and the same layouts, in every run.
secrets.randbelow = random.Random(5).randrange

# The real hasher is slow on purpose. It stays on the list, for passwords that a release stored.
PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    *global_settings.PASSWORD_HASHERS,
]

# A real first start has hashed and compressed these files, so there is nothing to collect.
STATIC_ROOT = os.environ["TEST_STATIC_ROOT"]
STATICFILES_FINDERS = []
STORAGES = STORAGES | {"staticfiles": {"BACKEND": "tests.quick.storage.Collected"}}
