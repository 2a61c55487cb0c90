from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.wsgi import get_wsgi_application
from django.urls import path

django = get_wsgi_application()

# These import models, so they wait until Django is set up.
from config.cookies import socket_logins  # noqa: E402
from config.errors import refusing_while_down  # noqa: E402
from config.server.background import lifespan  # noqa: E402
from config.server.lanes import Lanes  # noqa: E402
from config.server.limits import BodyLimit  # noqa: E402
from config.server.live import TableConsumer  # noqa: E402

http = Lanes(django)
sockets = [
    path("campaigns/<int:campaign_id>/live/", TableConsumer.as_asgi()),
    path("display/<code>/live/", TableConsumer.as_asgi()),
    path("<path:unknown>", TableConsumer.as_asgi()),
]
application = ProtocolTypeRouter(
    {
        "http": BodyLimit(http),
        "websocket": refusing_while_down(socket_logins(URLRouter(sockets))),
        "lifespan": lifespan,
    }
)
