/* md4c turns Markdown into HTML, so both are read here, as a flat run of tags. No tree is built:
 * the parsers that build one take quadratic time over deep nesting. */
#include <ctype.h>
#include <md4c-html.h>
#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/normalize/rules.h"
#include "base/utf8.h"

#define TAG "<(/?)([a-z][a-z0-9-]*+)((?:[^<>\"']++|\"[^\"]*+\"|'[^']*+')*+)>"
#define BREAKS                                                                                     \
    "p|div|h1|h2|h3|h4|h5|h6|hr|blockquote|pre|section|article|header|footer|main|nav|aside|"      \
    "details|summary|dt|dd|caption|figure|figcaption|address|center"
#define UNSEEN "head|title|template|noscript|iframe|object|svg|audio|video|canvas"
#define INVISIBLE                                                                                  \
    "(?s).*?(?:\\shidden\\b|display\\s*+:\\s*+none|visibility\\s*+:\\s*+hidden|"                   \
    "(?:font-size|opacity)\\s*+:\\s*+0(?![.\\d]))"

struct reader {
    struct pass *pass;
    struct buf out;
    uint8_t lists[ALPHABET_DEPTH_MAX]; /* the kind of item in each open list */
    size_t depth;                      /* may be more than `lists` holds */
    bool in_block, sentence_ended;
    struct slice invisible_tag; /* the name of the element whose content does not show */
    size_t invisible_depth;
    struct buf invisible;
};

static void end_block(struct reader *reader)
{
    buf_puts(&reader->out, reader->in_block ? "\n" : "");
    reader->in_block = reader->sentence_ended = false;
}

static size_t level(const struct reader *reader)
{
    return (reader->depth < ALPHABET_DEPTH_MAX ? reader->depth : ALPHABET_DEPTH_MAX) - 1;
}

static void start_block(struct reader *reader)
{
    struct block block = { PARAGRAPH, 0 };
    if (reader->depth > 0)
        block = (struct block){ reader->lists[level(reader)], (uint8_t)level(reader) };
    buf_append(&reader->pass->blocks, (struct slice){ (const char *)&block, sizeof block });
    reader->in_block = true;
}

/* Paragraphs and headings run on as sentences, since where they break is a choice of form. */
static void put_byte(struct reader *reader, char byte)
{
    if (reader->invisible_depth > 0) {
        buf_putc(&reader->invisible, byte);
    } else if (isspace((unsigned char)byte)) {
        buf_puts(&reader->out, reader->in_block && !reader->sentence_ended ? " " : "");
    } else {
        if (!reader->in_block)
            start_block(reader);
        else if (reader->sentence_ended)
            buf_puts(&reader->out,
                     strchr(".?:", reader->out.ptr[reader->out.len - 1]) ? " " : ". ");
        reader->sentence_ended = false;
        buf_putc(&reader->out, byte);
    }
}

static void put_text(struct reader *reader, const char *text)
{
    for (; *text != '\0'; text++)
        put_byte(reader, *text);
}

static void end_invisible(struct reader *reader)
{
    if (slice_trim(buf_slice(&reader->invisible)).len > 0)
        report_add(&reader->pass->report, REMOVED(HIDDEN_MARKUP), buf_slice(&reader->invisible));
    buf_free(&reader->invisible);
}

static void report_tag(struct reader *reader, struct slice name, const struct match *tag)
{
    struct report *report = &reader->pass->report;
    struct slice attributes = slice_trim(tag->group[3]);
    if (attributes.len > 1)
        report_add(report,
                   choice_index("a", name) == 0     ? REMOVED(LINK_TARGET)
                   : choice_index("img", name) == 0 ? REMOVED(IMAGE)
                                                    : REMOVED(HIDDEN_MARKUP),
                   attributes);
    else if (choice_index("p|ul|ol|li", name) < 0)
        report_add(report, REMOVED(FORMATTING), tag->group[0]);
}

static void read_structure(struct reader *reader, struct slice name, bool closes)
{
    int list = choice_index("ul|ol|table", name);
    if (list >= 0) {
        end_block(reader);
        if (!closes)
            reader->depth++;
        else if (reader->depth > 0)
            reader->depth--;
        if (!closes && reader->depth <= ALPHABET_DEPTH_MAX)
            reader->lists[level(reader)] = list == 0 ? BULLET : STEP;
    } else if (choice_index("li|tr", name) >= 0 && reader->depth > 0) {
        end_block(reader);
    } else if (choice_index("li|" BREAKS, name) >= 0) {
        reader->sentence_ended = reader->in_block;
    } else if (choice_index("td|th", name) >= 0 && !closes) {
        put_text(reader, " | ");
    } else if (choice_index("br", name) == 0) {
        put_text(reader, " ");
    } else if (choice_index("q", name) == 0) {
        put_text(reader, "\"");
    } else if (choice_index("del|s|strike", name) >= 0) {
        put_text(reader, closes ? ")" : "(struck out: ");
    }
}

static void read_tag(struct reader *reader, const struct match *tag, struct slice after)
{
    struct slice name = tag->group[2], attributes = tag->group[3];
    struct match match;
    bool closes = tag->group[1].len > 0;
    bool empty = slice_ends(attributes, "/") || choice_index("img|input|br|hr|meta", name) >= 0;
    if (reader->invisible_depth > 0) {
        if (!empty && name.len == reader->invisible_tag.len &&
            !strncasecmp(name.ptr, reader->invisible_tag.ptr, name.len))
            reader->invisible_depth =
                closes ? reader->invisible_depth - 1 : reader->invisible_depth + 1;
        if (reader->invisible_depth == 0)
            end_invisible(reader);
        return;
    }
    if (!closes)
        report_tag(reader, name, tag);
    if (!closes && !empty &&
        (choice_index(UNSEEN, name) >= 0 ||
         (attributes.len > 0 && pattern_starts(INVISIBLE, attributes, &match)))) {
        reader->invisible_tag = name;
        reader->invisible_depth = 1;
    } else if (!closes && choice_index("sup", name) == 0) {
        put_text(reader, pattern_starts("[-+]?\\d", after, &match) ? "^" : "");
    } else {
        read_structure(reader, name, closes);
    }
}

/* "x<y and z>3" has the shape of a tag. */
static bool is_comparison(const struct reader *reader, const struct match *tag)
{
    struct match match;
    return reader->out.len > 0 && isalnum((unsigned char)reader->out.ptr[reader->out.len - 1]) &&
           pattern_starts("(?m) ++(?!hidden\\b)\\w[\\w ]*+$", tag->group[3], &match);
}

/* md4c has decoded every entity in the text, and writes only these. */
static size_t read_text(struct reader *reader, struct slice rest)
{
    static const char *const escapes[] = { "&&amp;", "<&lt;", ">&gt;", "\"&quot;" };
    for (size_t i = 0; i < COUNT(escapes) && rest.ptr[0] == '&'; i++)
        if (slice_starts(rest, escapes[i] + 1)) {
            put_byte(reader, escapes[i][0]);
            return strlen(escapes[i] + 1);
        }
    put_byte(reader, rest.ptr[0]);
    if (isspace((unsigned char)rest.ptr[0]))
        return 1;
    /* Once a sentence has begun, its words and spaces go as they are. */
    struct slice more = { rest.ptr + 1, strcspn(rest.ptr + 1, "<&\t\n\v\f\r") };
    buf_append(reader->invisible_depth > 0 ? &reader->invisible : &reader->out, more);
    return 1 + more.len;
}

static void collect(const MD_CHAR *text, MD_SIZE size, void *html)
{
    buf_append(html, (struct slice){ text, size });
}

void read_markup(struct pass *pass)
{
    const unsigned dialect = MD_FLAG_NOHTMLBLOCKS | MD_FLAG_NOINDENTEDCODEBLOCKS;
    struct buf raw = { 0 }, html = { 0 };
    pass->broken |= md_html(buf_text(&pass->text), (MD_SIZE)pass->text.len, collect, &raw,
                            dialect | MD_FLAG_STRIKETHROUGH, 0) != 0;
    utf8_repair(&html, buf_slice(&raw)); /* an entity can name half of a surrogate pair */
    struct reader reader = { .pass = pass };
    buf_truncate(&pass->blocks, 0);
    for (struct slice rest = buf_slice(&html); rest.len > 0;) {
        struct match tag;
        if (rest.ptr[0] == '<' && pattern_starts(TAG, rest, &tag) &&
            !is_comparison(&reader, &tag)) {
            rest = slice_skip(rest, tag.group[0].len);
            read_tag(&reader, &tag, rest);
        } else {
            rest = slice_skip(rest, read_text(&reader, rest));
        }
    }
    end_invisible(&reader);
    end_block(&reader);
    pass_replace(pass, &reader.out);
    buf_free(&raw);
    buf_free(&html);
}
