"""jfrtui record --pid"""

import os
import shutil
import signal
import stat
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import jdks, process, product, programs
from support.product import JFRTUI, jfrtui

NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@contextmanager
def service(jdk, *flags, prefix=(), classes=None, **popen):
    classes = classes or programs.classes("Service")
    with process.start([*prefix, jdk.java, *flags, "-cp", classes, "Service"], cwd="/", **popen) as jvm:
        jvm.expect("ready")
        yield jvm


def refuse(jvm, count):
    times = jvm.output.count("done")
    jvm.send(str(count))
    jvm.expect("done", times + 1)


@contextmanager
def attached(pid, *flags):
    with process.start([JFRTUI, "record", "--pid", pid, *flags]) as recorder:
        recorder.expect("Ctrl-C stops")
        yield recorder
        recorder.send_signal(signal.SIGINT)
        assert recorder.wait(process.TIMEOUT_S) == 0, recorder.output


def refusals(oracle, file):
    events = oracle.events(file, "jdk.JavaExceptionThrow")
    return sum(event["thrownClass"] == "Service$Refusal" for event in events)


def record_twice(jvm, pid, oracle):
    for count in 30, 40:
        refuse(jvm, 1000)
        with attached(pid, "-o", f"{count}.jfr", "--exceptions", "created") as recorder:
            refuse(jvm, count)
        assert refusals(oracle, f"{count}.jfr") == count
        status = os.stat(f"{count}.jfr")
        assert (status.st_uid, stat.S_IMODE(status.st_mode)) == (os.geteuid(), 0o600)
    assert "Full thread dump" not in jvm.output


def test_starts_stops_and_starts_again(jdk, oracle, jmc):
    with service(jdk) as jvm:
        record_twice(jvm, jvm.pid, oracle)
        assert jvm.finish() == 0
    assert jmc.counts("40.jfr") == oracle.counts("40.jfr")


def test_by_default_exceptions_are_recorded_or_the_user_is_told(jdk, oracle):
    with service(jdk) as jvm, attached(jvm.pid) as recorder:
        refuse(jvm, 5)
        told = "exceptions=created" in recorder.output
    assert refusals(oracle, "recording.jfr") == (0 if told else 5)


def test_duration_ends_it_and_the_expanded_name_is_reported(oracle):
    with service(jdks.newest()) as jvm:
        for name in "ab":
            result = jfrtui("record", "--pid", jvm.pid, "--duration", "1s", "-o", f"{name}-%p.jfr")
            assert f"wrote {name}-{jvm.pid}.jfr" in result.stderr
            assert oracle.counts(f"{name}-{jvm.pid}.jfr")["jfrtui.StackDepth"]


@pytest.mark.jdks(since=11)  # 8 handles no signal yet, and is refused
def test_a_jvm_that_is_still_starting_is_waited_for(jdk, oracle):
    with process.start([jdk.java, "-Djava.system.class.loader=SlowLoader", *programs.program("SlowLoader")]) as jvm:
        jvm.expect("starting")
        with attached(jvm.pid, "--exceptions=created"):
            refuse(jvm, 3)
        assert jvm.finish() == 0
    assert refusals(oracle, "recording.jfr") == 3


def test_ends_when_the_jvm_does(oracle):
    with service(jdks.newest()) as jvm:
        with process.start([JFRTUI, "record", "--pid", jvm.pid]) as recorder:
            recorder.expect("Ctrl-C stops")
            refuse(jvm, 3)
            assert jvm.finish() == recorder.finish() == 0
    assert refusals(oracle, "recording.jfr") == 3


def test_a_second_recording_is_refused_until_the_first_is_stopped(oracle):
    with service(jdks.newest(), product.agent(Path("first.jfr").absolute())) as jvm:
        assert "--stop" in jfrtui("record", "--pid", jvm.pid, status=1).stderr
        refuse(jvm, 2)
        jfrtui("record", "--pid", jvm.pid, "--stop")
        assert "not being recorded" in jfrtui("record", "--pid", jvm.pid, "--stop", status=1).stderr
        with attached(jvm.pid):
            refuse(jvm, 4)
    assert (refusals(oracle, "first.jfr"), refusals(oracle, "recording.jfr")) == (2, 4)


@pytest.mark.parametrize("flags, cause", [
    (["--depth", "exact"], "cannot attach"),
    (["-o", "missing/x.jfr"], "missing/x.jfr: No such file"),
])
def test_the_jvm_runs_on_after_a_refusal(jdk, flags, cause):
    with service(jdk) as jvm:
        assert cause in jfrtui("record", "--pid", jvm.pid, *flags, status=1).stderr
        refuse(jvm, 1)
        assert jvm.finish() == 0
    assert not os.listdir()


def test_another_program_gets_no_signal():
    with process.start(["sh", "-c", "trap 'echo signalled' QUIT; echo ready; read x; echo end"]) as sh:
        sh.expect("ready")
        assert "(sh) is not a JVM" in jfrtui("record", "--pid", sh.pid, status=1).stderr
        sh.finish()
        assert sh.output == "ready\nend\n"


@pytest.mark.parametrize("flag, cause", [
    ("-XX:+DisableAttachMechanism", "DisableAttachMechanism"),
    ("-XX:-EnableDynamicAgentLoading", "EnableDynamicAgentLoading"),
])
@pytest.mark.jdks(17, 25)
def test_a_jvm_that_forbids_it_is_left_alone(jdk, flag, cause):
    with service(jdk, flag) as jvm:
        assert cause in jfrtui("record", "--pid", jvm.pid, status=1).stderr
        assert jvm.finish() == 0
        assert jvm.output == "ready\n"


def test_a_jvm_that_handles_no_signals(oracle):
    with service(jdks.newest(), "-Xrs") as jvm:
        record_twice(jvm, jvm.pid, oracle)


@pytest.fixture
def public_folder():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@as_root
def test_root_records_another_users_jvm(oracle, public_folder):
    system = next(Path("/usr/lib/jvm").glob("java-17-*"))
    classes = shutil.copytree(programs.classes("Service"), public_folder / "classes")
    with service(jdks.Jdk(17, system), classes=classes, user=NOBODY, group=NOBODY) as jvm:
        record_twice(jvm, jvm.pid, oracle)


@as_root
def test_another_user_is_told_the_remedy(public_folder):
    program = shutil.copy(JFRTUI, public_folder)
    with service(jdks.newest()) as jvm:
        result = process.run([program, "record", "--pid", jvm.pid], 1, user=NOBODY, cwd="/")
        assert "use sudo" in result.stderr


@as_root
@pytest.mark.jdks(8, 25)
def test_a_jvm_in_a_container(jdk, oracle, tmp_path):
    unshare = ["unshare", "--mount", "--pid", "--fork", "--mount-proc"]
    if process.run([*unshare, "true"], status=None).returncode:
        pytest.skip("cannot make namespaces")
    hide = f'for d in {product.BUILD} /tmp; do mount -t tmpfs none $d; done; exec "$@"'
    with service(jdk, prefix=[*unshare, "sh", "-c", hide, "sh"]) as jvm:
        pid = int(Path(f"/proc/{jvm.pid}/task/{jvm.pid}/children").read_text())
        record_twice(jvm, pid, oracle)
        assert not list(Path(f"/proc/{pid}/root/tmp").glob("jfrtui-*"))
