"""Recordings of real programs, as the JDK and JMC see them."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import jdks, process, product, programs


def assert_readers_agree(file, oracle, jmc):
    counts = oracle.counts(file)
    assert counts == jmc.counts(file) == product.summary_counts(file)
    assert {"jdk.JavaExceptionThrow", "jdk.Deoptimization", "jdk.ExecutionSample",
            "jfrtui.StackDepth", "jfrtui.MaxStackDepth"} <= set(counts)
    assert not {"jdk.DataLoss", "jfrtui.ExceptionCount"} & set(counts)


def jfr_view(name, file):
    if jdks.newest().version < 21:
        pytest.skip("`jfr view` needs JDK 21")
    return process.run([jdks.newest().tool("jfr"), "view", "--width", 250, name, file]).stdout


@pytest.mark.jdks(17, 25)
def test_spring_boot(jdk, oracle, jmc):
    product.jfrtui("record", "--", jdk.java, *programs.spring_boot())
    assert_readers_agree("recording.jfr", oracle, jmc)
    thrown = oracle.events("recording.jfr", "jdk.JavaExceptionThrow")
    missing = [event for event in thrown if event["thrownClass"] == "shop.Shop$NoSuchOrder"]
    assert sorted(e["message"] for e in missing) == sorted(f"no order {n}" for n in (5, 10, 15, 20))
    assert all(event["stackTrace"][0].method == "shop.Shop.order" for event in missing)
    assert re.search(r"shop.Shop.order\(int\) +4\n", jfr_view("exception-by-site", "recording.jfr"))


def test_javac(jdk, oracle, jmc):
    file = product.record(jdk, programs.javac(jdk)).file
    assert_readers_agree(file, oracle, jmc)
    traps = oracle.events(file, "jdk.Deoptimization")
    unstable = sum(trap["reason"] == "unstable_if" for trap in traps)
    assert re.search(rf"unstable_if +{unstable}\n", jfr_view("deoptimizations-by-reason", file))
    assert "com.sun.tools.javac" in jfr_view("hot-methods", file)
    assert "com.sun.tools.javac" in jfr_view("exception-by-site", file)


def test_jmc_rules_find_a_storm_of_exceptions_and_errors(jdk, jmc):
    file = product.record(jdk, programs.program("Troubled", "throw", 3)).file
    findings = jmc.rules(file, "Exceptions", "Errors")
    assert findings["Exceptions"].severity == findings["Errors"].severity == "WARNING"
    assert "Troubled$Broken" in findings["Errors"].text


def test_jmc_rules_find_a_hot_method_and_no_exceptions(jmc):
    # The rule ignores the window that holds the settings, and the next one begins after 15 s.
    def record(jdk):
        program = programs.program("Troubled", "compute", 30)
        return product.record(jdk, program, file=f"{jdk.version}.jfr").file

    with ThreadPoolExecutor(len(jdks.VERSIONS)) as pool:
        for file in pool.map(record, jdks.found().values()):
            findings = jmc.rules(file, "Exceptions", "MethodProfiling")
            assert findings["Exceptions"].severity == "OK"
            assert "Troubled.compute" in findings["MethodProfiling"].text
