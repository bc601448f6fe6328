#include <jfr/type.h>

#include <string.h>

/* The annotations in metadata.c continue these ids. */
const struct jfr_type jfr_boolean = {2, "boolean", JFR_BOOLEAN};
const struct jfr_type jfr_byte = {3, "byte", JFR_BYTE};
const struct jfr_type jfr_char = {4, "char", JFR_CHAR};
const struct jfr_type jfr_short = {5, "short", JFR_SHORT};
const struct jfr_type jfr_int = {6, "int", JFR_INT};
const struct jfr_type jfr_long = {7, "long", JFR_LONG};
const struct jfr_type jfr_float = {8, "float", JFR_FLOAT};
const struct jfr_type jfr_double = {9, "double", JFR_DOUBLE};
const struct jfr_type jfr_string = {10, "java.lang.String", JFR_STRING};

const struct jfr_type *jfr_primitive(enum jfr_kind kind)
{
    static const struct jfr_type *const primitives[] = {
        [JFR_BOOLEAN] = &jfr_boolean, [JFR_BYTE] = &jfr_byte,     [JFR_CHAR] = &jfr_char,
        [JFR_SHORT] = &jfr_short,     [JFR_INT] = &jfr_int,       [JFR_LONG] = &jfr_long,
        [JFR_FLOAT] = &jfr_float,     [JFR_DOUBLE] = &jfr_double, [JFR_STRING] = &jfr_string,
    };
    return kind <= JFR_STRING ? primitives[kind] : NULL;
}

bool jfr_is_type_name(const char *name)
{
    bool starts_word = true;
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        bool letter = ((*c | 0x20) >= 'a' && (*c | 0x20) <= 'z') || strchr("_$", *c) || *c >= 0x80;
        if (!letter && (starts_word || !strchr("0123456789.", *c)))
            return false;
        starts_word = *c == '.';
    }
    return !starts_word;
}
