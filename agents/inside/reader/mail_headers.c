#include "agents/inside/reader/mail_headers.h"

#include <string.h>

#include "agents/inside/reader/lines.h"

/* The headers at the start of a text. */
struct headers {
    size_t count;
    size_t by_program; /* of those that nobody types into a note */
    bool from;
    bool broken; /* they end in a line that is neither a header nor blank */
};

/* Empty if the line is no header. */
static struct slice header_name(struct slice line)
{
    for (size_t i = 0; i < line.len; i++) {
        uint8_t byte = (uint8_t)line.ptr[i];
        if (byte == ':')
            return (struct slice){ line.ptr, i };
        if (byte <= ' ' || byte > '~')
            break;
    }
    return slice_of("");
}

static bool is_by_program(struct slice name)
{
    static const char names[] = "message-id mime-version received content-type return-path "
                                "delivered-to envelope-to dkim-signature authentication-results "
                                "arc-seal in-reply-to content-transfer-encoding";
    if (word_in(name, names))
        return true;
    return starts_in_any_case(name, "x-") && !starts_in_any_case(name, "x-ray");
}

static struct headers count_headers(struct slice text)
{
    struct headers headers = { 0 };
    struct slice line;
    while (slice_split(&text, '\n', &line) && slice_trim(line).len > 0) {
        if (line.ptr[0] == ' ' || line.ptr[0] == '\t')
            continue;
        struct slice name = header_name(line);
        if (name.len == 0) {
            headers.broken = text.len > 0; /* the last line in view may have been cut */
            break;
        }
        headers.count++;
        if (is_by_program(name))
            headers.by_program++;
        if (word_in(name, "from"))
            headers.from = true;
    }
    return headers;
}

static bool is_in_maildir(const char *path)
{
    const char *slash = NULL;
    if (path != NULL)
        slash = strrchr(path, '/');
    if (slash == NULL)
        return false;
    bool named_by_time = strspn(slash + 1, "0123456789") >= 9;
    struct slice folder = { path, (size_t)(slash - path) };
    return named_by_time && (slice_ends(folder, "cur") || slice_ends(folder, "new"));
}

bool mail_starts_with_headers(struct slice text, const char *path)
{
    struct headers headers = count_headers(text);
    if (headers.count > 0 && is_in_maildir(path))
        return true;
    if (headers.by_program >= 3)
        return true;
    /* A note may start with "From:" and "To:" too. */
    return headers.from && headers.by_program > 0 && !headers.broken;
}

/* As in "From ann@example.org Mon Mar  1 10:00:00 2027". */
static bool has_postmark(struct slice line)
{
    struct slice word;
    struct slice before = slice_of("");
    bool day_and_month = false;
    while (slice_split(&line, ' ', &word)) {
        if (day_and_month && memchr(word.ptr, ':', word.len) != NULL)
            return true;
        if (word_in(before, "mon tue wed thu fri sat sun") &&
            word_in(word, "jan feb mar apr may jun jul aug sep oct nov dec"))
            day_and_month = true;
        before = word;
    }
    return false;
}

bool mail_starts_with_envelope(struct slice text)
{
    if (text.len > MAIL_ENVELOPE_VIEW)
        text.len = MAIL_ENVELOPE_VIEW;
    struct slice line;
    if (!slice_starts(text, "From ") || !slice_split(&text, '\n', &line))
        return false;
    struct headers headers = count_headers(text);
    if (headers.count == 0)
        return false;
    /* Some programs write no date on the line, or one of their own form. */
    return has_postmark(line) || (headers.by_program > 0 && headers.count >= 2);
}

bool mail_starts_with_length(struct slice text, const char *path)
{
    struct slice length;
    if (!slice_split(&text, '\n', &length) || slice_trim(length).len == 0)
        return false;
    length = slice_trim(length);
    for (size_t i = 0; i < length.len; i++)
        if (length.ptr[i] < '0' || length.ptr[i] > '9')
            return false;
    if (path != NULL && slice_ends(slice_of(path), ".emlx"))
        return count_headers(text).count > 0;
    return mail_starts_with_headers(text, NULL);
}
