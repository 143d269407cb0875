#include "agents/inside/reader/cells.h"

#include <glib.h>
#include <string.h>
#include <time.h>

#include "agents/inside/reader/lines.h"
#include "base/utf8.h"

void cells_sheet_heading(struct buf *out, const char *name, bool invisible)
{
    lines_break(out, 2);
    buf_puts(out, "# Sheet: ");
    lines_flow(out, slice_of(name));
    buf_puts(out, invisible ? " (hidden)\n\n" : "\n\n");
}

void cells_number(struct buf *out, double value, const char *look)
{
    bool percent = strchr(look, '%') != NULL;
    bool money = false;
    if (value < 0)
        buf_putc(out, '-');
    for (struct slice rest = slice_of(look); rest.len > 0 && !money;) {
        int32_t point = utf8_next(&rest);
        money = point > 0 && g_unichar_type((gunichar)point) == G_UNICODE_CURRENCY_SYMBOL;
        if (money)
            utf8_put(out, point);
    }
    /* Spreadsheets show 15 digits, so 0.1 + 0.2 is 0.3. Postcodes keep their leading zeros. */
    int width = look[0] == '0' && look[strspn(look, "0123456789")] == '\0' ? (int)strlen(look) : 0;
    buf_printf(out, "%0*.15g%s", MIN(width, 20), ABS(value) * (percent ? 100 : 1),
               percent ? "%" : "");
    if (money && out->ptr[out->len - 2] == '.')
        buf_putc(out, '0');
}

void cells_duration(struct buf *out, int64_t seconds)
{
    long long size = ABS(seconds);
    buf_printf(out, "%s%02lld:%02lld", seconds < 0 ? "-" : "", size / 3600, size / 60 % 60);
    if (size % 60 != 0)
        buf_printf(out, ":%02lld", size % 60);
}

void cells_date(struct buf *out, int64_t seconds_since_1970)
{
    struct tm day = { 0 };
    gmtime_r(&(time_t){ seconds_since_1970 }, &day);
    buf_printf(out, "%04d-%02d-%02d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
    int since_midnight = day.tm_hour * 3600 + day.tm_min * 60 + day.tm_sec;
    if (since_midnight != 0) {
        buf_putc(out, ' ');
        cells_duration(out, since_midnight);
    }
}

void cells_iso_date(struct buf *out, const char *text)
{
    struct tm day = { 0 };
    const char *rest = strptime(text, "%Y-%m-%d", &day);
    if (rest != NULL && (rest[0] == '\0' || strptime(rest, "T%H:%M:%S", &day) != NULL))
        cells_date(out, timegm(&day));
    else
        buf_puts(out, text);
}
