"""What the agent costs a program that runs to its end."""

import os
import re
import statistics
from collections.abc import Callable, Mapping
from pathlib import Path

from support import jdks, process, product, programs

from . import recorders
from .measure import (Estimate, Plan, Row, Rows, added, cost_row, cpu, digits, duration, in_turns,
                      mean_of, megabytes, peak_private_bytes, usage, verdict)
from .paired import differences
from .recorders import ASYNC, FLIGHT, OURS

Flags = Mapping[str, list[str]]


def added_cpu(jdk: jdks.Jdk, flags: Flags, program: list[str], rounds: int) -> dict[str, Estimate]:
    samples = in_turns({name: cpu([jdk.java, *flags[name], *program]) for name in flags}, rounds)
    return {name: added(samples[name], samples["bare"]) for name in flags}


def added_cpu_each(jdk: jdks.Jdk, flags: list[str], program: Callable[[int], list[str]], count: int,
                   pairs: int) -> Estimate:
    """For each of `count` events, less the same command with none."""
    busy, idle = (differences(jdk, flags, program(n), pairs) for n in (count, 0))
    return mean_of([(some - none) / count for some, none in zip(busy, idle)])


def storm(depth: int, threads: int = 1) -> Callable[[int], list[str]]:
    # ExceptionStorm runs its count twice, once as warm-up.
    return lambda count: programs.program("ExceptionStorm", threads, count // 2 // threads, depth)


def fresh_stacks(count: int) -> list[str]:
    return programs.program("FreshStacks", count)


def hello(plan: Plan) -> Rows:
    """Added CPU and memory on Hello World"""
    flags, program = recorders.by_default(), programs.program("HelloWorld")
    for jdk in plan.jdks:
        cost = added_cpu(jdk, flags, program, plan.rounds(11, 41))
        yield cost_row(f"JDK {jdk.version}", cost[OURS], ASYNC, cost[ASYNC], 1 / 5)
        yield cost_row(f"JDK {jdk.version}", cost[OURS], FLIGHT, cost[FLIGHT], None)
        held = programs.program("Recursion", "hold", 100, 500)
        peak = {name: peak_private_bytes([jdk.java, *flags[name], *held]) for name in flags}
        more = {name: peak[name] - peak["bare"] for name in flags}
        yield Row(f"JDK {jdk.version}, memory", megabytes(more[OURS]),
                  ", ".join(f"{name} {megabytes(more[name])}" for name in (ASYNC, FLIGHT)),
                  target=verdict("< 10 MB", more[OURS] < 10e6))


def start_ups(jdk: jdks.Jdk, quick: bool) -> dict[str, list[str]]:
    one_file = [programs.PROGRAMS / "ExceptionStorm.java"]
    real = {"javac, one file": programs.javac(jdk, Path(), one_file), "Groovy": programs.groovy()}
    if jdk.version in (17, 25) or not quick:
        real |= {"javac, 130 files": programs.javac(jdk, Path())}
    if jdk.version >= 17:
        real |= {"Spring Boot": programs.spring_boot()}
        real |= {} if quick else {"Tomcat": programs.tomcat(), "Clojure": programs.clojure()}
    return real


def startup(plan: Plan) -> Rows:
    """Added CPU on real start-ups"""
    flags = recorders.by_default()
    for jdk in plan.jdks:
        for name, program in start_ups(jdk, plan.quick).items():
            # Most pairs go to the smallest cost.
            ours = mean_of(differences(jdk, flags[OURS], program, plan.rounds(16, 40)))
            for peer, limit in (ASYNC, 1 / 2), (FLIGHT, 1 / 10):
                theirs = mean_of(differences(jdk, flags[peer], program, plan.rounds(6, 10)))
                yield cost_row(f"{name}, JDK {jdk.version}", ours, peer, theirs, limit)


def exceptions(plan: Plan) -> Rows:
    """Added CPU for each exception, against the cheaper peer"""
    flags = recorders.for_exceptions()
    cases = [("Depth 20", storm(20), 400_000, 1 / 5), ("Depth 150", storm(150), 100_000, 1 / 5),
             ("Never-seen stack", fresh_stacks, 100_000, 1 / 2)]
    for jdk in plan.jdks:
        for name, program, count, limit in cases:
            usage([jdk.java, *flags[OURS], *program(count)])
            counts = product.summary_counts("x.jfr")
            written = counts["jdk.JavaExceptionThrow"] + counts.get("jdk.JavaErrorThrow", 0)
            assert written >= count, f"only {written} of {count} exceptions were written singly"
            cost = {each: added_cpu_each(jdk, flags[each], program, count, plan.rounds(6, 16))
                    for each in (OURS, ASYNC, FLIGHT)}
            peer = min(ASYNC, FLIGHT, key=cost.__getitem__)
            yield cost_row(f"{name}, JDK {jdk.version}", cost[OURS], peer, cost[peer], limit)

    def bytes_each(name: str, count: int = 400_000) -> float:
        usage([plan.jdks[-1].java, *flags[name], *storm(20)(count)])
        return os.path.getsize("x.jfr") / count

    ours, theirs = bytes_each(OURS), bytes_each(FLIGHT)
    yield Row("Bytes in the file", digits(ours), f"{FLIGHT} {digits(theirs)}", f"{ours / theirs:.2f}",
              verdict("≤ 20", ours <= 20))


def modes(plan: Plan) -> Rows:
    """Added CPU with other options than the default"""
    jdk = plan.jdks[-1]

    def flags(option: str) -> list[str]:
        return [product.agent("x.jfr", option)]

    for option in "exceptions=thrown", "internals=off":
        cost = added_cpu_each(jdk, flags(option), storm(20), 40_000, plan.rounds(4, 10))
        yield Row(f"`{option}`, each exception at depth 20", str(cost))
    for option in "exceptions=thrown", "internals=off", "native=on", "gdb=on", "interval=1ms":
        cost = mean_of(differences(jdk, flags(option), programs.clojure(), plan.rounds(8, 32)))
        yield Row(f"`{option}`, Clojure's start-up", str(cost))
    cost = mean_of(differences(jdk, flags("depth=off"), programs.spring_boot(), plan.rounds(16, 40)))
    yield Row("`depth=off`, Spring Boot's start-up", str(cost))


def depth(plan: Plan) -> Rows:
    """depth=exact"""
    flags: Flags = {"bare": [], OURS: [product.agent("x.jfr", "depth=exact")],
                    "MethodEntry": [f"-agentpath:{product.native_library('depth_oracle')}"]}
    for jdk in plan.jdks[-1:] if plan.quick else plan.jdks:

        def best_s(name: str, java: object = jdk.java) -> Callable[[], float]:
            command = [java, *flags[name], *programs.program("Recursion", "fib", 32, 20)]
            return lambda: int(re.findall(r"best_us=(\d+)", process.run(command).stdout)[0]) / 1e6

        fib = in_turns({name: best_s(name) for name in ("bare", OURS)}, 3)
        ours, bare = statistics.median(fib[OURS]), statistics.median(fib["bare"])
        yield Row(f"fib(32), JDK {jdk.version}", duration(ours), f"no agent {duration(bare)}",
                  f"{ours / bare:.1f}×", verdict("≤ 5×", ours <= 5 * bare))
        cost = added_cpu(jdk, flags, programs.javac(jdk), plan.rounds(2, 5))
        yield cost_row(f"Added CPU on javac, JDK {jdk.version}", cost[OURS], "MethodEntry agent",
                       cost["MethodEntry"], 1 / 2)


def scaling(plan: Plan) -> Rows:
    """Added CPU when the work grows tenfold"""
    cases: dict[str, tuple[Callable[[int], list[str]], int, str]] = {
        "threads of 4,000 exceptions": (lambda n: storm(20, n)(4000 * n), 20, ""),
        "classes": (lambda n: programs.program("GeneratedClasses", n), 10_000, ""),
        "stacks": (fresh_stacks, 30_000, ""),
        "frames deep, `depth=exact`": (
            lambda n: ["-Xss64m", *programs.program("Recursion", "throw", n, 1)], 10_000, "depth=exact"),
    }
    for name, (program, small, options) in cases.items():
        flags: Flags = {"bare": [], OURS: [product.agent("x.jfr", options)]}
        few, many = (added_cpu(plan.jdks[-1], flags, program(n), plan.rounds(3, 11))[OURS]
                     for n in (small, 10 * small))
        yield cost_row(f"{10 * small:,} {name}", many, f"{small:,}:", few, 10)

    for jdk in (jdk for version, jdk in jdks.found().items() if version >= 21):
        million = ["-Xmx2g", *programs.program("YieldingThreads", 1_000_000)]
        trials = {"bare": cpu([jdk.java, *million]), OURS: cpu([jdk.java, product.agent("x.jfr"), *million])}
        bare, ours = (statistics.median(each) for each in in_turns(trials, plan.rounds(1, 3)).values())
        yield Row(f"All CPU of a million yielding virtual threads, JDK {jdk.version}", duration(ours),
                  f"no agent {duration(bare)}", f"{ours / bare:.2f}")
