"""gdb=on: a stock gdb, with no script, unwinds and names generated code."""

import re
import signal
from pathlib import Path

import pytest
from support import process, product, programs

pytestmark = pytest.mark.jdks(8, 17, 25)

SMALL = ["-Xmx16m", "-XX:+UseSerialGC", "-XX:ReservedCodeCacheSize=8m",
         "-XX:CompressedClassSpaceSize=8m"]  # a core file holds all that is reserved
MIXED_STACK = [
    "readBytes",
    "java/io/FileInputStream.readBytes",
    "java.io.BufferedInputStream.read",
    "NativeStacks.waits",
    "call_stub",
    "call_java",
    "Java_NativeStacks_down",
    "NativeStacks.down",
    "NativeStacks.outer",
    "NativeStacks.main",
    "call_stub",
    "JavaMain",
]


def compiling(*methods):
    return ["-Xcomp", "-XX:CompileCommand=quiet", *(f"-XX:CompileCommand=compileonly,{m}" for m in methods)]


def java(jdk, flags, program):
    return process.start([jdk.java, product.agent("recording.jfr", "gdb=on"), *SMALL, *flags, *program])


def gdb(target, *commands):
    settings = ["auto-load off", "debuginfod enabled off", "print thread-events off"]
    words = [word for setting in settings for word in ("-iex", f"set {setting}")]
    words += [word for command in commands for word in ("-ex", command)]
    result = process.run(["gdb", "-nx", "-batch", *words, *target], status=None)
    if "ptrace: Operation not permitted" in result.stderr:
        pytest.skip("this machine does not let gdb attach (kernel.yama.ptrace_scope)")
    assert result.returncode == 0, result.stderr
    return result.stdout


def backtraces(output):
    """Function names from the top down. An interpreted frame is given as class/name.method."""
    found = []
    for number, text in re.findall(r"^#(\d+) +(?:0x\w+ in )?(.*)", output, re.MULTILINE):
        if number == "0":
            found.append([])
        interpreted = re.match(r"Interpreter \(class=\w+ .(.*)., method=\w+ .(.*).\)", text)
        found[-1].append(".".join(interpreted.groups()) if interpreted else re.split(r" ?\(", text)[0])
    return found


def main_thread(target):
    stacks = backtraces(gdb(target, "thread apply all bt"))
    return next((stack for stack in stacks if "JavaMain" in stack), [])


def is_mixed_stack(stack):
    rest = iter(stack)
    return all(name in rest for name in MIXED_STACK) and stack[-1].lstrip("_").startswith(("clone", "??"))


@pytest.mark.parametrize("level", [1, 4], ids=["c1", "c2"])
def test_backtrace_live_and_from_a_core_file(jdk, level):
    flags = [*compiling("NativeStacks::outer", "java.io.BufferedInputStream::read"), f"-XX:TieredStopAtLevel={level}"]
    program = programs.program("NativeStacks", "waits", 0, product.native_library("callback"))
    with java(jdk, flags, program) as running:
        running.expect("ready")
        attached = ["-p", running.pid]
        # The JVM reports a compiled method a moment after it is in use.
        process.wait_until(lambda: is_mixed_stack(main_thread(attached)), "the whole backtrace")
        gdb(attached, "generate-core-file core")
        assert running.finish() == 0

    stack = main_thread([jdk.java, "core"])
    Path("core").unlink()
    assert is_mixed_stack(stack), stack
    assert "??" not in stack[stack.index("readBytes") : stack.index("JavaMain")]


@pytest.mark.parametrize("flag", ["-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"], ids=["c1", "c2"])
def test_backtrace_at_every_instruction_of_a_call(jdk, flag):
    steps = 150
    flags = [*compiling("Debuggee::fibonacci"), flag, "-XX:-Inline"]
    with java(jdk, flags, programs.program("Debuggee", "calls")) as running:
        running.expect("ready")
        attached = ["-p", running.pid]
        process.wait_until(lambda: "Debuggee.fibonacci" in main_thread(attached), "compiled code")
        # A step that met a sample's signal would run its handler.
        setup = ["handle SIGURG nopass", "tbreak 'Debuggee.fibonacci'", "continue",
                 "set scheduler-locking on"]
        stacks = backtraces(gdb(attached, *setup, *["stepi", "bt"] * steps))

    in_java = [stack for stack in stacks if stack[0] == "Debuggee.fibonacci"]
    assert len(in_java) >= steps / 2
    for stack in in_java:
        assert set(stack[: stack.index("Debuggee.main")]) == {"Debuggee.fibonacci"}
        assert "JavaMain" in stack
    depths = [len(stack) for stack in in_java]
    assert {abs(a - b) for a, b in zip(depths, depths[1:])} == {0, 1}


def test_backtrace_through_a_deoptimized_frame(jdk):
    flags = [*compiling("Debuggee::assumes", "*Shape::sides"), "-XX:TieredStopAtLevel=1",
             "-XX:+PrintCompilation"]
    with java(jdk, flags, programs.program("Debuggee", "deopt")) as running:
        running.expect("ready")
        stack = process.wait_until(lambda: main_thread(["-p", running.pid]), "a whole backtrace")
        assert re.search("Debuggee::assumes.*made not entrant", running.output)

    first = stack.index("Debuggee.loadsAndWaits")
    assert stack[first + 1 : first + 3] == ["Debuggee.assumes", "Debuggee.main"]


def test_code_is_withdrawn_when_its_class_is_unloaded(jdk):
    flags = compiling("*Victim::run", "Debuggee::fibonacci")
    with java(jdk, flags, programs.program("Debuggee", "unload")) as running:
        def is_described():
            return "Debuggee$Victim.run" in gdb(["-p", running.pid], "info functions Victim.run$")

        def is_withdrawn():
            running.send()
            return not is_described()

        running.expect("ready")
        process.wait_until(is_described, "the method")
        process.wait_until(is_withdrawn, "its withdrawal")


def test_attaching_describes_existing_code_and_stopping_withdraws_it(jdk):
    flags = compiling("NativeStacks::outer", "java.io.BufferedInputStream::read")
    program = programs.program("NativeStacks", "waits", 0, product.native_library("callback"))
    with process.start([jdk.java, *SMALL, *flags, *program]) as running:
        running.expect("ready")
        attached = ["-p", running.pid]
        with process.start([product.JFRTUI, "record", "--pid", running.pid, "--gdb=on"]) as record:
            process.wait_until(Path("recording.jfr").exists, "the recording")
            process.wait_until(lambda: is_mixed_stack(main_thread(attached)), "the whole backtrace")
            record.send_signal(signal.SIGINT)
            assert record.finish() == 0, record.output
        assert "NativeStacks.outer" not in gdb(attached, "info functions ^NativeStacks.o")


@pytest.mark.jdks(17)
def test_gdb_that_launches_the_jvm_learns_of_new_code(jdk):
    command = [jdk.java, product.agent("recording.jfr", "gdb=on"), *SMALL,
               *compiling("Debuggee::fibonacci"), *programs.program("Debuggee", "calls")]
    output = gdb(["--args", *command], "handle SIGSEGV nostop noprint pass", "set breakpoint pending on",
                 "break 'Debuggee.fibonacci'", "run", "bt")

    (stack,) = backtraces(output)
    assert stack[0] == "Debuggee.fibonacci"
    assert "Debuggee.main" in stack
