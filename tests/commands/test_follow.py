"""Reading a file while it is written, rotated, closed or cut."""

import os
import subprocess
from pathlib import Path

import pytest
from support import process, programs
from support.handmade import START_NS, numbered
from support.printed import printed, values_of
from support.product import JFRTUI, agent, jfrtui, tool


def live_writer(file, max_bytes=0):
    return process.start([tool("viewer_live_writer"), file, max_bytes])


def follower(*arguments):
    return process.start([JFRTUI, "print", "--jsonl", "--follow", *arguments])


def ticks(output):
    """A torn read would give an event without its constant."""
    events = values_of(output)
    assert all(values["name"] == str(values["number"]) for values in events)
    return [values["number"] for values in events]


@pytest.mark.parametrize("file", ["live.jfr", "live.jfr.lz4"])
def test_each_event_comes_once_through_rotation_and_close(file):
    with live_writer(file) as writer:
        writer.send("26")
        writer.expect("wrote 520\n")
        with follower(file) as following:
            following.expect('"number":499,')
            writer.send("3000")
            assert writer.finish() == 0 and following.finish() == 0
            assert ticks(following.output) == list(range(60_520))


def test_events_come_as_they_are_flushed_while_the_bound_drops_chunks():
    with live_writer("live.jfr", 1 << 20) as writer:
        writer.send("0")
        writer.expect("wrote 0\n")
        with follower("live.jfr") as following:
            for step in range(1, 31):
                writer.send("203")
                following.expect(f'"number":{step * 4060 - 1},')
            assert writer.finish() == 0 and following.finish() == 0
            assert sorted(ticks(following.output)) == list(range(30 * 4060))
    assert len(printed("live.jfr")) < 30 * 4060


@pytest.mark.parametrize("max_bytes", [0, 1 << 20])
def test_any_command_sees_a_live_file_whole(max_bytes):
    with live_writer("live.jfr", max_bytes) as writer:
        writer.send("1")
        writer.expect("wrote 20\n")
        writer.send("6000")
        writer.stdin.close()
        while writer.poll() is None:
            numbers = ticks(jfrtui("print", "--jsonl", "live.jfr").stdout)
            assert len(set(numbers)) == len(numbers) >= 20
            assert max_bytes or numbers == list(range(len(numbers)))


def test_following_ends_when_nobody_reads():
    with live_writer("live.jfr") as writer:
        writer.send("1")
        writer.expect("wrote 20\n")
        with subprocess.Popen([JFRTUI, "print", "--jsonl", "--follow", "live.jfr"], stdout=subprocess.PIPE) as command:
            assert len([command.stdout.readline() for _ in range(20)][-1]) > 0
            command.stdout.close()
            assert command.wait(process.TIMEOUT_S) == 0


def test_a_file_that_shrinks_under_a_command_is_reported():
    chunks = (bytes(numbered(range(60_000), START_NS + index)) for index in range(3))
    Path("x.jfr").write_bytes(b"".join(chunks))
    with subprocess.Popen([JFRTUI, "print", "--jsonl", "x.jfr"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as command:
        command.stdout.read(1)  # it now waits for the pipe, within its first chunk
        os.truncate("x.jfr", 0)
        _, message = command.communicate()
    assert command.returncode == 3 and b"shrank while it was being read" in message


@pytest.mark.jdks(17)
def test_following_the_agent(jdk):
    with process.start([jdk.java, agent("live.jfr"), *programs.program("ThrowOnRequest")]) as jvm:
        jvm.send("first")
        jvm.expect("threw first")
        with follower("--grep", "request ", "live.jfr") as following:
            following.expect("request first")
            jvm.send("second")
            following.expect("request second")
            jvm.send("last")
            assert jvm.finish() == 0 and following.finish() == 0
            assert [values["message"] for values in values_of(following.output)] == [
                "request first", "request second", "request last"]


@pytest.mark.jdks(25)
def test_a_jvms_repository_can_be_followed_and_outlives_a_kill(jdk):
    flags = ["-XX:StartFlightRecording:jdk.JavaExceptionThrow#enabled=true",
             "-XX:FlightRecorderOptions:repository=repository"]
    selection = ["--events", "JavaExceptionThrow", "--grep", "request ", "repository"]
    with process.start([jdk.java, *flags, *programs.program("ThrowOnRequest")]) as jvm:
        jvm.send("first")
        process.wait_until(lambda: "request first" in jfrtui("print", *selection, status=None).stdout)
        with follower(*selection) as following:
            process.run([jdk.tool("jcmd"), jvm.pid, "JFR.dump", "filename=rotated.jfr"])
            jvm.send("second")
            following.expect("request second")
            assert [values["message"] for values in values_of(following.output)] == [
                "request first", "request second"]
    result = jfrtui("print", "--jsonl", *selection, status=None)
    assert result.returncode in (0, 3)
    assert [values["message"] for values in values_of(result.stdout)] == ["request first", "request second"]
