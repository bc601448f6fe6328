"""native=on: frames of machine code above, between and below the Java ones."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from support import process, product, programs

MISSING = "[native].[frames missing]"
OPTIONS = "native=on,interval=2ms"
COMPILED = ["-Xcomp", "-XX:CompileCommand=compileonly,NativeStacks::*"]


def mixed(method, library=None):
    library = library or product.native_library("callback")
    return programs.program("NativeStacks", method, 700, library)


def samples_in(oracle, file, method):
    stacks = [event["stackTrace"] for event in oracle.events(file, "jdk.ExecutionSample")]
    found = [stack for stack in stacks if method in stack.methods]
    assert len(found) >= 20
    return found


def in_order(wanted, methods):
    rest = iter(methods)
    return all(method in rest for method in wanted)


def reaches_thread_start(stack):
    """The C library starts every thread. Its own functions have names only with its debug files."""
    return not stack.truncated and stack.methods[-1].startswith(("libc.so", "libc-"))


def test_zlib_is_above_its_java_callers(jdk, oracle):
    recorded = product.record(jdk, programs.program("NativeStacks", "deflate", 1000), OPTIONS)

    caller = "java.util.zip.Deflater.deflate"
    stacks = samples_in(oracle, recorded.file, caller)
    above = [set(stack.methods[: stack.methods.index(caller)]) for stack in stacks]
    in_zlib = [top for top in above if top & {"libz.so.1.deflate", "libzip.so.deflate"}]
    assert len(in_zlib) >= 0.95 * len(stacks)


@pytest.mark.parametrize("flags", [["-Xint"], COMPILED], ids=["interpreted", "compiled"])
def test_java_calls_c_calls_java(jdk, oracle, jmc, flags):
    recorded = product.record(jdk, mixed("inner"), OPTIONS, flags)

    java = {"JIT compiled", "Inlined"} if flags == COMPILED else {"Interpreted"}
    expected = {
        "libcallback.so.burn": {"C++"},
        "libcallback.so.Java_NativeStacks_spin": {"C++"},
        "NativeStacks.spin": {"Native"},
        "NativeStacks.inner": java | {"Interpreted"},  # a class that loads may deoptimize it
        "libjvm.so.JavaCalls::call_helper": {"C++"},
        "libjvm.so.jni_CallStaticVoidMethod": {"C++"},
        "libcallback.so.call_java": {"C++"},
        "libcallback.so.Java_NativeStacks_down": {"C++"},
        "NativeStacks.down": {"Native"},
        "NativeStacks.outer": java,
        "NativeStacks.main": java | {"Interpreted"},
        "libjli.so.JavaMain": {"C++"},
    }
    for stack in samples_in(oracle, recorded.file, "libcallback.so.burn"):
        assert in_order(expected, stack.methods), stack.methods
        types = {frame.method: frame.type for frame in stack}
        assert all(types[method] in allowed for method, allowed in expected.items()), types
        assert reaches_thread_start(stack)

    depths = oracle.events(recorded.file, "jfrtui.StackDepth")
    burning = [e for e in depths if e["stackTrace"] and e["stackTrace"][0].method.endswith(".burn")]
    assert {event["depth"] for event in burning} == {5}
    assert jmc.counts(recorded.file) == oracle.counts(recorded.file)


@pytest.mark.jdks(17)
def test_code_without_unwind_information_cuts_the_stack(jdk, oracle):
    recorded = product.record(jdk, mixed("undescribed"), OPTIONS)

    for stack in samples_in(oracle, recorded.file, "libcallback.so.burn_undescribed"):
        assert stack.truncated
        assert stack.methods[1:4] == [MISSING, "NativeStacks.spin", "NativeStacks.undescribed"]


@pytest.mark.jdks(17)
def test_a_library_deleted_after_loading_keeps_its_exported_names(jdk, oracle):
    original = product.native_library("callback")
    library = Path(shutil.copy(original, "libunpacked.so")).absolute()
    recorded = product.record(jdk, mixed("unpacked", library), OPTIONS)

    stacks = samples_in(oracle, recorded.file, "libunpacked.so.Java_NativeStacks_spin")
    top, _ = Counter(stack.methods[0] for stack in stacks).most_common(1)[0]
    symbols = process.run(["nm", original]).stdout.splitlines()
    (burn,) = [int(line.split()[0], 16) for line in symbols if line.endswith(" burn")]
    assert top == f"libunpacked.so.{burn:#x}"


@pytest.mark.jdks(8, 17, 25)
def test_javac_samples_reach_their_threads_start(jdk, oracle):
    recorded = product.record(jdk, programs.javac(jdk), "native=on,interval=1ms")

    samples = oracle.events(recorded.file, "jdk.ExecutionSample")
    (*_, statistics) = oracle.in_time(recorded.file, "jfrtui.SampleStatistics")
    whole = sum(reaches_thread_start(event["stackTrace"]) for event in samples)
    assert whole / len(samples) * (1 - statistics["failed"] / statistics["taken"]) >= 0.99

    loop = "libjvm.so.CompileBroker::compiler_thread_loop"
    compilers = {e["sampledThread"]["osName"] for e in samples if loop in e["stackTrace"].methods}
    assert {name[:2] for name in compilers} == {"C1", "C2"}


@pytest.mark.jdks(8, 25)
def test_collector_threads_are_sampled(jdk, oracle):
    program = programs.program("NativeStacks", "garbage", 1500)
    recorded = product.record(jdk, program, OPTIONS, ["-XX:+UseSerialGC"])

    samples = oracle.events(recorded.file, "jdk.ExecutionSample")
    stacks = [e["stackTrace"] for e in samples if e["sampledThread"]["osName"] == "VM Thread"]
    assert any("libjvm.so.VM_Operation::evaluate" in stack.methods for stack in stacks)
    assert sum(map(reaches_thread_start, stacks)) >= 0.9 * len(stacks)


@pytest.mark.jdks(17)
def test_native_off_gives_java_frames_only(jdk, oracle):
    recorded = product.record(jdk, mixed("inner"), "native=off,interval=2ms")

    stacks = samples_in(oracle, recorded.file, "NativeStacks.spin")
    assert Counter(map(len, stacks)).most_common(1)[0][0] == 5
    assert all(frame.type != "C++" for stack in stacks for frame in stack)
