"""Runs a module of this package in Django's shell, with the tests' settings and an empty database."""

import asyncio
import json
import os
import subprocess
import sys
from typing import Any

from tests.support.needs import ROOT


async def run_in_shell(module: str, *arguments: object, **environment: str) -> Any:
    """Call the module's `run` in a new process, and return the JSON that it prints last."""
    code = f"from {__package__}.{module} import run; run(*{arguments!r})"
    command = [sys.executable, "-m", "django", "shell", "-v", "0", "-c", code]
    inherited = {name: it for name, it in os.environ.items() if name not in {"DATABASE_URL", "REDIS_URL"}}
    settings = {"DJANGO_SETTINGS_MODULE": "tests.settings", "PYTHONPATH": str(ROOT)}
    printed = await asyncio.to_thread(
        subprocess.check_output, command, env=inherited | settings | environment
    )
    return json.loads(printed.splitlines()[-1])
