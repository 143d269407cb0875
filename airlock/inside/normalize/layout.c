/* Rewrites the loose layout of people and models as strict Markdown. It also bounds what md4c
 * would take quadratic time over: the depth of lists, and the reuse of link definitions. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/normalize/rules.h"

enum { TAB = 4, NESTING_INDENT = 2, DEFINITION_WORK_MAX = 1 << 24 };
enum { YEAR_FIRST = 1900, YEAR_LAST = 2099 };

/* Stands for a moment where something was taken out. The text has no controls of its own. */
#define GAP "\1"

/* What a browser would not show. One that is never closed hides all the rest. */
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
    static const char rest_of_date[] = "(?:bis|und|oder|-) (?:zum )?\\d\\d?\\.|" /* bis 23. */
                                       "\\d\\d?\\. ?\\d{4}|"                     /* 5. 2027 */
                                       "(?:mär|mrz|okt|dez)\\b"; /* which the lexicon lacks */
    /* "1. May I ask" is a step. */
    static const char first_word[] = "(?!(?:may|march)\\b(?! \\d{4}))\\p{L}{3,12}\\b";
    struct match match;
    if (pattern_starts(rest_of_date, text, &match))
        return true;
    if (!pattern_starts(first_word, text, &match))
        return false;
    unsigned month = lexicon_find(&pass->lexicon, match.group[0]).flags >> WORD_MONTH_SHIFT;
    return month != 0;
}

static void read_marker(const struct pass *pass, struct line *line)
{
    static const char marker[] = "(?:(--?|[+*·→])|"              /* a bullet */
                                 "\\(?(\\d{1,9})\\)|"            /* (2) or 2) */
                                 "(\\d{1,9})\\.|"                /* 2. */
                                 "\\(?(?:[a-z]|[ivx]{2,5})[.)])" /* b. or (iv) */
                                 "(?:[ \\t]++|$)";
    struct match match;
    if (!pattern_starts(marker, line->whole, &match))
        return;
    struct slice bullet = match.group[1];
    struct slice bracketed_number = match.group[2];
    struct slice dotted_number = match.group[3];
    line->content = slice_skip(line->whole, match.group[0].len);
    if (bullet.len > 0) {
        line->marker = BULLETED;
    } else if (bracketed_number.len > 0) {
        line->marker = NUMBERED;
        line->number = digits_value(bracketed_number);
    } else if (dotted_number.len > 0) {
        line->marker = NUMBERED;
        line->number = digits_value(dotted_number);
        line->may_be_date = continues_date(pass, line->content);
    } else {
        line->marker = LETTERED;
    }
}

static struct line read_line(const struct pass *pass, struct slice text)
{
    struct line line = { 0 };
    /* Quote marks go, but "> 40" may be a comparison. */
    text = skip_pattern(text, "[ \\t]*+>(?!=| ?-?\\p{Sc}?\\d++(?![.)] )) ?");
    while (text.len > 0 && isblank((unsigned char)text.ptr[0])) {
        line.indent += text.ptr[0] == '\t' ? TAB : 1;
        text = slice_skip(text, 1);
    }
    line.whole = slice_trim(text);
    line.content = line.whole;
    if (line.whole.len > 0)
        read_marker(pass, &line);
    return line;
}

/* Whether the next line is another item of the same kind, or an item under this one. */
static bool is_paired(const struct line *line, const struct line *next)
{
    if (next->marker == line->marker)
        return true;
    return next->marker != NO_MARKER && next->indent > line->indent;
}

/* A wrapped sentence can put "1999." at the start of a line, and "80. Geburtstag" is no step. Items
 * are renumbered, so a number that stands alone stays as text. */
static bool is_numbered_item(const struct layout *layout, const struct line *line,
                             const struct line *next)
{
    bool in_list = layout->depth > 0;
    bool paired = is_paired(line, next);
    bool counts_on = line->number == layout->last_number + 1;
    if (line->may_be_date)
        return in_list && counts_on;
    if (line->content.len == 0)
        return paired;
    if (line->number >= YEAR_FIRST && line->number <= YEAR_LAST) {
        bool lines_up_with_items = in_list && line->indent <= layout->indents[layout->depth - 1];
        return paired || lines_up_with_items;
    }
    if (in_list || line->number == 1)
        return true;
    if (paired && !next->may_be_date)
        return true;
    return counts_on && layout->after_blank;
}

static bool is_item(const struct layout *layout, const struct line *line, const struct line *next)
{
    if (line->marker == NUMBERED)
        return is_numbered_item(layout, line, next);
    if (line->marker == LETTERED) {
        /* Alone, "B." is more likely someone's initial. */
        bool in_lettered_list = layout->depth > 0 && layout->in_letters;
        return in_lettered_list || is_paired(line, next);
    }
    return line->marker == BULLETED;
}

/* Whatever still looks like the start of a block is text. */
static void put_content(struct layout *layout, struct slice text)
{
    /* It ends where Markdown needs a backslash: 1999\. or \> or \- */
    static const char block_start[] = "\\d{1,9}(?=[.)])|(?=>|[-+*](?:[ \\t]|$))";
    struct match match;
    if (text.len > 0 && pattern_starts(block_start, text, &match)) {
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
    bool is_checked = box.group[1].len > 0;
    buf_append(&worded, box.group[2]);
    buf_puts(&worded, is_checked ? " (checked)" : " (unchecked)");
    put_content(layout, buf_slice(&worded));
    buf_free(&worded);
}

/* Closes the lists that `line` is not indented under. */
static void close_lists(struct layout *layout, const struct line *line)
{
    while (layout->depth > 0 && line->indent < layout->indents[layout->depth - 1] + NESTING_INDENT)
        layout->depth--;
}

static void put_indent(struct layout *layout)
{
    buf_printf(&layout->out, "%*s", (int)layout->depth * TAB, "");
}

static void put_item(struct layout *layout, const struct line *line)
{
    /* In "- - - a", each would open one more list. Before a number, one may be a sign. */
    static const char extra_marker[] = "(?:[-+*](?! \\d)|>(?! ?-?\\p{Sc}?\\d))(?:[ \\t]++|$)";
    close_lists(layout, line);
    if (layout->depth == ALPHABET_DEPTH_MAX)
        layout->depth--; /* it joins the deepest list that there may be */
    put_indent(layout);
    buf_puts(&layout->out, line->marker == BULLETED ? "-   " : "1.  ");
    layout->indents[layout->depth] = line->indent;
    layout->depth++;
    if (line->marker == LETTERED)
        layout->in_letters = true;
    if (line->marker == NUMBERED)
        layout->last_number = line->number;

    struct slice content = skip_pattern(line->content, extra_marker);
    bool had_extra_marker = content.len < line->content.len;
    bool has_usual_marker = strchr("-1", line->whole.ptr[0]) != NULL;
    if (had_extra_marker || !has_usual_marker) {
        struct slice markers = { line->whole.ptr, line->whole.len - content.len };
        report_add(&layout->pass->report, REMOVED(FORMATTING), markers);
    }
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
    /* Any other line goes on from the item above it, however it is indented. */
    bool is_heading = line->whole.ptr[0] == '#';
    if (layout->after_blank || is_heading)
        close_lists(layout, line);
    put_indent(layout);
    put_content(layout, line->whole);
}

static void put_blank(struct layout *layout)
{
    if (!layout->after_blank)
        buf_putc(&layout->out, '\n');
    layout->after_blank = true;
    layout->in_table = false;
}

static bool has_bar(struct slice line)
{
    return line.len > 0 && memchr(line.ptr, '|', line.len) != NULL;
}

/* The |---|:-:| under a table's headings. */
static bool is_table_rule(struct slice line)
{
    struct match match;
    return has_bar(line) && pattern_starts("[|: ]*+-[-|: \\t]*+$", line, &match);
}

/* What a code fence holds is read like the rest: models often put a whole plan in one. */
static void put_line(struct layout *layout, struct line *line, const struct line *next)
{
    /* ```text  ~~~  ---  === */
    static const char fence_or_rule[] = "(?:```++[^`]*+|~~~[^~]*+~*+|[-*_=][-*_= \\t]++)$";
    /* [name]: address "title" */
    static const char link_definition[] = "\\[[^\\]]{1,999}]: *+\\S++(?: ++[\"'(].*+)?$";
    struct report *report = &layout->pass->report;
    struct match match;
    if (is_table_rule(line->whole)) {
        report_add(report, REMOVED(FORMATTING), line->whole);
        return;
    }
    if (pattern_starts(fence_or_rule, line->whole, &match)) {
        /* The name of a fence's language is never shown, and could be any word. */
        bool named = isalnum((unsigned char)line->whole.ptr[line->whole.len - 1]);
        report_add(report, named ? REMOVED(HIDDEN_MARKUP) : REMOVED(FORMATTING), line->whole);
        put_blank(layout);
        return;
    }
    if (pattern_starts(link_definition, line->whole, &match)) {
        report_add(report, REMOVED(LINK_TARGET), line->whole);
        put_blank(layout);
    }
    bool may_be_row = layout->in_table || is_table_rule(next->whole);
    layout->in_table = may_be_row && has_bar(line->whole);
    if (layout->in_table)
        put_row(layout, line->whole);
    else if (is_item(layout, line, next))
        put_item(layout, line);
    else
        put_text(layout, line);
    layout->after_blank = false;
}

/* md4c reads a definition again at each use. One is at most as long as its paragraph. */
static bool definitions_are_costly(struct slice text)
{
    size_t uses = 0;
    size_t longest = 0;
    size_t length = 0; /* of the definition that is open, if one is */
    for (size_t i = 1; i < text.len; i++) {
        char before = text.ptr[i - 1];
        char c = text.ptr[i];
        bool ends_paragraph = before == '\n' && c == '\n';
        bool starts_definition = before == ']' && c == ':';
        if (c == ']')
            uses++;
        if (ends_paragraph)
            length = 0;
        else if (length > 0 || starts_definition)
            length++;
        longest = MAX(longest, length);
    }
    return uses * longest > DEFINITION_WORK_MAX;
}

/* A line is written once the next one with text is known, since that helps to judge it. */
static void rewrite_lines(struct pass *pass)
{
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
}

void tidy_layout(struct pass *pass)
{
    static const struct rule no_definitions[] = { { REMOVED(FORMATTING), "]:", "]\\:", NULL } };
    RULES_APPLY(pass, unseen);
    RULES_APPLY(pass, arithmetic);
    RULES_APPLY(pass, both_genders);
    RULES_APPLY(pass, line_starts);
    rewrite_lines(pass);
    if (definitions_are_costly(buf_slice(&pass->text)))
        RULES_APPLY(pass, no_definitions);
}
