"""print and metadata against the JDK's own `jfr`."""

import gzip
import json
from collections import Counter
from pathlib import Path

import pytest
from support import process, programs
from support.printed import printed
from support.product import jfrtui

pytestmark = pytest.mark.jdks(25)

# The JDK gives the second process in these files the clock of the first.
JOINED = {"jafar-tck-test.jfr", "jmc-jdk15.jfr"}


def jfr(jdk, *arguments):
    flags = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Dstdout.encoding=UTF-8", "-J-Duser.language=en"]
    return process.run([jdk.tool("jfr"), *flags, *arguments]).stdout


def assert_same_lines(ours, theirs):
    """Without pytest's own comparison, which takes minutes on so much text."""
    for number, (our, their) in enumerate(zip(ours.splitlines(), theirs.splitlines(), strict=True)):
        assert our == their, f"line {number + 1}"


def assert_same_events(ours, theirs):
    """The JDK's text has no fixed order for events that end together."""
    our, their = Counter(ours.split("\n}\n\n")), Counter(theirs.split("\n}\n\n"))
    assert min(our - their, default="") == min(their - our, default="")


@pytest.fixture(scope="module")
def values(jdk, tmp_path_factory):
    file = tmp_path_factory.mktemp("values") / "values.jfr"
    process.run([jdk.java, "-Duser.timezone=Asia/Kolkata", *programs.program("EveryValue", file)])
    return file


@pytest.fixture(scope="module")
def profile(jdk, tmp_path_factory):
    """Every event that Flight Recorder's own profile has, with the holders of leaked objects."""
    file = tmp_path_factory.mktemp("profile") / "profile.jfr"
    flag = f"-XX:StartFlightRecording=filename={file},settings=profile,path-to-gc-roots=true"
    process.run([jdk.java, flag, *programs.program("EveryValue", file.with_name("unused.jfr"))])
    return file


def test_every_kind_of_value_equals_the_jdks(jdk, values):
    assert_same_lines(jfrtui("print", "--json", values).stdout, jfr(jdk, "print", "--json", values))
    assert_same_events(jfrtui("print", values).stdout, jfr(jdk, "print", values))


def test_a_whole_profile_equals_the_jdks(jdk, profile):
    assert_same_lines(jfrtui("print", "--json", profile).stdout, jfr(jdk, "print", "--json", profile))
    assert_same_events(jfrtui("print", profile).stdout, jfr(jdk, "print", profile))


def test_metadata_equals_the_jdks(jdk, values):
    assert_same_lines(jfrtui("metadata", values).stdout, jfr(jdk, "metadata", values))


@pytest.mark.parametrize("flags", [
    ["--events", "Values, jdk.*Flag", "--stack-depth", "0"],
    ["--categories", "JVM,Odd V?lues", "--events", "jdk.G*", "--stack-depth", "64"],
])
def test_filters_choose_what_the_jdks_do(jdk, profile, flags):
    ours = jfrtui("print", "--json", *flags, profile).stdout
    assert json.loads(ours)["recording"]["events"]
    assert_same_lines(ours, jfr(jdk, "print", "--json", *flags, profile))


def test_jsonl_has_the_same_events_as_json(values):
    events = json.loads(jfrtui("print", "--json", values).stdout)["recording"]["events"]
    assert printed(values) == [event["values"] for event in events]


def test_json_of_foreign_recordings_equals_the_jdks(jdk, recordings):
    compared = 0
    for file in sorted([*recordings.glob("*.jfr"), *recordings.glob("*.jfr.gz")]):
        data = file.read_bytes()
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        if data[5] > 0 and file.name not in JOINED:
            Path("plain.jfr").write_bytes(data)
            theirs = jfr(jdk, "print", "--json", "plain.jfr") + "\n"
            ours = jfrtui("print", "--json", file).stdout
            if ours != theirs:
                assert_same_lines(ours, theirs)
            compared += 1
    assert compared > 0
