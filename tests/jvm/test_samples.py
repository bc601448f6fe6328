"""Samples and depth, against programs whose stacks and states are known."""

import os
import re
from collections import Counter

import pytest
from support import programs
from support.process import start
from support.product import agent, record

DEPTH, MAXIMUM, EXECUTION = "jfrtui.StackDepth", "jfrtui.MaxStackDepth", "jdk.ExecutionSample"
STATES = {
    "spinning": "STATE_RUNNABLE",
    "sleeping": "STATE_SLEEPING",
    "parked": "STATE_PARKED",
    "waiting": "STATE_IN_OBJECT_WAIT",
    "blocked": "STATE_BLOCKED_ON_MONITOR_ENTER",
    "accepting": "STATE_IN_NATIVE",
}


def of_thread(events, name):
    return [e for e in events if (e.get("eventThread") or e["sampledThread"])["javaName"] == name]


def failure_rate(oracle, file):
    last = max(oracle.events(file, "jfrtui.SampleStatistics"), key=lambda event: event["taken"])
    return last["failed"] / last["taken"]


@pytest.mark.parametrize("options", ["", "internals=off"])
def test_depth_is_true_however_few_frames_are_stored(jdk, oracle, options):
    file = record(jdk, programs.program("Recursion", "hold", 5000, 1500), f"frames=20,{options}").file
    deepest = max(of_thread(oracle.events(file, DEPTH), "main"), key=lambda event: event["depth"])
    assert (deepest["depth"], len(deepest["stackTrace"])) == (5000, 20)
    assert deepest["stackTrace"].truncated

    maximum = max(of_thread(oracle.events(file, MAXIMUM), "main"), key=lambda event: event["depth"])
    assert (maximum["depth"], maximum["exact"]) == (5000, False)
    frames = ["Recursion.burnAt"] * 4998 + ["Recursion.hold", "Recursion.main"]
    assert maximum["stackTrace"].methods == frames


@pytest.mark.parametrize("mode, amount, options", [("hold", 1500, ""), ("throw", 2, "exceptions=thrown,depth=off")])
def test_plain_jvmti_stops_at_its_limit_and_says_so(jdk, oracle, mode, amount, options):
    arguments = programs.program("Recursion", mode, 40_000, amount)
    file = record(jdk, arguments, f"internals=off,{options}", ["-Xss64m"]).file
    maximum = max(oracle.events(file, MAXIMUM), key=lambda event: event["depth"])
    assert maximum["depth"] == len(maximum["stackTrace"]) == 16_384
    assert maximum["stackTrace"].truncated and not maximum["exact"]
    assert sum("16,384 are lower bounds" in e["text"] for e in oracle.events(file, "jfrtui.Notice")) == 1


@pytest.mark.parametrize("options", ["", "internals=off"])
def test_threads_may_end_while_they_are_sampled(jdk, oracle, options):
    scribbling = {**os.environ, "MALLOC_PERTURB_": "165"}  # so that a freed thread cannot be read unnoticed
    file = record(jdk, programs.program("BriefThreads", 600, 2000), f"interval=100us,{options}", env=scribbling).file
    depths = {event["depth"] for event in of_thread(oracle.events(file, MAXIMUM), "brief")}
    assert 600 < max(depths) < 620


def test_inlined_frames_count(jdk, oracle, collector):
    arguments = programs.program("Recursion", "hold", 5000, 1000)
    file = record(jdk, arguments, flags=["-Dwarm=true", "-Xbatch", *collector]).file
    maximum = max(oracle.events(file, MAXIMUM), key=lambda event: event["depth"])
    assert maximum["depth"] == len(maximum["stackTrace"]) == 5000
    assert "Inlined" in {frame.type for frame in maximum["stackTrace"]}


def test_a_spike_that_no_sample_saw_shows_in_bytes(jdk, oracle):
    def used(depth):
        arguments = programs.program("Recursion", "spike", depth, 0)
        file = record(jdk, arguments, flags=["-Xint", "-Xss8m"], file=f"{depth}.jfr").file
        usage = of_thread(oracle.events(file, "jfrtui.StackUsage"), "main")
        assert all(abs(event["size"] - (8 << 20)) < 64 << 10 for event in usage)
        return max(event["used"] for event in usage)

    # An interpreted frame of this method has 11 to 14 words, and use is measured in pages.
    assert 87 < (used(50_000) - used(10_000)) / 40_000 < 113


def ladder_faults(samples):
    """The stacks in which CallLadder's steps do not follow one another."""
    faults = []
    for stack in {event["stackTrace"] for event in samples if event["stackTrace"]}:
        names = [method.rpartition(".")[2] for method in reversed(stack.methods)]
        steps = [name for name in names if name.startswith("step")]
        from_climb = names[names.index("climb") + 1 :] if "climb" in names else []
        if steps != [f"step{i % 8}" for i in range(len(steps))] or from_climb[: len(steps)] != steps:
            faults.append(names)
    return faults


@pytest.mark.parametrize(
    "flags",
    ["-Xint", "-XX:TieredStopAtLevel=3 -XX:-Inline", "-XX:-TieredCompilation -XX:-Inline", "-Xmixed",
     "-XX:CompileCommand=quiet -XX:CompileCommand=exclude,*.step2 -XX:CompileCommand=exclude,*.step5"],
    ids=["interpreter", "c1", "c2", "inlined", "adapters"],
)
def test_no_sample_has_a_wrong_stack(jdk, oracle, flags):
    file = record(jdk, programs.program("CallLadder", 700), "interval=100us", flags.split()).file
    samples = of_thread(oracle.events(file, DEPTH), "climber")
    assert len({event["depth"] for event in samples}) > 10
    assert ladder_faults(samples) == []
    assert all(event["depth"] == len(event["stackTrace"] or ()) for event in samples)


@pytest.mark.jdks(since=21)
def test_a_virtual_thread_is_sampled_under_its_own_id(jdk, oracle):
    run = record(jdk, programs.program("CallLadder", 1000, "virtual"), "interval=1ms")
    samples = [e for e in oracle.events(run.file, DEPTH) if "CallLadder.climb" in (e["stackTrace"].methods if e["stackTrace"] else ())]
    assert {(e["eventThread"]["javaThreadId"], e["eventThread"]["virtual"]) for e in samples} == {
        (int(re.findall(r"thread=(\d+)", run.stdout)[0]), True)
    }
    assert ladder_faults(samples) == []


@pytest.mark.parametrize("options", ["", "internals=off"])
def test_each_thread_has_its_state_and_only_running_ones_are_execution_samples(jdk, oracle, options):
    file = record(jdk, programs.program("Waiters", "states", 2000), options).file
    samples = oracle.events(file, DEPTH)
    for name, state in STATES.items():
        weights = Counter()
        for event in of_thread(samples, name):
            inside = event["stackTrace"] and f"Waiters.{name}" in event["stackTrace"].methods
            weights[event["state"] if inside else None] += event["weight"]
        assert weights.most_common(1)[0][0] == state, name

    running = Counter(e["sampledThread"]["javaName"] for e in oracle.events(file, EXECUTION))
    assert running["spinning"] > 0
    assert all(running[name] <= 2 for name in ("sleeping", "parked", "waiting", "blocked"))


def test_a_threads_weights_cover_its_time_once(jdk, oracle):
    file = record(jdk, programs.program("Waiters", "states", 1000)).file
    for name in STATES:
        samples = sorted(of_thread(oracle.events(file, DEPTH), name), key=lambda e: e["startTime"])
        assert samples
        for earlier, later in zip(samples, samples[1:]):
            assert earlier["startTime"] + earlier["weight"] == later["startTime"]


def test_two_waits_at_the_same_depth_are_told_apart(jdk, oracle):
    run = record(jdk, programs.program("TwinWaits"), "interval=5ms", ["-Xint"])
    found = sum(event["weight"] for event in oracle.events(run.file, DEPTH)
                if event["stackTrace"] and "TwinWaits.other" in event["stackTrace"].methods)
    assert found == pytest.approx(int(run.stdout), rel=0.2)


def test_sampling_causes_no_safepoint(jdk):
    log = "-XX:+PrintGCApplicationStoppedTime" if jdk.version == 8 else "-Xlog:safepoint"
    quiet = ["-XX:+UnlockDiagnosticVMOptions", "-XX:GuaranteedSafepointInterval=0", "-Xint"]
    run = record(jdk, programs.program("Recursion", "hold", 100, 1000), "interval=1ms", [log, *quiet])
    # Starting and ending take a few. One for each sample would be hundreds.
    assert len(re.findall(r'Total time for which|Safepoint "', run.stdout)) < 15


def test_idle_threads_write_few_events(jdk, oracle):
    with start([jdk.java, agent("r.jfr", "interval=1ms"), *programs.program("Waiters", "crowd", 200)]) as jvm:
        jvm.expect("ready")
        with pytest.raises(Exception, match="timed out"):
            jvm.wait(2)
        assert jvm.finish() == 0
    parked = [e for e in of_thread(oracle.events("r.jfr", DEPTH), "parked") if e["state"] == "STATE_PARKED"]
    assert len({event["eventThread"]["javaThreadId"] for event in parked}) == 200
    assert sum(event["weight"] for event in parked) / len(parked) > 200e6


@pytest.mark.parametrize("options", ["", "native=on"])
def test_no_wait_ends_early_at_the_highest_rate(jdk, options):
    run = record(jdk, programs.program("Waiters", "early", 300), f"interval=100us,{options}")
    assert run.stdout == "early=0\n"


def test_under_one_sample_in_a_hundred_fails_on_javac(jdk, oracle):
    file = record(jdk, programs.javac(jdk), "interval=1ms").file
    assert failure_rate(oracle, file) < 0.01
