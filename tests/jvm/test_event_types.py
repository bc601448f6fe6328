"""docs/event-types.md lists exactly the event types and fields that the agent declares."""

import re

from support import jdks, process, product, programs
from support.cache import ROOT

PAGE = (ROOT / "docs/event-types.md").read_text()


def declared(options):
    """Each event type's fields, as the JDK reads them."""
    jdk = jdks.newest()
    run = product.record(jdk, programs.program("HelloWorld"), options)
    text = process.run([jdk.tool("jfr"), "metadata", run.file]).stdout
    types = re.findall(r'^@Name\("(.*)"\)\n(?:@.*\n)*class \w+ extends jdk.jfr.Event \{\n((?:.*\n)*?)\}', text, re.M)
    return {name: re.findall(r"^  \w\S* (\w+);", body, re.MULTILINE) for name, body in types}


def test_the_manual_has_every_event_type_with_its_fields_in_order():
    written, _, never_written = PAGE.partition("## Declared but never written")
    rows = re.findall(r"^\| `((?:jdk|jfrtui)\.\w+)` \|(.*?)\|", written, re.MULTILINE)
    documented = {name: ["startTime", *re.findall(r"`(\w+)`", fields)] for name, fields in rows}
    unused = set(re.findall(r"`(jdk\.\w+)`", never_written))

    types = declared("") | declared("exceptions=thrown,check=on,native=on")

    assert unused <= set(types)
    assert documented == {name: fields for name, fields in types.items() if name not in unused}
