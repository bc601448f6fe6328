"""The views' answers on real JVMs, recorded by us, by Flight Recorder and by async-profiler."""

import re
import time
from pathlib import Path

import pytest
from support import programs
from support.process import run, start
from support.product import agent, jfrtui, record
from support.scripted import MS, cells, view

DELAY_MS = 1500
FILE = Path("recording.jfr")


def run_with_delays(jdk, flag):
    """Runs StartupDelays, and returns how long the program itself says that each delay took."""
    with start([jdk.java, flag, *programs.program("StartupDelays", DELAY_MS)]) as jvm:
        jvm.expect("reading")
        time.sleep(DELAY_MS / 1000)
        jvm.send()
        assert jvm.finish() == 0
        return {name: int(ns) for name, ns in re.findall(r"(\w+)_ns=(\d+)", jvm.output)}


def time_in(report, activity, method):
    return sum(row["time_ns"] for row in report["places"] if row["activity"] == activity and method in row["method"])


def test_planted_delays_are_found_within_a_tenth(jdk):
    planted = run_with_delays(jdk, agent(FILE))
    report = view("startup", FILE)
    slowest = report["initializers"][0]
    assert slowest["class"] == "StartupDelays$Settings"
    found = {
        "initializer": slowest["time_ns"],
        "loop": time_in(report, "running code", "StartupDelays.warmCache"),
        "read": time_in(report, "I/O", "StartupDelays.fetchSecret"),
    }
    print(planted, found)
    assert found == pytest.approx(planted, rel=0.1)
    assert {"slow-initializer", "startup-wait"} <= {row["rule"] for row in view("overview", FILE)["rows"]}


@pytest.mark.jdks(17)
def test_async_profilers_batched_wall_samples_are_weighted(jdk, oracle):
    run_with_delays(jdk, f"-agentpath:{programs.async_profiler()}=start,wall=20ms,file={FILE}")
    reading = [event for event in oracle.events(FILE, "profiler.WallClockSample")
               if "StartupDelays.fetchSecret" in event["stackTrace"].methods]
    samples = sum(event["samples"] for event in reading)
    assert samples > len(reading)
    found = time_in(view("startup", FILE), "I/O", "StartupDelays.fetchSecret")
    assert found == pytest.approx(samples * 20 * MS, abs=20 * MS)


def flight_record(jdk, count, *settings):
    options = ",".join([f"filename={FILE}", "settings=none", "+jdk.ActiveSetting#enabled=true", *(f"+jdk.{s}" for s in settings)])
    run([jdk.java, f"-XX:StartFlightRecording:{options}", *programs.program("KnownErrors", count)])
    return view("exceptions", FILE, "--grep", "planted")


EXCEPTIONS = ["JavaExceptionThrow#enabled=true", "JavaExceptionThrow#stackTrace=true"]
ERRORS = ["JavaErrorThrow#enabled=true", "JavaErrorThrow#stackTrace=true"]


@pytest.mark.jdks(17, 25)
@pytest.mark.parametrize("errors", [ERRORS, ["JavaErrorThrow#enabled=false"]], ids=["errors", "no-errors"])
def test_an_error_that_flight_recorder_wrote_three_times_counts_once(jdk, errors):
    report = flight_record(jdk, 5, *EXCEPTIONS, "JavaExceptionThrow#throttle=off", *errors)
    assert cells(report["rows"], "count", "exception", "method") == [
        (5, "java.lang.IllegalStateException", "KnownErrors.descend:12"),
        (3, "java.lang.AssertionError", "KnownErrors.descend:10"),
        (2, "java.lang.OutOfMemoryError", "KnownErrors.descend:11"),
    ]
    assert report["headline"].startswith("10 exceptions")
    assert view("depth", FILE)["headline"] == '"main" reached at least 64 frames'


@pytest.mark.jdks(25)
def test_throttled_exceptions_are_called_samples(jdk):
    report = flight_record(jdk, 5000, *EXCEPTIONS, *ERRORS, "JavaExceptionThrow#throttle=100/s")
    assert "exception samples" in report["headline"]
    assert "throttle=off" in report["notes"][0]
    assert "Samples" in jfrtui("view", "exceptions", FILE).stdout


@pytest.mark.jdks(17)
def test_a_spring_boot_jar_is_known_by_its_start_class(jdk):
    record(jdk, programs.spring_boot(), flags=["-XX:TieredStopAtLevel=1"])
    assert "shop.Shop" in view("overview", FILE)["headline"]
    assert "shop.Shop" in jfrtui("share", FILE).stdout.splitlines()[0]
    rows = view("exceptions", FILE, "--thread", "main")["rows"]
    assert rows[0]["exception"] == "(class-loader probing)"
    assert any(row["method"].startswith("shop.") for row in rows[1:])
    startup = view("startup", FILE)
    assert "listening on" in startup["headline"]
    assert sum(row["share"] for row in startup["rows"]) == pytest.approx(1, abs=0.02)


@pytest.mark.jdks(8, 25)
def test_pauses_name_the_late_thread_and_the_remedies(jdk):
    record(jdk, programs.program("SafepointStall"), flags=["-XX:+UseSerialGC", "-Xbatch"])
    report = view("pauses", FILE, "--grep", "countedLoop")
    assert report["rows"][0]["late_thread"] == "culprit"
    assert report["rows"][0]["late_in"].startswith("SafepointStall.countedLoop")
    assert "-XX:+UseCountedLoopSafepoints" in report["notes"][0]


@pytest.mark.jdks(11, 25)
def test_the_compilations_lost_are_those_that_the_jvm_logs(jdk, oracle):
    log = record(jdk, programs.program("Deopts", "storm", 2000), flags=["-Xbatch", "-XX:+PrintCompilation"]).stdout
    discarded = {int(number) for number in re.findall(r"^ *\d+ +(\d+) .*made not entrant", log, re.MULTILINE)}
    trapped = {event["compileId"] for event in oracle.events(FILE, "jdk.Deoptimization", "jfrtui.FrameDeoptimization")}
    assert len(trapped & discarded) >= 8
    assert sum(row["lost"] for row in view("deopts", FILE)["rows"]) == len(trapped & discarded)
