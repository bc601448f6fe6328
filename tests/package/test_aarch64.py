"""The agent, cross-built, in Debian's arm64 JDK under qemu-user."""

import platform
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support import jdks, process, programs
from support.cache import ROOT, cached

COMPILER = "aarch64-linux-gnu-gcc"
PACKAGES = ["openjdk-17-jre-headless", "libc6", "libstdc++6", "libgcc-s1", "zlib1g", "liblz4-dev",
            "libiberty-dev"]
pytestmark = pytest.mark.skipif(
    "Debian" not in platform.freedesktop_os_release()["NAME"]
    or not (shutil.which(COMPILER) and shutil.which("qemu-aarch64")),
    reason="needs Debian with gcc-aarch64-linux-gnu and qemu-user")


def unpack_packages(folder):
    """With package lists of its own, so that the system gains no architecture."""
    (folder / "lists/partial").mkdir(parents=True)
    settings = ["APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::Cache={folder}",
                f"Dir::State::Lists={folder}/lists", "Dir::State::status=/dev/null"]
    apt = ["apt-get", *(f"-o{setting}" for setting in settings)]
    process.run([*apt, "update"])
    process.run([*apt, "download", *PACKAGES], cwd=folder)
    for package in folder.glob("*.deb"):
        process.run(["dpkg-deb", "--extract", package, folder / "root"])


def test_exceptions_and_depth_come_through_plain_jvmti(oracle, jmc):
    root = cached("arm64", PACKAGES, unpack_packages) / "root"
    libraries = root / "usr/lib/aarch64-linux-gnu"
    process.run(["cmake", "-GNinja", "-S", ROOT, "-B", "build", "-DBUILD_TESTING=OFF",
                 "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
                 f"-DCMAKE_C_COMPILER={COMPILER}", f"-DJAVA_HOME={jdks.oldest(since=17).home}",
                 f"-DLZ4_ARCHIVE={libraries}/liblz4.a",
                 f"-DCMAKE_C_FLAGS=-L{libraries} -idirafter /usr/include"])
    process.run(["cmake", "--build", "build", "--target", "jfrtui-agent"])
    java = ["qemu-aarch64", "-L", root, root / "usr/lib/jvm/java-17-openjdk-arm64/bin/java",
            f"-agentpath:{Path('build/lib/libjfrtui-agent.so').absolute()}"]

    process.run([*java, *programs.program("Service")], input="250\n")
    thrown = Counter(e["thrownClass"] for e in oracle.events("recording.jfr", "jdk.JavaExceptionThrow"))
    assert thrown["Service$Refusal"] == 250
    assert "deoptimizations" in {e["probe"] for e in oracle.events("recording.jfr", "jfrtui.Notice")}

    process.run([*java, *programs.program("Recursion", "hold", 1000, 3000)])
    assert max(e["depth"] for e in oracle.events("recording.jfr", "jfrtui.StackDepth")) == 1000
    assert jmc.counts("recording.jfr") == oracle.counts("recording.jfr")
