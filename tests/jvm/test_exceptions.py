"""Every exception is recorded once, with what the JVM itself says of it."""

import base64
import re

import pytest
from support.exceptions import TYPES, printed_numbers, thrown, totals
from support.process import run
from support.product import record
from support.programs import program

STORM_CLASSES = ("StormException", "StormState", "StormIo", "StormError", "StormSignal")


def assert_storm_counted(oracle, recorded):
    counts, printed = totals(oracle, recorded.file), printed_numbers(recorded.stdout)
    assert printed["total"] > 0
    assert [counts[name] for name in STORM_CLASSES] == [printed[name] for name in STORM_CLASSES]


def test_counts_on_16_threads_equal_the_programs(jdk, collector, oracle):
    recorded = record(jdk, program("ExceptionStorm", 16, 400, 20), flags=collector)

    assert_storm_counted(oracle, recorded)
    assert recorded.stderr == ""
    for event in thrown(oracle, recorded.file, "Storm"):
        assert (event.type == "jdk.JavaErrorThrow") == event["thrownClass"].endswith("Error")


@pytest.mark.jdks(8, 25)
def test_exceptions_without_a_trace_get_a_whole_stack(jdk, oracle):
    recorded = record(jdk, program("ExceptionStorm", 1, 10000, 20, "stackless"))

    assert_storm_counted(oracle, recorded)
    stacks = {event["stackTrace"] for event in thrown(oracle, recorded.file, "StormSignal")}
    assert {(stack[0].method, stack[-1].method) for stack in stacks} == {
        ("ExceptionStorm$Worker.fail", "java.lang.Thread.run")}


@pytest.mark.jdks(17)
def test_a_million_in_a_row_are_written_singly_in_20_bytes_each(jdk, oracle):
    recorded = record(jdk, program("ExceptionStorm", 1, 500_000, 20))

    counts = oracle.counts(recorded.file)
    assert sum(counts[name] for name in TYPES) >= 1_000_000
    assert "jfrtui.ExceptionCount" not in counts
    assert recorded.file.stat().st_size <= 20 * 1_000_000


@pytest.mark.parametrize("options, flags", [
    ("", []), ("exceptions=thrown", []), ("internals=off", []), ("", ["-Xcheck:jni"])])
def test_class_cause_site_and_message_are_the_jvms(jdk, oracle, options, flags):
    recorded = record(jdk, program("Throwables"), options, flags)

    *lines, calls = recorded.stdout.splitlines()
    assert calls == "calls=0", "the application's getters were run"
    assert len(lines) == 21, recorded.stdout
    seen = [(event["thrownClass"], event["causeClass"] or "-", event["stackTrace"][0].method,
             event["stackTrace"][0].line, event["message"]) for event in thrown(oracle, recorded.file)]
    for line in lines:
        name, cause, method, number, message = line.split(" ")
        text = None if message == "-" else base64.b64decode(message[1:]).decode()
        if options == "exceptions=thrown":  # the stack is the throw's, which may lie elsewhere
            assert (name, cause, text) in [(*found[:2], found[4]) for found in seen]
        else:
            assert seen.count((name, cause, method, int(number), text)) == 1, (line, text)


def test_odd_exceptions(jdk, oracle):
    recorded = record(jdk, program("Throwables"))

    def messages(name):
        return [event["message"] for event in thrown(oracle, recorded.file, name)]

    assert messages("Stackless") == ["no stack of its own"]
    assert messages("Watched") == ["given reason"]
    assert messages("UnsupportedOperationException") == ["€" * 4095 + "…"]
    assert messages("SecurityException") == ["lone \ufffd surrogate"]
    assert messages("InterruptedException") == ["copied"]
    statistics = oracle.in_time(recorded.file, "jdk.ExceptionStatistics")
    assert statistics[0]["throwables"] == 0
    assert statistics[-1]["throwables"] == len(thrown(oracle, recorded.file))


@pytest.mark.jdks(since=11)
def test_flight_recorder_and_we_both_see_each_once(jdk, oracle):
    with open("exceptions.jfc", "w") as settings:
        settings.write('<configuration version="2.0"><event name="jdk.JavaExceptionThrow">'
                       '<setting name="enabled">true</setting><setting name="throttle">off</setting>'
                       '</event></configuration>')
    flags = ["-XX:StartFlightRecording=filename=theirs.jfr,settings=exceptions.jfc"]
    recorded = record(jdk, program("ExceptionStorm", 1, 400, 20), flags=flags)

    assert_storm_counted(oracle, recorded)
    assert totals(oracle, "theirs.jfr")["StormState"] == printed_numbers(recorded.stdout)["StormState"]


def smallest_stack(jdk):
    refusal = run([jdk.java, "-Xss100k", "-version"], status=None)
    return "-Xss" + re.findall(r"at least (\d+k)", refusal.stdout + refusal.stderr)[0]


def test_1000_overflows_of_the_smallest_stack(jdk, collector, oracle):
    recorded = record(jdk, program("Exhaustion", "stack", 1000), "frames=20",
                      [*collector, smallest_stack(jdk)])

    events = thrown(oracle, recorded.file, "StackOverflowError")
    assert printed_numbers(recorded.stdout)["caught"] == len(events) == 1000
    assert {(event.type, event["eventThread"]["javaName"], event["stackTrace"][0].method)
            for event in events} == {("jdk.JavaErrorThrow", "exhausted", "Exhaustion.recurse")}


@pytest.mark.parametrize("flags", [[], ["-Xint"]])
def test_an_overflow_in_the_hook_is_counted_as_the_exception_that_it_hid(jdk, oracle, flags):
    recorded = record(jdk, program("Exhaustion", "creating", 20), "frames=5", [*flags, smallest_stack(jdk)])

    counts, printed = totals(oracle, recorded.file), printed_numbers(recorded.stdout)
    assert counts["StackOverflowError"] == printed["caught"] == 20
    assert counts["Crumb"] + counts[None] == printed["crumbs"]


def test_a_full_heap_prints_nothing(jdk, collector, oracle):
    recorded = record(jdk, program("Exhaustion", "heap", 5), flags=[*collector, "-Xmx48m"])

    assert (recorded.stdout, recorded.stderr) == ("caught=5 crumbs=0\n", "")
    events = thrown(oracle, recorded.file, "OutOfMemoryError")
    assert len(events) == 5
    assert all("Exhaustion.fillHeap" in event["stackTrace"].methods for event in events)
    assert {event["message"] for event in events} <= {"Java heap space", "GC overhead limit exceeded"}


@pytest.mark.jdks(since=11)
def test_the_users_log_settings_stay(jdk, oracle):
    recorded = record(jdk, program("Exhaustion", "array", 2), flags=["-Xlog:class+load:stdout:pid"])

    assert re.search(r"^\[\d+\] Exhaustion source", recorded.stdout, re.MULTILINE)
    assert "Exhausted event" not in recorded.stdout
    assert [event["message"] for event in thrown(oracle, recorded.file, "OutOfMemoryError")] == [
        "Requested array size exceeds VM limit"] * 2


@pytest.mark.parametrize("reuse", "+-")
def test_sites_where_compiled_code_reuses_an_object_are_named(jdk, oracle, reuse):
    flags = ["-Xbatch", "-XX:-TieredCompilation", "-XX:CompileThreshold=1000",
             f"-XX:{reuse}OmitStackTraceInFastThrow"]
    recorded = record(jdk, program("HotImplicit"), flags=flags)

    counts, created = totals(oracle, recorded.file), printed_numbers(recorded.stdout)
    assert {name: counts[name] for name in created} == created
    omitted = [(event["thrownClass"], event["stackTrace"][0].method)
               for event in oracle.events(recorded.file, "jfrtui.ExceptionsOmitted")]
    if reuse == "+":
        assert created["ArithmeticException"] < 20000 == created["ClassCastException"]
        assert sorted(omitted) == [("java.lang.ArithmeticException", "HotImplicit.divide"),
                                   ("java.lang.NullPointerException", "HotImplicit.measure")]
    else:
        assert omitted == []


@pytest.mark.jdks(since=21)
@pytest.mark.parametrize("options", ["", "exceptions=thrown", "internals=off"])
def test_virtual_threads_keep_identity_and_stack_across_carriers(jdk, oracle, options):
    flags = ["-Djdk.virtualThreadScheduler.parallelism=4"]
    events = thrown(oracle, record(jdk, program("VirtualThrowers", 300), options, flags).file, "Marker")

    assert len(events) == 600
    for event in events:
        thread = event["eventThread"]
        assert thread["virtual"] and thread["javaThreadId"] == int(event["message"])
        assert event["stackTrace"].methods.count("VirtualThrowers.descend") == 30
    assert [event["eventThread"]["javaName"] for event in events].count("first") == 2


def test_thrown_gives_each_throw_with_its_catch_site(jdk, oracle):
    recorded = record(jdk, program("shop/Checkout"), "exceptions=thrown,include=shop")

    assert [(event["stackTrace"][0].line, event["catchMethod"], event["catchLine"], event["uncaught"])
            for event in thrown(oracle, recorded.file)] == [
        (10, "shop.Checkout.retry", 16, False), (17, "shop.Checkout.main", 24, False), (32, None, -1, True)]


@pytest.mark.jdks(17)
@pytest.mark.parametrize("options, kept", [
    ("include=shop", {"Declined", "UnsupportedOperationException"}),
    ("include=sho", set()),
    ("include=java.lang.NumberFormatException:Declined", {"NumberFormatException", "Declined"}),
    ("include=shop.*,exclude=shop.Checkout$Declined", {"UnsupportedOperationException"}),
    ("exclude=java:jdk:sun", {"Declined", "UnsupportedOperationException"}),
    ("exceptions=off", set()),
])
def test_filters(jdk, oracle, options, kept):
    assert set(totals(oracle, record(jdk, program("shop/Checkout"), options).file)) == kept


@pytest.mark.jdks(17)
@pytest.mark.parametrize("mode", ["created", "thrown"])
def test_messages_off_leaves_none_in_the_file(jdk, oracle, mode):
    recorded = record(jdk, program("shop/Checkout"), f"messages=off,exceptions={mode}")

    assert {event["message"] for event in thrown(oracle, recorded.file)} == {None}
    assert b"4111" not in recorded.file.read_bytes()
