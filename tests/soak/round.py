"""One JVM of the soak, and what must hold of it and of its recordings."""

import random
import re
import signal
import time
import zipfile
from pathlib import Path

from support import jdks, oracles, process, product, programs

# A fixed heap, touched at once, so that what grows afterwards is not the heap.
JVM_FLAGS = ["-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch"]
TINY_CODE_CACHE = "-XX:ReservedCodeCacheSize=8m"
# The JVM's own compilers and metaspace move by this much.
GROWTH_LIMIT_BYTES = 40 << 20


class Round:
    def __init__(self, jdk: jdks.Jdk, collector: str, seed: int, folder: Path) -> None:
        self.jdk, self.seed, self.folder = jdk, seed, folder
        self.random = random.Random(seed)
        self.flags = jdk.collector_flags(collector) + self.sometimes(0.5, TINY_CODE_CACHE)
        self.attaches = self.random.random() < 0.4
        if self.attaches and jdk.version <= 11:
            # Discarding all compiled code revokes biases frame by frame, which takes the JVM itself
            # 100 MB for an overflowing stack, and would hide any growth of ours.
            self.flags.append("-XX:-UseBiasedLocking")
        self.options = ["interval=100us", "exceptions=created", "maxsize=16MB"]
        extras = self.sometimes(0.7, "check=on") + self.sometimes(0.5, "native=on", "gdb=on")
        self.options += self.sometimes(0.2, "internals=off") or extras
        if "internals=off" in self.options:
            # JVMTI's walk of an overflowing stack takes the JVM 85 MB, which would hide growth too.
            self.flags.append("-Ddeepest=1000")
        self.memory: list[int] = []
        self.stacks_compared = 0

    def __str__(self) -> str:
        way = "attaching" if self.attaches else "from launch"
        return f"JDK {self.jdk.version} {' '.join(self.flags)}, {way}, {','.join(self.options)}"

    def sometimes(self, chance: float, *words: str) -> list[str]:
        return list(words) if self.random.random() < chance else []

    def command(self) -> list[object]:
        jar = self.folder / "premain.jar"
        with zipfile.ZipFile(jar, "w") as archive:
            manifest = "Premain-Class: Soak\nCan-Redefine-Classes: true\n"
            archive.writestr("META-INF/MANIFEST.MF", manifest)
        agent = [] if self.attaches else [product.agent("launch.jfr", ",".join(self.options))]
        return [self.jdk.java, *agent, f"-javaagent:{jar}", *JVM_FLAGS, *self.flags,
                *programs.program("Soak", self.seed)]

    def watch(self, jvm: process.Running, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            assert jvm.poll() is None, f"the JVM ended with {jvm.returncode}:\n{jvm.output}"
            self.memory.append(process.private_bytes(jvm.pid))
            time.sleep(0.1)

    def attach_once(self, jvm: process.Running) -> None:
        flags = [f"--{option}" for option in self.options]
        command = [product.JFRTUI, "record", "--pid", jvm.pid, *flags]
        with process.start(command, cwd=self.folder) as recorder:
            recorder.expect("Ctrl-C stops")
            self.watch(jvm, self.random.uniform(0, 3))
            recorder.send_signal(signal.SIGINT)
            assert recorder.finish() == 0, recorder.output

    def run(self, seconds: float, oracle: oracles.JdkReader, jmc: oracles.JmcReader) -> str:
        with process.start(self.command(), cwd=self.folder) as jvm:
            try:
                jvm.expect("ready")
                end = time.monotonic() + seconds
                while self.attaches and time.monotonic() < end:
                    self.attach_once(jvm)
                    self.watch(jvm, self.random.uniform(0, 0.3))
                self.watch(jvm, end - time.monotonic())
                assert jvm.finish() == 0, jvm.output
            finally:
                output = jvm.output
                (self.folder / "output").write_text(output)

        files = sorted(self.folder.glob("*.jfr"))
        assert files, "nothing was recorded"
        events = sum(self.check_file(file, oracle, jmc) for file in files)
        if not self.attaches:
            self.check_count(files[0], int(re.findall(r"planted=(\d+)", output)[0]), oracle)
        assert self.stacks_compared or "check=on" not in self.options, "no stack was compared"
        return (f"{len(files)} files, {events} events, {self.stacks_compared} stacks compared, "
                f"memory {self.growth_bytes() / 1e6:+.0f} MB")

    def check_file(self, file: Path, oracle: oracles.JdkReader, jmc: oracles.JmcReader) -> int:
        counts = oracle.counts(file)
        assert counts == jmc.counts(file) == product.summary_counts(file), f"readers differ on {file}"
        checks = oracle.events(file, "jfrtui.StackCheck")
        assert not any(check["differing"] for check in checks), f"a wrong stack in {file}"
        self.stacks_compared += max((check["compared"] for check in checks), default=0)
        return sum(counts.values())

    def check_count(self, file: Path, planted: int, oracle: oracles.JdkReader) -> None:
        events = oracle.events(file, "jdk.JavaExceptionThrow", "jfrtui.ExceptionCount")
        named = sum(e.get("count", 1) for e in events if e["thrownClass"] == "Soak$Planted")
        other = sum(e.get("count", 1) for e in events if e["thrownClass"] is None)
        assert named <= planted <= named + other, f"{planted} planted, {named} + {other} recorded"

    def growth_bytes(self) -> int:
        """From the third quarter's lowest reading to the last quarter's."""
        quarter = max(1, len(self.memory) // 4)
        growth = min(self.memory[-quarter:]) - min(self.memory[-2 * quarter :][:quarter])
        assert growth < GROWTH_LIMIT_BYTES, f"memory grew by {growth >> 20} MB"
        return growth
