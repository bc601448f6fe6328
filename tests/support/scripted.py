"""Recordings written event by event through jfr-writer, and the views of them as data."""

import json
import subprocess
from pathlib import Path
from typing import Any

from . import product

MS = 1_000_000
S = 1000 * MS
START_EPOCH_MS = 1_700_000_000_000  # 2023-11-14T22:13:20Z, as in tools/viewer_scripted.c

# Each type's fields after startTime, as NAME:KIND.
THROW = "eventThread:thread stackTrace:stack message:string thrownClass:class"
TIMED = "duration:span eventThread:thread"
TYPES = {
    "jdk.JVMInformation": "jvmName:string jvmVersion:string javaArguments:string jvmStartTime:epoch",
    "jdk.ActiveSetting": "id:typeid name:string value:string",
    "jdk.JavaExceptionThrow": THROW,
    "jdk.JavaErrorThrow": THROW,
    "jdk.Deoptimization": "eventThread:thread stackTrace:stack compileId:long method:method "
    "lineNumber:long reason:string action:string",
    "jdk.ExecutionSample": "sampledThread:thread stackTrace:stack state:string",
    "profiler.WallClockSample": "sampledThread:thread stackTrace:stack state:string samples:long",
    "jdk.ObjectAllocationSample": "eventThread:thread stackTrace:stack weight:bytes",
    "jdk.SafepointBegin": f"{TIMED} safepointId:long",
    "jdk.ExecuteVMOperation": f"{TIMED} operation:string safepoint:boolean safepointId:long",
    "jdk.GCPhasePause": f"{TIMED} gcId:long name:string",
    "jdk.GarbageCollection": f"{TIMED} gcId:long name:string cause:string sumOfPauses:span",
    "jdk.ClassLoad": "eventThread:thread loadedClass:class",
    "jdk.Compilation": f"{TIMED} method:method compileLevel:long succeded:boolean codeSize:bytes",
    "jdk.CPULoad": "jvmUser:share jvmSystem:share",
    "jdk.DataLoss": "amount:bytes",
    "jfrtui.ExceptionCount": "thrownClass:class stackTrace:stack count:long",
    "jfrtui.ExceptionsOmitted": "thrownClass:class stackTrace:stack",
    "jfrtui.FrameDeoptimization": "eventThread:thread stackTrace:stack method:method cause:string",
    "jfrtui.StackDepth": "eventThread:thread stackTrace:stack depth:long state:string weight:span",
    "jfrtui.MaxStackDepth": "eventThread:thread stackTrace:stack depth:long exact:boolean",
    "jfrtui.StackUsage": "eventThread:thread used:bytes size:bytes",
    "jfrtui.SafepointStall": f"{TIMED} stackTrace:stack operation:string countedLoop:boolean",
    "jfrtui.Phase": "name:string",
    "jfrtui.Notice": "probe:string text:string",
    "jfrtui.Gap": "duration:span probe:string",
    "shop.Order": f"{TIMED} id:long customer:string size:bytes",
}
ESCAPES = {ord("\\"): "\\\\", ord("\t"): "\\t", ord("\n"): "\\n"}


class Script:
    """A process that runs for `length`. A stack is one string of frames, innermost first."""

    def __init__(self, main: str = "com.shop.App", ours: bool = True, length: int = 10 * S) -> None:
        self.lines: list[str] = []
        self.length = length
        self.safepoints = 0
        self.add("jdk.JVMInformation", 0, jvmName="OpenJDK 64-Bit Server VM", javaArguments=main,
                 jvmVersion="OpenJDK 64-Bit Server VM (17.0.15+6)", jvmStartTime=START_EPOCH_MS)
        if ours:
            self.declare("jfrtui.ExceptionCount", "jdk.JavaExceptionThrow", "jdk.Deoptimization",
                         "jdk.SafepointBegin")

    def add(self, event: str, time: int, /, **values: object) -> "Script":
        values = {"eventThread": "main", "sampledThread": "main", **values}
        fields = [f"startTime:time:{time}"]
        for field in TYPES[event].split():
            value = values.get(field.split(":")[0], "")
            fields.append(f"{field}:{str(int(value) if isinstance(value, bool) else value).translate(ESCAPES)}")
        self.lines.append("\t".join([event, *fields]))
        return self

    def declare(self, *events: str) -> "Script":
        for event in events:
            self.add(event, 0)
            self.lines[-1] = "?" + self.lines[-1]
        return self

    def setting(self, event: str, **values: object) -> "Script":
        self.declare(event)
        for name, value in values.items():
            self.add("jdk.ActiveSetting", 0, id=event, name=name, value=value)
        return self

    def next_chunk(self, time: int) -> "Script":
        self.lines.append(str(time))
        return self

    def throw(self, thrown: str, stack: str, count: int = 1, at: int = S, **values: object) -> "Script":
        for i in range(count):
            self.add("jdk.JavaExceptionThrow", at + i, thrownClass=thrown, stackTrace=stack, **values)
        return self

    def trap(self, site: str, compile_id: int, reason: str = "unstable_if",
             action: str = "reinterpret", count: int = 1) -> "Script":
        method, line = site.split(":")
        for _ in range(count):
            self.add("jdk.Deoptimization", S + len(self.lines), stackTrace=site, method=method,
                     lineNumber=line, compileId=compile_id, reason=reason, action=action)
        return self

    def sample(self, at: int, weight: int, stack: str, state: str = "RUNNABLE",
               thread: str = "main") -> "Script":
        return self.add("jfrtui.StackDepth", at, eventThread=thread, stackTrace=stack, weight=weight,
                        depth=len(stack.split()), state=f"STATE_{state}")

    def safepoint(self, at: int, wait: int, work: int, operation: str = "ThreadDump") -> "Script":
        self.safepoints += 1
        self.add("jdk.SafepointBegin", at, duration=wait, safepointId=self.safepoints)
        return self.add("jdk.ExecuteVMOperation", at + wait, duration=work, operation=operation,
                        safepoint=True, safepointId=self.safepoints)

    def phase(self, at: int, name: str) -> "Script":
        return self.add("jfrtui.Phase", at, name=name)

    def write(self, name: str = "scripted.jfr") -> Path:
        text = "\n".join([*self.lines, str(self.length), ""])
        with open(name, "wb") as file:
            subprocess.run([product.tool("viewer_scripted")], input=text.encode(), stdout=file, check=True)
        return Path(name).absolute()


def view(name: str, source: Script | Path, *flags: object) -> dict[str, Any]:
    """`jfrtui view NAME --format json`."""
    file = source.write() if isinstance(source, Script) else source
    return dict(json.loads(product.jfrtui("view", name, "--format", "json", *flags, file).stdout))


def cells(rows: list[dict[str, Any]], *keys: str) -> list[tuple[Any, ...]]:
    return [tuple(row.get(key) for key in keys) for row in rows]
