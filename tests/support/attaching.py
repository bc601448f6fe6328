"""Recording a JVM that is already running."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .process import run
from .product import AGENT


@contextmanager
def attached(pid: int, file: Path | str, options: str = "") -> Iterator[None]:
    """Records for the length of the block."""
    load = ["jattach", pid, "load", AGENT, "true"]
    run([*load, f"file={Path(file).absolute()}{',' if options else ''}{options}"])
    yield
    run([*load, "stop"])
