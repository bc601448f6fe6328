/* Prints a recording with what JVMs never write but other producers do: `writer_oddities TEXT`. */
#include <jfr/writer.h>

#include <stdio.h>
#include <string.h>

static const struct jfr_type word = {32, "odd.Word", .simple = true,
                                     JFR_FIELDS({"string", &jfr_string})};
static const struct jfr_type link = {
    33, "odd.Link", JFR_FIELDS({"next", &link, .pooled = true}, {"note", &jfr_string})};

static const struct jfr_type timeless = {
    34, "odd.Timeless", JFR_EVENT,
    JFR_FIELDS({"bytes", &jfr_byte, .array = true}, {"chars", &jfr_char, .array = true},
               {"numbers", &jfr_int, .array = true},
               {"words", &word, .pooled = true, .array = true}, {"word", &word},
               {"pooledNumber", &jfr_long, .pooled = true},
               {"pooledText", &jfr_string, .pooled = true}, {"link", &link, .pooled = true})};
static const struct jfr_type reordered = {
    35, "odd.Reordered", JFR_EVENT,
    JFR_FIELDS({"count", &jfr_int}, {"duration", &jfr_long, .unit = JFR_TIMESPAN_TICKS},
               {"startTime", &jfr_long, .unit = JFR_TIMESTAMP_TICKS})};

static int print(void *context, const uint8_t *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stdout) == size ? 0 : -1;
}

int main(int argc, char **argv)
{
    enum { MAX_LENGTH = 64 };
    const struct jfr_writer_options options = {{INT64_C(1700000000000000000), 0, 1000}};
    struct jfr_writer *writer;
    if (argc != 2 || strlen(argv[1]) > MAX_LENGTH ||
        jfr_writer_open_stream(print, NULL, &options, &writer) < 0)
        return 2;
    const struct jfr_value text = {.text = argv[1], .length = strlen(argv[1])};
    struct jfr_value letters[MAX_LENGTH];
    for (size_t i = 0; i < text.length; i++)
        letters[i].integer = (unsigned char)text.text[i];
    const struct jfr_value spelt = {.items = letters, .length = text.length};
    const struct jfr_value one = {.key = 1};

    jfr_writer_add_constant(writer, &jfr_string, 1, &text);
    jfr_writer_add_constant(writer, &jfr_long, 1, &(struct jfr_value){.integer = 42});
    jfr_writer_add_constant(writer, &word, 1, &text);
    jfr_writer_add_constant(writer, &word, 2, &(struct jfr_value){.text = "unused", .length = 6});
    jfr_writer_add_constant(writer, &link, 1, (struct jfr_value[]){{.key = 2}, one});
    jfr_writer_add_constant(writer, &link, 2, (struct jfr_value[]){{.key = 0}, text});
    const struct jfr_value ones = {.items = &one, .length = 1};
    jfr_writer_add_event(
        writer, &timeless,
        (struct jfr_value[]){spelt, spelt, ones, ones, {.items = &text}, one, one, one});
    jfr_writer_add_event(writer, &reordered,
                         (struct jfr_value[]){{.integer = 7}, {.integer = 20}, {.integer = 500}});
    int err = jfr_writer_close(writer, 1000);
    jfr_writer_free(writer);
    return err != 0;
}
