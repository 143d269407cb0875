#include "agents/inside/reader/kind.h"

#include <string.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/mail_headers.h"

enum { FTYP_AT = 4 }; /* after a small length, without which "stafftype" would be a video */

static const struct signature signatures[] = {
    { 0, "%PDF-", KIND_PDF, "a PDF" },
    { 0, "PK\3\4", KIND_ZIP, "a ZIP archive" },
    { 0, "\xD0\xCF\x11\xE0", KIND_OLD_OFFICE, "an office file of the kind before 2007" },
    { 0, "\x89PNG", KIND_IMAGE, "a picture" },
    { 0, "\xFF\xD8\xFF", KIND_IMAGE, "a picture" },
    { 0, "GIF87a", KIND_IMAGE, "a picture" },
    { 0, "GIF89a", KIND_IMAGE, "a picture" },
    { 8, "WEBPVP8", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftypheic", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftypheix", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftypheim", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftypheis", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftyphevc", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftypmif1", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftypmsf1", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftypavif", KIND_IMAGE, "a picture" },
    { FTYP_AT, "ftyp", KIND_OTHER, "a video, a sound or a picture; only its name can be searched" },
    { 0, "{\\rtf", KIND_RTF, "Rich Text Format" },
    { 0, "\x1F\x8B", KIND_OTHER, "a compressed file; unpack it first" },
    { 0, "7z\xBC\xAF", KIND_OTHER, "an archive other than ZIP; unpack it first" },
    { 0, "Rar!\x1A", KIND_OTHER, "an archive other than ZIP; unpack it first" },
    { 0, "\177ELF", KIND_OTHER, "a program; only its name can be searched" },
    { 0, "SQLite format 3", KIND_OTHER, "a database; export its tables as CSV" },
};

static const struct {
    enum kind kind;
    const char *endings, *types;
} claims[] = {
    { KIND_CSV, "csv tsv tab", "text/csv text/tab-separated-values" },
    { KIND_JSON, "json", "application/json" },
    { KIND_HTML, "html htm xhtml", "text/html application/xhtml+xml" },
    { KIND_MAIL, "eml mht mhtml", "message/rfc822" },
    { KIND_CALDAV, "caldav", "" },
    { KIND_PDF, "pdf", "application/pdf" },
    { KIND_IMAGE, "png jpg jpeg tif tiff gif webp bmp heic heif hif avif", "image/png image/jpeg" },
    { KIND_ZIP, "docx xlsx pptx odt ods odp", "" },
};

static const struct {
    const char *start;
    enum kind kind;
} openings[] = {
    { "<!doctype html", KIND_HTML },
    { "<html", KIND_HTML },
    { "<head>", KIND_HTML },
    { "<body", KIND_HTML },
    { "<meta http-equiv", KIND_HTML },
    { "<meta charset", KIND_HTML },
    { "BEGIN:VCARD", KIND_CONTACTS },
    { "sep=", KIND_CSV },
    { "BEGIN:VCALENDAR", KIND_CALENDAR },
    { "<office:document ", KIND_FLAT_OFFICE },
};

/* PDF viewers allow junk before the header and after the end, and banks' servers leave some. A mail
 * with a PDF in it is still a mail, and a note that speaks of "%PDF-" has no such end. */
static bool is_pdf_after_junk(struct slice bytes)
{
    const size_t junk_max = 16 * KIB;
    size_t len = bytes.len < junk_max ? bytes.len : junk_max;
    struct slice end = slice_skip(bytes, bytes.len - len);
    if (memmem(bytes.ptr, len, "%PDF-", 5) == NULL)
        return false;
    if (memmem(end.ptr, end.len, "startxref", 9) == NULL ||
        memmem(end.ptr, end.len, "%%EOF", 5) == NULL)
        return false;
    if (slice_ends(slice_trim(bytes), "%%EOF"))
        return true;
    return !mail_starts_with_headers(bytes, NULL) && memmem(bytes.ptr, bytes.len, "endobj", 6);
}

/* Before 1993 a sheet had no container, and the exports of many web sites still have none. It
 * starts with the type and the length of its first record, and a sheet's or a book's code. */
static bool is_bare_sheet(const uint8_t start[static 8])
{
    bool opens =
        start[0] == 0x09 && (start[1] == 0 || start[1] == 2 || start[1] == 4 || start[1] == 8);
    bool is_short = start[2] >= 4 && start[2] <= 16 && start[3] == 0;
    return opens && is_short && (start[6] == 0x10 || start[6] == 0x05) && start[7] == 0;
}

const struct signature *kind_of_bytes(struct slice bytes)
{
    for (size_t i = 0; i < COUNT(signatures); i++)
        if (bytes.len > signatures[i].offset &&
            (signatures[i].offset != FTYP_AT || bytes.ptr[0] == '\0') &&
            slice_starts(slice_skip(bytes, signatures[i].offset), signatures[i].bytes))
            return &signatures[i];
    if (bytes.len < 32)
        return NULL;
    /* TIFF and BMP have NULs in their signatures. */
    static const struct signature picture = { 0, "", KIND_IMAGE, "a picture" };
    if (memcmp(bytes.ptr, "II*\0", 4) == 0 || memcmp(bytes.ptr, "MM\0*", 4) == 0 ||
        (slice_starts(bytes, "BM") && memcmp(bytes.ptr + 6, "\0\0\0\0", 4) == 0))
        return &picture;
    static const struct signature sheet = { 0, "", KIND_BARE_SHEET, "an older Excel file" };
    if (is_bare_sheet((const uint8_t *)bytes.ptr))
        return &sheet;
    if (is_pdf_after_junk(bytes))
        return &signatures[0];
    return NULL;
}

enum kind kind_claimed(struct reading_hints hints)
{
    const char *dot = hints.name ? strrchr(hints.name, '.') : NULL;
    const char *type = hints.type ? hints.type : "";
    for (size_t i = 0; i < COUNT(claims); i++)
        if (word_in((struct slice){ type, strcspn(type, "; ") }, claims[i].types))
            return claims[i].kind;
    for (size_t i = 0; dot != NULL && i < COUNT(claims); i++)
        if (word_in(slice_of(dot + 1), claims[i].endings))
            return claims[i].kind;
    return KIND_TEXT;
}

/* Passes over an XML declaration and comments. */
static struct slice after_preamble(struct slice text)
{
    for (;;) {
        text = slice_trim(text);
        const char *close = slice_starts(text, "<?") ? "?>" : "-->";
        if (!slice_starts(text, "<?") && !slice_starts(text, "<!--"))
            return text;
        const char *end = memmem(text.ptr, text.len, close, strlen(close));
        if (end == NULL)
            return text;
        text = slice_skip(text, (size_t)(end - text.ptr) + strlen(close));
    }
}

static bool is_mailbox(struct slice text, const char *name)
{
    if (mail_starts_with_envelope(text))
        return true;
    struct slice first;
    if (!slice_starts(text, "From ") || !slice_split(&text, '\n', &first))
        return false;
    if (mail_starts_with_headers(text, NULL) || starts_in_any_case(text, "From:"))
        return true;
    return name != NULL && slice_ends(slice_of(name), "mbox");
}

bool kind_is_named_as_sheet(struct reading_hints hints)
{
    const char *dot = hints.name ? strrchr(hints.name, '.') : NULL;
    if (dot != NULL && word_in(slice_of(dot + 1), "xls xlsx"))
        return true;
    return hints.type != NULL && slice_starts(slice_of(hints.type), "application/vnd.ms-excel");
}

static bool holds(struct slice text, const char *part)
{
    for (; text.len > 0; text = slice_skip(text, 1))
        if (starts_in_any_case(text, part))
            return true;
    return false;
}

static bool is_sheet_markup(struct slice start)
{
    struct slice tag;
    if (!slice_starts(start, "<") || !slice_split(&start, '>', &tag))
        return false;
    return holds(tag, "Workbook") && holds(tag, "urn:schemas-microsoft-com:office:spreadsheet");
}

/* KIND_MISNAMED if it holds no table. */
static enum kind kind_of_sheet(struct slice start)
{
    if (starts_in_any_case(start, "MIME-Version:") || mail_starts_with_headers(start, NULL))
        return KIND_SHEET_ARCHIVE;
    if (slice_starts(start, "<") || holds(start, "<table"))
        return KIND_HTML;
    if (holds(start, "\t") || holds(start, ";") || holds(start, ","))
        return KIND_CSV;
    return KIND_MISNAMED;
}

enum kind kind_of_text(struct slice text, struct reading_hints hints)
{
    text.len = text.len < 64 * KIB ? text.len : 64 * KIB;
    struct slice start = after_preamble(text);
    for (size_t i = 0; i < COUNT(openings); i++)
        if (starts_in_any_case(start, openings[i].start))
            return openings[i].kind;
    if (is_sheet_markup(start))
        return KIND_SHEET_MARKUP;
    if (kind_is_named_as_sheet(hints))
        return kind_of_sheet(start);
    if (mail_starts_with_length(text, hints.name))
        return KIND_APPLE_MAIL;
    if (is_mailbox(text, hints.name))
        return KIND_MAILBOX;
    if (mail_starts_with_headers(text, hints.name))
        return KIND_MAIL;
    enum kind claimed = kind_claimed(hints);
    return claimed >= KIND_PDF ? KIND_MISNAMED : claimed;
}
