"""Running commands, and waiting for them on conditions instead of for fixed times."""

import os
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

TIMEOUT_S = int(os.environ.get("JFRTUI_TIMEOUT", 600))  # for a command that hangs
Command = Sequence[object]
Result = subprocess.CompletedProcess[str]
T = TypeVar("T")


def run(command: Command, status: int | None = 0, **popen: Any) -> Result:
    """Runs to the end, capturing text. Fails unless it exits with `status`; None allows any."""
    words = [str(word) for word in command]
    popen.setdefault("timeout", TIMEOUT_S)
    if "input" not in popen:
        popen.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(words, capture_output=True, text=True, errors="replace", **popen)
    if status is not None and result.returncode != status:
        raise AssertionError(
            f"{shlex.join(words)}\nexited with {result.returncode}, not {status}\n"
            f"{result.stdout[-4000:]}\n{result.stderr[-4000:]}"
        )
    return result


def wait_until(condition: Callable[[], T | None], what: str = "the condition") -> T:
    """The first true value of `condition`."""
    deadline = time.monotonic() + TIMEOUT_S / 4
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return value


class Running(subprocess.Popen[str]):
    """A background command. Both output streams go to one file, so it never blocks on them."""

    log: Path

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def expect(self, text: str, times: int = 1) -> None:
        """Waits until the command has printed `text` that many times."""
        wait_until(lambda: self.poll() is not None or self.output.count(text) >= times, repr(text))
        if self.output.count(text) < times:
            raise AssertionError(f"exited with {self.returncode} before {text!r}:\n{self.output}")

    def send(self, line: str = "") -> None:
        assert self.stdin
        self.stdin.write(line + "\n")
        self.stdin.flush()

    def finish(self) -> int:
        """Closes its standard input and waits for its exit status."""
        assert self.stdin
        self.stdin.close()
        return self.wait(TIMEOUT_S)


@contextmanager
def start(command: Command, **popen: Any) -> Iterator[Running]:
    """Runs in the background, in a process group that is killed on the way out."""
    with tempfile.NamedTemporaryFile() as log, Running(
        [str(word) for word in command],
        stdin=subprocess.PIPE,
        stdout=log,
        stderr=log,
        text=True,
        start_new_session=True,
        **popen,
    ) as process:
        process.log = Path(log.name)
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def private_bytes(pid: int) -> int:
    """Resident memory that no file backs; 0 once the process has ended."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) << 10 for line in lines if line.startswith(("RssAnon", "RssShmem")))
