"""The JDK's and JMC's readers, each in one JVM that serves any number of files."""

import json
import subprocess
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from . import jdks, libraries, programs

Self = TypeVar("Self", bound="Reader")


class Unreadable(AssertionError):
    """The reader refused the file."""


class Frame(NamedTuple):
    method: str  # "java.lang.String.length"
    line: int
    bci: int
    type: str
    descriptor: str


class Stack(tuple[Frame, ...]):
    """Frames from the top down."""

    truncated: bool

    @property
    def methods(self) -> list[str]:
        return [frame.method for frame in self]


class Event(dict[str, Any]):
    """Fields by name. Times are nanoseconds (instants since 1970), a class or method is its
    dotted name, a stack trace is a Stack, and any other structure, such as a thread, is a dict."""

    type: str


class Reader:
    """Speaks to a subclass of java/Oracle.java."""

    def __init__(self, jdk: jdks.Jdk, main: str, classpath: str = "") -> None:
        classes = programs.compiled(Path(__file__).parent / f"java/{main}.java", classpath)
        self.process = subprocess.Popen(
            [jdk.java, "-Xmx4g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Duser.language=en",
             "-cp", f"{classes}:{classpath}", main],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
        )

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()

    def ask(self, verb: str, file: Path | str, *arguments: str) -> Any:
        assert self.process.stdin and self.process.stdout
        print(verb, Path(file).absolute(), *arguments, sep="\t", file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise Unreadable(f"{type(self).__name__} cannot read {file}: {reply['error']}")
        return reply["value"]

    def counts(self, file: Path | str) -> dict[str, int]:
        """Reads every event. Types without events are left out."""
        return dict(self.ask("counts", file))


class JdkReader(Reader):
    """jdk.jfr.consumer.RecordingFile of the given JDK."""

    def __init__(self, jdk: jdks.Jdk) -> None:
        super().__init__(jdk, "JdkReader")

    def events(self, file: Path | str, *types: str) -> list[Event]:
        """The events of these types, or of all, in the file's order."""
        reply = self.ask("events", file, *types)
        stacks = []
        for truncated, frames in reply["stacks"]:
            stacks.append(Stack(Frame(*frame) for frame in frames))
            stacks[-1].truncated = truncated
        events = []
        for name, fields in reply["events"]:
            events.append(Event(fields))
            events[-1].type = name
            if fields.get("stackTrace") is not None:
                events[-1]["stackTrace"] = stacks[fields["stackTrace"]]
        return events

    def in_time(self, file: Path | str, *types: str) -> list[Event]:
        """The same in order of time. Within a flush, the file has them by buffer."""
        return sorted(self.events(file, *types), key=itemgetter("startTime"))


class Finding(NamedTuple):
    severity: str  # OK, INFO, WARNING, NA or IGNORE
    text: str


class JmcReader(Reader):
    """JDK Mission Control's parser and rules."""

    def __init__(self) -> None:
        super().__init__(jdks.newest(), "JmcReader", libraries.classpath(*libraries.JMC))

    def rules(self, file: Path | str, *ids: str) -> dict[str, Finding]:
        """The finding of each rule with one of these ids, or of every rule."""
        return {rule: Finding(*found) for rule, found in self.ask("rules", file, *ids).items()}
