"""The `parlour` command, with a few seconds in place of each long time limit that an idle socket outlives."""

import os
from datetime import timedelta
from unittest.mock import patch

from config.cli import main, prepare_for

#: The short limit. It is longer than httpx keeps a connection, and than a blocking read of the channel layer.
SECONDS = 6

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    prepare_for("serve")
    from django.conf import settings

    from config.server import Server

    settings.CHANNEL_LAYERS["default"]["CONFIG"]["expiry"] = SECONDS
    install_protocols = Server.install_protocols

    def install_with_short_timeouts(server):
        server.http_factory.timeOut = SECONDS
        server.ping_interval = 1
        install_protocols(server)

    with (
        patch("lobby.play.processes.LEASE", timedelta(seconds=SECONDS)),
        patch.object(Server, "install_protocols", install_with_short_timeouts),
    ):
        main()
