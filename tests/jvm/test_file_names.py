"""Which name a recording gets, and what happens to whatever had that name."""

import os
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import product, programs
from support.process import run, start


def write(pattern, events=10, status=0, **popen):
    """The path that the recording got, or the error."""
    result = run([product.tool("recorder_file_driver"), pattern, 0, events, 1], status, **popen)
    return Path(result.stdout.splitlines()[0]) if status == 0 else result.stderr


def names():
    return sorted(os.listdir())


def test_the_file_is_private_whatever_the_umask():
    assert write("r.jfr", umask=0) == Path("r.jfr").absolute()
    assert stat.S_IMODE(os.stat("r.jfr").st_mode) == 0o600
    assert names() == ["r.jfr"]


def test_the_pattern_expands():
    assert re.fullmatch(r"a-\d+-\d{8}-\d{6}-%-%x\.jfr", write("a-%p-%t-%%-%x.jfr").name)


@pytest.mark.parametrize(
    "name, first, second",
    [("r.jfr", "r.1.jfr", "r.2.jfr"), ("r.jfr.lz4", "r.1.jfr.lz4", "r.2.jfr.lz4"), ("r", "r.1", "r.2")],
)
def test_old_files_move_aside(name, first, second):
    Path(name).write_text("the oldest")
    older = write(name).read_bytes()
    assert write(name, 20).name == name
    assert (Path(first).read_text(), Path(second).read_bytes()) == ("the oldest", older)
    assert names() == sorted([name, first, second])


def test_an_empty_file_is_not_kept():
    Path("r.jfr").touch()
    assert write("r.jfr").stat().st_size > 0
    assert names() == ["r.jfr"]


@pytest.mark.parametrize("target_exists", [True, False])
def test_a_symlink_is_neither_followed_nor_removed(target_exists):
    if target_exists:
        Path("target").write_text("precious")
    os.symlink("target", "r.jfr")
    assert re.fullmatch(r"r-\d+\.jfr", write("r.jfr").name)
    assert os.readlink("r.jfr") == "target"
    assert Path("target").read_text() == "precious" if target_exists else not Path("target").exists()


def test_what_cannot_hold_a_recording_is_refused_and_left_alone():
    os.mkdir("folder")
    os.mkfifo("pipe")
    assert "Is a directory" in write("folder", status=1)
    assert "Illegal seek" in write("pipe", status=1)
    assert "No such file" in write("missing/r.jfr", status=1)
    assert "too long" in write("x" * 300, status=1)
    assert names() == ["folder", "pipe"]


def test_writers_racing_for_one_name_each_get_a_file_and_are_all_listed(oracle):
    Path("r.jfr").write_text("from an earlier command")
    Path("list").touch()
    listing = {"JFRTUI_FILE_LIST": Path("list").absolute()}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda events: write("r.jfr", events, env=listing), range(1, 61)))
    files = {Path(name) for name in Path("list").read_text().split("\0")[:-1]}
    files = {file for file in files if file.exists()}
    assert sorted(oracle.counts(file)["jdk.JavaExceptionThrow"] for file in files) == [*range(1, 61)]
    (earlier,) = set(Path().absolute().glob("*.jfr")) - files
    assert earlier.read_text() == "from an earlier command"


@pytest.mark.jdks(17)
def test_a_live_jvms_file_keeps_its_name(jdk, oracle):
    command = [jdk.java, product.agent("r.jfr"), *programs.program("Service")]
    with start(command) as first:
        first.expect("ready")
        with start(command) as second:
            assert second.finish() == 0
        assert first.finish() == 0
    pids = {name: oracle.events(name, "jdk.JVMInformation")[0]["pid"] for name in names()}
    assert pids == {"r.jfr": first.pid, f"r-{second.pid}.jfr": second.pid}
