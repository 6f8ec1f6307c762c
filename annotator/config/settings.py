"""Django's settings. docs/operations.md lists the environment variables that change them."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from django.utils.csp import CSP

from annotator.config.home import home, known_keys, secret, secrets_file
from annotator.config.private_database import private_database_url
from annotator.config.services import file_storage, mailers, sign_on_providers

PACKAGE = Path(__file__).resolve().parent.parent
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").exists() else PACKAGE.parent

HOME = home()
IS_DEMO = bool(os.environ.get("PATHWAYS_DEMO"))
SECRET_KEY = secret("signing")
ENCRYPTION_KEY = bytes.fromhex(secret("encryption"))
KNOWN_KEYS = known_keys()
SECRETS_FILE = secrets_file()
METRICS_TOKEN = os.environ.get("PATHWAYS_METRICS_TOKEN", "")
PUBLIC_URL = os.environ.get("PATHWAYS_URL", "").rstrip("/")
# For links in notices. `serve` tells its workers the port that it took.
SERVED_URL = PUBLIC_URL or os.environ.get("PATHWAYS_SERVED_AT", "http://127.0.0.1:8000")


INSTALLED_APPS = [
    "annotator",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "django_htmx",
    "pgtrigger",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.web.operations.status.timing_middleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "annotator.web.middleware.PageMiddleware",
]
ROOT_URLCONF = "annotator.config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotator.web.navigation.navigation",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "annotator.web.tags",
            ],
        },
    }
]
FORM_RENDERER = "annotator.web.forms.FormRenderer"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotator.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["annotator.api.authentication.WithinScope"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_THROTTLE_CLASSES": ["annotator.api.authentication.Throttle"],
    "DEFAULT_THROTTLE_RATES": {"user": "6000/minute"},
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotator.api.errors.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Pathways",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

DATABASE_URL = os.environ.get("DATABASE_URL") or private_database_url()
DATABASES = {"default": dj_database_url.parse(DATABASE_URL, conn_max_age=None)}
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
BROKER_URL = os.environ.get("PATHWAYS_BROKER_URL", "")
# What the layers below need of this one, which they may not import.
DATABASE_OPENER = "annotator.config.preparation.open_database"
DATABASE_REVIVER = "annotator.config.private_database.revive_private_database"
KEY_KEEPER = "annotator.config.preparation.adopt_key"
CELERY_APP = "annotator.config.celery.app"

CACHES = {
    # Limits on signing in must hold across all web processes.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "pathways_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
STORAGES = {
    "default": file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MAILERS = mailers(os.environ.get("PATHWAYS_SMTP_URL", ""))
SILENCED_SYSTEM_CHECKS = ["mail.W001"]  # A site need not have mail.
DEFAULT_FROM_EMAIL = os.environ.get("PATHWAYS_MAIL_FROM") or "pathways@localhost"
MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_HANDLERS = ["annotator.web.posts.uploads.NamelessUploads"]
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False

AUTH_USER_MODEL = "annotator.User"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
ACCOUNT_ADAPTER = "annotator.web.accounts.sign_in.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True  # The idle time-out ends it.
ACCOUNT_RATE_LIMITS = {
    "login": "600/m/ip",
    "login_failed": "60/m/ip,5/5m/key",
}  # A ward shares an address.
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
PASSWORD_RESET_TIMEOUT = 3600
MFA_ADAPTER = "annotator.web.accounts.sign_in.SecondFactorAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Pathways"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "annotator.web.accounts.sign_on.SignOnAdapter"
SOCIALACCOUNT_PROVIDERS = sign_on_providers()
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_LOGIN_ON_GET = True  # The content policy stops a form from leading to another site.
SESSION_COOKIE_AGE = 60 * int(os.environ.get("PATHWAYS_IDLE_MINUTES") or 30)
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = LOGIN_URL
# Cookies ignore ports, so the demo would otherwise sign a person out of their real work.
SESSION_COOKIE_NAME = "pathways_demo" if IS_DEMO else "pathways"
CSRF_FAILURE_VIEW = "annotator.web.errors.csrf_failure"

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):  # Then only the proxy may be able to reach us.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    ALLAUTH_TRUSTED_PROXY_COUNT = 1
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],  # The second factor's QR code.
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "object-src": [CSP.NONE],
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文"), ("es", "Español")]
LOCALE_PATHS = [HOME / "locale"]
TIME_ZONE = os.environ.get("PATHWAYS_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "annotator.config.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
