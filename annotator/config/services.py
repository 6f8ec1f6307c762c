"""Settings for the outside services that a site may set up: mail, single sign-on and S3."""

import os
from typing import Any
from urllib.parse import unquote, urlsplit

from annotator.domain.hosts import is_loopback


def mailers(url: str) -> dict[str, Any]:
    """With no server named there are none, and nothing is sent."""
    server = urlsplit(url)
    if not server.hostname:
        return {}
    is_ssl = server.scheme == "smtps"
    options = {
        "host": server.hostname,
        "port": server.port or (465 if is_ssl else 587),
        "username": unquote(server.username or ""),
        "password": unquote(server.password or ""),
        "use_ssl": is_ssl,
        "use_tls": not is_ssl and not is_loopback(server.hostname),
        "timeout": 10,
    }
    return {"default": {"OPTIONS": options}}


def sign_on_providers() -> dict[str, Any]:
    if not (issuer := os.environ.get("PATHWAYS_OIDC_ISSUER")):
        return {}
    app = {
        "provider_id": "sso",
        "name": urlsplit(issuer).hostname,
        "client_id": os.environ.get("PATHWAYS_OIDC_CLIENT_ID", ""),
        "secret": os.environ.get("PATHWAYS_OIDC_SECRET", ""),
        "settings": {"server_url": issuer, "oauth_pkce_enabled": True},
    }
    return {"openid_connect": {"APPS": [app]}}


def file_storage() -> dict[str, Any]:
    """boto3 reads the endpoint, region and keys from its own AWS_ variables."""
    if bucket := os.environ.get("PATHWAYS_S3_BUCKET"):
        options = {"bucket_name": bucket, "max_memory_size": 2**24}
        return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    return {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"allow_overwrite": True},
    }
