"""Java libraries from Maven Central, each fetched once with its dependencies."""

import os
from pathlib import Path

from . import jdks
from .cache import CACHE, cached
from .process import run

JMC = ("org.openjdk.jmc:flightrecorder.rules.jdk:9.1.2",)
ASYNC_PROFILER = ("tools.profiler:async-profiler:4.6",)
# These three run on JDK 8 to 25.
GROOVY = ("org.apache.groovy:groovy:4.0.28",)
TOMCAT = ("org.apache.tomcat.embed:tomcat-embed-core:9.0.108",)
CLOJURE = ("org.clojure:clojure:1.12.0",)


def maven(folder: Path, *goals: str) -> None:
    repository = f"-Dmaven.repo.local={CACHE / 'maven'}"
    environment = {**os.environ, "JAVA_HOME": str(jdks.oldest(since=17).home)}
    run(["mvn", "--batch-mode", "--quiet", repository, *goals], cwd=folder, env=environment)


def jars(*coordinates: str) -> list[Path]:
    """The jars of each GROUP:ARTIFACT:VERSION and of all that it needs."""

    def make(folder: Path) -> None:
        template = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
        needs = "".join(
            f"<dependency>{template.format(*each.split(':'))}</dependency>" for each in coordinates
        )
        (folder / "pom.xml").write_text(
            f"<project><modelVersion>4.0.0</modelVersion>{template.format('t', 't', '1')}"
            f"<dependencies>{needs}</dependencies></project>"
        )
        plugin = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
        maven(folder, f"{plugin}:copy-dependencies", "-DoutputDirectory=.")

    return sorted(cached(coordinates[0].split(":")[1], coordinates, make).glob("*.jar"))


def classpath(*coordinates: str) -> str:
    return ":".join(map(str, jars(*coordinates)))
