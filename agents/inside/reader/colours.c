#include "agents/inside/reader/colours.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/lines.h"

enum { LEAST_SEEN_DIFFERENCE = 8 }; /* of 255, in red, green or blue */

static const struct {
    const char *names;
    long colour;
} named[] = {
    { "auto none transparent inherit", COLOUR_UNSET },
    { "black", COLOUR_BLACK },
    { "white", COLOUR_WHITE },
    { "red", 0xFF0000 },
    { "blue", 0x0000FF },
    { "yellow", 0xFFFF00 },
    { "cyan", 0x00FFFF },
    { "magenta", 0xFF00FF },
};

static long from_hex(struct slice digits)
{
    if (digits.len == 8) /* Excel ignores the first two */
        digits = slice_skip(digits, 2);
    if (digits.len != 3 && digits.len != 6)
        return COLOUR_UNKNOWN;
    long colour = 0;
    for (size_t i = 0; i < digits.len; i++) {
        int digit = g_ascii_xdigit_value(digits.ptr[i]);
        if (digit < 0)
            return COLOUR_UNKNOWN;
        colour = colour * 16 + digit;
        if (digits.len == 3) /* "f00" is "ff0000" */
            colour = colour * 16 + digit;
    }
    return colour;
}

/* From "0, 128, 255". */
static long from_decimals(struct slice list)
{
    char *text = g_strndup(list.ptr, list.len);
    char *at = text;
    long colour = 0;
    for (int i = 0; i < 3; i++) {
        long share = strtol(at, &at, 10);
        colour = colour * 256 + CLAMP(share, 0, 255);
        at += strspn(at, ", ");
    }
    if (*at != ')')
        colour = COLOUR_UNKNOWN;
    g_free(text);
    return colour;
}

long colour_of(struct slice text)
{
    text = slice_trim(text);
    if (text.len == 0)
        return COLOUR_UNSET;
    for (size_t i = 0; i < COUNT(named); i++)
        if (word_in(text, named[i].names))
            return named[i].colour;
    if (starts_in_any_case(text, "rgb("))
        return from_decimals(slice_skip(text, strlen("rgb(")));
    if (!slice_starts(text, "#"))
        return from_hex(text);
    text = slice_skip(text, 1);
    if (text.len == 8) /* in a page, the last two say how much shines through */
        return COLOUR_UNKNOWN;
    return from_hex(text);
}

long colour_or(long first, long second)
{
    return first != COLOUR_UNSET ? first : second;
}

bool colour_is_lost(long ink, long ground)
{
    ink = colour_or(ink, COLOUR_BLACK);
    ground = colour_or(ground, COLOUR_WHITE);
    if (ink == COLOUR_UNKNOWN || ground == COLOUR_UNKNOWN)
        return false;
    if (ink >= COLOUR_NUMBERED || ground >= COLOUR_NUMBERED)
        return ink == ground;
    for (int shift = 0; shift < 24; shift += 8) {
        long of_ink = (ink >> shift) & 0xFF;
        long of_ground = (ground >> shift) & 0xFF;
        if (labs(of_ink - of_ground) >= LEAST_SEEN_DIFFERENCE)
            return false;
    }
    return true;
}
