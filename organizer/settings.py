"""Django and Celery settings. docs/settings.md describes each environment variable."""

from pathlib import Path

import django_stubs_ext
import environ
import platformdirs

from organizer.data_folder import open_data_folder, read_or_create_secret
from organizer.environment import flag, networks, positive_integer, seconds, setting

# Lets annotations such as ModelAdmin[Source] be evaluated.
django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and styles inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = open_data_folder(setting("ORGANIZER_DATA_DIR", Path, platformdirs.user_data_dir("event-organizer")))

ORGANIZER_ALLOW_NETWORKS = setting("ORGANIZER_ALLOW_NETWORKS", networks)
ORGANIZER_HOST_DELAY = setting("ORGANIZER_HOST_DELAY", seconds, "1")
ORGANIZER_FETCH_THREADS = setting("ORGANIZER_FETCH_THREADS", positive_integer, "32")
ORGANIZER_PROXY = setting("ORGANIZER_PROXY", str)
ORGANIZER_CLUSTER_CAP = setting("ORGANIZER_CLUSTER_CAP", positive_integer, "150")
ORGANIZER_PUBLIC = setting("ORGANIZER_PUBLIC", flag, "false")

DEBUG = False
SECRET_KEY = read_or_create_secret(DATA_DIR / "secret_key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

INSTALLED_APPS = [
    "organizer",
    "clustering",
    "scraper",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "organizer.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "organizer.reading.preferences.local_time",
    "organizer.access.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "organizer.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "organizer.sidebar.sidebar",
            ],
            "builtins": ["django.contrib.humanize.templatetags.humanize", "organizer.templatetags.news"],
        },
    },
]

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "top"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

DATABASES = {"default": setting("DATABASE_URL", environ.Env.db_url_config, f"sqlite:///{DATA_DIR}/organizer.sqlite3")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # Pages, workers and commands write at once; only all of these together prevent "database is locked".
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 20,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

REDIS_URL = setting("REDIS_URL", str)
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# The in-memory broker is polled, by default only once a second.
CELERY_BROKER_TRANSPORT_OPTIONS = {} if REDIS_URL else {"polling_interval": 0.1}
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Below ERROR these report ordinary things: a 404, a busy moment, a page with no article in it.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "trafilatura": {"level": "CRITICAL"},
    },
}
