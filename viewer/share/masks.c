#include "share/masks.h"

#include <sodium.h>
#include <string.h>

/* A pattern that scans a run of characters starts only at the run's beginning, and does not
 * backtrack, so that time stays linear on long texts. \K leaves what precedes it in place. */
/* clang-format off */
#define URL "(?<![A-Za-z0-9+.:-])[A-Za-z0-9+.:-]++(?<=:)//\\S*"
/* Not an identity hash, as in Object@1b6d3586, nor a linker's name, as in memcpy@plt. */
#define EMAIL "(?<![\\w.+%-])[\\w.+%-]++@(?!(?:[0-9a-f]{1,8}|plt)\\b(?!\\.))[\\w-][\\w.-]*+"
#define IPV4 "(?<!\\d)\\d{1,3}(?:\\.\\d{1,3}){3}(?!\\d)"
#define IPV6 "(?<![\\w:])(?=[[:xdigit:]:]{0,39}::|(?:[[:xdigit:]]{1,4}:){7})[[:xdigit:]:]{3,}+"
/* A path may hold spaces, so it runs to the end of the last word with a slash. */
#define PATH \
    "(?<![\\w)\\]>])(?:[A-Za-z]:\\\\|\\\\\\\\|[~.]{0,2}/)(?=[^\\s/])(?:.*[/\\\\])?\\S*+"
/* A native frame may be named after its library's path. The system's own folders tell nothing. */
#define LIBRARY_FOLDER "^(?!(?:/usr)?/lib(?:64)?/|/tmp/[^/]*+$)(?:/|[A-Z]:\\\\).*(?=[/\\\\])"
#define RELATIVE_PATH "(?<![\\w.-])[\\w.-]++(?:[/\\\\][\\w.-]++){2}\\S*+"
/* A dotted name, unless it is a number or ends in camelCase as code does; or a name with a port. */
#define HOST \
    "(?<![\\w.-])(?![\\d.-]++(?![\\w-]))(?:[\\w-]++\\.++)++(?![A-Z]?[a-z]++[A-Z])[\\w-]++|" \
    "(?<![\\w.-])(?=[\\d_-]*+[A-Za-z])[\\w-]++(?=:\\d{2,5}(?!\\d))"

#define SECRET_WORD \
    "(?i:pass(?:word|wd|phrase)?|pwd|secret|token|credential|auth(?!or)|authorization|cookie|" \
    "session|signature|(?:api|access|private|account|licen[sc]e)[-_.]?key|[-_.]key)"
#define PRIVATE_KEY "(?s:-----BEGIN [A-Z ]{0,30}KEY.*)"
#define HTTP_AUTHORIZATION "\\b(?i:bearer|basic)\\s++\\K[\\w.~+/=-]{8,}+"
#define URL_USER "://\\K[^\\s/]+(?=@)"
#define SECRET_FLAG "(?<!\\S)--?[\\w.-]{0,40}?" SECRET_WORD "s?\\s++\\K(?!-)\\S++"
#define SECRET_VALUE \
    SECRET_WORD "[\\w.-]{0,40}+[\"']?\\s*+(?:[=:]|\\bis\\b)\\s*+(?i:(?:bearer|basic)\\s++)?+" \
    "\\K(?:\"[^\"]*+\"|'[^']*+'|[^\\s&]++)"
#define VENDOR_TOKEN \
    "\\b(?:eyJ|AKIA|ASIA|AIza|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_])[\\w.+/=-]{12,}+"
#define RANDOM_RUN \
    "(?<![A-Za-z0-9+])(?=(?:[A-Za-z+]*+\\d){3})(?=\\d*+[A-Za-z])[A-Za-z0-9+]{20,}+=*+"
#define CREDENTIAL \
    PRIVATE_KEY "|" HTTP_AUTHORIZATION "|" URL_USER "|" SECRET_FLAG "|" SECRET_VALUE "|" \
    VENDOR_TOKEN "|" RANDOM_RUN

/* A class's name has a capital or a sign of generated code, which a host's or a file's lacks. */
#define WORD "[\\p{L}_$][\\p{L}\\d_$-]*+"
#define CLASS "(?=\\S*?(?:[\\p{Lu}$]|__init|-info))" WORD "(?:[./]" WORD ")*+"

/* In `uname`, a word between the system's name and its release is the host. */
#define OS_LINE "(?:DISTRIB_\\w++|PRETTY_NAME|NAME|VERSION)=.*|libc:.*|(?:OS:)? *+Windows .*"
#define OS_NAME "(?:(?:Bsd)?uname: ?)?(?:Linux|Darwin|SunOS|AIX|\\w{0,9}BSD)(?= )"
#define OS_RELEASE "(?<= )(?!" IPV4 ")\\d++\\.\\d++\\.\\d[\\w.+-]*+"
#define OS_MACHINE "(?<= )(?:x86_64|aarch64|arm64|ppc64le|s390x)\\b"
#define DISTRIBUTION "\\A(?!uname|Linux )[\\w /]{1,60}? (?:Linux|release|\\d)[\\w .()/-]{0,60}+$"
/* clang-format on */

enum pattern {
    IN_CODE_NAME,
    IN_SENTENCE,
    IN_CHOSEN_NAME,
    IN_VERSION,
    IN_ASKED_FOR,
    SYSTEM_VERSION,
    LOADER_NAME,
    SETTING,
    MAIN_CLASS,
    MISSING_CLASS,
    SECRET_NAME,
    PATTERN_COUNT,
};

static const char *const patterns[PATTERN_COUNT] = {
    [IN_CODE_NAME] = URL "|" EMAIL "|(?<!\\.so\\.)" IPV4 "|" LIBRARY_FOLDER,
    [IN_SENTENCE] = URL "|" EMAIL "|" IPV4 "|" PATH "|" CREDENTIAL,
    [IN_CHOSEN_NAME] =
        URL "|" EMAIL "|" PATH "|" IPV4 "|" RELATIVE_PATH "|" IPV6 "|" HOST "|" CREDENTIAL,
    [IN_VERSION] = URL "|" EMAIL "|\\bby \"\\K[^\"]++|(?:adhoc\\.|internal-(?!adhoc))\\K[^\\s),]++",
    [IN_ASKED_FOR] = CREDENTIAL,

    /* What these match is all that stays. */
    [SYSTEM_VERSION] =
        "(?m)^(?:" OS_LINE "|" OS_NAME "|" DISTRIBUTION ")|" OS_RELEASE "|" OS_MACHINE,
    [LOADER_NAME] = "^(?:app|platform|boot|bootstrap)\\z",
    [SETTING] = "^(?:-?\\d++(?:\\.\\d++){0,2}[ /]?[A-Za-z%/]{0,5}|[A-Za-z][A-Za-z -]{0,19})\\z",
    [MAIN_CLASS] = "(?s)^(?!.*\\.(?:[jw]ar|java)\\b)(?:" WORD "\\.)*+\\p{Lu}[\\w$]*+(?= |\\z)",
    [MISSING_CLASS] = "^(?:Could not initialize class )?" CLASS "(?=\\z| \\(wrong name| from \\[)",
    [SECRET_NAME] = SECRET_WORD,
};

struct masks {
    GRegex *regexes[PATTERN_COUNT];
    unsigned char key[crypto_shorthash_KEYBYTES];
};

struct masks *masks_new(void)
{
    struct masks *masks = g_new(struct masks, 1);
    if (sodium_init() < 0)
        g_error("cannot start libsodium");
    crypto_shorthash_keygen(masks->key);
    for (size_t i = 0; i < PATTERN_COUNT; i++) {
        /* Only patterns that need Unicode's letters pay for checking UTF-8 at every match. */
        GRegexCompileFlags flags = strstr(patterns[i], "\\p{") ? 0 : G_REGEX_RAW | G_REGEX_OPTIMIZE;
        masks->regexes[i] = g_regex_new(patterns[i], flags, 0, NULL);
        g_assert(masks->regexes[i]);
    }
    return masks;
}

void masks_free(struct masks *masks)
{
    for (size_t i = 0; i < PATTERN_COUNT; i++)
        g_regex_unref(masks->regexes[i]);
    sodium_memzero(masks->key, sizeof masks->key);
    g_free(masks);
}

/* A hash under a key that is never stored: equal texts stay equal, and no guess can be checked. */
static void append_placeholder(const struct masks *masks, const char *text, size_t length,
                               GString *out)
{
    unsigned char hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, (const unsigned char *)text, length, masks->key);
    char placeholder[] = "<redacted 0123456789ab>";
    char *digit = placeholder + strlen("<redacted ");
    for (size_t i = 0; i < 6; i++) {
        *digit++ = "0123456789abcdef"[hash[i] >> 4];
        *digit++ = "0123456789abcdef"[hash[i] & 15];
    }
    g_string_append_len(out, placeholder, sizeof placeholder - 1);
}

static struct text text_of(const GString *string)
{
    return (struct text){string->str, string->len};
}

static struct text replace(const struct masks *masks, struct text text, GString *out)
{
    g_string_truncate(out, 0);
    append_placeholder(masks, text.data, text.length, out);
    return text_of(out);
}

/* Replaces what the pattern matches, or with `keeps_matches` drops all else. */
static struct text apply(const struct masks *masks, enum pattern pattern, bool keeps_matches,
                         struct text text, GString *out)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    g_regex_match_full(masks->regexes[pattern], text.data, (gssize)text.length, 0, 0, &match,
                       &error);
    g_string_truncate(out, 0);
    int done = 0;
    for (int start, end; !error && g_match_info_matches(match); g_match_info_next(match, &error)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (keeps_matches) {
            if (out->len)
                g_string_append_c(out, start > 0 && text.data[start - 1] == '\n' ? '\n' : ' ');
            g_string_append_len(out, text.data + start, end - start);
        } else {
            g_string_append_len(out, text.data + done, start - done);
            append_placeholder(masks, text.data + start, end - start, out);
        }
        done = end;
    }
    /* A text too involved for the pattern is not known to be harmless. */
    if (error || (keeps_matches && done == 0))
        return replace(masks, text, out);
    if (!keeps_matches)
        g_string_append_len(out, text.data + done, (gssize)text.length - done);
    return text_of(out);
}

/* Spares nearly all of a recording's many code names the pattern. */
static bool is_plain_code_name(struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        bool dot_after_digit = c == '.' && i > 0 && g_ascii_isdigit(text.data[i - 1]);
        if (c == '@' || c == ':' || dot_after_digit)
            return false;
    }
    return text.data[0] != '/';
}

struct text masks_apply(const struct masks *masks, enum treatment treatment, struct text text,
                        GString *scratch)
{
    static const struct {
        enum pattern pattern;
        bool keeps_matches;
    } ways[] = {
        [TREAT_CODE_NAME] = {IN_CODE_NAME},        [TREAT_SENTENCE] = {IN_SENTENCE},
        [TREAT_CHOSEN_NAME] = {IN_CHOSEN_NAME},    [TREAT_VERSION] = {IN_VERSION},
        [TREAT_ASKED_FOR] = {IN_ASKED_FOR},        [TREAT_SYSTEM] = {SYSTEM_VERSION, true},
        [TREAT_LOADER_NAME] = {LOADER_NAME, true}, [TREAT_SETTING] = {SETTING, true},
        [TREAT_MAIN_CLASS] = {MAIN_CLASS, true},   [TREAT_MISSING_CLASS] = {MISSING_CLASS, true},
    };
    if (text.length == 0 || treatment == TREAT_KEEP ||
        (treatment == TREAT_CODE_NAME && is_plain_code_name(text)))
        return text;
    if (treatment == TREAT_REPLACE || treatment == TREAT_MESSAGE)
        return replace(masks, text, scratch);
    return apply(masks, ways[treatment].pattern, ways[treatment].keeps_matches, text, scratch);
}

bool masks_names_secret(const struct masks *masks, struct text name)
{
    return name.length && g_regex_match_full(masks->regexes[SECRET_NAME], name.data,
                                             (gssize)name.length, 0, 0, NULL, NULL);
}
