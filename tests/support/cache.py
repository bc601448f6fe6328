"""Things that are slow to make, kept outside the checkout and shared between processes."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jfrtui"


def cached(name: str, inputs: object, make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills, made once for each repr of `inputs`."""
    digest = hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
    folder = CACHE / "made" / f"{name}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            make(partial)
            partial.rename(folder)
    return folder
