#include "agents/inside/encoding/encoding.h"

#include <string.h>
#include <strings.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include "base/utf8.h"

enum {
    SURE = 100, /* ICU's confidence goes from 0 to 100 */
    MERELY_POSSIBLE = 10,
    VARIETY_MIN = 4, /* different bytes beyond ASCII; a language has more than a statement */
};

/* As in browsers, these labels mean the larger sets that Windows really wrote. */
static const struct {
    const char *label, *encoding;
} supersets[] = {
    { "iso-8859-1", ENCODING_WESTERN },
    { "latin1", ENCODING_WESTERN },
    { "us-ascii", ENCODING_WESTERN },
    { "ascii", ENCODING_WESTERN },
    { "iso-8859-9", "windows-1254" },
    { "iso-8859-8-i", "iso-8859-8" },
    { "gb2312", "gb18030" },
    { "gbk", "gb18030" },
    { "euc-kr", "windows-949" },
    { "ks_c_5601-1987", "windows-949" },
};

/* The name of ICU's converter for a label, or NULL if it has none. */
static const char *converter_for(const char *label)
{
    for (size_t i = 0; i < COUNT(supersets); i++)
        if (strcasecmp(label, supersets[i].label) == 0)
            return supersets[i].encoding;
    UErrorCode status = U_ZERO_ERROR;
    return ucnv_getAlias(label, 0, &status);
}

/* Whether there are characters beyond ASCII, and at least half of them are well-formed UTF-8. */
static bool shows_utf8(struct slice bytes)
{
    size_t whole = 0;
    size_t broken = 0;
    while (bytes.len > 0) {
        int32_t code_point = utf8_next(&bytes);
        if (code_point < 0)
            broken++;
        else if (code_point >= 0x80)
            whole++;
    }
    return whole > 0 && whole >= broken;
}

/* How many different bytes beyond ASCII there are. */
static size_t variety_of(struct slice bytes)
{
    bool seen[256] = { false };
    size_t variety = 0;
    for (size_t i = 0; i < bytes.len; i++) {
        uint8_t byte = (uint8_t)bytes.ptr[i];
        if (byte >= 0x80 && !seen[byte])
            variety++;
        seen[byte] = true;
    }
    return variety;
}

/* ICU names some set even where it has nothing to go on. It takes a bank statement for Polish by
 * the names of its shops, which would turn each £ into Ł. Such text is taken as Western. */
static const char *detect(struct slice bytes)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    if (U_FAILURE(status))
        out_of_memory();
    ucsdet_enableInputFilter(detector, true); /* tags say nothing of a page's language */
    ucsdet_setText(detector, bytes.ptr, (int32_t)bytes.len, &status);
    const UCharsetMatch *match = ucsdet_detect(detector, &status);
    int32_t confidence = 0;
    if (match != NULL)
        confidence = ucsdet_getConfidence(match, &status);
    bool likely = confidence > MERELY_POSSIBLE && variety_of(bytes) >= VARIETY_MIN;
    const char *name = NULL;
    if (confidence == SURE || likely)
        name = converter_for(ucsdet_getName(match, &status));
    ucsdet_close(detector);
    return name != NULL ? name : ENCODING_WESTERN;
}

static bool names_unicode(const char *label)
{
    return strncasecmp(label, "utf", strlen("utf")) == 0;
}

struct encoding encoding_of(struct slice bytes, const char *declared)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_len = 0;
    const char *marked =
        ucnv_detectUnicodeSignature(bytes.ptr, (int32_t)bytes.len, &mark_len, &status);
    /* The mark of UTF-7 is "+/v8", which plain text may start with too. */
    if (marked != NULL && strcmp(marked, "UTF-7") != 0)
        return (struct encoding){ marked, (size_t)mark_len };
    if (shows_utf8(bytes))
        return (struct encoding){ .name = "UTF-8" };
    /* A wrong claim of Unicode is common, and a right one shows in the bytes. */
    if (declared != NULL && !names_unicode(declared)) {
        const char *name = converter_for(declared);
        if (name != NULL)
            return (struct encoding){ .name = name };
    }
    if (utf8_valid(bytes))
        return (struct encoding){ .name = "UTF-8" };
    return (struct encoding){ .name = detect(bytes) };
}

bool encoding_is_wide(struct encoding encoding)
{
    struct slice name = slice_of(encoding.name);
    return slice_starts(name, "UTF-16") || slice_starts(name, "UTF-32");
}

void encoding_decode(struct buf *out, struct slice bytes, const char *declared)
{
    if (bytes.len == 0)
        return;
    struct encoding encoding = encoding_of(bytes, declared);
    bytes = slice_skip(bytes, encoding.mark_len);
    if (strcmp(encoding.name, "UTF-8") == 0) {
        utf8_repair(out, bytes);
        return;
    }
    struct buf text = { 0 };
    size_t room = bytes.len * 3 + 4; /* one byte may stand for three, as € does */
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = ucnv_convert("UTF-8", encoding.name, buf_reserve(&text, room), (int32_t)room,
                               bytes.ptr, (int32_t)bytes.len, &status);
    if (U_SUCCESS(status))
        bytes = (struct slice){ text.ptr, (size_t)len };
    utf8_repair(out, bytes); /* without a conversion, U+FFFD shows what could not be read */
    buf_free(&text);
}
