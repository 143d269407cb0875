#include "agents/inside/reader/formats.h"

#include <stdio.h>
#include <string.h>

#include "agents/inside/reader/encoding.h"
#include "agents/inside/reader/kind.h"
#include "base/utf8.h"

#define MARKUP_MAX (64 * MIB)

bool result_fits(struct result *result)
{
    return result->text.len <= READING_TEXT_MAX ||
           give_up(result, TOO_LARGE, "the limit is 24 MiB of text");
}

static bool read_text(const struct source *source, struct result *result)
{
    buf_append(&result->text, source->bytes);
    return true;
}

static bool read_misnamed(const struct source *source, struct result *result)
{
    (void)source;
    return give_up(result, DAMAGED, "its content is not what its name says");
}

static const struct format {
    bool (*read)(const struct source *source, struct result *result);
    bool decoded;              /* takes UTF-8, not the bytes as saved */
    const char *never_visible; /* why a draft cannot be made from it */
} formats[KIND_MISNAMED + 1] = {
    [KIND_TEXT] = { read_text, true, NULL },          [KIND_CSV] = { read_text, true, NULL },
    [KIND_JSON] = { read_text, true, NULL },          [KIND_HTML] = { read_html, true, NULL },
    [KIND_MISNAMED] = { read_misnamed, false, NULL },
};

static bool charset_in(struct slice text, const char *key, char name[static 41])
{
    for (; text.len > 0; text = slice_skip(text, 1)) {
        if (!starts_in_any_case(text, key))
            continue;
        char value[64] = "";
        text = slice_skip(text, strlen(key));
        memcpy(value, text.ptr, text.len < sizeof value ? text.len : sizeof value - 1);
        return sscanf(value + strspn(value, "\"' "), "%40[A-Za-z0-9_.:-]", name) == 1;
    }
    return false;
}

/* From the Content-Type, or else from a page's own first lines. */
static const char *declared_charset(const struct source *source, enum kind kind,
                                    char name[static 41])
{
    struct slice start = utf8_prefix(source->bytes, 4 * KIB);
    if (source->hints.type != NULL && charset_in(slice_of(source->hints.type), "charset=", name))
        return name;
    if (kind == KIND_HTML &&
        (charset_in(start, "charset=", name) || charset_in(start, " encoding=", name)))
        return name;
    return NULL;
}

static bool read_as(enum kind kind, const char *label, const struct source *source,
                    struct result *result)
{
    const struct format *format = &formats[kind];
    if (format->read == NULL)
        return give_up(result, UNKNOWN_KIND, label);
    if (source->visible && format->never_visible != NULL)
        return give_up(result, UNKNOWN_KIND, format->never_visible);
    if (!format->decoded)
        return format->read(source, result);
    if (source->bytes.len > MARKUP_MAX)
        return give_up(result, TOO_LARGE, "the limit for a file of text is 64 MiB");
    char charset[41];
    struct buf text = { 0 };
    struct source decoded = *source;
    encoding_decode(&text, source->bytes, declared_charset(source, kind, charset));
    decoded.bytes = slice_of(buf_text(&text));
    bool ok = format->read(&decoded, result);
    buf_free(&text);
    return ok;
}

static bool read_by_kind(const struct source *source, struct result *result)
{
    if (source->bytes.len == 0)
        return give_up(result, HOLDS_NO_TEXT, "the file is empty");
    const struct signature *signature = kind_of_bytes(source->bytes);
    if (signature != NULL)
        return read_as(signature->kind, signature->label, source, result);
    if (!encoding_is_text(source->bytes))
        return read_as(kind_claimed(source->hints) >= KIND_PDF ? KIND_MISNAMED : KIND_OTHER,
                       "not text, and no format that it knows", source, result);
    struct buf start = { 0 };
    size_t len = source->bytes.len < 64 * KIB ? source->bytes.len : 64 * KIB;
    encoding_decode(&start, (struct slice){ source->bytes.ptr, len }, "windows-1252");
    enum kind kind = kind_of_text(slice_of(buf_text(&start)), source->hints);
    buf_free(&start);
    return read_as(kind, "", source, result);
}

bool read_any(const struct source *source, struct result *result)
{
    bool ok = read_by_kind(source, result) && result_fits(result);
    struct buf repaired = { 0 };
    if (ok)
        utf8_repair(&repaired, buf_slice(&result->text));
    buf_free(&result->text);
    lines_tidy(&result->text, buf_slice(&repaired));
    buf_free(&repaired);
    return ok && result_fits(result) &&
           (result->text.len > 0 || give_up(result, HOLDS_NO_TEXT, ""));
}
