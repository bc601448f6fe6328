"""A command in a terminal of its own."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from support import process
from support.product import JFRTUI

ENDED = "ended with status "


class Terminal:
    def __init__(self, socket: Path) -> None:
        self.socket = socket

    def tmux(self, *words: object, status: int | None = 0) -> str:
        return process.run(["tmux", "-u", "-f", os.devnull, "-S", self.socket, *words], status).stdout

    def press(self, *keys: str) -> None:
        """Keys by tmux's names: a character, Enter, Space, Down, C-c."""
        self.tmux("send-keys", "--", *keys)

    def type(self, text: str) -> None:
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def mouse(self, button: int, x: int, y: int) -> None:
        self.type(f"\x1b[<{button};{x + 1};{y + 1}M")

    def click(self, text: str) -> None:
        x, y = self.find(text)
        self.mouse(0, x, y)

    def resize(self, columns: int, lines: int) -> None:
        self.tmux("resize-window", "-x", columns, "-y", lines)

    def variable(self, name: str) -> str:
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def text(self, colours: bool = False) -> str:
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if colours else []))

    def wait_for(self, condition: Callable[[str], object], what: str) -> str:
        """The first screen that meets the condition."""

        def check() -> str | None:
            text = self.text()
            if condition(text):
                return text
            assert ENDED not in text, f"ended before {what}:\n{text}"
            return None

        try:
            return process.wait_until(check, what)
        except TimeoutError as error:
            raise AssertionError(f"{error}:\n{self.text()}") from None

    def expect(self, *patterns: str) -> str:
        """Waits until the screen matches all these regular expressions."""
        return self.wait_for(
            lambda text: all(re.search(pattern, text, re.MULTILINE) for pattern in patterns), str(patterns))

    def expect_gone(self, pattern: str) -> str:
        return self.wait_for(lambda text: not re.search(pattern, text, re.MULTILINE), f"no {pattern}")

    def find(self, text: str) -> tuple[int, int]:
        lines = self.expect(re.escape(text)).splitlines()
        return next((line.index(text), y) for y, line in enumerate(lines) if text in line)

    def status(self) -> int:
        return int(self.expect(ENDED + r"\d+").split(ENDED)[1].split()[0])


@contextmanager
def terminal(script: str, size: tuple[int, int] = (80, 24),
             environment: Mapping[str, str] | None = None) -> Iterator[Terminal]:
    """Runs a shell script, and then keeps the terminal open to be looked at."""
    variables = {"LC_ALL": "C.UTF-8", "TERM": "tmux-256color", "NO_COLOR": "", **(environment or {})}
    command = ["env", *(f"{name}={value}" for name, value in variables.items()), "bash", "-c",
               f'trap : INT; {script}; echo "{ENDED}$?"; exec cat']
    with tempfile.TemporaryDirectory() as folder:
        screen = Terminal(Path(folder) / "socket")
        screen.tmux("new-session", "-d", "-x", size[0], "-y", size[1], "-c", Path.cwd(), *command)
        try:
            yield screen
        finally:
            screen.tmux("kill-server", status=None)


def command_line(*arguments: object) -> str:
    return shlex.join(map(str, [JFRTUI, *arguments]))


@contextmanager
def viewer(*arguments: object, size: tuple[int, int] = (80, 24),
           environment: Mapping[str, str] | None = None) -> Iterator[Terminal]:
    """`jfrtui ARGUMENTS`, once it has taken the terminal."""
    with terminal(command_line(*arguments), size, environment) as screen:
        screen.expect(r"\[1 Overview\]")
        yield screen
