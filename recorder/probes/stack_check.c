/* Under check=on, records how the walker's stacks compared with JVMTI's. */
#include "journal/stacks.h"
#include "journal/types.h"
#include "probes/probe.h"

static struct jfr_type event_check = {
    .name = "jfrtui.StackCheck",
    .kind = JFR_EVENT,
    .label = "Stack Check",
    .description = "Counts since the recording began",
    CATEGORY("Flight Recorder"),
    JFR_FIELDS(FIELD_START_TIME, {"compared", &jfr_long, "Compared"},
               {"differing", &jfr_long, "Differing"}),
};

static void prepare(void)
{
    if (session.options.check)
        journal_declare(&event_check);
}

static void tick(int64_t now)
{
    if (session.options.check)
        JOURNAL_RECORD(&event_check, {.integer = now}, {.key = stack_checks.compared},
                       {.key = stack_checks.differing});
}

const struct probe stack_check_probe = {.prepare = prepare, .tick = tick};
