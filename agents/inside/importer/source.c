/* JSON starts with an ASCII character, so its first bytes tell how it was saved. */
#include <errno.h>
#include <string.h>

#include "agents/inside/importer/importer.h"
#include "base/utf8.h"

#define BLOCK (64 * KIB)
#define UNPACKED_MAX (16 * KIB * MIB)

static void choose_encoding(struct source *source)
{
    const char *start = buf_text(&source->raw), *name = NULL;
    size_t mark = 0;
    if (slice_starts(buf_slice(&source->raw), "\xEF\xBB\xBF"))
        mark = 3;
    else if (source->raw.len >= 2 && (start[0] == '\xFF' || start[1] == '\0'))
        name = "UTF-16LE";
    else if (source->raw.len >= 2 && (start[0] == '\xFE' || start[0] == '\0'))
        name = "UTF-16BE";
    if (name != NULL && (start[0] == '\xFF' || start[0] == '\xFE'))
        mark = 2;
    buf_drop_front(&source->raw, mark);
    source->converting =
        name != NULL && (intptr_t)(source->converter = iconv_open("UTF-8", name)) != -1;
    source->begun = true;
}

/* Leaves half a character in `raw`, for the next block. */
static void convert(struct source *source, struct buf *out)
{
    char *in = source->raw.ptr;
    for (size_t left = source->raw.len; left >= 2;) {
        size_t room = 2 * left, unused = room;
        char *to = buf_reserve(out, room);
        bool bad =
            iconv(source->converter, &in, &left, &to, &unused) == (size_t)-1 && errno == EILSEQ;
        buf_commit(out, room - unused);
        if (!bad)
            break;
        utf8_put(out, UTF8_REPLACEMENT);
        in += 2;
        left -= 2;
    }
    buf_drop_front(&source->raw, (size_t)(in - source->raw.ptr));
}

bool source_read(struct source *source, struct buf *out, struct tally *tally)
{
    static uint64_t unpacked; /* from all entries */
    la_ssize_t got = archive_read_data(source->archive, buf_reserve(&source->raw, BLOCK), BLOCK);
    if (got < 0)
        return tally_problem(tally, PROBLEM(DAMAGED), "it cannot be unpacked to its end");
    if ((unpacked += (uint64_t)got) > UNPACKED_MAX)
        return tally_problem(tally, PROBLEM(TOO_LARGE), "the limit is 16 GiB of JSON");
    buf_commit(&source->raw, (size_t)got);
    if (!source->begun)
        choose_encoding(source);
    if (source->converting) {
        convert(source, out);
    } else {
        buf_append(out, buf_slice(&source->raw));
        buf_truncate(&source->raw, 0);
    }
    return got > 0;
}

void source_free(struct source *source)
{
    if (source->converting)
        iconv_close(source->converter);
    buf_free(&source->raw);
}
