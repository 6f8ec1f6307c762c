"""Which addresses Pathways may be told to call."""

import ipaddress
from urllib.parse import urlsplit

from annotator.domain.errors import Refusal, gettext_noop


def check_address(base_url: str) -> None:
    try:
        parts = urlsplit(base_url)
        is_plain = (
            parts.hostname
            and parts.port != 0
            and not (parts.username or parts.query or parts.fragment)
        )
    except ValueError:
        is_plain = False
    if not is_plain or not (
        parts.scheme == "https" or (parts.scheme == "http" and _is_nearby(parts.hostname or ""))
    ):
        raise Refusal(
            gettext_noop(
                "Give an https address like https://example.org/v1. Plain http is for this machine or your own network only."
            )
        )


def _is_nearby(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "." not in host and host[:1].isalpha()  # One long number is an address too.
    return address.is_private and not address.is_link_local


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_serving(host: str, public_url: str) -> None:
    """Posts and passwords must not cross a network unencrypted."""
    public = urlsplit(public_url)
    is_local = is_loopback(host) and (not public_url or is_loopback(public.hostname or ""))
    if not is_local and public.scheme != "https":
        raise Refusal(
            "Serving beyond this machine needs TLS. Put a TLS proxy in front of Pathways, and set "
            "PATHWAYS_URL to its https address. See docs/operations.md."
        )
