"""Runs `steppe dev` for as long as a measurement needs it."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from api import expect

STOP_SECONDS = 60


@contextmanager
def dev_mode(launcher: Path, data_dir: Path, *flags: str) -> Iterator[None]:
    """Enter when Steppe says that it is ready, and stop it on leaving."""
    command = [str(launcher), "dev", "-data-dir", str(data_dir), *flags]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as steppe:
        try:
            ready = any("Steppe is ready" in line for line in steppe.stdout or ())
            expect(ready, "steppe dev ended before it was ready")
            yield
        finally:
            steppe.terminate()
            try:
                steppe.communicate(timeout=STOP_SECONDS)
            except subprocess.TimeoutExpired:
                steppe.kill()
