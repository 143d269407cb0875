/* Numbers and text, in the section of a format that is meant for them. */
#include "agents/inside/reader/number_format.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "agents/inside/reader/cells.h"

enum { DIGITS_KEPT = 15, DENOMINATOR_DIGITS_MAX = 4 };

/* A run of a section's parts. */
struct span {
    const struct format_part *parts;
    size_t count;
};

static struct span span_of(const struct format_section *section, size_t from, size_t to)
{
    if (from >= to)
        return (struct span){ NULL, 0 };
    return (struct span){ section->parts + from, to - from };
}

static size_t count_of(struct span span, enum format_part_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < span.count; i++)
        count += span.parts[i].kind == kind;
    return count;
}

/* Appends the digits of `size` times ten to the `power`, rounded to a whole number; none for 0.
 * It rounds the decimal digits, as Excel does: in binary, 1.005 lies below the half. */
static void put_rounded(struct buf *out, double size, long power)
{
    char text[32]; /* "1.26413600000000e+03" */
    g_snprintf(text, sizeof text, "%.*e", DIGITS_KEPT - 1, size);
    long wanted = strtol(strchr(text, 'e') + 1, NULL, 10) + 1 + power;
    text[1] = text[0];
    const char *digits = text + 1;
    uint64_t kept = 0;
    for (long i = 0; i < wanted && i < DIGITS_KEPT; i++)
        kept = kept * 10 + (uint64_t)(digits[i] - '0');
    if (wanted >= 0 && wanted < DIGITS_KEPT && digits[wanted] >= '5')
        kept++;
    if (kept == 0)
        return;
    buf_printf(out, "%llu", (unsigned long long)kept);
    for (long i = DIGITS_KEPT; i < wanted; i++)
        buf_putc(out, '0');
}

static void put_literal(struct buf *out, const struct format_part *part)
{
    if (part->kind != PART_COMMA && part->kind != PART_DIGIT)
        buf_append(out, part->text);
}

static void put_literals(struct buf *out, struct span span)
{
    for (size_t i = 0; i < span.count; i++)
        put_literal(out, &span.parts[i]);
}

/* Digits fill the places from the right, and the first place takes any that are left over. */
static void put_whole(struct buf *out, struct span span, struct slice digits)
{
    size_t places = count_of(span, PART_DIGIT);
    for (size_t i = 0; i < span.count; i++) {
        const struct format_part *part = &span.parts[i];
        if (part->kind != PART_DIGIT) {
            put_literal(out, part);
            continue;
        }
        if (digits.len >= places) {
            size_t len = digits.len - places + 1;
            buf_append(out, (struct slice){ digits.ptr, len });
            digits = slice_skip(digits, len);
        } else if (part->text.ptr[0] == '0') {
            buf_putc(out, '0');
        }
        places--;
    }
    buf_append(out, digits);
}

/* `span` starts at the point, and has a place for each of `digits`. */
static void put_decimals(struct buf *out, struct span span, const char *digits)
{
    size_t shown = 0;
    size_t place = 0;
    for (size_t i = 1; i < span.count; i++) {
        if (span.parts[i].kind != PART_DIGIT)
            continue;
        if (digits[place] != '0' || span.parts[i].text.ptr[0] == '0')
            shown = place + 1;
        place++;
    }
    if (shown > 0)
        buf_putc(out, '.');
    place = 0;
    for (size_t i = 1; i < span.count; i++) {
        put_literal(out, &span.parts[i]);
        if (span.parts[i].kind == PART_DIGIT && place < shown) {
            buf_putc(out, digits[place]);
            place++;
        }
    }
}

/* Each comma that follows the last place of a span divides by a thousand. */
static long thousands_after(struct span span)
{
    long commas = 0;
    bool after_place = false;
    for (size_t i = 0; i < span.count; i++) {
        enum format_part_kind kind = span.parts[i].kind;
        if (kind == PART_DIGIT)
            commas = 0;
        if (kind == PART_COMMA && after_place)
            commas++;
        else
            after_place = kind == PART_DIGIT;
    }
    return commas;
}

/* Uses the parts before `end`. */
static void put_fixed(struct buf *out, const struct format_section *section, size_t end,
                      double size)
{
    size_t point = MIN(format_find(section, PART_POINT), end);
    struct span whole = span_of(section, 0, point);
    struct span decimals = span_of(section, point, end);
    size_t places = count_of(decimals, PART_DIGIT);
    long power = (long)places + 2 * (long)count_of(span_of(section, 0, end), PART_PERCENT);
    power -= 3 * (thousands_after(whole) + thousands_after(decimals));
    struct buf digits = { 0 };
    put_rounded(&digits, size, power);
    struct buf padded = { 0 };
    for (size_t i = digits.len; i < places; i++)
        buf_putc(&padded, '0');
    buf_append(&padded, buf_slice(&digits));
    size_t whole_len = padded.len - places;
    put_whole(out, whole, (struct slice){ buf_text(&padded), whole_len });
    put_decimals(out, decimals, buf_text(&padded) + whole_len);
    buf_free(&digits);
    buf_free(&padded);
}

static void put_scientific(struct buf *out, const struct format_section *section, double size)
{
    size_t at = format_find(section, PART_EXPONENT);
    size_t point = MIN(format_find(section, PART_POINT), at);
    /* With three places before the point, the exponent moves in threes. */
    double step = MAX((double)count_of(span_of(section, 0, point), PART_DIGIT), 1);
    double places = (double)count_of(span_of(section, point, at), PART_DIGIT);
    double exponent = 0;
    if (size > 1e-300)
        exponent = floor(floor(log10(size)) / step) * step;
    if (size / pow(10, exponent) + 0.5 * pow(10, -places) >= pow(10, step))
        exponent += step;
    put_fixed(out, section, at, size / pow(10, exponent));
    buf_putc(out, 'E');
    if (exponent < 0)
        buf_putc(out, '-');
    else if (section->parts[at].text.ptr[1] == '+')
        buf_putc(out, '+');
    char digits[16];
    g_snprintf(digits, sizeof digits, "%.0f", fabs(exponent));
    put_whole(out, span_of(section, at + 1, section->count), slice_of(digits));
}

static long best_denominator(double part, size_t places)
{
    long limit = lround(pow(10, (double)MIN(places, DENOMINATOR_DIGITS_MAX)));
    long best = 1;
    double least_error = 1;
    for (long each = 1; each < limit && least_error > 0; each++) {
        double error = fabs(part - round(part * (double)each) / (double)each);
        if (error < least_error - 1e-12) {
            best = each;
            least_error = error;
        }
    }
    return best;
}

static bool is_in_denominator(const struct format_part *part)
{
    return part->kind == PART_DIGIT || (part->text.len == 1 && g_ascii_isdigit(part->text.ptr[0]));
}

/* "# ?/?" and "?/8". */
static void put_fraction(struct buf *out, const struct format_section *section, double size)
{
    size_t slash = format_find(section, PART_SLASH);
    size_t first = format_find(section, PART_DIGIT);
    size_t numerator_at = slash;
    while (numerator_at > 0 && section->parts[numerator_at - 1].kind == PART_DIGIT)
        numerator_at--;
    size_t end = slash + 1;
    while (end < section->count && is_in_denominator(&section->parts[end]))
        end++;
    double denominator = g_ascii_strtod(section->parts[slash].text.ptr + 1, NULL);
    if (!(denominator >= 1 && denominator < 1e9))
        denominator = (double)best_denominator(size - floor(size), end - slash - 1);
    double whole = 0;
    if (first < numerator_at)
        whole = floor(size + 0.5 / denominator);
    double numerator = round((size - whole) * denominator);
    put_literals(out, span_of(section, 0, first));
    if (whole > 0 || numerator <= 0)
        buf_printf(out, "%.0f ", whole);
    if (numerator > 0)
        buf_printf(out, "%.0f/%.0f", numerator, denominator);
    put_literals(out, span_of(section, end, section->count));
}

static bool is_fraction(const struct format_section *section)
{
    size_t slash = format_find(section, PART_SLASH);
    if (slash == 0 || slash + 1 >= section->count || section->parts[slash - 1].kind != PART_DIGIT)
        return false;
    if (count_of(span_of(section, 0, section->count), PART_SLASH) > 1)
        return false; /* 00/00/0000 */
    return is_in_denominator(&section->parts[slash + 1]);
}

static void put_size(struct buf *out, const struct format_section *section, double size)
{
    if (!format_has(section, PART_DIGIT)) {
        for (size_t i = 0; i < section->count; i++) {
            if (section->parts[i].kind == PART_GENERAL || section->parts[i].kind == PART_TEXT)
                cells_general(out, size);
            else
                buf_append(out, section->parts[i].text);
        }
    } else if (format_has(section, PART_EXPONENT)) {
        put_scientific(out, section, size);
    } else if (is_fraction(section)) {
        put_fraction(out, section, size);
    } else {
        put_fixed(out, section, section->count, size);
    }
}

static bool meets(const struct format_section *section, double value)
{
    char sign = '=';
    if (value < section->bound)
        sign = '<';
    else if (value > section->bound)
        sign = '>';
    return memchr(section->comparison.ptr, sign, section->comparison.len) != NULL;
}

/* Without conditions, the sections are for numbers above zero, below it, and zero. */
static size_t section_for(const struct number_format *format, double value)
{
    const struct format_section *sections = format->sections;
    size_t count = MIN(format->count, 3);
    if (count > 1 && format_has(&sections[count - 1], PART_TEXT))
        count--;
    if (count == 1)
        return 0;
    if (sections[0].comparison.len > 0) {
        if (meets(&sections[0], value))
            return 0;
    } else if (value > 0 || (value == 0 && count == 2)) {
        return 0;
    }
    if (count == 2)
        return 1;
    if (sections[1].comparison.len > 0)
        return meets(&sections[1], value) ? 1 : 2;
    return value < 0 ? 1 : 2;
}

/* A section that is only for numbers below zero brings its own sign. */
static bool brings_its_sign(const struct number_format *format, size_t chosen)
{
    const struct format_section *section = &format->sections[chosen];
    if (section->comparison.len > 0)
        return section->comparison.ptr[0] == '<' && section->bound <= 0;
    return chosen == 1 && (format->sections[0].comparison.len == 0 || format->count > 2);
}

static bool is_for_dates(const struct format_section *section)
{
    if (format_has(section, PART_ELAPSED))
        return true;
    if (!format_has(section, PART_DATE) || format_has(section, PART_GENERAL))
        return false;
    /* Some programs leave a unit unquoted, as in "0.0 km". */
    return format_find(section, PART_DATE) < format_find(section, PART_DIGIT);
}

void number_format_number(struct buf *out, const struct number_format *format, double value,
                          struct format_options options)
{
    if (!isfinite(value)) {
        buf_puts(out, "#NUM!");
        return;
    }
    size_t chosen = section_for(format, value);
    const struct format_section *section = &format->sections[chosen];
    if (section->white && options.for_draft)
        return;
    if (is_for_dates(section)) {
        number_format_date(out, section, value, options);
        return;
    }
    struct buf size = { 0 };
    put_size(&size, section, fabs(value));
    if (section->count == 0 && format->count == 1)
        cells_general(&size, fabs(value)); /* the code is only a colour */
    struct buf shown = { 0 };
    bool has_figure = strpbrk(buf_text(&size), "123456789") != NULL;
    if (value < 0 && has_figure && !brings_its_sign(format, chosen))
        buf_putc(&shown, '-');
    buf_append(&shown, slice_trim(buf_slice(&size)));
    if (shown.len > 0)
        cells_signed(out, value, buf_slice(&shown));
    else if (value != 0 && !options.for_draft)
        cells_general(out, value);
    buf_free(&size);
    buf_free(&shown);
}

void number_format_text(struct buf *out, const struct number_format *format, struct slice text,
                        struct format_options options)
{
    const struct format_section *section = &format->sections[format->count - 1];
    bool applies = format->count == SECTIONS_MAX || format_has(section, PART_TEXT);
    if (section->white && options.for_draft && (applies || format->count == 1))
        return;
    if (!applies || text.len == 0 || (section->count == 0 && !options.for_draft)) {
        buf_append(out, text);
        return;
    }
    bool placed = false;
    for (size_t i = 0; i < section->count; i++) {
        const struct format_part *part = &section->parts[i];
        if (part->kind != PART_TEXT && part->kind != PART_GENERAL) {
            buf_append(out, part->text);
        } else if (!placed) {
            buf_append(out, text);
            placed = true;
        }
    }
}
