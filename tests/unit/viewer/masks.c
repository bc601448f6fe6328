#include "share/masks.h"

#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <string.h>

static char *apply(const struct masks *masks, enum treatment treatment, const char *text)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct text result = masks_apply(masks, treatment, (struct text){text, strlen(text)}, scratch);
    return g_strndup(result.data, result.length);
}

/* Pairs of a text and what is left of it, with # for a placeholder; NULL if all of it is. */
static void expect(enum treatment treatment, const char *const cases[][2], size_t count)
{
    struct masks *masks = masks_new();
    g_autoptr(GRegex) placeholder = g_regex_new("<redacted [0-9a-f]{12}>", 0, 0, NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *masked = apply(masks, treatment, cases[i][0]);
        g_autofree char *left = g_regex_replace_literal(placeholder, masked, -1, 0, "#", 0, NULL);
        cr_expect(eq(str, left, (char *)cases[i][cases[i][1] != NULL]), "%s", cases[i][0]);
    }
    masks_free(masks);
}

#define EXPECT(treatment, ...)                           \
    static const char *const cases[][2] = {__VA_ARGS__}; \
    expect(treatment, cases, G_N_ELEMENTS(cases))

Test(masks, placeholders_are_equal_for_equal_texts_and_only_within_one_run)
{
    struct masks *masks = masks_new();
    struct masks *other = masks_new();
    g_autofree char *first = apply(masks, TREAT_REPLACE, "alice");
    g_autofree char *again = apply(masks, TREAT_REPLACE, "alice");
    g_autofree char *longer = apply(masks, TREAT_REPLACE, "alice, at much greater length");
    g_autofree char *elsewhere = apply(other, TREAT_REPLACE, "alice");
    cr_expect(eq(str, first, again));
    cr_expect(ne(str, first, longer));
    cr_expect(eq(sz, strlen(first), strlen(longer)));
    cr_expect(ne(str, first, elsewhere));
    masks_free(masks);
    masks_free(other);
}

Test(masks, thread_names_lose_addresses)
{
    EXPECT(TREAT_CHOSEN_NAME, {"main"}, {"pool-1-thread-12"}, {"ForkJoinPool.commonPool-worker-3"},
           {"C2 CompilerThread0"}, {"GC Thread#0"}, {"http-nio-8080-exec-1"}, {"I/O dispatcher 4"},
           {"org.example.KafkaListener#0-0-C-1"}, {"qtp12-acceptor-0@3b6eb2ec"}, {"0.5"},
           {"RMI TCP Connection(2)-10.0.3.17", "RMI TCP Connection(2)-#"},
           {"OkHttp https://api.example.com/v1?k=1 writer", "OkHttp # writer"},
           {"OkHttp api.example.com", "OkHttp #"}, {"cluster DB.CORP.EXAMPLE", "cluster #"},
           {"monitor db7:27017", "monitor #:27017"}, {"nio [fe80::1:2]:80", "nio [#]:80"},
           {"sync ann@example.org 2", "sync # 2"}, {"sync ann@mailhost", "sync #"},
           {"GET /orders/17?user=ann", "GET #"}, {"scan /home/a b c/d e", "scan # e"},
           {"watch C:\\Users\\ann", "watch #"}, {"jdbc:postgresql://db/shop", "#"},
           {"job token=abc", "job token=#"});
}

Test(masks, code_names_lose_addresses_and_folders_only)
{
    EXPECT(TREAT_CODE_NAME, {"java/util/Map$Entry"}, {"com.example.Shop"},
           {"(Ljava/lang/String;)V"}, {"Shop$$Lambda$14/0x0000000800c03000.1234"},
           {"G1CollectedHeap::allocate"}, {"<init>"}, {"/lib/x86_64-linux-gnu/libz.so.1.2.13"},
           {"memcpy@plt"}, {"memcpy@@GLIBC_2.14"}, {"/home/ann/lib/libshop.so", "#/libshop.so"},
           {"script https://example.com/a.js", "script #"}, {"Proxy_10.1.2.3", "Proxy_#"},
           {"mails ann@example.org once", "mails # once"});
}

Test(masks, kept_text_loses_credentials)
{
    EXPECT(TREAT_ASKED_FOR, {"no such order in the ledger: 7919"}, {"/etc/shop.conf (Not found)"},
           {"For input string: \"12x\""}, {"Unexpected token at line 3"},
           {"class AbstractAutowireCapableBeanFactory cannot be cast"},
           {"password=hunter2&user=ann", "password=#&user=ann"},
           {"-Ddb.PASSWORD=hunter2 -Xmx1g", "-Ddb.PASSWORD=# -Xmx1g"},
           {"--api-key hunter2 --port 80", "--api-key # --port 80"},
           {"{\"client_secret\": \"a b\", \"n\": 1}", "{\"client_secret\": #, \"n\": 1}"},
           {"Authorization: Bearer abc", "Authorization: Bearer #"},
           {"sent bearer abcdefgh12 twice", "sent bearer # twice"},
           {"jdbc:mysql://ann:p@ss@db/shop", "jdbc:mysql://#@db/shop"},
           {"bad eyJhbGciOiJIUzI1NiJ9.e30.abc", "bad #"},
           {"hash 0123456789abcdef0123456789abcdef differs", "hash # differs"},
           {"in -----BEGIN PRIVATE KEY-----\nabc", "in #"});
}

Test(masks, only_the_name_of_a_missing_class_stays)
{
    EXPECT(TREAT_MISSING_CLASS, {"com.example.Plugin"}, {"com/example/Plugin$1"}, {"Plugin"},
           {"com.example.package-info"}, {"Could not initialize class com.example.Plugin"},
           {"a/Plugin (wrong name: b/Plugin)", "a/Plugin"},
           {"a.Plugin from [Module \"x\" from /opt/ann]", "a.Plugin"}, {"db.example.com", "#"},
           {"/home/ann/Plugin", "#"}, {"Failed to load ann's plugin", "#"});
}

Test(masks, only_the_main_class_of_a_command_line_stays)
{
    EXPECT(TREAT_MAIN_CLASS, {"com.example.Shop"}, {"Shop --user ann", "Shop"},
           {"/home/ann/shop.jar", "#"}, {"Ann files/shop.jar", "#"}, {"Shop.java a", "#"});
}

Test(masks, only_plain_settings_stay)
{
    EXPECT(TREAT_SETTING, {"true"}, {"20 ms"}, {"150/s"}, {"-1"}, {"2.8.1"}, {"everyChunk"},
           {"all-threads"}, {"ann/app.jfr", "#"}, {"10.1.2.3", "#"}, {"s3cr3t", "#"});
}

Test(masks, only_versions_of_the_system_stay)
{
    EXPECT(TREAT_SYSTEM,
           {"DISTRIB_ID=Ubuntu\nuname:Linux annspc 5.4.0-9-generic #1 SMP x86_64\nlibc:glibc 2.31\n"
            "/etc/ld.so.preload:\n/home/ann/a.so 10.1.2.3 \n",
            "DISTRIB_ID=Ubuntu\nuname:Linux 5.4.0-9-generic x86_64\nlibc:glibc 2.31"},
           {"Debian GNU/Linux 12 (bookworm)\nuname: Linux 6.1.0 #1 x86_64",
            "Debian GNU/Linux 12 (bookworm)\nuname: Linux 6.1.0 x86_64"},
           {"Linux 6.1.0 x86_64"}, {"annspc", "#"});
}

Test(masks, versions_lose_their_builder)
{
    EXPECT(TREAT_VERSION, {"17.0.4.1+1-LTS"},
           {"JRE (21-internal-adhoc.ann.jdk), built by \"ann\" with gcc",
            "JRE (21-internal-adhoc.#), built by \"#\" with gcc"});
}

/* Quadratic time on these would take minutes. */
Test(masks, long_runs_are_scanned_once, .timeout = 120)
{
    struct masks *masks = masks_new();
    const char *pieces[] = {"a", "1", "a.", "a/", "-", "a:", "a@", "A", "token", "://", "a-", "1."};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GString) text = g_string_new("password=hunter2 ");
        while (text->len < 300000)
            g_string_append(text, pieces[i]);
        for (enum treatment way = TREAT_CODE_NAME; way <= TREAT_ASKED_FOR; way++) {
            g_free(apply(masks, way, text->str + strlen("password=hunter2 ")));
            g_autofree char *whole = apply(masks, way, text->str);
            if (way != TREAT_CODE_NAME && way != TREAT_VERSION)
                cr_expect(zero(ptr, strstr(whole, "hunter2")));
        }
    }
    masks_free(masks);
}
