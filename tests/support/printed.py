"""What `jfrtui print --jsonl` gives."""

import json
from typing import Any

from .product import jfrtui


def values_of(output: str) -> list[dict[str, Any]]:
    return [json.loads(line)["values"] for line in output.splitlines()]


def numbers_of(output: str) -> list[int]:
    return [values["number"] for values in values_of(output)]


def printed(*arguments: object, status: int = 0) -> list[dict[str, Any]]:
    return values_of(jfrtui("print", "--jsonl", *arguments, status=status).stdout)
