"""Programs to record. Each function gives the arguments that follow `java` and its flags."""

import platform
import re
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from . import jdks, libraries
from .cache import ROOT, cached
from .process import run

PROGRAMS = ROOT / "testdata/programs"


def compiled(source: Path, classpath: str = "") -> Path:
    """The classes of one source file, and of the files beside it that it names.

    The oldest JDK compiles it, unless a comment in it says "Needs JDK N".
    """
    text = source.read_text()
    needs = re.search(r"Needs JDK (\d+)", text)
    jdk = jdks.oldest(since=int(needs[1]) if needs else 8)
    words = set(re.findall(r"\w+", text))
    named = [path.read_text() for path in sorted(source.parent.glob("*.java")) if path.stem in words]

    def make(folder: Path) -> None:
        run([jdk.tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-encoding", "UTF-8", "-d", folder,
             "-cp", classpath or folder, "-sourcepath", source.parent, source])

    return cached(source.stem, (text, named, jdk.version, classpath), make)


def classes(name: str) -> Path:
    """The folder of classes for testdata/programs/NAME.java."""
    return compiled(PROGRAMS / f"{name}.java")


def program(name: str, *arguments: object) -> list[str]:
    """testdata/programs/NAME.java, in the unnamed package or the one that it declares."""
    package = re.search(r"^package (.*);", (PROGRAMS / f"{name}.java").read_text(), re.MULTILINE)
    main = f"{package[1]}.{Path(name).name}" if package else Path(name).name
    return ["-cp", str(classes(name)), main, *map(str, arguments)]


def spring_boot_jar() -> Path:
    source = ROOT / "testdata/spring-boot"

    def make(folder: Path) -> None:
        shutil.copytree(source, folder, dirs_exist_ok=True)
        libraries.maven(folder, "compile", "jar:jar", "spring-boot:repackage")

    texts = [path.read_text() for path in sorted(source.rglob("*")) if path.is_file()]
    return cached("spring-boot", texts, make) / "target/shop.jar"


def spring_boot(serve: bool = False) -> list[str]:
    """A web shop for JDK 17 and later, which prints "ready on PORT".

    It answers a few requests of its own and exits; with `serve`, when its standard input closes.
    """
    return ["-jar", str(spring_boot_jar()), *(["serve"] if serve else [])]


def javac(jdk: jdks.Jdk, output: Path = Path("javac-output"), files: Sequence[Path] = ()) -> list[str]:
    """That JDK's compiler, on `files` or else on the 130 or so of Apache Commons Lang."""

    def make(folder: Path) -> None:
        plugin = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
        artifact = "org.apache.commons:commons-lang3:3.3.2:jar:sources"
        libraries.maven(folder, f"{plugin}:copy", f"-Dartifact={artifact}", "-DoutputDirectory=.")
        shutil.unpack_archive(next(folder.glob("*.jar")), folder, "zip")

    sources = sorted(map(str, files or cached("commons-lang", "3.3.2", make).rglob("*.java")))
    output.mkdir(exist_ok=True)
    tools = ["-cp", str(jdk.home / "lib/tools.jar")] if jdk.version == 8 else []
    flags = ["-nowarn", "-proc:none", "-encoding", "ISO-8859-1", "-d", str(output)]
    return [*tools, "com.sun.tools.javac.Main", *flags, *sources]


def groovy() -> list[str]:
    script = PROGRAMS / "orders.groovy"
    return ["-cp", libraries.classpath(*libraries.GROOVY), "groovy.ui.GroovyMain", str(script)]


def clojure() -> list[str]:
    expression = "(println (reduce + (map #(try (/ 60 %) (catch Exception e 0)) (range -5 6))))"
    return ["-cp", libraries.classpath(*libraries.CLOJURE), "clojure.main", "-e", expression]


def tomcat(requests: int = 50) -> list[str]:
    """Starts Tomcat on loopback, sends it that many requests, and stops it."""
    classpath = libraries.classpath(*libraries.TOMCAT)
    folder = compiled(PROGRAMS / "TomcatServer.java", classpath)
    return ["-cp", f"{folder}:{classpath}", "TomcatServer", str(requests)]


def async_profiler() -> Path:
    """The path of libasyncProfiler.so."""
    system = {"x86_64": "linux-x64", "aarch64": "linux-arm64"}[platform.machine()]
    member = f"{system}/libasyncProfiler.so"

    def make(folder: Path) -> None:
        with zipfile.ZipFile(libraries.jars(*libraries.ASYNC_PROFILER)[0]) as jar:
            jar.extract(member, folder)

    return cached("libasyncProfiler", libraries.ASYNC_PROFILER, make) / member
