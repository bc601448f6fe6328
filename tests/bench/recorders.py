"""What starts each recorder. All write x.jfr."""

from pathlib import Path

from support import product, programs

OURS, ASYNC, FLIGHT = "jfrtui", "async-profiler", "Flight Recorder"
Commands = tuple[list[object], list[object]]


def by_default() -> dict[str, list[str]]:
    return {
        "bare": [],
        OURS: [product.agent("x.jfr")],
        ASYNC: [f"-agentpath:{programs.async_profiler()}=start,event=cpu,file=x.jfr"],
        FLIGHT: ["-XX:StartFlightRecording=filename=x.jfr"],
    }


def for_exceptions() -> dict[str, list[str]]:
    """The peers record only exceptions, while ours keeps everything on."""
    settings = {"enabled": "true", "stackTrace": "true", "throttle": "off"}
    file = Path("exceptions.jfc").absolute()
    file.write_text(
        '<configuration version="2.0"><event name="jdk.JavaExceptionThrow">'
        + "".join(f'<setting name="{name}">{value}</setting>' for name, value in settings.items())
        + "</event></configuration>"
    )
    event = "java.lang.Throwable.<init>"
    return by_default() | {
        ASYNC: [f"-agentpath:{programs.async_profiler()}=start,event={event},file=x.jfr"],
        FLIGHT: [f"-XX:StartFlightRecording=filename=x.jfr,settings={file}",
                 "-XX:FlightRecorderOptions:stackdepth=512"],
    }


def start_and_stop() -> dict[str, Commands]:
    """jattach's arguments."""
    file = Path("x.jfr").absolute()
    ours: list[object] = ["load", product.AGENT, "true"]
    theirs: list[object] = ["load", programs.async_profiler(), "true"]
    return {
        "bare": (["printflag", "UseG1GC"], ["printflag", "UseG1GC"]),
        OURS: ([*ours, f"file={file}"], [*ours, "stop"]),
        ASYNC: ([*theirs, f"start,event=cpu,file={file}"], [*theirs, "stop"]),
        FLIGHT: (["jcmd", f"JFR.start name=x filename={file}"], ["jcmd", "JFR.stop name=x"]),
    }
