/* md4c turns Markdown into HTML, so both are read here, as a flat run of tags. No tree is built:
 * the parsers that build one take quadratic time over deep nesting. */
#include <ctype.h>
#include <md4c-html.h>
#include <string.h>
#include <sys/param.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/normalize/rules.h"
#include "base/utf8.h"

/* Groups: the slash of a closing tag, the name, and the attributes, where quotes may hold a ">". */
#define TAG "<(/?)([a-z][a-z0-9-]*+)((?:[^<>\"']++|\"[^\"]*+\"|'[^']*+')*+)>"
/* Elements that end a sentence. */
#define BREAKS                                                                                     \
    "p|div|h1|h2|h3|h4|h5|h6|hr|blockquote|pre|section|article|header|footer|main|nav|aside|"      \
    "details|summary|dt|dd|caption|figure|figcaption|address|center"
/* Elements whose content a browser does not show as text. */
#define UNSEEN "head|title|template|noscript|iframe|object|svg|audio|video|canvas"
/* Attributes that hide any element. */
#define INVISIBLE                                                                                  \
    "(?s).*?(?:\\shidden\\b|display\\s*+:\\s*+none|visibility\\s*+:\\s*+hidden|"                   \
    "(?:font-size|opacity)\\s*+:\\s*+0(?![.\\d]))"

struct tag {
    struct slice whole, name, attributes;
    bool closes;
};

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
    if (reader->in_block)
        buf_putc(&reader->out, '\n');
    reader->in_block = false;
    reader->sentence_ended = false;
}

static size_t level(const struct reader *reader)
{
    return MIN(reader->depth, ALPHABET_DEPTH_MAX) - 1;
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
static void start_next_sentence(struct reader *reader)
{
    char last = reader->out.ptr[reader->out.len - 1];
    if (strchr(".?:", last) == NULL)
        buf_putc(&reader->out, '.');
    buf_putc(&reader->out, ' ');
}

static void put_byte(struct reader *reader, char byte)
{
    if (reader->invisible_depth > 0) {
        buf_putc(&reader->invisible, byte);
        return;
    }
    if (isspace((unsigned char)byte)) {
        if (reader->in_block && !reader->sentence_ended)
            buf_putc(&reader->out, ' ');
        return;
    }
    if (!reader->in_block)
        start_block(reader);
    else if (reader->sentence_ended)
        start_next_sentence(reader);
    reader->sentence_ended = false;
    buf_putc(&reader->out, byte);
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

static Pb__Removal__Kind kind_of_attributes(struct slice name)
{
    if (is_one_of("a", name))
        return REMOVED(LINK_TARGET);
    if (is_one_of("img", name))
        return REMOVED(IMAGE);
    return REMOVED(HIDDEN_MARKUP);
}

static void report_tag(struct reader *reader, const struct tag *tag)
{
    struct report *report = &reader->pass->report;
    struct slice attributes = slice_trim(tag->attributes);
    if (attributes.len > strlen("/"))
        report_add(report, kind_of_attributes(tag->name), attributes);
    else if (!is_one_of("p|ul|ol|li", tag->name)) /* md4c makes these of canonical text too */
        report_add(report, REMOVED(FORMATTING), tag->whole);
}

/* A table is a list of steps, with one for each row. */
static void open_list(struct reader *reader, struct slice name)
{
    reader->depth++;
    if (reader->depth <= ALPHABET_DEPTH_MAX)
        reader->lists[level(reader)] = is_one_of("ul", name) ? BULLET : STEP;
}

static void read_structure(struct reader *reader, const struct tag *tag)
{
    struct slice name = tag->name;
    if (is_one_of("ul|ol|table", name)) {
        end_block(reader);
        if (!tag->closes)
            open_list(reader, name);
        else if (reader->depth > 0)
            reader->depth--;
    } else if (is_one_of("li|tr", name) && reader->depth > 0) {
        end_block(reader);
    } else if (is_one_of("li|" BREAKS, name)) {
        reader->sentence_ended = reader->in_block;
    } else if (is_one_of("td|th", name) && !tag->closes) {
        put_text(reader, " | ");
    } else if (is_one_of("br", name)) {
        put_text(reader, " ");
    } else if (is_one_of("q", name)) {
        put_text(reader, "\"");
    } else if (is_one_of("del|s|strike", name)) {
        put_text(reader, tag->closes ? ")" : "(struck out: ");
    }
}

static bool has_content(const struct tag *tag)
{
    return !slice_ends(tag->attributes, "/") && !is_one_of("img|input|br|hr|meta", tag->name);
}

static bool hides_content(const struct tag *tag)
{
    if (!has_content(tag))
        return false;
    if (is_one_of(UNSEEN, tag->name))
        return true;
    struct match match;
    return tag->attributes.len > 0 && pattern_starts(INVISIBLE, tag->attributes, &match);
}

/* A hidden <div> may hold others, so tags of its name are counted until its own closes. */
static void read_invisible_tag(struct reader *reader, const struct tag *tag)
{
    struct slice hider = reader->invisible_tag;
    bool same_name =
        tag->name.len == hider.len && strncasecmp(tag->name.ptr, hider.ptr, hider.len) == 0;
    if (!same_name || !has_content(tag))
        return;
    if (tag->closes)
        reader->invisible_depth--;
    else
        reader->invisible_depth++;
    if (reader->invisible_depth == 0)
        end_invisible(reader);
}

static void read_opening_tag(struct reader *reader, const struct tag *tag, struct slice after)
{
    report_tag(reader, tag);
    if (hides_content(tag)) {
        reader->invisible_tag = tag->name;
        reader->invisible_depth = 1;
    } else if (is_one_of("sup", tag->name)) {
        struct match number;
        if (pattern_starts("[-+]?\\d", after, &number))
            put_text(reader, "^"); /* 10<sup>2</sup> is not 102 */
    } else {
        read_structure(reader, tag);
    }
}

static void read_tag(struct reader *reader, const struct tag *tag, struct slice after)
{
    if (reader->invisible_depth > 0)
        read_invisible_tag(reader, tag);
    else if (tag->closes)
        read_structure(reader, tag);
    else
        read_opening_tag(reader, tag, after);
}

/* "x<y and z>3" has the shape of a tag. */
static bool is_comparison(const struct reader *reader, const struct tag *tag)
{
    static const char only_words[] = "(?m) ++(?!hidden\\b)\\w[\\w ]*+$";
    const struct buf *out = &reader->out;
    bool follows_word = out->len > 0 && isalnum((unsigned char)out->ptr[out->len - 1]);
    struct match match;
    return follows_word && pattern_starts(only_words, tag->attributes, &match);
}

static bool starts_with_tag(struct slice text, struct tag *tag)
{
    struct match match;
    if (text.ptr[0] != '<' || !pattern_starts(TAG, text, &match))
        return false;
    *tag = (struct tag){ .whole = match.group[0],
                         .closes = match.group[1].len > 0,
                         .name = match.group[2],
                         .attributes = match.group[3] };
    return true;
}

/* Gives how many bytes it took. */
static size_t read_text(struct reader *reader, struct slice rest)
{
    /* md4c has decoded every entity in the text, and writes only these. */
    static const struct {
        const char *entity;
        char character;
    } escapes[] = { { "&amp;", '&' }, { "&lt;", '<' }, { "&gt;", '>' }, { "&quot;", '"' } };
    for (size_t i = 0; i < COUNT(escapes) && rest.ptr[0] == '&'; i++)
        if (slice_starts(rest, escapes[i].entity)) {
            put_byte(reader, escapes[i].character);
            return strlen(escapes[i].entity);
        }
    put_byte(reader, rest.ptr[0]);
    if (isspace((unsigned char)rest.ptr[0]))
        return 1;
    /* Once a sentence has begun, its words and spaces go as they are. */
    struct slice more = { rest.ptr + 1, strcspn(rest.ptr + 1, "<&\t\n\v\f\r") };
    if (reader->invisible_depth > 0)
        buf_append(&reader->invisible, more);
    else
        buf_append(&reader->out, more);
    return 1 + more.len;
}

static void collect(const MD_CHAR *text, MD_SIZE size, void *html)
{
    buf_append(html, (struct slice){ text, size });
}

void read_markup(struct pass *pass)
{
    const unsigned dialect =
        MD_FLAG_NOHTMLBLOCKS | MD_FLAG_NOINDENTEDCODEBLOCKS | MD_FLAG_STRIKETHROUGH;
    struct buf raw = { 0 };
    if (md_html(buf_text(&pass->text), (MD_SIZE)pass->text.len, collect, &raw, dialect, 0) != 0)
        pass->broken = true;
    struct buf html = { 0 };
    utf8_repair(&html, buf_slice(&raw)); /* an entity can name half of a surrogate pair */
    struct reader reader = { .pass = pass };
    buf_truncate(&pass->blocks, 0);
    for (struct slice rest = buf_slice(&html); rest.len > 0;) {
        struct tag tag;
        if (starts_with_tag(rest, &tag) && !is_comparison(&reader, &tag)) {
            rest = slice_skip(rest, tag.whole.len);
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
