#include "agents/inside/reader/encoding.h"

#include <stdio.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/lines.h"
#include "base/utf8.h"

#define WESTERN "windows-1252"

static const struct mark {
    struct slice bytes;
    const char *encoding;
} marks[] = {
    { { UTF8_BOM, 3 }, "UTF-8" },          { { "\xFF\xFE\0\0", 4 }, "UTF-32LE" },
    { { "\0\0\xFE\xFF", 4 }, "UTF-32BE" }, { { "\xFF\xFE", 2 }, "UTF-16LE" },
    { { "\xFE\xFF", 2 }, "UTF-16BE" },
};

/* As in browsers, these labels mean the larger sets that Windows really wrote. */
static const struct {
    const char *labels, *encoding;
} supersets[] = {
    { "iso-8859-1 latin1 us-ascii ascii", WESTERN },
    { "iso-8859-9", "windows-1254" },
    { "iso-8859-8-i", "iso-8859-8" },
    { "gb2312 gbk", "gb18030" },
    { "euc-kr ks_c_5601-1987", "windows-949" },
};

static const struct mark *find_mark(struct slice bytes)
{
    for (size_t i = 0; i < COUNT(marks); i++)
        if (bytes.len >= marks[i].bytes.len &&
            memcmp(bytes.ptr, marks[i].bytes.ptr, marks[i].bytes.len) == 0)
            return &marks[i];
    return NULL;
}

static struct slice sample_of(struct slice bytes)
{
    return (struct slice){ bytes.ptr, bytes.len < 16 * KIB ? bytes.len : 16 * KIB };
}

struct census {
    size_t good, bad; /* sequences beyond ASCII that are UTF-8, and bytes that are not */
    size_t runs;      /* bad bytes that follow a byte beyond ASCII */
};

static struct census take_census(struct slice bytes)
{
    struct census census = { 0 };
    for (int32_t before = 0, point; bytes.len > 0; before = point) {
        point = utf8_next(&bytes);
        census.good += point >= 0x80;
        census.bad += point < 0;
        census.runs += point < 0 && (before < 0 || before >= 0x80);
    }
    return census;
}

/* Counts the units that would be letters of a small alphabet. -1 if this cannot be UTF-16. */
static long utf16_score(struct slice sample, size_t high)
{
    long small = 0, odd = 0, units = (long)sample.len / 2;
    for (size_t i = 0; i + 1 < sample.len; i += 2) {
        UChar32 unit = (uint8_t)sample.ptr[i + high] << 8 | (uint8_t)sample.ptr[i + 1 - high];
        small += unit < 0x900 || unit >> 8 == 0x0E || unit >> 8 == 0x30; /* Thai; kana */
        odd += !u_isprint(unit) && !u_isspace(unit) && u_charType(unit) != U_SURROGATE;
        odd += u_charType(unit) == U_PRIVATE_USE_CHAR;
    }
    return odd * 32 > units ? -1 : small;
}

static const char *unmarked_utf16(struct slice bytes)
{
    struct slice sample = sample_of(bytes);
    if (bytes.len % 2 != 0 || lines_controls(sample) == 0)
        return NULL;
    long little = utf16_score(sample, 1), big = utf16_score(sample, 0);
    long best = little > big ? little : big, units = (long)sample.len / 2;
    struct census census = take_census(sample);
    /* Chinese and Japanese have few small units, but then are far from UTF-8. */
    bool far_from_utf8 = census.bad > census.good && (long)census.bad * 8 > units;
    if (best * 5 > units * 3 || (best > 0 && far_from_utf8))
        return little >= big ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

/* ICU guesses wildly on short Western text, so another set must win clearly. */
static const char *guess_legacy(struct slice bytes, struct census census, char name[static 32])
{
    size_t first = 0;
    while (first < bytes.len && (uint8_t)bytes.ptr[first] < 0x80)
        first++;
    struct slice sample = sample_of(slice_skip(bytes, first > 200 ? first - 200 : 0));
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_enableInputFilter(detector, true);
    ucsdet_setText(detector, sample.ptr, (int32_t)sample.len, &status);
    const UCharsetMatch *match = ucsdet_detect(detector, &status);
    bool clear = match != NULL && U_SUCCESS(status);
    if (clear) {
        snprintf(name, 32, "%s", ucsdet_getName(match, &status));
        bool latin = word_in(slice_of(name), "iso-8859-2 windows-1250 iso-8859-9 windows-1254");
        bool whole_words = census.runs * 3 > census.bad && census.bad >= 8;
        clear = strncmp(name, "UTF", 3) != 0 && strncmp(name, "IBM", 3) != 0 &&
                (latin ? census.bad >= 8 && census.bad * 40 > sample.len : whole_words) &&
                ucsdet_getConfidence(match, &status) >= 20;
    }
    ucsdet_close(detector);
    if (clear)
        return name;
    return census.good * 4 >= census.bad ? "UTF-8" : WESTERN;
}

static bool convert(struct buf *out, struct slice bytes, const char *encoding)
{
    for (size_t i = 0; i < COUNT(supersets); i++)
        if (word_in(slice_of(encoding), supersets[i].labels))
            encoding = supersets[i].encoding;
    if (strcmp(encoding, "UTF-8") == 0) {
        utf8_repair(out, bytes);
        return true;
    }
    UErrorCode status = U_ZERO_ERROR;
    struct buf text = { 0 };
    size_t room = bytes.len * 3 + 4;
    int32_t len = ucnv_convert("UTF-8", encoding, buf_reserve(&text, room), (int32_t)room,
                               bytes.ptr, (int32_t)bytes.len, &status);
    if (U_SUCCESS(status))
        utf8_repair(out, (struct slice){ text.ptr, (size_t)len });
    buf_free(&text);
    return U_SUCCESS(status);
}

void encoding_decode(struct buf *out, struct slice bytes, const char *declared)
{
    const struct mark *mark = find_mark(bytes);
    const char *sure = mark ? mark->encoding : unmarked_utf16(bytes);
    if (bytes.len == 0 ||
        (sure != NULL && convert(out, slice_skip(bytes, mark ? mark->bytes.len : 0), sure)))
        return;
    struct census census = take_census(bytes);
    bool utf8 = census.good > 0 && census.good >= census.bad;
    /* A wrong claim of Unicode is common, and a right one has been seen by now. */
    if (!utf8 && declared != NULL && declared[0] != '\0' &&
        !starts_in_any_case(slice_of(declared), "utf") && convert(out, bytes, declared))
        return;
    char name[32];
    if (utf8 || census.bad == 0 || !convert(out, bytes, guess_legacy(bytes, census, name)))
        utf8_repair(out, bytes);
}

bool encoding_is_text(struct slice bytes)
{
    struct slice sample = sample_of(bytes);
    return find_mark(bytes) != NULL || unmarked_utf16(bytes) != NULL ||
           lines_controls(sample) <= 2 + sample.len / 20;
}
