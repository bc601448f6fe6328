#include <jfr/type.h>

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
