/* HotSpot's reasons for leaving compiled code, and the recorder's causes, in plain words. */
#include "analysis/reports.h"

static const struct {
    const char *prefix; /* the first that fits wins */
    const char *meaning;
} reasons[] = {
    {"unstable_", "A branch that had never been taken was taken. Normal while warming up."},
    {"class_check", "A call or cast met a class that it had not seen before. Normal a few times; "
                    "more often, the code sees ever new types."},
    {"speculate_class", "A value was not of the class that the JIT had guessed from its callers. "
                        "Normal a few times."},
    {"bimorphic", "A call compiled for one or two classes met another. Normal once or twice; the "
                  "call then stays virtual."},
    {"null_check", "A reference that had never been null was null. Normal once; more often, "
                   "NullPointerExceptions are thrown here."},
    {"null_assert", "A value that had always been null was not. Normal while classes load."},
    {"speculate_null", "The JIT's guess about a null was wrong. Normal a few times."},
    {"range_check", "An array index was out of bounds, or might have been. Normal once; more "
                    "often, exceptions steer the code."},
    {"array_check", "An array store met an unexpected element type. Normal once."},
    {"div0_check", "A division by zero. Not normal unless the program means to catch it."},
    {"profile_predicate", "A check that the profile let the JIT move out of a loop failed. Normal "
                          "a few times."},
    {"predicate", "A check that the JIT had moved out of a loop failed. Normal a few times."},
    {"auto_vectorization", "A vectorized loop met arrays that it was not made for. Normal once."},
    {"loop_limit_check", "A loop's limit came near integer overflow. Normal once."},
    {"unloaded", "The code reached a class that was not loaded when it was compiled. Normal "
                 "while starting."},
    {"uninitialized", "The code reached a class that was not yet initialized. Normal while "
                      "starting; often, a hot loop runs in a static initializer."},
    {"initialized", "A class finished initializing after its user was compiled. Normal."},
    {"unreached", "The code reached a place that had never run. Normal while warming up."},
    {"unhandled", "The JIT could not compile this bytecode. Rare; it costs if the method is hot."},
    {"intrinsic", "A built-in version of a JDK method met a case that it leaves to Java code. "
                  "Normal a few times."},
    {"constraint", "A condition that the JIT relied on stopped holding. Normal a few times."},
    {"age", "The code was compiled long ago and is being profiled again. Normal."},
    {"tenured", "The code was compiled long ago and is being profiled again. Normal."},
    {"invalidated", "A newly loaded class, or another change, broke an assumption while the "
                    "method ran. Normal while classes load."},
    {"code_patching", "Quickly compiled code reached a field or class that it could not link in "
                      "place. Normal while starting."},
    {"jfrtui_", "The recorder caused this, not the program."},
};

const char *deopt_reason_meaning(const char *reason)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (g_str_has_prefix(reason, reasons[i].prefix))
            return reasons[i].meaning;
    return "The compiled code could not go on, and the interpreter took over. Normal a few times.";
}
