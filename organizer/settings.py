"""Django and Celery settings. docs/settings.md describes each environment variable."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.csp import CSP

from organizer.config.data_folder import open_data_folder, read_or_create_secret
from organizer.config.environment import (
    flag,
    header_name,
    networks,
    positive_integer,
    seconds,
    sender,
    setting,
    site_address,
)
from organizer.config.server_urls import database_server, mail_server, proxy_server, redis_server

# Lets annotations such as ModelAdmin[Source] be evaluated.
django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and styles inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = open_data_folder(setting("ORGANIZER_DATA_DIR", Path, platformdirs.user_data_dir("event-organizer")))

ORGANIZER_ALLOW_NETWORKS = setting("ORGANIZER_ALLOW_NETWORKS", networks)
ORGANIZER_HOST_DELAY = setting("ORGANIZER_HOST_DELAY", seconds, "1")
ORGANIZER_FETCH_THREADS = setting("ORGANIZER_FETCH_THREADS", positive_integer, "32")
ORGANIZER_PROXY = setting("ORGANIZER_PROXY", proxy_server)
ORGANIZER_CLUSTER_CAP = setting("ORGANIZER_CLUSTER_CAP", positive_integer, "150")
ORGANIZER_RETENTION_DAYS = setting("ORGANIZER_RETENTION_DAYS", lambda text: positive_integer(text) if text else None)
ORGANIZER_PUBLIC = setting("ORGANIZER_PUBLIC", flag, "false")
ORGANIZER_OPEN_REGISTRATION = setting("ORGANIZER_OPEN_REGISTRATION", flag, "false")
ORGANIZER_BASE_URL = setting("ORGANIZER_BASE_URL", site_address)
ORGANIZER_TRUSTED_PROXIES = setting("ORGANIZER_TRUSTED_PROXIES", networks)
ORGANIZER_AUTH_HEADER = setting("ORGANIZER_AUTH_HEADER", header_name)
if ORGANIZER_AUTH_HEADER and not ORGANIZER_TRUSTED_PROXIES:
    raise ImproperlyConfigured("ORGANIZER_AUTH_HEADER: name the proxies that may send it in ORGANIZER_TRUSTED_PROXIES.")
if ORGANIZER_AUTH_HEADER and ORGANIZER_OPEN_REGISTRATION:
    raise ImproperlyConfigured(
        "ORGANIZER_AUTH_HEADER and ORGANIZER_OPEN_REGISTRATION cannot both be set: a stranger could register a name"
        " first, and share the account of whoever the proxy signs in under it."
    )

DEBUG = False
SECRET_KEY = read_or_create_secret(DATA_DIR / "secret_key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

_base = urlsplit(ORGANIZER_BASE_URL)
_host = "localhost"
if _base.hostname:
    _host = f"[{_base.hostname}]" if ":" in _base.hostname else _base.hostname
    ALLOWED_HOSTS.append(_host)
    CSRF_TRUSTED_ORIGINS = [f"{_base.scheme}://{_base.netloc.lower()}"]
FORCE_SCRIPT_NAME = _base.path or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_base.path}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _base.scheme == "https"
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _base.scheme == "https" else 0
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
# These two ask to bind every subdomain to HTTPS, which is not one application's to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "organizer",
    "clustering",
    "clustering.corrections",
    "scraper",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "organizer.accounts.proxies.trusted_proxies",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "organizer.web.middleware.private_by_default",
    "organizer.web.form_addresses.open_nearest_page",
    "organizer.web.submissions.submit_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "organizer.accounts.proxies.ProxySignInMiddleware",
    "organizer.accounts.preferences.local_time",
    "organizer.web.access.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "organizer.web.limits.LimitMiddleware",
    "organizer.web.admin_parameters.AdminParametersMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "organizer.urls"
_for_every_page = [
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "environment": "organizer.site.templating.environment",
            "context_processors": [*_for_every_page, "organizer.site.sidebar.sidebar"],
        },
    },
    # For the admin alone.
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [*_for_every_page, "django.template.context_processors.request"]},
    },
]

CSRF_FAILURE_VIEW = "organizer.web.access.refuse_form"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "top"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "django.contrib.auth.backends.RemoteUserBackend",
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_WHITELIST_CALLABLE = "organizer.accounts.throttling.is_known_browser"
AXES_LOCKOUT_CALLABLE = "organizer.accounts.throttling.paused_response"

_mail_server = setting("EMAIL_URL", mail_server)
MAILERS = {
    "default": {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": _mail_server | {"timeout": 20}}
}
ORGANIZER_SENDS_MAIL = bool(_mail_server)
DEFAULT_FROM_EMAIL = setting("ORGANIZER_EMAIL_FROM", sender) or f"Event Organizer <news@{_host}>"

STATIC_URL = f"{_base.path}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

_own_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "organizer.sqlite3")}
DATABASES = {"default": setting("DATABASE_URL", database_server) or _own_database}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # Pages, workers and commands write at once; only all of these together prevent "database is locked".
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 20,
        "transaction_mode": "IMMEDIATE",
        "init_command": (
            # The page size takes effect only in a new file, and only before it turns to WAL.
            "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "PRAGMA wal_autocheckpoint=2000; PRAGMA cache_size=-4000; PRAGMA temp_store=MEMORY"
        ),
    }
TIME_ZONE = "UTC"

REDIS_URL = setting("REDIS_URL", redis_server)
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# The in-memory broker is polled, by default only once a second.
CELERY_BROKER_TRANSPORT_OPTIONS = {} if REDIS_URL else {"polling_interval": 0.1}
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "organizer.config.logs.PlainFormatter"}},
    "filters": {"skip_health_probes": {"()": "organizer.config.logs.SkipHealthProbes"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Below ERROR these report ordinary things: a 404, a wrong password, a busy moment.
        "django.request": {"level": "ERROR", "filters": ["skip_health_probes"]},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
