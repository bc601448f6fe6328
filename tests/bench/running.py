"""What the agent costs a JVM that is already running."""

import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from support import process, product, programs

from .measure import Plan, Row, Rows, added, cost_row, cpu_so_far, in_turns, verdict
from .recorders import ASYNC, FLIGHT, OURS

Commands = tuple[list[object], list[object]]


def start_and_stop() -> dict[str, Commands]:
    """jattach's arguments."""
    file = Path("x.jfr").absolute()
    ours: list[object] = ["load", product.AGENT, "true"]
    theirs: list[object] = ["load", programs.async_profiler(), "true"]
    return {
        "bare": (["printflag", "UseG1GC"], ["printflag", "UseG1GC"]),
        OURS: ([*ours, f"file={file}"], [*ours, "stop"]),
        ASYNC: ([*theirs, f"start,event=cpu,file={file}"], [*theirs, "stop"]),
        FLIGHT: (["jcmd", f"JFR.start name=x filename={file}"], ["jcmd", "JFR.stop name=x"]),
    }


def attach(plan: Plan) -> Rows:
    """The JVM's CPU for one attach, half a second of recording, and the stop"""
    for jdk in plan.jdks:

        def trial(commands: Commands, java: Path = jdk.java) -> Callable[[], float]:
            def run() -> float:
                with process.start([java, *programs.program("Service")]) as jvm:
                    jvm.expect("ready")
                    before = cpu_so_far(jvm.pid)
                    process.run(["jattach", jvm.pid, *commands[0]])
                    time.sleep(0.5)
                    process.run(["jattach", jvm.pid, *commands[1]])
                    return cpu_so_far(jvm.pid) - before

            return run

        trials = {name: trial(commands) for name, commands in start_and_stop().items()}
        samples = in_turns(trials, plan.rounds(3, 11))
        cost = {name: added(samples[name], samples["bare"]) for name in samples}
        for peer in ASYNC, FLIGHT:
            yield cost_row(f"JDK {jdk.version}", cost[OURS], peer, cost[peer], None)


def server(plan: Plan) -> Rows:
    """Throughput lost by Spring Boot with 200 busy threads; one request in five throws"""
    Path("orders.lua").write_text(
        'n = 0; function request() n = n % 20 + 1; return wrk.format(nil, "/orders/" .. n) end')
    with process.start([plan.jdks[-1].java, *programs.spring_boot(serve=True)]) as jvm:
        jvm.expect("ready on")
        url = "http://127.0.0.1:" + re.findall(r"ready on (\d+)", jvm.output)[0]

        def requests_per_s(seconds: int) -> float:
            report = process.run(["wrk", "-t1", "-c200", f"-d{seconds}", "-s", "orders.lua", url])
            return float(re.findall(r"Requests/sec: *(\S+)", report.stdout)[0])

        # Two JVMs differ by more than the agent costs, so one JVM is recorded on and off.
        def trial(commands: Commands) -> Callable[[], float]:
            def run() -> float:
                process.run(["jattach", jvm.pid, *commands[0]])
                requests_per_s(plan.rounds(2, 5))  # lets it recompile what the attach discarded
                rate = requests_per_s(plan.rounds(2, 5))
                process.run(["jattach", jvm.pid, *commands[1]])
                Path("x.jfr").unlink(missing_ok=True)
                return rate

            return run

        requests_per_s(plan.rounds(30, 90))
        trials = {name: trial(start_and_stop()[name]) for name in ("bare", OURS)}
        rates = in_turns(trials, plan.rounds(6, 40))
    bare = statistics.median(rates["bare"])
    lost, margin = (100 * part / bare for part in added(rates["bare"], rates[OURS]))
    target = verdict("< 1%", lost < 1) if abs(lost - 1) > margin else "< 1%: within the noise"
    yield Row(f"JDK {plan.jdks[-1].version}", f"{lost:.1f} ± {margin:.1f}%",
              f"no agent {bare:,.0f} requests/s", target=target)
