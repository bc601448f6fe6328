"""The JVM flags that start each recorder. All write x.jfr."""

from pathlib import Path

from support import product, programs

OURS, ASYNC, FLIGHT = "jfrtui", "async-profiler", "Flight Recorder"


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
    Path("exceptions.jfc").write_text(
        '<configuration version="2.0"><event name="jdk.JavaExceptionThrow">'
        + "".join(f'<setting name="{name}">{value}</setting>' for name, value in settings.items())
        + "</event></configuration>"
    )
    event = "java.lang.Throwable.<init>"
    return by_default() | {
        ASYNC: [f"-agentpath:{programs.async_profiler()}=start,event={event},file=x.jfr"],
        FLIGHT: ["-XX:StartFlightRecording=filename=x.jfr,settings=exceptions.jfc",
                 "-XX:FlightRecorderOptions:stackdepth=512"],
    }
