import atexit
import os
import shutil
import tempfile

os.environ["ORGANIZER_DATA_DIR"] = tempfile.mkdtemp(prefix="organizer-tests-")
os.environ["ORGANIZER_ALLOW_NETWORKS"] = "127.0.0.0/8"
os.environ["ORGANIZER_HOST_DELAY"] = "0"
atexit.register(shutil.rmtree, os.environ["ORGANIZER_DATA_DIR"], ignore_errors=True)

from organizer.settings import *  # noqa: E402, F403
from organizer.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads meet the same locking as in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
