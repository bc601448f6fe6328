"""How soon the viewer answers, seen from the terminal's side."""

import fcntl
import os
import select
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from support.product import JFRTUI

from .commands import recording
from .measure import Plan, Row, Rows, cpu_so_far, duration, in_turns, verdict, wall

QUIET_S = 0.03
MOVES = "jjjj\x06\x06Gkk\x02g"
ZOOMS = "++++llLHhh----"
SCREENS = {"Overview": ("1", MOVES), "Timeline": ("2", ZOOMS), "Exceptions": ("3", MOVES),
           "Deopts": ("4", MOVES), "Depth": ("5", MOVES), "Pauses": ("6", MOVES),
           "Flame": ("7", "jjjjllhhkkkk"), "Events, the longest table": ("8\r", MOVES)}


class Viewer:
    def __init__(self, terminal: int, pid: int) -> None:
        self.terminal, self.pid = terminal, pid

    def settle(self) -> float:
        """The time until its last output, once it neither draws nor computes."""
        start = last = time.perf_counter()
        while True:
            used = cpu_so_far(self.pid)
            if select.select([self.terminal], [], [], QUIET_S)[0]:
                os.read(self.terminal, 1 << 20)
                last = time.perf_counter()
            elif cpu_so_far(self.pid) == used:
                return last - start

    def press(self, key: str) -> float:
        os.write(self.terminal, key.encode())
        return self.settle()


@contextmanager
def viewer(file: Path) -> Iterator[Viewer]:
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    with subprocess.Popen(["setsid", "--ctty", JFRTUI, file], stdin=theirs, stdout=theirs, env=environment) as child:
        os.close(theirs)
        try:
            yield Viewer(ours, child.pid)
        finally:
            child.kill()
            os.close(ours)


def screens(plan: Plan) -> Rows:
    """The viewer on 200 MB at 200x50, until its answer is wholly drawn"""
    file = recording(200)

    def first_screen() -> float:
        with viewer(file) as opened:
            return opened.settle()

    trials = {"screen": first_screen, "view": wall([JFRTUI, "view", "exceptions", file])}
    first, view = (statistics.median(each) for each in in_turns(trials, plan.rounds(3, 9)).values())
    yield Row("First screen", duration(first), f"`view exceptions` {duration(view)}",
              f"{first / view:.1f}×", verdict("≤ 2× and < 0.5 s", first <= 2 * view and first < 0.5))
    with viewer(file) as opened:
        opened.settle()
        for name, (way_in, keys) in SCREENS.items():
            opening = sum(opened.press(key) for key in way_in)
            answers = [opened.press(key) for key in keys * plan.rounds(3, 30)]
            slowest = statistics.quantiles(answers, n=100, method="inclusive")[-1]
            yield Row(f"{name}: opening; 99th percentile of {len(answers)} keys",
                      f"{duration(opening)}; {duration(slowest)}", target=verdict("keys < 30 ms", slowest < 0.03))
