"""What an attach costs the JVM."""

import time
from collections.abc import Callable
from pathlib import Path

from support import process, programs

from .measure import Plan, Rows, added, cost_row, cpu_so_far, in_turns
from .recorders import ASYNC, FLIGHT, OURS, Commands, start_and_stop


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
