"""JFR files put together byte by byte, for input that no sound writer would make."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

START_NS = 1_700_000_000 * 10**9
PRIMITIVES = ("boolean", "byte", "char", "short", "int", "long", "float", "double", "java.lang.String")
TIMESTAMP = "jdk.jfr.Timestamp"

# A field is "NAME TYPE", where TYPE ends in * if it is pooled and then in [] if it is an array.
BUILT_INS = {
    TIMESTAMP: ["value java.lang.String"],
    "java.lang.Thread": ["osName java.lang.String", "osThreadId long", "javaName java.lang.String",
                         "javaThreadId long"],
    "java.lang.Class": ["name java.lang.String"],
    "jdk.types.Method": ["type java.lang.Class*", "name java.lang.String", "descriptor java.lang.String"],
    "jdk.types.StackFrame": ["method jdk.types.Method*", "lineNumber int"],
    "jdk.types.StackTrace": ["truncated boolean", "frames jdk.types.StackFrame[]"],
}

Element = tuple[str, dict[str, object], list["Element"]]


def varint(number: int) -> bytes:
    number &= 2**64 - 1
    out = bytearray()
    while number > 0x7F and len(out) < 8:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*out, number])


def varints(*numbers: int) -> bytes:
    return b"".join(map(varint, numbers))


def string(text: str) -> bytes:
    return b"\3" + varint(len(text.encode())) + text.encode()


def utf16(text: str) -> bytes:
    data = text.encode("utf-16-be", "surrogatepass")
    return b"\4" + varints(len(data) // 2, *struct.unpack(f">{len(data) // 2}H", data))


def record(type_id: int, body: bytes) -> bytes:
    size = 4 + len(varint(type_id)) + len(body)
    padded = bytes([size & 0x7F | 0x80, size >> 7 & 0x7F | 0x80, size >> 14 & 0x7F | 0x80, size >> 21])
    return padded + varint(type_id) + body


def metadata(root: Element) -> bytes:
    strings: dict[str, int] = {}

    def index(text: object) -> bytes:
        return varint(strings.setdefault(str(text), len(strings)))

    def encode(element: Element) -> bytes:
        name, attributes, children = element
        pairs = b"".join(index(key) + index(value) for key, value in attributes.items())
        return (index(name) + varint(len(attributes)) + pairs + varint(len(children))
                + b"".join(map(encode, children)))

    tree = encode(root)
    return record(0, varints(0, 0, 1, len(strings)) + b"".join(map(string, strings)) + tree)


@dataclass
class Chunk:
    """Its records are the metadata, then events and checkpoints in the order added."""

    events: dict[str, list[str]]
    structs: dict[str, list[str]] = field(default_factory=dict)
    start_ns: int = START_NS
    frequency: int = 10**9
    first_id: int = 20
    state: int = 0
    metadata_last: bool = False
    records: list[bytes] = field(default_factory=list)
    checkpoint: int = 0  # from the first record, plus one

    def types(self) -> dict[str, list[str]]:
        return {**{name: [] for name in PRIMITIVES}, **BUILT_INS, **self.structs, **self.events}

    def id(self, name: str) -> int:
        return self.first_id + list(self.types()).index(name)

    def add(self, name: str, *values: bytes) -> "Chunk":
        self.records.append(record(self.id(name), b"".join(values)))
        return self

    def pool(self, name: str, entries: Iterable[tuple[int, bytes]]) -> "Chunk":
        """Adds a checkpoint that holds one pool."""
        encoded = [varint(key) + value for key, value in entries]
        here = sum(map(len, self.records)) + 1
        delta = self.checkpoint - here if self.checkpoint else 0
        head = varints(0, 0, delta, 0, 1, self.id(name), len(encoded))
        self.records.append(record(1, head + b"".join(encoded)))
        self.checkpoint = here
        return self

    def field_element(self, text: str) -> Element:
        name, kind = text.split()
        attributes: dict[str, object] = {"name": name, "class": self.id(kind.rstrip("*[]"))}
        if "*" in kind:
            attributes["constantPool"] = "true"
        if "[]" in kind:
            attributes["dimension"] = 1
        ticks: Element = ("annotation", {"class": self.id(TIMESTAMP), "value": "TICKS"}, [])
        return "field", attributes, [ticks] if name == "startTime" else []

    def class_element(self, name: str, fields: Sequence[str]) -> Element:
        attributes: dict[str, object] = {"id": self.id(name), "name": name}
        if name in self.events or name == TIMESTAMP:
            attributes["superType"] = "jdk.jfr.Event" if name in self.events else "java.lang.annotation.Annotation"
        return "class", attributes, [self.field_element(text) for text in fields]

    def __bytes__(self) -> bytes:
        classes = [self.class_element(name, fields) for name, fields in self.types().items()]
        declared = metadata(("root", {}, [("metadata", {}, classes), ("region", {"gmtOffset": 0}, [])]))
        body = b"".join(self.records)
        body_at = 68 if self.metadata_last else 68 + len(declared)
        return header(68 + len(declared) + len(body), self.checkpoint and body_at + self.checkpoint - 1,
                      68 + len(body) if self.metadata_last else 68, self.start_ns, self.frequency,
                      self.state) + (body + declared if self.metadata_last else declared + body)


def header(size: int, checkpoint: int, metadata_at: int, start_ns: int = START_NS,
           frequency: int = 10**9, state: int = 0) -> bytes:
    return struct.pack(">4sHH7qBxxB", b"FLR\0", 2, 1, size, checkpoint, metadata_at, start_ns, 10**9, 0,
                       frequency, state, 1)


def numbered(numbers: Iterable[int], start_ns: int = START_NS, metadata_last: bool = False) -> Chunk:
    """A test.Tick event for each number, that many microseconds into the chunk."""
    chunk = Chunk({"test.Tick": ["startTime long", "number long"]}, start_ns=start_ns,
                  metadata_last=metadata_last)
    for number in numbers:
        chunk.add("test.Tick", varints(number * 1000, number))
    return chunk


def stack_chunk(frame_count: int, descriptor: str = "()V") -> Chunk:
    """One jdk.ExecutionSample on "main", whose frames are lines 1, 2, ... of app.Main.run."""
    chunk = Chunk({"jdk.ExecutionSample": ["startTime long", "sampledThread java.lang.Thread*",
                                           "stackTrace jdk.types.StackTrace*"]})
    frames = b"".join(varints(1, line + 1) for line in range(frame_count))
    chunk.pool("java.lang.Thread", [(1, string("main") + varint(7) + string("main") + varint(1))])
    chunk.pool("java.lang.Class", [(1, string("app/Main"))])
    chunk.pool("jdk.types.Method", [(1, varint(1) + string("run") + string(descriptor))])
    chunk.pool("jdk.types.StackTrace", [(1, b"\0" + varint(frame_count) + frames)])
    return chunk.add("jdk.ExecutionSample", varints(0, 1, 1))


def old_format() -> bytes:
    """Format 0.9: thread "main" (Java id 1) throws one app.Oops, a second after the start."""

    def text(value: str) -> bytes:
        return struct.pack(">H", len(value)) + value.encode()

    def array(*items: bytes) -> bytes:
        return struct.pack(">i", len(items)) + b"".join(items)

    def sized(type_id: int, body: bytes) -> bytes:
        return struct.pack(">ii", 8 + len(body), type_id) + body

    def member(name: str, data: int, content: int = 0, inner: int = 0) -> bytes:
        return text(name) + text(name.title()) + text("") + struct.pack(">xBiii", data, content, inner, 0)

    boolean, u4, u8, utf8, wide, structs = 0, 6, 8, 11, 12, 15
    layouts = array(
        array(member("name", utf8)),
        array(member("thread", u4, 7)),
        array(member("method", u8, 32), member("line", u4)),
        array(member("truncated", boolean), member("frames", structs, inner=2)),
        array(member("class", u8, 10), member("name", utf8), member("signature", utf8)),
        array(member("thrownClass", u8, 10), member("message", wide)),
    )
    pools = [(7, "Thread", u4, 0, struct.pack(">i", 77) + text("main")),
             (8, "JavaThread", u8, 1, struct.pack(">qi", 1, 77)),
             (9, "StackTrace", u8, 3, struct.pack(">q?", 5, False) + array(struct.pack(">qi", 3, 42))),
             (10, "Class", u8, 0, struct.pack(">q", 2) + text("app/Oops")),
             (32, "Method", u8, 4, struct.pack(">qq", 3, 2) + text("raise") + text("()V"))]
    event_type = (struct.pack(">i", 100) + text("Exception") + text("") + text("java/exception_throw")
                  + struct.pack(">????ii", False, True, True, False, 5, 0))
    producer = (bytes(4) + text("JDK") + text("") + text("http://www.oracle.com/hotspot/jdk/") + array()
                + layouts + array(event_type)
                + array(*(struct.pack(">i", number) + text(name) + text("") + struct.pack(">Bi", key, layout)
                          for number, name, key, layout, _ in pools)))
    event = sized(100, struct.pack(">qiqqi", 3000, 77, 5, 2, 2) + "n\xf6".encode("utf-16-be"))
    checkpoint = sized(1, struct.pack(">qq", 4000, 0)
                       + b"".join(struct.pack(">i", pool[0]) + array(pool[4]) for pool in pools))
    clock = struct.pack(">5q", START_NS // 10**6, START_NS // 10**6 + 2000, 2000, 1000, 16 + len(event))
    return (b"FLR\0" + struct.pack(">HHq", 0, 9, 16 + len(event + checkpoint)) + event + checkpoint
            + sized(0, array(producer) + clock))
