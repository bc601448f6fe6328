"""The .deb, the tarball and `cmake --install`, built from a clone that is then removed."""

import os
import re
import shlex
import shutil
import tarfile
from pathlib import Path

import pytest
from support import jdks, process, programs
from support.cache import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("micromamba"), reason="packaging needs micromamba")


@pytest.fixture(scope="module")
def installs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installs")
    clone = folder / "clone"
    process.run(["git", "clone", f"file://{ROOT}", clone])
    process.run([clone / "dev", "package"], timeout=1500)
    build = clone / "build-package"
    process.run(["dpkg-deb", "--raw-extract", next(build.glob("*.deb")), folder / "deb"])
    with tarfile.open(next(build.glob("*.tar.gz"))) as tarball:
        tarball.extractall(folder)
    next(folder.glob("jfrtui-*")).rename(folder / "moved elsewhere")
    process.run(["cmake", "--install", build, "--prefix", folder / "prefix"])
    shutil.move(clone / "jfr-writer/example", folder)
    shutil.rmtree(clone)
    return folder


@pytest.fixture
def prefix(installs, monkeypatch):
    monkeypatch.setenv("PATH", f"{installs}/deb/usr/bin:{os.environ['PATH']}")
    return installs / "deb/usr"


@pytest.mark.parametrize("place", ["deb/usr", "moved elsewhere", "prefix"])
def test_records_and_reads_through_a_link_to_it(installs, place, jdk):
    Path("jfrtui").symlink_to(installs / place / "bin/jfrtui")
    process.run(["./jfrtui", "record", "--", jdk.java, *programs.program("Service")], input="7\n")
    view = process.run(["./jfrtui", "view", "exceptions", "recording.jfr"]).stdout
    assert re.search(r"\b7\b.*Refusal|Refusal.*\b7\b", view)


def test_the_deb_names_its_libraries(installs):
    control = (installs / "deb/DEBIAN/control").read_text()
    assert re.search(r"^Depends:.*libglib.*libncursesw", control, re.MULTILINE)
    assert "Recommends: jattach" in control


def test_the_agent_needs_only_an_old_libc_and_exports_only_its_entry_points(prefix):
    agent = prefix / "lib/libjfrtui-agent.so"
    headers = process.run(["objdump", "--private-headers", agent]).stdout
    needed = set(re.findall(r"NEEDED +(\w+)", headers))
    assert {"libc"} <= needed <= {"libc", "libdl", "libm", "libpthread", "librt", "ld"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= 17
    exports = process.run(["nm", "--dynamic", "--defined-only", "-j", agent]).stdout.split()
    for_gdb = {"__jit_debug_descriptor", "__jit_debug_register_code"}
    assert set(exports) == {"Agent_OnAttach", "Agent_OnLoad"} | for_gdb


def test_man_pages_cover_commands_and_options(prefix):
    def page(name):
        return process.run(["man", "-M", prefix / "share/man", name]).stdout

    for text in "jfrtui view", "jfrtui share", "--stack-depth", "--pid":
        assert text in page("jfrtui")
    assert "maxsize=SIZE" in page("jfrtui-agent")


COMPLETIONS = [("rec", "record"), ("view deo", "deopts"), ("record --interv", "interval"),
               ("record --depth ex", "exact"), ("view gc --format mar", "markdown")]


@pytest.mark.parametrize("shell, setup", [
    ("bash --norc", "source {}/share/bash-completion/completions/jfrtui"),
    ("zsh -f", "fpath+={}/share/zsh/vendor-completions; autoload compinit; compinit -u -D"),
])
def test_tab_completes(prefix, shell, setup):
    def tmux(*words):
        return process.run(["tmux", "-f", "/dev/null", "-S", "tmux", *words]).stdout

    tmux("new-session", "-d", "-x", "200", shell)
    try:
        tmux("send-keys", setup.format(prefix) + "; echo $((6 * 7))!", "Enter")
        process.wait_until(lambda: "42!" in tmux("capture-pane", "-p"))
        for typed, word in COMPLETIONS:
            tmux("send-keys", "C-u", "C-l", f"jfrtui {typed}", "Tab", "Tab")
            process.wait_until(lambda: word in tmux("capture-pane", "-p"), f"{typed} to complete")
    finally:
        tmux("kill-server")


def test_the_example_builds_with_pkg_config(installs, prefix, oracle):
    environment = {**os.environ, "PKG_CONFIG_PATH": ":".join(map(str, prefix.rglob("pkgconfig")))}
    flags = process.run(["pkg-config", "--cflags", "--libs", "jfr-writer"], env=environment).stdout
    process.run(["cc", *installs.glob("example/*.c"), *shlex.split(flags)])
    process.run(["./a.out", "example.jfr"])
    assert oracle.counts("example.jfr")


def test_the_example_builds_with_cmake(installs, oracle):
    process.run(["cmake", installs / "example", f"-DCMAKE_PREFIX_PATH={installs}/moved elsewhere"])
    process.run(["cmake", "--build", "."])
    (program,) = (path for path in Path().iterdir() if path.is_file() and os.access(path, os.X_OK))
    process.run([program.absolute(), "example.jfr"])
    assert oracle.counts("example.jfr")
