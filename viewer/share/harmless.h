/* The list of text that is known to be harmless. Whatever it does not name is replaced. */
#ifndef SHARE_HARMLESS_H
#define SHARE_HARMLESS_H

enum treatment {
    TREAT_REPLACE,
    TREAT_KEEP,          /* the JVM's own words */
    TREAT_CODE_NAME,     /* less URLs, e-mail and IP addresses, and folders */
    TREAT_SENTENCE,      /* less those, paths and credentials */
    TREAT_CHOSEN_NAME,   /* less all those and host names: programs put anything in a thread's */
    TREAT_VERSION,       /* less who built it */
    TREAT_SYSTEM,        /* only the lines that give a version */
    TREAT_LOADER_NAME,   /* only the JDK's own */
    TREAT_SETTING,       /* only a number with its unit, or plain words */
    TREAT_MAIN_CLASS,    /* only the class at the start of a command line */
    TREAT_MESSAGE,       /* replaced, unless the exception is about a missing class */
    TREAT_MISSING_CLASS, /* only that class's name */
    TREAT_ASKED_FOR,     /* --keep: less credentials */
};

enum treatment harmless_field(const char *type_name, const char *field_name);

/* For a type that stands for one text, wherever it is used. */
enum treatment harmless_type(const char *type_name);

#endif
