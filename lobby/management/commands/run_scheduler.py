import asyncio
import signal
from typing import Any

from django.core.management import BaseCommand
from django.db import connection

from lobby.management.database import require_database
from lobby.runtime.process import Runtime


class Command(BaseCommand):
    help = "Run the scheduler and the computer players, without serving any page."

    def handle(self, *args: Any, **options: Any) -> None:
        require_database()
        connection.close()
        asyncio.run(self.run())

    async def run(self) -> None:
        loop, stopped = asyncio.get_running_loop(), asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_signal: loop.call_soon_threadsafe(stopped.set))
        runtime = Runtime(scheduler=True)
        await runtime.ready()
        self.stdout.write("The scheduler is running. Press Ctrl-C to stop.")
        self.stdout.flush()
        await stopped.wait()
        await runtime.stop()
