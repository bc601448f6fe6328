"""Timing commands in turns, and putting the results in a table."""

import math
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from support import jdks, process


@dataclass(frozen=True)
class Plan:
    quick: bool
    jdks: Sequence[jdks.Jdk]

    def rounds(self, quick: int, full: int) -> int:
        return quick if self.quick else full


class Row(NamedTuple):
    case: str
    ours: str
    others: str = ""
    ratio: str = ""
    target: str = ""


Rows = Iterator[Row]
Samples = list[float]


class Usage(NamedTuple):
    cpu_s: float
    wall_s: float


def spawn(command: process.Command, folder: Path = Path()) -> subprocess.Popen[bytes]:
    for stale in folder.glob("x.*"):  # where commands write; replacing a file has a cost of its own
        stale.unlink()
    with open(folder / "errors", "w") as errors:
        return subprocess.Popen([str(word) for word in command], cwd=folder, stdin=subprocess.DEVNULL,
                                stdout=subprocess.DEVNULL, stderr=errors)


def check_status(child: subprocess.Popen[bytes], folder: Path = Path()) -> None:
    assert child.returncode == 0, f"{child.args!r} failed:\n{(folder / 'errors').read_text()}"


def wait_for_usage(child: subprocess.Popen[bytes], folder: Path = Path()) -> float:
    """Its CPU, in seconds."""
    _, child.returncode, used = os.wait4(child.pid, 0)
    check_status(child, folder)
    return float(used.ru_utime + used.ru_stime)


def usage(command: process.Command) -> Usage:
    child = spawn(command)
    start = time.perf_counter()
    return Usage(wait_for_usage(child), time.perf_counter() - start)


def cpu_so_far(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(pid) gives


def peak_private_bytes(command: process.Command) -> int:
    child = spawn(command)
    peak = 0
    while child.poll() is None:
        peak = max(peak, process.private_bytes(child.pid))
        time.sleep(0.001)
    check_status(child)
    return peak


def in_turns(trials: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, Samples]:
    """Runs each trial once a round, in a changing order, so that drift falls on all alike."""
    samples: dict[str, Samples] = {name: [] for name in trials}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(trials), len(trials)):
            samples[name].append(trials[name]())
    return samples


def cpu(command: process.Command) -> Callable[[], float]:
    return lambda: usage(command).cpu_s


def wall(command: process.Command) -> Callable[[], float]:
    return lambda: usage(command).wall_s


class Estimate(NamedTuple):
    value: float
    margin: float  # half of the 95% interval

    def __str__(self) -> str:
        scale, unit = time_unit(max(abs(self.value), self.margin))
        return f"{digits(self.value * scale)} ± {digits(self.margin * scale)} {unit}"


def added(samples: Samples, bare: Samples) -> Estimate:
    """The difference of the medians, with a bootstrap interval."""
    dice = random.Random(0)

    def resampled(values: Samples) -> float:
        return statistics.median(dice.choices(values, k=len(values)))

    cuts = statistics.quantiles([resampled(samples) - resampled(bare) for _ in range(2000)], n=40)
    return Estimate(statistics.median(samples) - statistics.median(bare), (cuts[-1] - cuts[0]) / 2)


def mean_of(samples: Samples) -> Estimate:
    """With Student's interval, by the first term of its series."""
    t = 1.96 + 2.4 / max(len(samples) - 2, 0.25)
    return Estimate(statistics.mean(samples), t * statistics.stdev(samples) / math.sqrt(len(samples)))


def time_unit(seconds: float) -> tuple[float, str]:
    units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")]
    return next(((scale, unit) for scale, unit in units if seconds * scale >= 1), (1e9, "ns"))


def digits(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 10 else f"{number:.1f}"


def duration(seconds: float) -> str:
    scale, unit = time_unit(seconds)
    return f"{digits(seconds * scale)} {unit}"


def megabytes(size: float) -> str:
    return f"{digits(size / 1e6)} MB"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def cost_row(case: str, ours: Estimate, peer_name: str, peer: Estimate, limit: float | None) -> Row:
    """Our added cost as a share of a peer's. Noise that spans the limit leaves it undecided."""
    if peer.value <= peer.margin:
        return Row(case, str(ours), f"{peer_name} {peer}", "", "within the noise")
    target = "" if limit is None else verdict(f"≤ {limit:.2f}", ours.value <= limit * peer.value)
    if limit and abs(ours.value - limit * peer.value) < math.hypot(ours.margin, limit * peer.margin):
        target = f"≤ {limit:.2f}: within the noise"
    return Row(case, str(ours), f"{peer_name} {peer}", f"{ours.value / peer.value:.2f}", target)


def speed_row(case: str, ours: process.Command, peer_name: str, peer: process.Command,
              rounds: int, least: float | None) -> Row:
    """How many times sooner our command ends."""
    samples = in_turns({"ours": wall(ours), "peer": wall(peer)}, rounds)
    our_s, peer_s = statistics.median(samples["ours"]), statistics.median(samples["peer"])
    target = verdict(f"≥ {least}×", peer_s >= least * our_s) if least else ""
    return Row(case, duration(our_s), f"{peer_name} {duration(peer_s)}", f"{digits(peer_s / our_s)}×", target)
