import gc
import io
import os
import sys
from contextlib import suppress
from functools import partial
from typing import Any

import segno
import uvicorn
from django.conf import settings
from django.core.management import CommandParser, call_command
from django.urls import reverse
from django.utils.module_loading import import_string
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from characters.actions import accounts
from characters.web.invites import SharedLink
from config import private
from config.management.base import OperatorCommand
from config.server import network, schema
from config.server.sockets import ImpatientSocket
from config.signals import when_told_to_stop


class Command(OperatorCommand):
    help = "Migrate the database, then serve Fivefold in production mode."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets your network in")
        parser.add_argument("--port", default=8000, type=int)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = network.listen(host, port)
        network.allow_many_files()
        # A container's own address is of no use outside it.
        hosts = ["localhost"] if settings.IN_A_CONTAINER else network.reachable_hosts(host)
        urls = [f"http://{name}:{listener.getsockname()[1]}" for name in hosts]
        settings.ALLOWED_HOSTS += hosts
        if not settings.PUBLIC_URL and not SharedLink(urls[0]).is_local:
            settings.PUBLIC_URL = urls[0]

        with schema.starting_alone(self.say):
            schema.migrate(self.say)
            call_command("collectstatic", interactive=False, verbosity=0)
            setup = None if accounts.admin_exists() else accounts.create_link(None)
        if private.open_to_others(settings.DATA_DIR) and settings.DATA_DIR.stat().st_mode & 0o011:
            self.say(
                f"The files in {settings.DATA_DIR} could not be made private, so this computer's "
                "other users may be able to read them."
            )

        application = import_string(settings.ASGI_APPLICATION)
        config = uvicorn.Config(
            network.with_plain_ipv4(ProxyHeadersMiddleware(application, settings.TRUSTED_PROXIES)),
            proxy_headers=False,
            # Windows' usual loop closes the listening socket for good after one reset connection.
            loop="asyncio:SelectorEventLoop",
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            ws=ImpatientSocket,
            # Compression would keep a buffer for each viewer, and messages are small.
            ws_per_message_deflate=False,
            ws_max_size=1024,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
        )
        config.load()
        # What is loaded by now lives for good, so collections need not keep walking it.
        gc.freeze()
        # A request waits this long for the interpreter after each query, while an export runs.
        sys.setswitchinterval(0.001)
        self.announce(settings.PUBLIC_URL or urls[0], urls, setup)
        server = uvicorn.Server(config)
        # uvicorn stops cleanly on SIGTERM, but would not when its terminal is closed.
        with (
            suppress(KeyboardInterrupt),
            when_told_to_stop(partial(server.handle_exit, frame=None)),
        ):
            server.run([listener])

    def say(self, line: str) -> None:
        """At once, even into a log, since what follows may take long."""
        self.stdout.write(line)
        self.stdout.flush()

    def announce(self, url: str, urls: list[str], setup: str | None) -> None:
        self.stdout.write(f"Fivefold is at {url}/")
        for other in urls:
            if other != url and not settings.IN_A_CONTAINER:
                self.stdout.write(f"It also listens at {other}/")
        if settings.IN_A_CONTAINER and not settings.PUBLIC_URL:
            self.stdout.write(
                "FIVEFOLD_PUBLIC_URL is not set, so only localhost is answered. Set it to the "
                "address that players open, such as http://192.168.1.7:8000"
            )
        elif SharedLink(url).is_local:
            how = "make run HOST=0.0.0.0" if "MAKELEVEL" in os.environ else "add --host 0.0.0.0"
            self.stdout.write(f"Only this computer can reach it. For phones: {how}")
        else:
            segno.make_qr(url).terminal(code := io.StringIO(), compact=True, border=2)
            # Where its blocks cannot be written, the People page still has the code.
            with suppress(UnicodeEncodeError):
                code.getvalue().encode(self.stdout.encoding or "utf-8")
                self.stdout.write(code.getvalue())
        if setup:
            self.stdout.write(
                f"Create the admin, once: {url}{reverse('first-admin', args=[setup])}"
            )
        self.stdout.write(f"Data is kept in {settings.DATA_DIR}. Ctrl-C stops the server.")
        self.stdout.flush()
