"""What the agent costs a loaded server.

Two JVMs differ by more than the agent costs, and so do two seconds on a shared host. So two servers
take turns at the whole machine in short slices, and the agent moves from one to the other. That
leaves more noise than 1%, so a profile also counts the agent's share of the machine.
"""

import math
import os
import re
import signal
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import jdks, process, product, programs

from .measure import Estimate, Plan, Row, Rows, mean_of, verdict
from .recorders import OURS, start_and_stop

SLICE_S = 0.15
SLICES = 50  # of each server, before the agent moves
RECOMPILING_S = 5  # an attach discards the code that creates exceptions, and so does the stop
THROWING = "One request in five throws"
CASES = {"No request throws": 4, THROWING: 20}  # the shop lacks every fifth order
# Where the kernel delivers a sample's signal, and the JNI calls of an exception.
FOR_THE_AGENT = "do_signal|rt_sigreturn|GetStringRegion|GetLongField"


@dataclass(frozen=True)
class Loaded:
    jvm: process.Running
    wrk: process.Running

    def signal(self, number: int) -> None:
        for pid in self.jvm.pid, self.wrk.pid:
            os.kill(pid, number)

    def requests(self) -> int:
        """wrk sends each with one write."""
        return int(re.findall(r"syscw: (\d+)", Path(f"/proc/{self.wrk.pid}/io").read_text())[0])

    def rate_in_a_slice(self) -> float:
        before, start = self.requests(), time.perf_counter()
        self.signal(signal.SIGCONT)
        time.sleep(SLICE_S)
        self.signal(signal.SIGSTOP)
        return (self.requests() - before) / (time.perf_counter() - start)


@contextmanager
def loaded_server(jdk: jdks.Jdk, orders: int, flags: Sequence[str] = ()) -> Iterator[Loaded]:
    script = Path(f"orders{orders}.lua")
    script.write_text(f"n = 0; function request() n = n % {orders} + 1;"
                      ' return wrk.format(nil, "/orders/" .. n) end')
    with process.start([jdk.java, *flags, *programs.spring_boot(serve=True)]) as jvm:
        jvm.expect("ready on")
        url = "http://127.0.0.1:" + re.findall(r"ready on (\d+)", jvm.output)[0]
        with process.start(["wrk", "-t1", "-c200", "-d24h", "-s", script, url]) as wrk:
            yield Loaded(jvm, wrk)


def rates_in_slices(servers: Sequence[Loaded]) -> list[float]:
    for each in servers:
        each.signal(signal.SIGSTOP)
    slices = [[each.rate_in_a_slice() for each in servers] for _ in range(SLICES)]
    for each in servers:
        each.signal(signal.SIGCONT)
    return [statistics.mean(rates) for rates in zip(*slices)]


def rates_recording(recorded: Loaded, bare: Loaded) -> list[float]:
    start, stop = start_and_stop()[OURS]
    process.run(["jattach", recorded.jvm.pid, *start])
    time.sleep(RECOMPILING_S)
    rates = rates_in_slices([recorded, bare])
    process.run(["jattach", recorded.jvm.pid, *stop])
    Path("x.jfr").unlink()
    return rates


def percent_row(case: str, percent: Estimate, beside: str) -> Row:
    lost, margin = percent
    target = verdict("< 1%", lost < 1) if abs(lost - 1) > margin else "< 1%: within the noise"
    return Row(case, f"{lost:.2f} ± {margin:.2f}%", beside, target=target)


def server(plan: Plan) -> Rows:
    """Throughput lost by Spring Boot with 200 busy threads"""
    jdk, orders = plan.jdks[-1], CASES[THROWING]
    with loaded_server(jdk, orders) as one, loaded_server(jdk, orders) as other:
        time.sleep(plan.rounds(90, 150))  # for the JIT
        rounds = [(rates_recording(one, other), rates_recording(other, one))
                  for _ in range(plan.rounds(8, 40))]
    # In the product of the two ratios, each server's own speed cancels out.
    lost = mean_of([100 * (1 - math.sqrt(a[0] / a[1] * b[0] / b[1])) for a, b in rounds])
    bare = statistics.mean(rates[1] for both in rounds for rates in both)
    yield percent_row(f"{THROWING}, JDK {jdk.version}", lost, f"no agent {bare:,.0f} requests/s")


def is_ours(sample: str) -> bool:
    thread, *frames = sample.splitlines()
    innermost_in_process = next((frame for frame in frames if "[kernel" not in frame), "")
    return ("jfrtui" in thread or product.AGENT.name in innermost_in_process
            or bool(re.search(FOR_THE_AGENT, sample)))


def profiled_percent(loaded: Loaded) -> float:
    process.run(["perf", "record", "-a", "-g", "-e", "cpu-clock", "-F", 3000, "-o", "profile",
                 "sleep", 5])
    script = process.run(["perf", "script", "-i", "profile", "-F", "comm,ip,sym,dso"]).stdout
    return 100 * statistics.mean(is_ours(sample) for sample in script.strip().split("\n\n"))


def profile(plan: Plan) -> Rows:
    """The agent's share of the machine under that load"""
    jdk = plan.jdks[-1]
    for case, orders in CASES.items():
        with loaded_server(jdk, orders, [product.agent("x.jfr")]) as loaded:
            time.sleep(plan.rounds(90, 150))
            before, start = loaded.requests(), time.perf_counter()
            share = mean_of([profiled_percent(loaded) for _ in range(plan.rounds(8, 24))])
            rate = (loaded.requests() - before) / (time.perf_counter() - start)
        yield percent_row(f"{case}, JDK {jdk.version}", share, f"at {rate:,.0f} requests/s")
