/* An export's bytes as UTF-8, a block at a time. JSON is meant to be UTF-8, but an editor on
 * Windows may have saved it again as UTF-16 or as Windows-1252. */
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/importer/importer.h"
#include "base/utf8.h"

#define BLOCK (64 * KIB)
#define UNPACKED_MAX (16 * KIB * MIB)

/* JSON starts with ASCII, so the first block shows whether its characters are wide. */
static void begin(struct source *source)
{
    struct encoding encoding = encoding_of(buf_slice(&source->raw), NULL);
    source->begun = true;
    if (!encoding_is_wide(encoding))
        return;
    buf_drop_front(&source->raw, encoding.mark_len);
    UErrorCode status = U_ZERO_ERROR;
    source->wide = ucnv_open(encoding.name, &status);
    if (U_FAILURE(status))
        out_of_memory();
}

/* The converter keeps a character that the block's end cuts in two, until the next block. */
static void take_wide(struct source *source, struct buf *out)
{
    static UChar units[BLOCK]; /* twice what a block can fill */
    UChar *units_end = units;
    const char *next = buf_text(&source->raw);
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(source->wide, &units_end, units + COUNT(units), &next, next + source->raw.len,
                   NULL, false, &status);
    int32_t count = (int32_t)(units_end - units);
    int32_t room = 3 * count + 1;
    int32_t len = 0;
    u_strToUTF8WithSub(buf_reserve(out, (size_t)room), room, &len, units, count, UTF8_REPLACEMENT,
                       NULL, &status);
    buf_commit(out, (size_t)len);
    buf_truncate(&source->raw, 0);
}

/* Each block is decoded by itself, since the first letter beyond ASCII may come in any of them.
 * A character that the block's end cuts in two stays in `raw`. */
static void take_narrow(struct source *source, struct buf *out, bool more)
{
    const uint8_t *bytes = (const uint8_t *)buf_text(&source->raw);
    int32_t len = (int32_t)source->raw.len;
    if (more)
        U8_TRUNCATE_IF_INCOMPLETE(bytes, 0, len);
    encoding_decode(out, (struct slice){ source->raw.ptr, (size_t)len }, ENCODING_WESTERN);
    buf_drop_front(&source->raw, (size_t)len);
}

bool source_read(struct source *source, struct buf *out, struct tally *tally)
{
    static uint64_t unpacked; /* from all entries */
    la_ssize_t got = archive_read_data(source->archive, buf_reserve(&source->raw, BLOCK), BLOCK);
    if (got < 0)
        return tally_problem(tally, PROBLEM(DAMAGED), "it cannot be unpacked to its end");
    unpacked += (uint64_t)got;
    if (unpacked > UNPACKED_MAX)
        return tally_problem(tally, PROBLEM(TOO_LARGE), "the limit is 16 GiB of JSON");
    buf_commit(&source->raw, (size_t)got);

    bool more = got > 0;
    if (!source->begun)
        begin(source);
    if (source->wide != NULL)
        take_wide(source, out);
    else
        take_narrow(source, out, more);
    return more;
}

void source_free(struct source *source)
{
    ucnv_close(source->wide);
    buf_free(&source->raw);
}
