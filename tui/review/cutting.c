#include "tui/review/cutting.h"

#include <ctype.h>
#include <string.h>

static bool in_word(char byte)
{
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte);
}

const char *cutting_find(const char *text, const char *part, bool as_word)
{
    size_t len = strlen(part);
    if (len == 0)
        return NULL;
    for (const char *at = strcasestr(text, part); at != NULL; at = strcasestr(at + 1, part)) {
        bool starts_word = at == text || !in_word(at[-1]);
        bool ends_word = !in_word(at[len]);
        if (!as_word || (starts_word && ends_word))
            return at;
    }
    return NULL;
}

static bool is_one_of(char byte, const char *bytes)
{
    return byte != '\0' && strchr(bytes, byte) != NULL;
}

/* The start of the text counts as that of a line. */
static char last_of(const struct buf *text)
{
    struct slice all = buf_slice(text);
    if (all.len == 0)
        return '\n';
    return all.ptr[all.len - 1];
}

/* The point of ".5" belongs to its number. */
static bool starts_with_mark(const char *text, const char *marks)
{
    return is_one_of(text[0], marks) && !in_word(text[1]);
}

static bool drop_spaces(struct buf *before)
{
    size_t len = before->len;
    while (last_of(before) == ' ')
        buf_truncate(before, before->len - 1);
    return before->len < len;
}

/* Mends the place of a cut, between `before` and `after`. Gives what is left of `after`. */
static const char *mend(struct buf *before, const char *after)
{
    bool is_enclosed =
        (last_of(before) == '(' && after[0] == ')') || (last_of(before) == '"' && after[0] == '"');
    if (is_enclosed) {
        buf_truncate(before, before->len - 1);
        after++;
    }
    bool had_space = drop_spaces(before) || after[0] == ' ';
    after += strspn(after, " ");
    if (starts_with_mark(after, ",;:") && is_one_of(last_of(before), ",;:.!?(\n")) {
        after += 1 + strspn(after + 1, " ");
        had_space = true;
    }
    if (starts_with_mark(after, ".!?") && is_one_of(last_of(before), ".!?\n")) {
        after += 1 + strspn(after + 1, " ");
        had_space = true;
    }
    bool ends_clause = after[0] == '\0' || after[0] == '\n' || starts_with_mark(after, ",;:.!?)");
    if (ends_clause && is_one_of(last_of(before), ",;"))
        buf_truncate(before, before->len - 1);
    if (had_space && !ends_clause && !is_one_of(last_of(before), "(\n"))
        buf_putc(before, ' ');
    return after;
}

const char *cutting_without(const char *text, const char *part, bool as_word, struct arena *arena)
{
    struct buf out = { 0 };
    for (const char *at = cutting_find(text, part, as_word); at != NULL;
         at = cutting_find(text, part, as_word)) {
        buf_append(&out, (struct slice){ text, (size_t)(at - text) });
        text = mend(&out, at + strlen(part));
    }
    buf_puts(&out, text);
    return arena_take(arena, &out);
}
