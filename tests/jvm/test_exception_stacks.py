"""The exceptions' stacks equal GetStackTrace's, also when the JVM reuses addresses."""

import zipfile

import pytest
from support import programs
from support.exceptions import thrown
from support.product import record


def assert_no_stack_differs(oracle, file, least):
    check = oracle.in_time(file, "jfrtui.StackCheck")[-1]
    assert check["differing"] == 0
    assert check["compared"] >= least


@pytest.mark.parametrize("name", ["javac", "groovy", "tomcat"])
def test_real_programs(jdk, collector, oracle, name):
    arguments = programs.javac(jdk) if name == "javac" else getattr(programs, name)()
    if name == "javac":  # it throws few, and a few files bring most of them
        arguments = [word for word in arguments if not word.endswith(".java") or "/mutable/" in word]
    recorded = record(jdk, arguments, "check=on", collector)

    assert_no_stack_differs(oracle, recorded.file, max(1, len(thrown(oracle, recorded.file))))


def test_compiled_frames(jdk, oracle):
    recorded = record(jdk, programs.program("ExceptionStorm", 2, 10000, 20), "check=on")

    assert_no_stack_differs(oracle, recorded.file, 40000)


def test_throwaway_loaders_keep_true_names(jdk, collector, oracle):
    recorded = record(jdk, programs.program("Throwaways", "unload", 2000), "check=on", collector)

    events = [event for event in thrown(oracle, recorded.file, "$Gone") if event["message"] != "first"]
    assert len({event["thrownClass"] for event in events}) == 2000
    for event in events:
        assert event["thrownClass"] == event["message"]
        assert event["stackTrace"][0].method == event["message"] + ".run"
    assert_no_stack_differs(oracle, recorded.file, 4000)


def test_redefined_methods_keep_true_lines(jdk, collector, oracle):
    with zipfile.ZipFile("agent.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: Throwaways\nCan-Redefine-Classes: true\n")
    recorded = record(jdk, programs.program("Throwaways", "redefine", 100), "check=on",
                      ["-javaagent:agent.jar", *collector])

    lines = [event["stackTrace"][0].line for event in thrown(oracle, recorded.file, "IllegalMonitorState")]
    assert lines == [int(line) for line in recorded.stdout.split()]
    assert len(set(lines)) == 2
    assert_no_stack_differs(oracle, recorded.file, 100)
