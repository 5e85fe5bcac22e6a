from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from tqdm import tqdm

from ... import computer
from ...puzzles import collection


class Command(BaseCommand):
    help = "Make proven Gomoku puzzles from the engine's games, adding to FILE until it has enough."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--count", type=int, default=1600, help="how many FILE is to hold (1600)")
        parser.add_argument("--seed", type=int, default=1, help="decides the games that are played (1)")

    def handle(self, *args: Any, file: Path, count: int, seed: int, **options: Any) -> None:
        # The import is late so that `parlour help` does not load numpy.
        from ...puzzles.generator import Generator

        computer.prepare()
        with file.open("a", encoding="ascii", newline="\n", buffering=1) as output:
            existing = collection.read(file)
            entries = Generator(count, seed, existing)
            for entry in tqdm(entries, total=count, initial=len(existing), unit="puzzle", disable=None):
                print(entry, file=output)
