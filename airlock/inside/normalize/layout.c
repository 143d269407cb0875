/* Rewrites the loose layout of people and models as strict Markdown. It also bounds what md4c
 * would take quadratic time over: the depth of lists, and the reuse of link definitions. */
#include <ctype.h>
#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/normalize/rules.h"

enum { TAB = 4, NESTING_INDENT = 2, DEFINITION_WORK_MAX = 1 << 24 };

/* Stands for a moment where something was taken out. The text has no controls of its own. */
#define GAP "\1"

static const struct rule unseen[] = {
    { REMOVED(COMMENT), "(?s)<!--(.*?)(?:-->|\\z)", GAP, NULL },
    { REMOVED(HIDDEN_MARKUP), "(?s)<(script|style)\\b.*?(?:</\\1>|\\z)", GAP, NULL },
    { REMOVED(HIDDEN_MARKUP), "(?s)<\\?[a-z].*?(?:\\?>|\\z)", GAP, NULL },
    { REMOVED(HIDDEN_MARKUP), "(?s)<!(?:\\[CDATA\\[.*?(?:]]>|\\z)|[a-z][^>]*+>?)", GAP, NULL },
    /* A line that held only a comment was not a blank line. */
    { UNREPORTED, "(?m)^[ \\t]*+" GAP "[ \\t" GAP "]*+\\n", "", NULL },
    { UNREPORTED, GAP, "", NULL },
    { REMOVED(FORMATTING), "\\[\\^\\w{1,20}]:?", "", NULL }, /* footnote marks */
};

/* Markdown would take these for emphasis: 3*3, 2*x, a*b, 3 * 3, 2**8 and ~5. */
static const struct rule arithmetic[] = {
    { REMOVED(PUNCTUATION), "(?<=\\d)\\\\?\\*(?=[\\d(]|[a-z]\\b)", "×", NULL },
    { REMOVED(PUNCTUATION), "\\*(?:(?<=\\b[a-z].)(?=[a-z]\\b)|(?<=[\\d)] .)(?= [\\d(]))", "×",
      NULL },
    { REMOVED(PUNCTUATION), "(?<![*\\d])(\\d{1,9})\\*\\*(?=\\d{1,9}(?![*\\d]))", "$1^", NULL },
    { UNREPORTED, "~(?<![~\\\\].)(?= ?[\\d\\p{Sc}])", "\\~", NULL },
};

/* "Lehrer*innen" and "LehrerInnen" are all teachers, but "lehrerinnen" are only the women. */
static const struct rule both_genders[] = {
    { REMOVED(PUNCTUATION), "(?-i)(?<=\\p{Ll}{3})(?:[*:_]i|I)(?=nnen\\b|(?<=er.i)n\\b)", "/i",
      NULL },
};

static const struct rule line_starts[] = {
    /* A checkbox starts an item. */
    { UNREPORTED, "(?m)^([ \\t]*+)(\\[[ x]] )", "$1- $2", NULL },
    /* Lines are joined, and a 2 above "500 mg" must not read as 2,500 mg. */
    { UNREPORTED, "\\d\\K[ \\t]*+\\n(?=[ \\t]*+\\d{3}(?!\\d|[.)] ))", ",\n", NULL },
};

enum marker { NO_MARKER, BULLETED, NUMBERED, LETTERED };

struct line {
    size_t indent;
    enum marker marker;
    unsigned number;
    bool may_be_date;
    struct slice whole, content; /* with and without its marker */
};

struct layout {
    struct pass *pass;
    struct buf out;
    size_t indents[ALPHABET_DEPTH_MAX], depth; /* of the open lists */
    struct line previous;                      /* the last line with text */
    unsigned last_number;                      /* of the last numbered item */
    bool after_blank, in_table, in_letters;
};

static struct slice skip_pattern(struct slice text, const char *pattern)
{
    struct match match;
    while (text.len > 0 && pattern_starts(pattern, text, &match))
        text = slice_skip(text, match.group[0].len);
    return text;
}

/* Whether `text` is the rest of a date such as "3. Mai" or "16. bis 23. Mai". */
static bool continues_date(const struct pass *pass, struct slice text)
{
    struct match match;
    if (pattern_starts(
            "(?:bis|und|oder|-) (?:zum )?\\d\\d?\\.|\\d\\d?\\. ?\\d{4}|(?:mär|mrz|okt|dez)\\b",
            text, &match))
        return true;
    if (!pattern_starts("(?!(?:may|march)\\b(?! \\d{4}))\\p{L}{3,12}\\b", text, &match))
        return false;
    return lexicon_find(&pass->lexicon, match.group[0]).flags >> WORD_MONTH_SHIFT != 0;
}

static struct line read_line(const struct pass *pass, struct slice text)
{
    struct line line = { 0 };
    struct match match;
    /* Quote marks go, but "> 40" may be a comparison. */
    text = skip_pattern(text, "[ \\t]*+>(?!=| ?-?\\p{Sc}?\\d++(?![.)] )) ?");
    for (; text.len > 0 && isblank((unsigned char)text.ptr[0]); text = slice_skip(text, 1))
        line.indent += text.ptr[0] == '\t' ? TAB : 1;
    line.whole = line.content = text = slice_trim(text);
    if (text.len == 0 ||
        !pattern_starts(
            "(?:(--?|[+*·→])|\\(?(\\d{1,9})\\)|(\\d{1,9})\\.|\\(?(?:[a-z]|[ivx]{2,5})[.)])"
            "(?:[ \\t]++|$)",
            text, &match))
        return line;
    struct slice number = match.group[match.group[2].len > 0 ? 2 : 3];
    struct slice content = slice_skip(text, match.group[0].len);
    line.may_be_date = match.group[3].len > 0 && continues_date(pass, content);
    if (match.group[1].len > 0)
        line.marker = BULLETED;
    else if (number.len > 0)
        line.marker = NUMBERED;
    else
        line.marker = LETTERED;
    line.number = digits_value(number);
    line.content = content;
    return line;
}

/* A wrapped sentence can put "1999." or "B." at the start of a line, and "80. Geburtstag" is no
 * step. Items are renumbered, so a number that stands alone stays as text. */
static bool is_item(const struct layout *layout, const struct line *line, const struct line *next)
{
    bool paired =
        next->marker == line->marker || (next->marker != NO_MARKER && next->indent > line->indent);
    if (line->marker == LETTERED)
        return paired || (layout->depth > 0 && layout->in_letters);
    if (line->marker != NUMBERED)
        return line->marker == BULLETED;
    bool counts_on = line->number == layout->last_number + 1;
    if (line->may_be_date)
        return counts_on && layout->depth > 0;
    if (line->content.len == 0)
        return paired;
    if (line->number >= 1900 && line->number < 2100)
        return paired || (layout->depth > 0 && line->indent <= layout->indents[layout->depth - 1]);
    if (layout->depth > 0 || line->number == 1)
        return true;
    return (paired && !next->may_be_date) || (counts_on && layout->after_blank);
}

/* Whatever still looks like the start of a block is text. */
static void put_content(struct layout *layout, struct slice text)
{
    struct match match;
    if (text.len > 0 && pattern_starts("\\d{1,9}(?=[.)])|(?=>|[-+*](?:[ \\t]|$))", text, &match)) {
        buf_append(&layout->out, match.group[0]);
        buf_putc(&layout->out, '\\');
        text = slice_skip(text, match.group[0].len);
    }
    buf_append(&layout->out, text);
    buf_putc(&layout->out, '\n');
}

/* The box goes to the end, so that it has no say in the order of a list. */
static void put_item_content(struct layout *layout, struct slice content)
{
    struct match box;
    if (!pattern_starts("\\[(?:(x)| )][ \\t]++(.*[^ \\t.,;!])", content, &box)) {
        put_content(layout, content);
        return;
    }
    struct buf worded = { 0 };
    buf_append(&worded, box.group[2]);
    buf_puts(&worded, box.group[1].len > 0 ? " (checked)" : " (unchecked)");
    put_content(layout, buf_slice(&worded));
    buf_free(&worded);
}

static void put_item(struct layout *layout, const struct line *line)
{
    while (layout->depth > 0 && line->indent < layout->indents[layout->depth - 1] + NESTING_INDENT)
        layout->depth--;
    layout->depth -= layout->depth == ALPHABET_DEPTH_MAX;
    buf_printf(&layout->out, "%*s%s", (int)layout->depth * TAB, "",
               line->marker == BULLETED ? "-   " : "1.  ");
    layout->indents[layout->depth++] = line->indent;
    layout->in_letters |= line->marker == LETTERED;
    if (line->marker == NUMBERED)
        layout->last_number = line->number;
    struct slice content =
        skip_pattern(line->content, "(?:[-+*](?! \\d)|>(?! ?-?\\p{Sc}?\\d))(?:[ \\t]++|$)");
    if (content.len < line->content.len || !strchr("-1", line->whole.ptr[0]))
        report_add(&layout->pass->report, REMOVED(FORMATTING),
                   (struct slice){ line->whole.ptr, line->whole.len - content.len });
    put_item_content(layout, content);
}

/* A row becomes a step. An empty cell gets a space, by which respell_punctuation() knows it. */
static void put_row(struct layout *layout, struct slice cells)
{
    struct buf spaced = { 0 };
    for (size_t i = 0; i < cells.len; i++) {
        if (i > 0 && cells.ptr[i] == '|' && cells.ptr[i - 1] == '|')
            buf_putc(&spaced, ' ');
        buf_putc(&spaced, cells.ptr[i]);
    }
    struct line row = { .marker = NUMBERED, .number = 1 };
    row.whole = buf_slice(&spaced);
    row.content = row.whole;
    put_item(layout, &row);
    buf_free(&spaced);
}

static void put_text(struct layout *layout, const struct line *line)
{
    while ((layout->after_blank || line->whole.ptr[0] == '#') && layout->depth > 0 &&
           line->indent < layout->indents[layout->depth - 1] + NESTING_INDENT)
        layout->depth--;
    buf_printf(&layout->out, "%*s", (int)layout->depth * TAB, "");
    put_content(layout, line->whole);
}

static void put_blank(struct layout *layout)
{
    buf_puts(&layout->out, layout->after_blank ? "" : "\n");
    layout->after_blank = true;
    layout->in_table = false;
}

static bool is_table_rule(struct slice line)
{
    struct match match;
    return line.len > 0 && memchr(line.ptr, '|', line.len) != NULL &&
           pattern_starts("[|: ]*+-[-|: \\t]*+$", line, &match);
}

/* What a code fence holds is read like the rest: models often put a whole plan in one. */
static void put_line(struct layout *layout, struct line *line, const struct line *next)
{
    struct report *report = &layout->pass->report;
    struct match match;
    if (is_table_rule(line->whole)) {
        report_add(report, REMOVED(FORMATTING), line->whole);
        return;
    }
    if (pattern_starts("(?:```++[^`]*+|~~~[^~]*+~*+|[-*_=][-*_= \\t]++)$", line->whole, &match)) {
        bool named = isalnum((unsigned char)line->whole.ptr[line->whole.len - 1]);
        report_add(report, named ? REMOVED(HIDDEN_MARKUP) : REMOVED(FORMATTING), line->whole);
        put_blank(layout);
        return;
    }
    if (pattern_starts("\\[[^\\]]{1,999}]: *+\\S++(?: ++[\"'(].*+)?$", line->whole, &match)) {
        report_add(report, REMOVED(LINK_TARGET), line->whole);
        put_blank(layout);
    }
    layout->in_table = (layout->in_table || is_table_rule(next->whole)) &&
                       memchr(line->whole.ptr, '|', line->whole.len) != NULL;
    if (layout->in_table)
        put_row(layout, line->whole);
    else if (is_item(layout, line, next))
        put_item(layout, line);
    else
        put_text(layout, line);
    layout->previous = *line;
    layout->after_blank = false;
}

/* md4c reads a definition again at each use. One is at most as long as its paragraph. */
static bool definitions_are_costly(struct slice text)
{
    size_t uses = 0, longest = 0, length = 0;
    for (size_t i = 1; i < text.len; i++) {
        uses += text.ptr[i] == ']';
        if (text.ptr[i] == '\n' && text.ptr[i - 1] == '\n')
            length = 0;
        else if (length > 0 || (text.ptr[i] == ':' && text.ptr[i - 1] == ']'))
            longest = ++length > longest ? length : longest;
    }
    return uses * longest > DEFINITION_WORK_MAX;
}

void tidy_layout(struct pass *pass)
{
    static const struct rule no_definitions[] = { { REMOVED(FORMATTING), "]:", "]\\:", NULL } };
    RULES_APPLY(pass, unseen);
    RULES_APPLY(pass, arithmetic);
    RULES_APPLY(pass, both_genders);
    RULES_APPLY(pass, line_starts);
    struct layout layout = { .pass = pass, .after_blank = true };
    struct line line = { 0 };
    bool gap = false;
    for (struct slice rest = buf_slice(&pass->text), text; slice_split(&rest, '\n', &text);) {
        struct line next = read_line(pass, text);
        if (next.whole.len == 0) {
            gap = true;
            continue;
        }
        if (line.whole.len > 0)
            put_line(&layout, &line, &next);
        if (gap)
            put_blank(&layout);
        line = next;
        gap = false;
    }
    if (line.whole.len > 0)
        put_line(&layout, &line, &(struct line){ 0 });
    pass_replace(pass, &layout.out);
    if (definitions_are_costly(buf_slice(&pass->text)))
        RULES_APPLY(pass, no_definitions);
}
