#include "options.h"

#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <stdio.h>
#include <string.h>

static struct options options;
static char error[OPTION_ERROR_BYTES];

Test(options, every_default_is_a_valid_value)
{
    for (const struct option_info *option = option_table; option->name; option++) {
        char text[100];
        snprintf(text, sizeof text, "%s=%s", option->name, option->initial);
        cr_expect(options_parse(text, &options, error), "%s", error);
    }
}

Test(options, numbers_take_fractions_and_units)
{
    cr_assert(options_parse("interval=1.5ms,duration=2m,maxsize=1.5GB", &options, error));
    cr_expect(eq(i64, options.interval_ns, 1500000));
    cr_expect(eq(i64, options.duration_ns, 120000000000));
    cr_expect(eq(i64, options.max_bytes, 1610612736));
}

Test(options, a_doubled_comma_is_part_of_the_value)
{
    cr_assert(options_parse("file=a,,b=c.jfr,messages=off,", &options, error));
    cr_expect(eq(str, options.file, "a,b=c.jfr"));
    cr_expect(eq(i64, options.messages, 0));
}

Test(options, a_wrong_value_is_refused_by_name)
{
    const char *wrong[] = {"frames=0", "frames=-1",   "frames=1e3",
                           "frames",   "interval=ms", "interval=1.2.3s",
                           "file=",    "native=yes",  "maxsize=99999999999999999999GB"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        cr_expect(not(options_parse(wrong[i], &options, error)), "%s", wrong[i]);
        cr_expect(memmem(error, strlen(error), wrong[i], strcspn(wrong[i], "=")) != NULL);
    }
}

Test(options, a_path_too_long_is_refused_not_cut)
{
    char text[2 * OPTION_TEXT_BYTES] = "file=";
    memset(text + 5, 'a', sizeof text - 6);
    cr_expect(not(options_parse(text, &options, error)));
}
