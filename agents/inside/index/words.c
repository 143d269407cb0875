#include "agents/inside/index/words.h"

#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "agents/inside/index/spellings.h"
#include "base/utf8.h"

enum { WORD_BYTES_MAX = 64 };

enum role {
    SEPARATES,
    SPELLS,
    STANDS_ALONE,
    FOLLOWS, /* marks, invisible joiners and the later parts of a Korean syllable */
};

/* Letters whose accent Unicode does not take off. */
static const struct {
    int32_t letter;
    const char *plain;
} plain_letters[] = {
    { 0xE6, "ae" }, { 0xF0, "d" },  { 0xF8, "o" },  { 0x111, "d" },
    { 0x127, "h" }, { 0x131, "i" }, { 0x142, "l" }, { 0x153, "oe" },
};

static enum role role_of(int32_t point)
{
    if (point < 0x80) {
        int32_t lower = point | 0x20;
        if ((point >= '0' && point <= '9') || (lower >= 'a' && lower <= 'z'))
            return SPELLS;
        return SEPARATES;
    }
    if (point == 0x200B) /* a space of no width */
        return SEPARATES;
    if (point == 0xFF9E || point == 0xFF9F) /* the voicing marks of half-width kana */
        return FOLLOWS;
    uint32_t category = U_GET_GC_MASK(point);
    int breaks = u_getIntPropertyValue(point, UCHAR_LINE_BREAK);
    if ((category & (U_GC_M_MASK | U_GC_CF_MASK)) || breaks == U_LB_JV || breaks == U_LB_JT)
        return FOLLOWS;
    if (!(category & (U_GC_L_MASK | U_GC_N_MASK)))
        return SEPARATES;
    int width = u_getIntPropertyValue(point, UCHAR_EAST_ASIAN_WIDTH);
    if (width == U_EA_WIDE || width == U_EA_HALFWIDTH || breaks == U_LB_COMPLEX_CONTEXT)
        return STANDS_ALONE;
    return SPELLS;
}

static void put_plain(struct buf *out, int32_t point)
{
    for (size_t i = 0; i < COUNT(plain_letters); i++) {
        if (plain_letters[i].letter == point) {
            buf_puts(out, plain_letters[i].plain);
            return;
        }
    }
    if (u_getCombiningClass(point) == 0 && role_of(point) != SEPARATES)
        utf8_put(out, point);
}

static void put_folded(struct buf *out, int32_t point)
{
    static const UNormalizer2 *folder;
    UErrorCode status = U_ZERO_ERROR;
    if (folder == NULL)
        folder = unorm2_getInstance(NULL, "nfkc_cf", UNORM2_DECOMPOSE, &status);
    UChar parts[32];
    int32_t count = unorm2_getDecomposition(folder, point, parts, (int32_t)COUNT(parts), &status);
    if (count < 0 || U_FAILURE(status))
        put_plain(out, point);
    UChar32 points[COUNT(parts)];
    if (count > 0)
        u_strToUTF32(points, (int32_t)COUNT(points), &count, parts, count, &status);
    for (int32_t i = 0; i < count && U_SUCCESS(status); i++)
        put_plain(out, points[i]);
}

/* Most text is ASCII, which needs no tables. */
static void take_ascii(struct slice *rest, struct buf *out)
{
    char *room = buf_reserve(out, WORD_BYTES_MAX);
    size_t len = 0;
    for (; len < rest->len && len < WORD_BYTES_MAX; len++) {
        if ((uint8_t)rest->ptr[len] >= 0x80 || role_of(rest->ptr[len]) != SPELLS)
            break;
        room[len] = (char)(rest->ptr[len] | 0x20); /* digits have that bit already */
    }
    buf_commit(out, len);
    *rest = (struct slice){ rest->ptr + len, rest->len - len };
}

bool words_next(struct slice *rest, struct word *word)
{
    buf_truncate(&word->folded, 0);
    while (rest->len > 0) {
        struct slice after = { rest->ptr + 1, rest->len - 1 };
        int32_t point = (uint8_t)rest->ptr[0];
        if (point >= 0x80) {
            after = *rest;
            point = utf8_next(&after);
        }
        enum role role = point < 0 ? SEPARATES : role_of(point);
        bool begun = word->folded.len > 0;
        if (begun && role != FOLLOWS && (role != SPELLS || word->unspaced))
            break;
        if (!begun) {
            word->source.ptr = rest->ptr;
            word->unspaced = role == STANDS_ALONE;
        }
        if (role == SPELLS && point < 0x80) {
            take_ascii(rest, &word->folded);
            continue;
        }
        if (role != SEPARATES && (begun || role != FOLLOWS))
            put_folded(&word->folded, point);
        *rest = after;
    }
    if (word->folded.len == 0)
        return false;
    word->source.len = (size_t)(rest->ptr - word->source.ptr);
    if (word->folded.len > WORD_BYTES_MAX)
        buf_truncate(&word->folded, utf8_prefix(buf_slice(&word->folded), WORD_BYTES_MAX).len);
    return true;
}

void words_fold(struct buf *out, struct slice text)
{
    struct word word = { 0 };
    while (words_next(&text, &word)) {
        buf_putc(out, ' ');
        buf_append(out, buf_slice(&word.folded));
    }
    buf_free(&word.folded);
}

struct slice words_stem(struct slice word)
{
    enum { STEM_LETTERS = 5 };
    if (word.len > 3 && slice_ends(word, "s"))
        word.len--;
    struct slice rest = word;
    for (int i = 0; i < STEM_LETTERS && rest.len > 0; i++)
        utf8_next(&rest);
    word.len -= rest.len;
    return word;
}

struct slice words_prefix(struct slice text, size_t bytes)
{
    struct slice part = utf8_prefix(text, bytes);
    for (const char *cut = "\n "; part.len < text.len && *cut != '\0'; cut++) {
        const char *end = memrchr(part.ptr + part.len / 2, *cut, part.len - part.len / 2);
        if (end != NULL)
            return (struct slice){ part.ptr, (size_t)(end + 1 - part.ptr) };
    }
    return part;
}

static int create(void *context, const char **arguments, int count, Fts5Tokenizer **out)
{
    (void)arguments;
    (void)count;
    *out = context; /* it has no state, but must not be NULL */
    return SQLITE_OK;
}

static void destroy(Fts5Tokenizer *tokenizer)
{
    (void)tokenizer;
}

typedef int token_sink(void *context, int flags, const char *token, int len, int start, int end);

static int emit_part(void *context, struct slice query, token_sink *emit)
{
    struct buf tail = { 0 };
    spellings_put_tail(&tail, slice_skip(query, strlen(SPELLINGS_PART_MARK)));
    int status = emit(context, 0, buf_text(&tail), (int)tail.len, 0, (int)query.len);
    buf_free(&tail);
    return status;
}

static int tokenize(Fts5Tokenizer *tokenizer, void *context, int flags, const char *text, int len,
                    token_sink *emit)
{
    (void)tokenizer;
    struct slice rest = { text, (size_t)len };
    if ((flags & FTS5_TOKENIZE_QUERY) && slice_starts(rest, SPELLINGS_PART_MARK))
        return emit_part(context, rest, emit);
    struct word word = { 0 };
    struct spellings spellings = { 0 };
    int status = SQLITE_OK;
    while (status == SQLITE_OK && words_next(&rest, &word)) {
        int start = (int)(word.source.ptr - text);
        int end = start + (int)word.source.len;
        status = emit(context, 0, word.folded.ptr, (int)word.folded.len, start, end);
        if (!(flags & FTS5_TOKENIZE_DOCUMENT))
            continue;
        spellings_next(&spellings, &word);
        struct slice others = buf_slice(&spellings.found);
        struct slice other;
        while (status == SQLITE_OK && others.len > 0 && slice_split(&others, ' ', &other))
            status = emit(context, FTS5_TOKEN_COLOCATED, other.ptr, (int)other.len, start, end);
    }
    spellings_free(&spellings);
    buf_free(&word.folded);
    return status;
}

static void count_matches(const Fts5ExtensionApi *api, Fts5Context *row, sqlite3_context *result,
                          int count, sqlite3_value **arguments)
{
    (void)count;
    (void)arguments;
    int matches = 0;
    int status = api->xInstCount(row, &matches);
    if (status == SQLITE_OK)
        sqlite3_result_int(result, matches);
    else
        sqlite3_result_error_code(result, status);
}

bool words_register(sqlite3 *db)
{
    fts5_api *api = NULL;
    sqlite3_stmt *ask = NULL;
    if (sqlite3_prepare_v2(db, "SELECT fts5(?)", -1, &ask, NULL) == SQLITE_OK &&
        sqlite3_bind_pointer(ask, 1, (void *)&api, "fts5_api_ptr", NULL) == SQLITE_OK)
        sqlite3_step(ask);
    sqlite3_finalize(ask);
    fts5_tokenizer methods = { create, destroy, tokenize };
    if (api == NULL || api->xCreateTokenizer(api, "folded", db, &methods, NULL) != SQLITE_OK)
        return false;
    return api->xCreateFunction(api, "times", NULL, count_matches, NULL) == SQLITE_OK;
}

int words_version(void)
{
    UVersionInfo unicode;
    u_getUnicodeVersion(unicode);
    return unicode[0] * 10 + unicode[1];
}
