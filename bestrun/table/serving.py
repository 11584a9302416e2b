"""This module listens, says where, and serves until it is stopped."""

import errno
import logging
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from waitress.server import create_server

from bestrun.solving import warm_up
from bestrun.table.app import MAX_BYTES, make_app
from bestrun.table.guard import is_loopback
from bestrun.table.session import Session
from hexgrid.support.errors import BadInput

THREADS = 8
EVERYWHERE = ("0.0.0.0", "::", "")


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BadInput(
                f"port {port} is in use; give another with --port, or --port 0 for any free one"
            ) from None
        raise BadInput(f"cannot listen on {host}, port {port}: check --host and --port ({error})") from None


def serve(
    session: Session, host: str, listener: socket.socket, announce: Callable[[list[str]], None]
) -> None:
    """The secret outlives a restart, so that an open tab goes on working."""
    if session.journal.fact("secret") is None:
        session.journal.note(secret=secrets.token_urlsafe(16))
    secret = session.journal.fact("secret")
    port = listener.getsockname()[1]
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a screenful of tile pictures is no overload
    app = make_app(session, host, secret)
    server = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=2 * MAX_BYTES,
        max_request_header_size=16_000,
    )
    announce([f"http://{f'[{name}]' if ':' in name else name}:{port}/{secret}/" for name in _names(host)])
    threading.Thread(target=warm_up, daemon=True).start()
    server.run()


def _names(host: str) -> list[str]:
    """Return the names by which a browser can come to it."""
    if host not in EVERYWHERE:
        return [host]
    own: list[str] = []
    with suppress(OSError):
        own = socket.gethostbyname_ex(socket.gethostname())[2]
    return [*(address for address in own if not is_loopback(address)), "::1" if host == "::" else "127.0.0.1"]
