#include "probes/exceptions/selection.h"

#include <string.h>

static bool same_letters(const char *dotted, const char *slashed, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (dotted[i] != slashed[i] && !(dotted[i] == '.' && strchr("/$", slashed[i])))
            return false;
    return true;
}

static bool names_exception(struct symbol name, struct symbol exception)
{
    if (name.length > exception.length)
        return false;
    const char *tail = exception.text + exception.length - name.length;
    return (tail == exception.text || strchr("/$", tail[-1])) &&
           same_letters(name.text, tail, name.length);
}

static bool names_code(struct symbol name, struct symbol creator)
{
    while (name.length && strchr(".*", name.text[name.length - 1]))
        name.length--;
    return name.length && name.length <= creator.length &&
           (name.length == creator.length || strchr("/$", creator.text[name.length])) &&
           same_letters(name.text, creator.text, name.length);
}

static bool lists(const char *names, struct symbol exception, struct symbol creator)
{
    while (*names) {
        struct symbol name = {names, strcspn(names, ":")};
        if (name.length && (names_exception(name, exception) || names_code(name, creator)))
            return true;
        names += name.length + (names[name.length] == ':');
    }
    return false;
}

bool selection_admits(const char *include, const char *exclude, struct symbol exception,
                      struct symbol creator)
{
    return (!*include || lists(include, exception, creator)) && !lists(exclude, exception, creator);
}
