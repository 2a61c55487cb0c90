import atexit
import os
import shutil
import tempfile

# Tests must never find a real installation through the environment.
for name in [name for name in os.environ if name.startswith("FIVEFOLD_")]:
    del os.environ[name]
os.environ["FIVEFOLD_DATA_DIR"] = tempfile.mkdtemp(prefix="fivefold-tests-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["FIVEFOLD_DATA_DIR"], ignore_errors=True)
# The first process's folder, which its workers inherit.
os.environ.setdefault("TEST_SHARED_FOLDER", os.environ["FIVEFOLD_DATA_DIR"])

from config.settings import *  # noqa: E402, F403

ROLLS_PER_MINUTE = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STATIC_ROOT = None
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
# Nothing listens here. Tests of delivery point this at their stand-in.
DISCORD_ORIGIN = "http://127.0.0.1:9"
