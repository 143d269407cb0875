#include "agents/cell/sharing/ignore.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/utf8.h"

#define IGNORE_FILE_MAX MIB

struct ignore_rule {
    const struct ignore_rule *earlier;
    const char **parts; /* one pattern for each level of a path */
    size_t count, base_len;
    int flags;
    int first, last; /* letters that a matching name starts and ends with, or 0 */
    bool negated, folders_only, anchored;
};

static bool is_any_depth(const char *part)
{
    size_t stars = strspn(part, "*");
    return stars >= 2 && part[stars] == '\0';
}

static int plain_letter(char letter)
{
    if (strchr("*?[]\\", letter) != NULL)
        return 0;
    return tolower((unsigned char)letter);
}

/* Spaces at the end do not count, unless a backslash keeps them. */
static struct slice trim_end(struct slice line)
{
    if (slice_ends(line, "\r"))
        line.len--;
    size_t kept = 0;
    for (size_t i = 0; i < line.len; i++) {
        bool escape = line.ptr[i] == '\\' && i + 1 < line.len;
        if (escape)
            i++;
        if (escape || line.ptr[i] != ' ')
            kept = i + 1;
    }
    return (struct slice){ line.ptr, kept };
}

static bool parse_line(struct ignore_rule *rule, struct slice line, struct arena *arena)
{
    if (slice_starts(line, "#"))
        return false;
    rule->negated = slice_starts(line, "!");
    if (rule->negated)
        line = slice_skip(line, 1);
    line = trim_end(line);
    rule->folders_only = slice_ends(line, "/");
    if (rule->folders_only)
        line.len--;
    rule->anchored = memchr(line.ptr, '/', line.len) != NULL;
    if (slice_starts(line, "/"))
        line = slice_skip(line, 1);
    for (struct slice part; line.len > 0 && slice_split(&line, '/', &part);)
        ARENA_PUSH(arena, rule->parts, rule->count, arena_text(arena, part));
    const char *name = rule->count > 0 ? rule->parts[rule->count - 1] : "";
    if (name[0] == '\0')
        return false;
    if (is_any_depth(name)) /* at the end it means all that is inside, and not the folder itself */
        ARENA_PUSH(arena, rule->parts, rule->count, "*");
    rule->first = plain_letter(name[0]);
    rule->last = plain_letter(name[strlen(name) - 1]);
    return true;
}

const struct ignore_rule *ignore_parse(const struct ignore_rule *rules, struct slice lines,
                                       size_t base_len, bool any_case, struct arena *arena)
{
    for (struct slice line; slice_split(&lines, '\n', &line);) {
        struct ignore_rule rule = { rules, .base_len = base_len,
                                    .flags = any_case ? FNM_CASEFOLD : 0 };
        if (parse_line(&rule, line, arena))
            rules = arena_copy(arena, &rule, sizeof rule);
    }
    return rules;
}

static bool from_utf16(struct slice *text, struct arena *arena)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    size_t room = 2 * text->len;
    char *start = arena_alloc(arena, room);
    char *in = (char *)text->ptr;
    char *out = start;
    size_t result = iconv(converter, &in, &text->len, &out, &room);
    iconv_close(converter);
    *text = (struct slice){ start, (size_t)(out - start) };
    return result == 0;
}

/* A comment may be in any encoding, since it matches nothing. */
static bool patterns_are_utf8(struct slice lines)
{
    for (struct slice line; slice_split(&lines, '\n', &line);)
        if (!slice_starts(line, "#") && !utf8_valid(line))
            return false;
    return true;
}

/* Old editors end lines with CR alone. In a file that has LF, a CR may be part of a name. */
static struct slice with_line_feeds(struct slice text, struct arena *arena)
{
    if (memchr(text.ptr, '\n', text.len) != NULL)
        return text;
    struct buf lines = { 0 };
    for (struct slice line; slice_line(&text, &line);) {
        buf_append(&lines, line);
        buf_putc(&lines, '\n');
    }
    return slice_of(arena_take(arena, &lines));
}

/* The file is UTF-8, unless its byte order mark says UTF-16. Nothing is guessed: a pattern that was
 * misread would match nothing, and so share what the person meant to withhold. */
static bool decode(struct slice *text, struct arena *arena)
{
    bool utf16 = slice_starts(*text, "\xFF\xFE") || slice_starts(*text, "\xFE\xFF");
    if (utf16 && !from_utf16(text, arena))
        return false;
    if (slice_starts(*text, "\xEF\xBB\xBF"))
        *text = slice_skip(*text, 3);
    if (memchr(text->ptr, '\0', text->len) != NULL)
        return false;
    *text = with_line_feeds(*text, arena);
    return patterns_are_utf8(*text);
}

bool ignore_load(const struct ignore_rule **rules, const char *folder, const char *name,
                 struct arena *arena)
{
    int fd = open(arena_printf(arena, "%s/%s", folder, name),
                  O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT;
    struct buf bytes = { 0 };
    struct stat info;
    struct error err;
    bool ok = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
              fd_read_all(fd, IGNORE_FILE_MAX, &bytes, &err);
    struct slice text = buf_slice(&bytes);
    ok = ok && decode(&text, arena);
    if (ok)
        *rules = ignore_parse(*rules, text, strlen(folder), false, arena);
    buf_free(&bytes);
    fd_close(&fd);
    return ok;
}

static bool level_matches(const struct ignore_rule *rule, size_t part, const char *level)
{
    char name[PATH_MAX];
    size_t len = strcspn(level, "/");
    if (part == rule->count || len >= sizeof name)
        return false;
    memcpy(name, level, len);
    name[len] = '\0';
    return fnmatch(rule->parts[part], name, rule->flags) == 0;
}

static const char *next_level(const char *level)
{
    const char *end = strchrnul(level, '/');
    if (*end == '/')
        return end + 1;
    return end;
}

/* Only the latest "**" is ever tried again, so no pattern takes exponential time. */
static bool levels_match(const struct ignore_rule *rule, const char *level)
{
    const char *retry_level = NULL;
    size_t part = 0, retry_part = 0;
    while (*level != '\0') {
        if (part < rule->count && is_any_depth(rule->parts[part])) {
            part++;
            retry_part = part;
            retry_level = level;
        } else if (level_matches(rule, part, level)) {
            part++;
            level = next_level(level);
        } else if (retry_level != NULL) {
            part = retry_part;
            retry_level = next_level(retry_level);
            level = retry_level;
        } else {
            return false;
        }
    }
    return part == rule->count;
}

bool ignore_matches(const struct ignore_rule *rules, const char *path, bool is_folder)
{
    const char *name = strrchr(path, '/') + 1;
    int first = plain_letter(name[0]);
    int last = plain_letter(path[strlen(path) - 1]);
    for (const struct ignore_rule *rule = rules; rule != NULL; rule = rule->earlier) {
        /* Most rules fail on one letter, which is much quicker than fnmatch(). */
        if (rule->last != 0 && rule->last != last)
            continue;
        if (rule->first != 0 && rule->first != first)
            continue;
        if (rule->folders_only && !is_folder)
            continue;
        bool matches;
        if (rule->anchored)
            matches = levels_match(rule, path + rule->base_len + 1);
        else
            matches = fnmatch(rule->parts[0], name, rule->flags) == 0;
        if (matches)
            return !rule->negated;
    }
    return false;
}
