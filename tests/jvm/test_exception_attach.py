"""Hooking Throwable in a running JVM, and unhooking it."""

import pytest
from support import product
from support.exceptions import printed_numbers, thrown, totals
from support.process import run, start
from support.programs import program


def attach(service, options):
    run(["jattach", service.pid, "load", product.AGENT, "true", options])


def serve(service):
    rounds = service.output.count("done")
    service.send()
    service.expect("done", rounds + 1)
    return printed_numbers(service.output)["compiled"]


def assert_one_round(oracle, file):
    assert totals(oracle, file)["Refusal"] == 100
    messages = [event["message"] for event in thrown(oracle, file, "NoSuchFileException")]
    assert messages.count("ledger") == 100 and None not in messages


def test_start_stop_and_start_again(jdk, oracle):
    with start([jdk.java, *program("BusyService")]) as service:
        service.expect("ready")
        for file in ("first.jfr", "second.jfr"):
            attach(service, f"file={file},exceptions=created")
            serve(service)
            attach(service, "stop")
            serve(service)
            assert_one_round(oracle, file)
        assert service.finish() == 0
        # From JDK 21, the JVM's own notice about any attached agent ends like this.
        output = service.output.replace("-XX:+EnableDynamicAgentLoading to hide this warning", "")
        assert "jfrtui:" not in output and "arning" not in output


def test_attach_after_a_recording_from_launch(jdk, oracle):
    with start([jdk.java, product.agent("launch.jfr"), *program("BusyService")]) as service:
        service.expect("ready")
        attach(service, "stop")
        attach(service, "file=later.jfr")
        serve(service)
        attach(service, "stop")
    assert totals(oracle, "launch.jfr")["Refusal"] == 30000
    assert_one_round(oracle, "later.jfr")


@pytest.mark.jdks(since=11)
def test_compiled_code_stays_by_default(jdk, oracle):
    with start([jdk.java, *program("BusyService")]) as service:
        service.expect("ready")
        before = serve(service)
        attach(service, "file=attached.jfr")
        during = serve(service)
        attach(service, "stop")
        assert min(during, serve(service)) > 0.8 * before
        if jdk.version == 11:
            assert service.output.count("--exceptions=created") == 1
            assert not totals(oracle, "attached.jfr")
        else:
            assert_one_round(oracle, "attached.jfr")


@pytest.mark.jdks(since=11)
def test_flight_recorder_starting_later_does_not_erase_the_hook(jdk, oracle):
    with start([jdk.java, *program("BusyService")]) as service:
        service.expect("ready")
        attach(service, "file=attached.jfr,exceptions=created")
        assert "Started" in run(["jattach", service.pid, "jcmd", "JFR.start"]).stdout
        serve(service)
        attach(service, "stop")
    assert_one_round(oracle, "attached.jfr")


@pytest.mark.jdks(17)
def test_thrown_is_refused_with_the_reason(jdk):
    with start([jdk.java, *program("Service")]) as service:
        service.expect("ready")
        attach(service, "file=attached.jfr,exceptions=thrown")
        service.expect("only from launch")
        assert service.finish() == 0
