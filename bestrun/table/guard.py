"""Only the page itself is let in: at this machine's address, from its own origin, and with the secret."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from flask import Request, abort

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; "
        "base-uri 'none'; form-action 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host == "localhost" or bool(address and address.is_loopback)


def check(request: Request, listening_on: str, secret: str) -> None:
    """Another site can point a name of its own at this machine, but it cannot do that with a number."""
    host = request.headers.get("Host", "")
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        name = ""
    is_reached_by_number = not is_loopback(listening_on) and _address(name)
    if not (is_loopback(name) or name == listening_on.lower() or is_reached_by_number):
        abort(403, "that is not the address that bestrun printed")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "requests from other sites are refused")
    given = request.path.split("/")[1]
    if not hmac.compare_digest(given.encode("utf-8", "replace"), secret.encode()):
        abort(403, "open the whole address that bestrun printed, with its secret")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
