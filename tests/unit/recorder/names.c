#include "journal/names.h"

#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <string.h>

Test(names, modified_utf8_becomes_utf8)
{
    /* a, NUL, é, U+1F600 as a surrogate pair, z */
    char text[] = "a\xc0\x80\xc3\xa9\xed\xa0\xbd\xed\xb8\x80z";
    const char expected[] = "a\0\xc3\xa9\xf0\x9f\x98\x80z";

    size_t length = names_to_utf8(text, sizeof text - 1);

    cr_assert(eq(sz, length, sizeof expected - 1));
    cr_expect(eq(int, memcmp(text, expected, length), 0));
}

Test(names, a_surrogate_without_its_partner_is_left_alone)
{
    char text[] = "\xed\xa0\xbd\xed\xb8";
    cr_expect(eq(sz, names_to_utf8(text, sizeof text - 1), sizeof text - 1));
}
