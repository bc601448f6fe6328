"""What the tests of the exception probe ask of a recording."""

import re
from collections import Counter
from pathlib import Path

from .oracles import Event, JdkReader

TYPES = ("jdk.JavaExceptionThrow", "jdk.JavaErrorThrow")


def thrown(oracle: JdkReader, file: Path | str, class_name: str = "") -> list[Event]:
    """In order of time, the exceptions whose class has this in its name."""
    return [event for event in oracle.in_time(file, *TYPES) if class_name in event["thrownClass"]]


def totals(oracle: JdkReader, file: Path | str) -> Counter[str | None]:
    """By simple class name, those written singly and those only counted."""
    counts: Counter[str | None] = Counter()
    for event in oracle.events(file, *TYPES, "jfrtui.ExceptionCount"):
        name = event["thrownClass"]
        counts[name and re.split(r"[.$]", name)[-1]] += event.get("count", 1)
    return counts


def printed_numbers(output: str) -> dict[str, int]:
    """The last number that a program printed for each NAME=NUMBER."""
    return {name: int(number) for name, number in re.findall(r"(\w+)=(\d+)", output)}
