"""The recording's file after each step of writing it, as the JDK and JMC read it.

recorder_file_driver makes the same calls in every run, so a fault can be put at any one of them.
JFRTUI_FAULTS is how many places each test tries.
"""

import os
import random
import resource
import signal
from collections import Counter
from pathlib import Path

import pytest
from support import oracles, product
from support.process import run

BOUND = 1 << 20
THROW = "jdk.JavaExceptionThrow"
TRIES = int(os.environ.get("JFRTUI_FAULTS", 15))
both_formats = pytest.mark.parametrize("name", ["r.jfr", "r.jfr.lz4"])


def drive(name, events, bound=BOUND, sites=20, fault=None, status=0, **popen):
    Path(name).unlink(missing_ok=True)
    faults = {"LD_PRELOAD": product.native_library("faults"), "FAULT": fault, "FAULT_IN": "driver"}
    command = [product.tool("recorder_file_driver"), name, bound, events, sites]
    return run(command, status, env=faults if fault else {}, **popen)


def plain(name):
    """The file as the JDK can read it."""
    if name.endswith(".lz4"):
        run(["lz4", "-dfq", name, "plain.jfr"])
        return "plain.jfr"
    return name


def numbers(events):
    return sorted(int(event["message"].split()[0]) for event in events if event.type == THROW)


def last_flushed(result):
    return int(result.stdout.split()[-1]) if len(result.stdout.split()) > 1 else 0


def check_readable(name, flushed, oracle, jmc):
    """Both readers agree, and the newest flushed event is there, whole."""
    counts = oracle.counts(plain(name))
    assert jmc.counts(name) == counts
    if flushed:
        assert f"{flushed - 1} ".encode() in Path(plain(name)).read_bytes()
        assert counts[THROW] >= min(flushed, 1500)


def fault_places(name, kind, events, seed=0):
    """A seeded choice among all the calls that the driver makes, with the first and last."""
    low, high = 1, 1 << 14
    while low < high:
        middle = (low + high + 1) // 2
        reached = "fault injected" in drive(name, events, fault=f"{kind}:{middle}", status=None).stderr
        low, high = (middle, high) if reached else (low, middle - 1)
    assert 50 < low < 1 << 14
    ends = {*range(1, 6), *range(low - 4, low + 1)}
    return sorted(ends.union(random.Random(seed).sample(range(1, low + 1), min(TRIES, low))))


@both_formats
def test_every_jdk_and_jmc_read_a_file_of_many_chunks(name, jdk, jmc):
    drive(name, 3000)
    expected = {THROW: 3000, "jfrtui.MaxStackDepth": 30, "jfrtui.Notice": 1}
    with oracles.JdkReader(jdk) as reader:
        assert reader.counts(plain(name)) == jmc.counts(name) == expected
        drive(name, 20000)
        assert reader.counts(plain(name)) == jmc.counts(name)


@both_formats
def test_the_bound_keeps_the_start_the_end_and_every_count(name, oracle):
    drive(name, 40000)
    assert BOUND * 3 // 4 < Path(name).stat().st_size <= BOUND
    events = oracle.events(plain(name))

    kept = numbers(events)
    (gap,) = [event for event in events if event.type == "jfrtui.Gap"]
    first = (gap["startTime"] - 1_700_000_000 * 10**9) // 10**6
    last = first + gap["duration"] // 10**6
    assert kept == [*range(first), *range(last, 40000)]
    assert first > 500 and last < 38000 and gap["probe"] == "recording"

    by_site = Counter()
    for event in events:
        if event.type in (THROW, "jfrtui.ExceptionCount"):
            by_site[event["stackTrace"][0].method, event["thrownClass"]] += event.get("count", 1)
    assert by_site == {(f"Shop.site{site}", f"Problem{site % 3}"): 2000 for site in range(20)}
    assert sum(event.type == "jfrtui.ExceptionCount" for event in events) == 20

    deepest = max((event for event in events if "depth" in event), key=lambda event: event["depth"])
    assert (deepest["depth"], deepest["eventThread"]["javaName"]) == (777, "main")
    assert deepest["stackTrace"].methods == [f"Shop.site{40000 // 3 % 20}"] * 2
    assert [event["text"] for event in events if event.type == "jfrtui.Notice"] == ["a third"]


def test_sites_beyond_the_summarys_room_are_counted_by_class(oracle):
    drive("r.jfr", 30000, sites=15000)
    assert Path("r.jfr").stat().st_size <= BOUND
    events = oracle.events("r.jfr", THROW, "jfrtui.ExceptionCount")
    by_class = Counter()
    for event in events:
        by_class[event["thrownClass"]] += event.get("count", 1)
    assert by_class == {f"Problem{n}": 10000 for n in range(3)}
    counted = [event["stackTrace"] for event in events if "count" in event]
    assert counted.count(None) == 3 and len(counted) > 100


def test_every_jdk_reads_what_a_kill_leaves(jdk):
    with oracles.JdkReader(jdk) as reader:
        for place in fault_places("r.jfr", "kill", 13000, seed=jdk.version):
            result = drive("r.jfr", 13000, fault=f"kill:{place}", status=-signal.SIGKILL)
            if result.stdout:
                assert reader.counts("r.jfr").get(THROW, 0) >= min(last_flushed(result), 1500)


@both_formats
def test_a_kill_during_any_write_leaves_a_readable_file(name, oracle, jmc):
    for place in fault_places(name, "kill", 13000):
        result = drive(name, 13000, fault=f"kill:{place}", status=-signal.SIGKILL)
        if result.stdout:
            check_readable(name, 0 if name.endswith(".lz4") else last_flushed(result), oracle, jmc)
        else:
            assert not Path(name).exists()


@both_formats
@pytest.mark.parametrize("kind", ["write", "alloc"])
def test_any_failure_is_reported_and_leaves_a_readable_file(name, kind, oracle, jmc):
    for place in fault_places(name, kind, 13000):
        result = drive(name, 13000, fault=f"{kind}:{place}", status=None)
        cause = {"write": "Input/output error", "alloc": "Cannot allocate memory"}[kind]
        assert (result.returncode, result.stderr) == (1, f"fault injected\n{cause}\n"), place
        if result.stdout:
            check_readable(name, 0 if name.endswith(".lz4") else last_flushed(result), oracle, jmc)
        assert not list(Path().glob(".jfrtui*"))


@both_formats
def test_a_full_disk_keeps_what_was_flushed_and_says_why_the_file_ends(name, oracle, jmc):
    result = drive(name, 13000, bound=16 * BOUND, fault="full:8", status=1)
    assert "No space left" in result.stderr
    events = oracle.events(plain(name))
    assert jmc.counts(name) == Counter(event.type for event in events)
    assert numbers(events) == list(range(len(numbers(events))))
    if name == "r.jfr":
        assert len(numbers(events)) == last_flushed(result)
    notice = [event for event in events if event.type == "jfrtui.Notice"][-1]
    assert notice["text"] == "the recording ends early: No space left on device"


def test_a_file_size_limit_that_cuts_a_page_leaves_a_readable_file(oracle, jmc):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)  # as HotSpot does
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_001, 300_001))

    result = drive("r.jfr", 13000, status=1, preexec_fn=limit)
    assert "File too large" in result.stderr
    assert oracle.counts("r.jfr")[THROW] == jmc.counts("r.jfr")[THROW] == last_flushed(result) > 1000
