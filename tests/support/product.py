"""What is under test: jfrtui and its agent, in JFRTUI_BUILD or else build/."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cache import ROOT
from .jdks import Jdk
from .process import Command, Result, run

BUILD = Path(os.environ.get("JFRTUI_BUILD") or ROOT / "build").resolve()
JFRTUI = BUILD / "bin/jfrtui"
AGENT = BUILD / "lib/libjfrtui-agent.so"
_recordings = os.environ.get("JFRTUI_RECORDINGS")
RECORDINGS = Path(_recordings).resolve() if _recordings else None


def jfrtui(*arguments: object, status: int | None = 0, **popen: Any) -> Result:
    return run([JFRTUI, *arguments], status, **popen)


def summary_counts(file: Path | str) -> dict[str, int]:
    """The count of each event type that has events, by `jfrtui summary`."""
    counts = json.loads(jfrtui("summary", "--format", "json", file).stdout)["events"]
    return {name: count for name, count in counts.items() if count}


def tool(name: str) -> Path:
    """The program built from tests/tools/NAME.c."""
    return BUILD / "tests" / name


def native_library(name: str) -> Path:
    """The library built from testdata/native/NAME.c."""
    return BUILD / "tests" / f"lib{name}.so"


def agent(file: Path | str, options: str = "") -> str:
    """The JVM flag that records into `file`."""
    return f"-agentpath:{AGENT}=file={file}{',' if options else ''}{options}"


@dataclass(frozen=True)
class Recorded:
    file: Path
    stdout: str
    stderr: str
    status: int


def record(
    jdk: Jdk,
    arguments: Command,
    options: str = "",
    flags: Command = (),
    file: Path | str = "recording.jfr",
    status: int | None = 0,
    **popen: Any,
) -> Recorded:
    """Runs `java FLAGS ARGUMENTS` to its end under the agent."""
    path = Path(file).absolute()
    result = run([jdk.java, agent(path, options), *flags, *arguments], status, **popen)
    return Recorded(path, result.stdout, result.stderr, result.returncode)
