"""depth=exact against an agent that counts JVMTI's MethodEntry events."""

import re
import zipfile
from pathlib import Path

import pytest
from support import programs
from support.exceptions import printed_numbers, thrown
from support.process import run
from support.product import native_library, record
from support.programs import program

pytestmark = pytest.mark.jdks(8, 17, 25)


def oracle_depths(jdk, arguments):
    output = run([jdk.java, f"-agentpath:{native_library('depth_oracle')}", *arguments]).stderr
    return {name: int(depth) for name, depth in re.findall(r"^oracle (.*) (\d+)$", output, re.MULTILINE)}


def maximums(oracle, file):
    """Each thread's deepest event, by name; of equals, an exact one."""
    events = oracle.events(file, "jfrtui.MaxStackDepth")
    events.sort(key=lambda event: (event["depth"], event["exact"]))
    return {event["eventThread"]["javaName"]: event for event in events}


def exact_depths(oracle, file):
    return {name: event["depth"] for name, event in maximums(oracle, file).items() if event["exact"]}


@pytest.mark.parametrize("mode, method, caller, amount", [
    ("hold", "burnAt", "hold", 50), ("spike", "descend", "spike", 10), ("throw", "throwAt", "throwRounds", 3)])
def test_recursion(jdk, oracle, mode, method, caller, amount):
    arguments = program("Recursion", mode, 5000, amount)
    recorded = record(jdk, arguments, "depth=exact")

    peak = maximums(oracle, recorded.file)["main"]
    assert peak["exact"] and peak["depth"] == oracle_depths(jdk, arguments)["main"] == 5000
    assert peak["stackTrace"].methods == [f"Recursion.{method}"] * 4998 + [f"Recursion.{caller}", "Recursion.main"]
    assert recorded.stderr == ""


def test_fib(jdk, oracle):
    # The launcher goes deeper than this, so it runs in a thread of its own.
    arguments = program("Depths", 22, "fib")
    depth = exact_depths(oracle, record(jdk, arguments, "depth=exact").file)["fib"]
    assert depth == oracle_depths(jdk, arguments)["fib"] > 22


def assert_ways_match(jdk, oracle, arguments, options=""):
    expected = oracle_depths(jdk, arguments)
    found = exact_depths(oracle, record(jdk, arguments, f"depth=exact{options}").file)
    ways = [name for name, depth in expected.items() if depth > 1000]
    assert len(ways) == 11
    assert {way: found.get(way) for way in ways} == {way: expected[way] for way in ways}


@pytest.mark.parametrize("options", ["", ",internals=off"])
def test_lambdas_reflection_and_unwinding_in_many_threads(jdk, oracle, options):
    assert_ways_match(jdk, oracle, program("Depths", 1000), options)


@pytest.mark.jdks(since=21)
def test_virtual_threads(jdk, oracle):
    assert_ways_match(jdk, oracle, program("Depths", 1000, "virtual"))


@pytest.mark.jdks(17)
def test_100000_frames_with_a_peak_at_every_level(jdk, oracle):
    recorded = record(jdk, program("Depths", 100_000, "comb"), "depth=exact")

    peak = maximums(oracle, recorded.file)["comb"]
    assert peak["exact"] and peak["depth"] == len(peak["stackTrace"])
    assert peak["stackTrace"].methods.count("Depths.comb") == 100_000


def test_javac_is_within_three_frames(jdk, oracle):
    nested = "(" * 300 + "1" + ")" * 300
    Path("Nested.java").write_text(f"class Nested {{ int one = {nested}; }}")
    tools = ["-cp", jdk.home / "lib/tools.jar"] if jdk.version == 8 else []
    arguments = [*tools, "com.sun.tools.javac.Main", "-proc:none", "Nested.java"]
    recorded = record(jdk, arguments, "depth=exact")

    exact = [event["depth"] for event in oracle.events(recorded.file, "jfrtui.MaxStackDepth") if event["exact"]]
    assert abs(max(exact) - oracle_depths(jdk, arguments)["main"]) <= 3


def test_the_frame_that_overflows_is_counted(jdk, oracle):
    recorded = record(jdk, program("Exhaustion", "stack", 1), "depth=exact,frames=100000", ["-Xss300k"])

    (overflow,) = thrown(oracle, recorded.file, "StackOverflowError")
    assert exact_depths(oracle, recorded.file)["exhausted"] == len(overflow["stackTrace"])


@pytest.mark.parametrize("options", ["", ",internals=off"])
def test_lines_and_indexes_are_those_of_the_original_code(jdk, oracle, options):
    def places(options):
        events = thrown(oracle, record(jdk, program("Throwables"), options).file)
        return [[(frame.method, frame.line, frame.bci) for frame in event["stackTrace"]
                 if frame.method.startswith(("Throwables.", "java.net.", "java.util.regex."))]
                for event in events if event["thrownClass"].endswith(("SyntaxException", "Delegating", "Stackless"))]

    original = places("depth=sampled")
    assert len(original) == 4
    assert places(f"depth=exact{options}") == original


@pytest.mark.jdks(17)
def test_a_method_too_large_to_edit_makes_it_a_lower_bound(jdk, oracle):
    body = "x++;" * 21843  # three bytes each, of the 65,535 allowed
    Path("Huge.java").write_text(f"class Huge {{ public static void main(String[] a) {{ int x = 0; {body} }} }}")
    run([jdk.tool("javac"), "Huge.java"])
    recorded = record(jdk, ["-cp", ".", "Huge"], "depth=exact")

    assert "main" in maximums(oracle, recorded.file) and not exact_depths(oracle, recorded.file)
    assert recorded.stderr.count("\n") == 1 and "Huge" in recorded.stderr


def link(jdk, *arguments):
    flags = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal", "-XX:TieredStopAtLevel=1"]
    modules = ["--add-modules", "ALL-DEFAULT"] if jdk.version > 8 else []
    recorded = record(jdk, program("LinkEverything", *arguments), "depth=exact", [*flags, *modules])
    assert "refused" not in recorded.stdout
    return printed_numbers(recorded.stdout)["linked"]


@pytest.mark.jdks(8, 25)
def test_every_class_of_the_jdk_verifies(jdk):
    assert link(jdk) > 15000


@pytest.mark.jdks(17)
def test_every_class_of_spring_boot_verifies(jdk):
    with zipfile.ZipFile(programs.spring_boot_jar()) as jar:
        jars = [jar.extract(name) for name in jar.namelist() if name.endswith(".jar")]
    assert link(jdk, *jars) > 8000
