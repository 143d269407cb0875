#include "agents/inside/compute/amounts.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { WHOLE_DIGITS_MAX = 12, PLACES = 6, GROUPS_MAX = 8, SPELLING_MAX = 8 };

static const struct {
    const char *shown, *spellings;
} currencies[] = {
    { "£", "£ GBP pounds" },
    { "€", "€ EUR euro euros" },
    { "$", "$ US$ USD dollars" },
    { "CHF", "CHF Fr. SFr." },
    { "CAD", "CAD C$ CA$" },
    { "AUD", "AUD A$ AU$" },
    { "NZD", "NZD NZ$" },
    { "¥", "¥ ￥ 円 JPY" },
    { "CNY", "CNY RMB 元" },
    { "₹", "₹ INR Rs Rs." },
    { "PLN", "PLN zł" },
    { "CZK", "CZK Kč" },
    { "kr", "kr kr." },
    { "SEK", "SEK" },
    { "NOK", "NOK" },
    { "DKK", "DKK" },
    { "HUF", "HUF Ft" },
    { "RON", "RON lei" },
    { "BRL", "BRL R$" },
    { "MXN", "MXN" },
    { "ZAR", "ZAR" },
    { "TRY", "TRY ₺" },
    { "RUB", "RUB ₽" },
    { "UAH", "UAH ₴" },
    { "ILS", "ILS ₪" },
    { "KRW", "KRW ₩" },
    { "SGD", "SGD S$" },
    { "HKD", "HKD HK$" },
    { "AED", "AED" },
    { "THB", "THB ฿" },
};

/* What may stand before or after the digits, besides a currency. */
static const struct {
    const char *text;
    bool negative;
    enum direction marked;
} signs[] = {
    { "-", true, EITHER_WAY }, { "−", true, EITHER_WAY },  { "–", true, EITHER_WAY },
    { "(", true, EITHER_WAY }, { ")", false, EITHER_WAY }, { "+", false, EITHER_WAY },
    { "CR", false, MONEY_IN }, { "DR", false, MONEY_OUT }, { "DB", false, MONEY_OUT },
    { "H", false, MONEY_IN },  { "S", false, MONEY_OUT }, /* Haben and Soll */
};

static const char *const spaces[] = { " ", "\u00A0", "\u202F", "\u2009" };
static const char *const apostrophes[] = { "'", "’" };

static size_t length_of_one(struct slice text, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_starts(text, choices[i]))
            return strlen(choices[i]);
    return 0;
}

const char *currency_named(struct slice text)
{
    if (text.len == 0 || text.len > SPELLING_MAX)
        return NULL;
    for (size_t i = 0; i < COUNT(currencies); i++) {
        struct slice rest = slice_of(currencies[i].spellings);
        struct slice one;
        while (slice_split(&rest, ' ', &one))
            if (one.len == text.len && strncasecmp(one.ptr, text.ptr, one.len) == 0)
                return currencies[i].shown;
    }
    return NULL;
}

const char *currency_within(struct slice heading)
{
    size_t start = 0;
    for (size_t at = 0; at <= heading.len; at++) {
        if (at < heading.len && strchr(" ()[]/_,", heading.ptr[at]) == NULL)
            continue;
        const char *currency = currency_named((struct slice){ heading.ptr + start, at - start });
        if (currency != NULL)
            return currency;
        start = at + 1;
    }
    return "";
}

/* How many bytes at the start of `text` are a currency or a sign; 0 if they are neither. */
static size_t take_affix(struct slice text, struct amount *amount, bool *negative)
{
    if (amount->currency[0] == '\0' && text.ptr[0] != '-') {
        for (size_t len = text.len < SPELLING_MAX ? text.len : SPELLING_MAX; len > 0; len--) {
            const char *currency = currency_named((struct slice){ text.ptr, len });
            if (currency != NULL) {
                amount->currency = currency;
                return len;
            }
        }
    }
    for (size_t i = 0; i < COUNT(signs); i++) {
        size_t len = strlen(signs[i].text);
        if (text.len < len || strncasecmp(text.ptr, signs[i].text, len) != 0)
            continue;
        if (signs[i].marked != EITHER_WAY) {
            /* "3 h" is hours, and "S1" a code. */
            if (amount->marked != EITHER_WAY || (len == 1 && amount->decimals != 2))
                return 0;
            amount->marked = signs[i].marked;
        }
        if (signs[i].negative)
            *negative = true;
        return len;
    }
    return 0;
}

static bool read_affixes(struct slice text, struct amount *amount, bool *negative)
{
    while (text.len > 0) {
        size_t len = length_of_one(text, spaces, COUNT(spaces));
        if (len == 0)
            len = take_affix(text, amount, negative);
        if (len == 0)
            return false;
        text = slice_skip(text, len);
    }
    return true;
}

/* A run of digits, and the mark before it: '.', ',', or ' ' for a space or an apostrophe. */
struct group {
    char mark;
    struct slice digits;
};

static size_t split_groups(struct slice text, struct group groups[static GROUPS_MAX])
{
    char mark = '\0';
    for (size_t count = 0; count < GROUPS_MAX; count++) {
        size_t len = 0;
        while (len < text.len && isdigit((unsigned char)text.ptr[len]))
            len++;
        if (len == 0 && count > 0)
            return 0;
        groups[count] = (struct group){ mark, { text.ptr, len } };
        text = slice_skip(text, len);
        if (text.len == 0)
            return count + 1;
        mark = ' ';
        len = length_of_one(text, spaces, COUNT(spaces));
        len += length_of_one(text, apostrophes, COUNT(apostrophes));
        if (text.ptr[0] == '.' || text.ptr[0] == ',') {
            mark = text.ptr[0];
            len = 1;
        }
        if (len == 0)
            return 0;
        text = slice_skip(text, len);
    }
    return 0;
}

/* Groups of three, or of two before the last as in India, all parted by the same mark. */
static bool parts_thousands(const struct group *groups, size_t count)
{
    struct slice lead = groups[0].digits;
    if (count > 1 && (lead.len == 0 || lead.len > 3 || lead.ptr[0] == '0'))
        return false;
    for (size_t i = 1; i < count; i++) {
        bool indian = groups[i].digits.len == 2 && groups[i].mark == ',' && i + 1 < count;
        if (groups[i].mark != groups[1].mark || (groups[i].digits.len != 3 && !indian))
            return false;
    }
    return true;
}

/* Rounds what a spreadsheet's division left beyond the sixth place. */
static int64_t millionths_of(struct slice decimals)
{
    int64_t value = 0;
    for (size_t i = 0; i < PLACES; i++) {
        value *= 10;
        if (i < decimals.len)
            value += decimals.ptr[i] - '0';
    }
    if (decimals.len > PLACES && decimals.ptr[PLACES] >= '5')
        value++;
    return value;
}

static bool read_digits(struct slice text, struct amount *amount)
{
    struct group groups[GROUPS_MAX];
    size_t count = split_groups(text, groups);
    if (count == 0)
        return false;
    struct group last = groups[count - 1];
    if (!parts_thousands(groups, count)) {
        count--;
        if (last.mark == ' ' || !parts_thousands(groups, count))
            return false;
        if (count > 1 && groups[1].mark == last.mark)
            return false;
        amount->decimal_mark = last.mark;
        amount->decimals = last.digits.len < PLACES ? (int)last.digits.len : PLACES;
        amount->value = millionths_of(last.digits);
    } else if (count == 2 && last.mark != ' ') {
        amount->doubt = last.mark;
    } else if (count > 2 && last.mark != ' ') {
        amount->decimal_mark = last.mark == '.' ? ',' : '.';
    }
    int64_t whole = 0;
    size_t digits = 0;
    for (size_t i = 0; i < count; i++) {
        digits += groups[i].digits.len;
        if (digits > WHOLE_DIGITS_MAX)
            return false;
        for (size_t j = 0; j < groups[i].digits.len; j++)
            whole = whole * 10 + (groups[i].digits.ptr[j] - '0');
    }
    amount->value += whole * AMOUNT_ONE;
    if (last.mark == '\0')
        amount->long_digits = digits > 5 || (digits > 1 && text.ptr[0] == '0');
    return true;
}

bool amount_parse(struct slice text, struct amount *amount)
{
    *amount = (struct amount){ .currency = "" };
    size_t start = 0;
    while (start < text.len && !isdigit((unsigned char)text.ptr[start]))
        start++;
    if (start == text.len)
        return false;
    size_t end = text.len;
    while (!isdigit((unsigned char)text.ptr[end - 1]))
        end--;
    /* ".50" has no whole part, but the point in "Fr.50" is the currency's. */
    bool after_letter = start > 1 && isalpha((unsigned char)text.ptr[start - 2]);
    if (start > 0 && !after_letter && strchr(".,", text.ptr[start - 1]) != NULL)
        start--;
    if (!read_digits((struct slice){ text.ptr + start, end - start }, amount))
        return false;
    struct slice after = slice_skip(text, end);
    if (slice_starts(after, ",-") || slice_starts(after, ".-"))
        after = slice_skip(after, 2); /* "12,-" is twelve and no cents */
    bool negative = false;
    if (!read_affixes((struct slice){ text.ptr, start }, amount, &negative))
        return false;
    if (!read_affixes(after, amount, &negative))
        return false;
    if (negative)
        amount->value = -amount->value;
    return true;
}

int64_t amount_value(const struct amount *amount, char decimal_mark)
{
    if (amount->doubt != '\0' && amount->doubt == decimal_mark)
        return amount->value / 1000;
    return amount->value;
}

bool amount_add(int64_t *sum, int64_t value)
{
    int64_t result;
    if (__builtin_add_overflow(*sum, value, &result) || result > INT64_MAX / 2 ||
        result < -INT64_MAX / 2)
        return false;
    *sum = result;
    return true;
}

static void put_thousands(struct buf *out, uint64_t whole)
{
    uint64_t unit = 1;
    while (whole / unit >= 1000)
        unit *= 1000;
    buf_printf(out, "%u", (unsigned)(whole / unit));
    for (unit /= 1000; unit > 0; unit /= 1000)
        buf_printf(out, ",%03u", (unsigned)(whole / unit % 1000));
}

const char *amount_text(int64_t value, int decimals, const char *currency, struct arena *arena)
{
    struct buf out = { 0 };
    uint64_t size = (uint64_t)value;
    if (value < 0) {
        buf_putc(&out, '-');
        size = -size;
    }
    buf_puts(&out, currency);
    if (isalpha((unsigned char)currency[0]))
        buf_putc(&out, ' ');
    put_thousands(&out, size / AMOUNT_ONE);
    buf_printf(&out, ".%06u", (unsigned)(size % AMOUNT_ONE));
    int places = PLACES;
    for (; places > decimals && out.ptr[out.len - 1] == '0'; places--)
        buf_truncate(&out, out.len - 1);
    if (places == 0)
        buf_truncate(&out, out.len - 1);
    return arena_take(arena, &out);
}
