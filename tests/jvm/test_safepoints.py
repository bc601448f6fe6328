"""Safepoints and collections against the JVM's log, and the threads that are blamed for a stall."""

import re
import time
from collections import Counter
from pathlib import Path

import pytest
from support import oracles, process, product, programs
from support.attaching import attached

STALL = "jfrtui.SafepointStall"
OPERATION = "jdk.ExecuteVMOperation"
NO_POLLS = ["-XX:+UseParallelGC", "-Xbatch"]


def log_flags(jdk):
    if jdk.version == 8:
        return ["-XX:+PrintSafepointStatistics", "-XX:PrintSafepointStatisticsCount=1"]
    return ["-Xlog:safepoint"]


def logged_operations(output):
    names = re.findall(r'(?:Safepoint "|safepoint region: |^\d+\.\d+: )(\w[\w ]*?)(?:"|$|  )', output, re.M)
    return [None if name == "no vm operation" else name for name in names]


def in_order(events):
    return sorted(events, key=lambda event: event["startTime"])


def from_first_to_last(operations, name):
    """The JVM also logs what came before the agent started, and after it ended."""
    places = [i for i, operation in enumerate(operations) if operation == name]
    return operations[places[0] : places[-1] + 1]


def assert_operations_match(events, output):
    ours = from_first_to_last([event["operation"] for event in in_order(events)], "ThreadDump")
    assert ours.count("ThreadDump") >= 60
    assert ours == from_first_to_last(logged_operations(output), "ThreadDump")


def test_operations_match_the_log(jdk, collector, oracle):
    run = product.record(jdk, programs.program("VmOperations"), flags=[*collector, *log_flags(jdk), "-Xmx256m", "-Xmn8m"])

    operations = oracle.events(run.file, OPERATION)
    assert_operations_match(operations, run.stdout)
    assert {e["caller"]["javaName"] for e in operations if e["operation"] == "ThreadDump"} == {"main"}
    begins, ends = (
        {event["safepointId"]: event for event in oracle.events(run.file, f"jdk.Safepoint{step}")}
        for step in ("Begin", "End")
    )
    for operation in operations:
        begin, end = begins[operation["safepointId"]], ends[operation["safepointId"]]
        assert begin["startTime"] + begin["duration"] == operation["startTime"]
        assert operation["startTime"] + operation["duration"] == end["startTime"]


def test_operations_are_found_with_neither_symbols_nor_counters(jdk, oracle):
    flags = [*log_flags(jdk), "-XX:-UsePerfData"]
    run = product.record(jdk.stripped(), programs.program("VmOperations"), flags=flags)

    assert_operations_match(oracle.events(run.file, OPERATION), run.stdout)
    assert oracle.events(run.file, "jdk.Compilation")
    assert run.stderr == ""


@pytest.mark.parametrize(
    "flag, young, full", [("Serial", "DefNew", "SerialOld"), ("G1", "G1New", "G1Full")]
)
def test_collections_match_the_programs_own_count(jdk, oracle, flag, young, full):
    flags = [f"-XX:+Use{flag}GC", "-Xms256m", "-Xmx256m", "-Xmn8m"]
    run = product.record(jdk, programs.program("VmOperations"), flags=flags)

    counts = [int(count) for count in re.findall(r"\d+", run.stdout)]
    collections = oracle.events(run.file, "jdk.GarbageCollection")
    names = Counter(event["name"] for event in collections)
    assert (names[young], names[full]) == (counts[0], 3)
    assert {event["cause"] for event in collections if event["name"] == full} == {"System.gc()"}
    assert {event["cause"] for event in collections if event["name"] == young} <= {
        "Allocation Failure", "G1 Evacuation Pause", "GCLocker Initiated GC"
    }
    assert len(oracle.events(run.file, "jdk.GCPhasePause")) == len(collections)


@pytest.mark.parametrize("stripped", [False, True], ids=["whole", "stripped"])
def test_the_thread_in_a_counted_loop_is_blamed_and_the_bystander_is_not(jdk, oracle, stripped):
    run = product.record(jdk.stripped() if stripped else jdk, programs.program("SafepointStall"), flags=NO_POLLS)

    wait = max(oracle.events(run.file, "jdk.SafepointStateSynchronization"), key=lambda e: e["duration"])
    stalls = [stall for stall in oracle.events(run.file, STALL) if stall["startTime"] == wait["startTime"]]
    assert {stall["eventThread"]["javaName"] for stall in stalls} == {"culprit"}
    longest = max(stalls, key=lambda stall: stall["duration"])
    assert longest["duration"] == wait["duration"]
    assert longest["stackTrace"][0].method == "SafepointStall.countedLoop"
    assert longest["countedLoop"]
    if longest["operation"] == "ThreadDump":  # unless a periodic safepoint came first
        assert longest["duration"] <= (int(run.stdout.split()[-1]) + 1) * 1_000_000


@pytest.mark.jdks(17)
def test_a_wait_below_the_threshold_names_nobody(jdk, oracle):
    run = product.record(jdk, programs.program("SafepointStall"), "stall=30m", NO_POLLS)

    assert oracle.events(run.file, STALL) == []


@pytest.mark.jdks(8, 25)
def test_a_stall_is_in_the_file_of_a_jvm_that_is_killed_during_it(jdk, oracle):
    def long_stalls():
        try:
            return [e for e in oracle.events("hung.jfr", STALL) if e["duration"] > 300_000_000]
        except oracles.Unreadable:  # not made yet, or changed while it was read
            time.sleep(0.1)
            return None

    with process.start([jdk.java, product.agent("hung.jfr"), *NO_POLLS, *programs.program("EndlessStall")]) as jvm:
        process.wait_until(long_stalls, "a stall in the file")
        jvm.kill()
        jvm.wait()

    stall = long_stalls()[-1]
    assert stall["eventThread"]["javaName"] == "culprit"
    assert stall["stackTrace"][0].method == "EndlessStall.countedLoop"
    assert all(end["startTime"] <= stall["startTime"] for end in oracle.events("hung.jfr", "jdk.SafepointEnd"))


def machine_code(pid):
    """libjvm's code as it is in that process."""
    pattern = r"^(\w+)-(\w+) r.xp .*/libjvm\.so$"
    code = b""
    with open(f"/proc/{pid}/mem", "rb") as memory:
        for begin, end in re.findall(pattern, Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE):
            memory.seek(int(begin, 16))
            code += memory.read(int(end, 16) - int(begin, 16))
    return code


def test_each_attach_sees_its_own_safepoints_and_leaves_the_code_as_it_was(jdk, oracle):
    with process.start([jdk.java, *programs.program("Launcher")]) as jvm:
        jvm.expect("ready")
        original = machine_code(jvm.pid)
        for number, file in enumerate(["first.jfr", "second.jfr"], 1):
            with attached(jvm.pid, file):
                patched = machine_code(jvm.pid) != original
                jvm.send("VmOperations")
                jvm.expect("done", number)
            restored = machine_code(jvm.pid) == original

            assert patched and restored
            operations = Counter(event["operation"] for event in oracle.events(file, OPERATION))
            assert operations["ThreadDump"] == 60
            assert [event["name"] for event in oracle.events(file, "jfrtui.Phase")] == ["attached"]
            assert oracle.events(file, "jdk.Compilation")
            assert "VmOperations" in {e["loadedClass"] for e in oracle.events(file, "jdk.ClassLoad")}
