import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedObject;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/** Reads recordings with the JDK's own parser. The verbs are "counts" and "events". */
public final class JdkReader extends Oracle {
    private static final int MAX_NESTING = 8; // Old-object samples refer to each other in cycles.

    private final Map<RecordedStackTrace, Integer> stackIndexes = new IdentityHashMap<>();
    private final List<Object> stacks = new ArrayList<>();

    public static void main(String[] args) throws IOException {
        new JdkReader().serve();
    }

    @Override
    Object answer(String verb, File file, List<String> types) throws IOException {
        stackIndexes.clear();
        stacks.clear();
        Map<String, Long> counts = new TreeMap<>();
        List<Object> events = new ArrayList<>();
        try (RecordingFile recording = new RecordingFile(file.toPath())) {
            while (recording.hasMoreEvents()) {
                RecordedEvent event = recording.readEvent();
                String type = event.getEventType().getName();
                counts.merge(type, 1L, Long::sum);
                if (verb.equals("events") && (types.isEmpty() || types.contains(type))) {
                    events.add(Arrays.asList(type, fields(event, 0)));
                }
            }
        }
        if (verb.equals("counts")) return counts;
        Map<String, Object> reply = new TreeMap<>();
        reply.put("stacks", stacks);
        reply.put("events", events);
        return reply;
    }

    private Map<String, Object> fields(RecordedObject object, int nesting) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (ValueDescriptor field : object.getFields()) {
            String name = field.getName();
            if (field.getAnnotation(Timestamp.class) != null) {
                Instant instant = object.getInstant(name);
                fields.put(name, nanos(instant.getEpochSecond(), instant.getNano()));
            } else if (field.getAnnotation(Timespan.class) != null) {
                Duration duration = object.getDuration(name);
                fields.put(name, nanos(duration.getSeconds(), duration.getNano()));
            } else {
                fields.put(name, plain(object.getValue(name), nesting + 1));
            }
        }
        return fields;
    }

    /** "Forever" does not fit in a long. */
    private static BigInteger nanos(long seconds, int nanos) {
        return BigInteger.valueOf(seconds).multiply(BigInteger.valueOf(1_000_000_000)).add(BigInteger.valueOf(nanos));
    }

    private Object plain(Object value, int nesting) {
        if (value instanceof RecordedClass) return ((RecordedClass) value).getName();
        if (value instanceof RecordedMethod) return name((RecordedMethod) value);
        if (value instanceof RecordedStackTrace) return stackIndexes.computeIfAbsent((RecordedStackTrace) value, this::addStack);
        if (value instanceof RecordedObject) return nesting < MAX_NESTING ? fields((RecordedObject) value, nesting) : null;
        if (!(value instanceof Object[])) return value;
        List<Object> elements = new ArrayList<>();
        for (Object element : (Object[]) value) elements.add(plain(element, nesting));
        return elements;
    }

    private int addStack(RecordedStackTrace stack) {
        List<Object> frames = new ArrayList<>();
        for (RecordedFrame frame : stack.getFrames()) {
            RecordedMethod method = frame.getMethod();
            frames.add(Arrays.asList(name(method), frame.getLineNumber(), frame.getBytecodeIndex(), frame.getType(),
                    method == null ? null : method.getDescriptor()));
        }
        stacks.add(Arrays.asList(stack.isTruncated(), frames));
        return stacks.size() - 1;
    }

    private static String name(RecordedMethod method) {
        if (method == null) return null;
        return (method.getType() == null ? null : method.getType().getName()) + "." + method.getName();
    }
}
