import gc
import sys
from argparse import ArgumentParser
from random import Random
from typing import Any

from django.core.management import BaseCommand

from lobby import __version__

from ...game import Gomoku


class Command(BaseCommand):
    help = "Run the Gomoku engine on standard input and output, in the Gomocup protocol."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--level", choices=[level.name for level in Gomoku.levels], default="best")

    def handle(self, *args: Any, **options: Any) -> None:
        # The import is late so that `parlour help` does not load numpy.
        from ...computer.gomocup import Brain

        commands = (line.decode("ascii", "ignore") for line in sys.stdin.buffer)
        for answer in Brain(options["level"], __version__, Random()).converse(commands):
            if answer == "OK":
                # A full collection over all that Django and numba have loaded would overstep a short turn.
                gc.freeze()
            self.stdout.write(answer)
            self.stdout.flush()
