"""The JDKs on this machine. JFRTUI_JDKS=17,25 limits them."""

import functools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from .cache import CACHE, cached
from .process import run

VERSIONS = (8, 11, 17, 21, 25)
COLLECTORS = ("Serial", "Parallel", "G1", "Z")


@dataclass(frozen=True)
class Jdk:
    version: int
    home: Path

    def tool(self, name: str) -> Path:
        return self.home / "bin" / name

    @property
    def java(self) -> Path:
        return self.tool("java")

    @property
    def libjvm(self) -> Path:
        return next(self.home.glob("**/server/libjvm.so"))

    def has_collector(self, name: str) -> bool:
        return self.version >= {"Z": 11, "Shenandoah": 17}.get(name, 8)

    def collector_flags(self, name: str) -> list[str]:
        unlock = ["-XX:+UnlockExperimentalVMOptions"] if name == "Z" and self.version < 15 else []
        return [*unlock, f"-XX:+Use{name}GC"]

    def stripped(self) -> "Jdk":
        """A copy whose libjvm has no symbol table, as some distributions ship it."""

        def make(folder: Path) -> None:
            unused = shutil.ignore_patterns("src.zip", "jmods", "man", "legal", "docs", "*.debug*")
            home = folder / "jdk"
            shutil.copytree(self.home, home, ignore=unused, ignore_dangling_symlinks=True)
            run(["strip", Jdk(self.version, home).libjvm])

        inputs = (self.home, self.libjvm.stat().st_mtime)
        return Jdk(self.version, cached(f"stripped{self.version}", inputs, make) / "jdk")


@functools.cache
def installed() -> dict[int, Jdk]:
    """One JDK for each version, oldest first. Those in the cache win over the system's."""
    homes = [*CACHE.glob("jdks/*/lib/jvm"), *CACHE.glob("jdks/*"), *Path("/usr/lib/jvm").glob("*")]
    jdks: dict[int, Jdk] = {}
    for home in homes:
        # Not every build has a `release` file, but each states its class-file version here.
        header = home / "include/classfile_constants.h"
        if header.exists() and (home / "bin/javac").exists():
            version = int(re.findall(r"MAJOR_VERSION (\d+)", header.read_text())[0]) - 44
            jdks.setdefault(version, Jdk(version, home.resolve()))
    return dict(sorted(jdks.items()))


def found() -> dict[int, Jdk]:
    """The JDKs to test on."""
    wanted = [int(v) for v in os.environ.get("JFRTUI_JDKS", "").split(",") if v] or VERSIONS
    return {version: jdk for version, jdk in installed().items() if version in wanted}


def describe() -> str:
    lines = [f"JDK {v}: {found()[v].home}" if v in found() else f"JDK {v}: skipped" for v in VERSIONS]
    hint = [] if len(found()) == len(VERSIONS) else ["`./dev jdks` fetches the missing ones."]
    return "\n".join(lines + hint)


def newest() -> Jdk:
    return installed()[max(installed())]


def oldest(since: int = 8) -> Jdk:
    return installed()[min(version for version in installed() if version >= since)]
