"""An SMTP server on loopback."""

import re
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from .servers import free_port


class MailServer:
    """An SMTP server. `refusals` holds its answers to the next recipients, after which it accepts them."""

    def __init__(self):
        self.port, self.received, self.refusals = free_port(), [], []
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=30
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients, message.greeting = envelope.rcpt_tos, session.host_name
        message.links = re.findall(r"https?://\S+", message.get_content())
        self.received.append(message)
        return "250 OK"
