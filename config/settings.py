from datetime import timedelta
from hashlib import sha256
from pathlib import Path

from csp.constants import NONE, SELF
from environ import Env
from platformdirs import user_data_path

from config import __version__, environment, private

env = Env()

# The wheel carries templates and static files inside this package, and a checkout beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = Path(env.str("FIVEFOLD_DATA_DIR", "") or user_data_path("fivefold", appauthor=False))
DATA_DIR = DATA_DIR.expanduser().absolute()
_public = environment.public_url()
PUBLIC_URL = _public.geturl()
OPEN_SIGNUP = env.bool("FIVEFOLD_OPEN_SIGNUP", True)
ROLLS_PER_MINUTE = environment.whole_number("FIVEFOLD_ROLLS_PER_MINUTE", 120)
BACKUP_DAYS = environment.whole_number("FIVEFOLD_BACKUP_DAYS", 7)
TRUSTED_PROXIES = env.str("FIVEFOLD_TRUSTED_PROXIES", "127.0.0.1,::1")
IN_A_CONTAINER = env.bool("FIVEFOLD_IN_A_CONTAINER", False)
# Entries and their pictures take up to 180 MB of a file, which leaves the rest for rolls.
CAMPAIGN_UPLOAD_BYTES = 300 * 1024 * 1024
REQUEST_BYTES = 1024 * 1024
DISCORD_ORIGIN = "https://discord.com"
# Discord asks for a URL and a version, in this form.
DISCORD_USER_AGENT = f"DiscordBot ({PUBLIC_URL or 'http://localhost'}, {__version__}) Fivefold"

DEBUG = env.bool("FIVEFOLD_DEBUG", False)
SECRET_KEY = environment.secret_key(DATA_DIR, IN_A_CONTAINER)
private.mend_modes(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
TIME_ZONE = "UTC"
USE_I18N = False
SERIALIZATION_MODULES = {"json": "config.dumps"}

INSTALLED_APPS = [
    "characters",
    "rolls",
    # No app of ours, and it has no models. Django looks for commands and template tags only here.
    "config",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "config.assets.StaticFiles",
    "django.forms",
    "axes",
    "django_htmx",
    "ninja",
    "template_partials",
]

MIDDLEWARE = [
    "config.proxies.HttpsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "config.cookies.OldLoginMiddleware",
    "config.middleware.SparingSessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.middleware.SignInMiddleware",
    "config.middleware.SignOutMiddleware",
    "config.middleware.PageMiddleware",
    "config.once.OnceMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "characters.templatetags.faces",
                "characters.templatetags.users_text",
                "rolls.templatetags.cards",
                "template_partials.templatetags.partials",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Django would set each static file's mode, and fail on a disk that has no modes.
FILE_UPLOAD_PERMISSIONS = None
WHITENOISE_MIMETYPES = {".webmanifest": "application/manifest+json"}
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "config.assets.Storage"},
}

AUTH_USER_MODEL = "characters.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
# Some groups meet monthly, and a guest has no password to come back with.
SESSION_COOKIE_AGE = int(timedelta(days=365).total_seconds())
# Cookies ignore ports, so each installation on a host needs a name of its own. Processes that share
# logins share the secret key.
SESSION_COOKIE_NAME = f"fivefold_session_{sha256(f'cookie {SECRET_KEY}'.encode()).hexdigest()[:8]}"
# In a cookie, a message would be lost with the reply that a second click makes the browser drop.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "config.errors.csrf_failure"

# A whole table shares one address, so one player's typos must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "characters.actions.accounts.attempted_username"
AXES_LOCKOUT_CALLABLE = "config.errors.locked_out"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += [host.strip() for host in env.list("FIVEFOLD_ALLOWED_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(_public.hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = int(timedelta(days=30).total_seconds())
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # It asks for `preload`, which takes a year of HSTS and cannot quickly be taken back.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
else:
    # Over plain HTTP browsers ignore this header, and log an error about it.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
# config.server.limits applies the lower limit to every route that does not take a large file.
DATA_UPLOAD_MAX_MEMORY_SIZE = CAMPAIGN_UPLOAD_BYTES

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A refusal is ordinary play, and its address may hold an invite code.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
