#include "agents/inside/encoding/encoding.h"

#include <string.h>
#include <strings.h>
#include <uchardet.h>
#include <unicode/ucnv.h>

#include "base/utf8.h"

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
    { "uhc", "windows-949" },
    { "tis-620", "windows-874" },
    { "euc-kr", "windows-949" },
    { "ks_c_5601-1987", "windows-949" },
};

/* The usual name of ICU's converter for a label, or NULL if it has none. */
static const char *converter_for(const char *label)
{
    for (size_t i = 0; i < COUNT(supersets); i++)
        if (strcasecmp(label, supersets[i].label) == 0)
            return supersets[i].encoding;
    UErrorCode status = U_ZERO_ERROR;
    const char *name = ucnv_getStandardName(label, "MIME", &status);
    if (name == NULL)
        name = ucnv_getStandardName(label, "IANA", &status);
    if (name == NULL)
        name = ucnv_getAlias(label, 0, &status);
    return name;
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

/* The sets that households' programs wrote. uchardet knows rarer ones too, and would take a lone
 * "ñ" for a Sami letter. */
static const char *const usual_sets[] = {
    "windows-1250", "windows-1251", "windows-1253", "windows-1255", "windows-1256",
    "windows-1257", "iso-8859-2",   "iso-8859-5",   "iso-8859-7",   "iso-8859-8",
    "iso-8859-9",   "koi8-r",       "ibm866",       "tis-620",      "shift_jis",
    "euc-jp",       "gb18030",      "big5",         "uhc",          "euc-kr",
};

static const char *guess(struct slice bytes)
{
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes.ptr, bytes.len);
    uchardet_data_end(detector);
    const char *label = ENCODING_WESTERN;
    for (size_t i = 0; i < COUNT(usual_sets); i++)
        if (strcasecmp(uchardet_get_charset(detector), usual_sets[i]) == 0)
            label = usual_sets[i];
    uchardet_delete(detector);
    return converter_for(label);
}

/* Latin letters in UTF-16 have a NUL beside each. NULL if the text does not start so. */
static const char *unmarked_utf16(struct slice bytes)
{
    if (bytes.len < 4 || (bytes.ptr[0] == '\0') == (bytes.ptr[1] == '\0'))
        return NULL;
    if (bytes.ptr[1] == '\0' && bytes.ptr[3] == '\0' && bytes.ptr[2] != '\0')
        return "UTF-16LE";
    if (bytes.ptr[0] == '\0' && bytes.ptr[2] == '\0' && bytes.ptr[3] != '\0')
        return "UTF-16BE";
    return NULL;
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
        return (struct encoding){ .name = marked, .mark_len = (size_t)mark_len };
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
    if (unmarked_utf16(bytes) != NULL)
        return (struct encoding){ .name = unmarked_utf16(bytes) };
    return (struct encoding){ .name = guess(bytes), .guessed = true };
}

bool encoding_is_wide(struct encoding encoding)
{
    struct slice name = slice_of(encoding.name);
    return slice_starts(name, "UTF-16") || slice_starts(name, "UTF-32");
}

struct encoding encoding_decode(struct buf *out, struct slice bytes, const char *declared)
{
    if (bytes.len == 0)
        return (struct encoding){ .name = "UTF-8" };
    struct encoding encoding = encoding_of(bytes, declared);
    bytes = slice_skip(bytes, encoding.mark_len);
    if (strcmp(encoding.name, "UTF-8") == 0) {
        utf8_repair(out, bytes);
        return encoding;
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
    return encoding;
}
