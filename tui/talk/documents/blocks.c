#include "tui/talk/documents/blocks.h"

#include <md4c.h>
#include <string.h>

#include "tui/talk/markdown_source.h"

/* md4c fills short rows with cells, and repeats a link's address for each use of its name. So a
 * small text could ask for gigabytes. */
#define GROWTH_MAX (8 * MIB)
enum { BLOCK_COST = 16, GO_ON = 0, GIVE_UP = -1 };

struct list {
    struct list *outer;
    bool numbered;
    unsigned next_number;
    size_t first_block;
};

struct builder {
    Pb__Document *document;
    struct arena *arena;
    struct buf text;    /* of the block or the cell in hand */
    const char *marker; /* of an item that has no block yet, or NULL */
    struct list *list;
    Pb__Block *row;
    struct slice source;
    size_t growth;
};

static int grow(struct builder *builder, size_t cost)
{
    builder->growth += cost;
    return builder->growth > GROWTH_MAX ? GIVE_UP : GO_ON;
}

static Pb__Block *add_block(struct builder *builder, Pb__Block__Kind kind)
{
    Pb__Block *block = codec_new(&pb__block__descriptor, builder->arena);
    block->kind = kind;
    ARENA_PUSH(builder->arena, builder->document->blocks, builder->document->n_blocks, block);
    return block;
}

/* What models write as if it were HTML, and stars that Markdown's rules left standing, as they do
 * in Chinese. */
static const struct {
    const char *written, *meant;
} leftovers[] = {
    { "<br>", "\n" }, { "<br/>", "\n" }, { "<br />", "\n" }, { "&nbsp;", " " }, { "&amp;", "&" },
    { "&lt;", "<" },  { "&gt;", ">" },   { "&quot;", "\"" }, { "&#39;", "'" },  { "**", "" },
};

/* Gives how many bytes it took. */
static size_t take_sign(const char *at, struct buf *kept)
{
    size_t stars = strspn(at, "*");
    if (stars > 2) { /* as in card ****1234 */
        buf_append(kept, (struct slice){ at, stars });
        return stars;
    }
    for (size_t i = 0; i < COUNT(leftovers); i++) {
        size_t len = strlen(leftovers[i].written);
        if (strncmp(at, leftovers[i].written, len) == 0) {
            buf_puts(kept, leftovers[i].meant);
            return len;
        }
    }
    buf_putc(kept, *at);
    return 1;
}

static const char *take_text(struct builder *builder)
{
    struct buf kept = { 0 };
    const char *at = buf_text(&builder->text);
    while (*at != '\0')
        at += take_sign(at, &kept);
    buf_truncate(&builder->text, 0);
    return arena_take(builder->arena, &kept);
}

static void end_text(struct builder *builder, Pb__Block__Kind kind)
{
    const char *text = take_text(builder);
    if (slice_trim(slice_of(text)).len == 0)
        return;
    Pb__Block *block = add_block(builder, kind);
    if (builder->marker != NULL) {
        block->kind = PB__BLOCK__KIND__ITEM;
        ARENA_PUSH(builder->arena, block->texts, block->n_texts, builder->marker);
        builder->marker = NULL;
    }
    ARENA_PUSH(builder->arena, block->texts, block->n_texts, text);
}

static void begin_list(struct builder *builder, struct list list)
{
    list.outer = builder->list;
    list.first_block = builder->document->n_blocks;
    builder->list = arena_copy(builder->arena, &list, sizeof list);
}

/* One numbered line alone is no list, but such as the date in "14. Januar 2027". */
static void end_list(struct builder *builder)
{
    const struct list *list = builder->list;
    builder->list = list->outer;
    if (!list->numbered || builder->document->n_blocks != list->first_block + 1)
        return;
    Pb__Block *block = builder->document->blocks[list->first_block];
    if (block->kind != PB__BLOCK__KIND__ITEM || list->outer != NULL)
        return;
    block->kind = PB__BLOCK__KIND__PARAGRAPH;
    block->texts[0] = arena_printf(builder->arena, "%s %s", block->texts[0], block->texts[1]);
    block->n_texts = 1;
}

/* CommonMark counts on from a list's first number, which would make "3. Mai" and "14. Juni" into
 * the 3rd and the 4th. `words` are the item's first. */
static void keep_written_number(struct builder *builder, const char *words)
{
    struct slice source = builder->source;
    if ((uintptr_t)words - (uintptr_t)source.ptr >= source.len)
        return; /* md4c made them up */
    const char *at = words;
    while (at > source.ptr && at[-1] != '\n')
        at--;
    at += strspn(at, " \t>-+*");
    size_t digits = strspn(at, "0123456789");
    if (digits > 0 && at + digits < words)
        builder->marker = arena_printf(builder->arena, "%.*s.", (int)digits, at);
}

static const char *next_marker(struct list *list, struct arena *arena)
{
    if (list->numbered)
        return arena_printf(arena, "%u.", list->next_number++);
    if (list->outer != NULL)
        return "–";
    return "•";
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    struct builder *builder = context;
    end_text(builder, PB__BLOCK__KIND__PARAGRAPH); /* an item's own, before a list within it */
    if (type == MD_BLOCK_UL)
        begin_list(builder, (struct list){ .numbered = false });
    else if (type == MD_BLOCK_OL)
        begin_list(builder, (struct list){ .numbered = true,
                                           .next_number = ((MD_BLOCK_OL_DETAIL *)detail)->start });
    else if (type == MD_BLOCK_LI)
        builder->marker = next_marker(builder->list, builder->arena);
    else if (type == MD_BLOCK_TABLE)
        builder->marker = NULL;
    else if (type == MD_BLOCK_TR)
        builder->row = add_block(builder, PB__BLOCK__KIND__ROW);
    return grow(builder, BLOCK_COST);
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    (void)detail;
    struct builder *builder = context;
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
        const char *cell = take_text(builder);
        ARENA_PUSH(builder->arena, builder->row->texts, builder->row->n_texts, cell);
    } else if (type == MD_BLOCK_H) {
        end_text(builder, PB__BLOCK__KIND__HEADING);
    } else {
        end_text(builder, PB__BLOCK__KIND__PARAGRAPH);
    }
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
        end_list(builder);
    if (type == MD_BLOCK_LI)
        builder->marker = NULL;
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *context)
{
    (void)type;
    (void)detail;
    (void)context;
    return 0;
}

/* As the words of a link often give it. */
static const char *without_scheme(const char *address)
{
    static const char *const schemes[] = { "mailto:", "https://", "http://" };
    for (size_t i = 0; i < COUNT(schemes); i++)
        if (slice_starts(slice_of(address), schemes[i]))
            return address + strlen(schemes[i]);
    return address;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *context)
{
    struct builder *builder = context;
    if (type != MD_SPAN_A)
        return 0;
    const MD_ATTRIBUTE *target = &((MD_SPAN_A_DETAIL *)detail)->href;
    struct buf unmasked = { 0 };
    markdown_unmask(&unmasked, (struct slice){ target->text, target->size });
    const char *address = buf_text(&unmasked);
    if (slice_starts(slice_of(address), "mailto:"))
        address = without_scheme(address);
    if (!slice_ends(buf_slice(&builder->text), without_scheme(address)))
        buf_printf(&builder->text, " (%s)", address);
    buf_free(&unmasked);
    return grow(builder, target->size);
}

/* The lines of a paragraph stay lines, as on the screen: an address is written so. */
static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *context)
{
    struct builder *builder = context;
    if (builder->marker != NULL && builder->text.len == 0 && builder->list->numbered)
        keep_written_number(builder, text);
    if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR)
        buf_putc(&builder->text, '\n');
    else
        markdown_unmask(&builder->text, (struct slice){ text, size });
    return 0;
}

/* A line to sign on would be taken for a rule, and dropped. */
static const char *with_signing_lines(const char *text, struct arena *arena)
{
    enum { SHORTEST = 8 };
    struct buf kept = { 0 };
    struct slice rest = slice_of(text);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        size_t len = strspn(line.ptr, "_");
        if (len >= SHORTEST && len == slice_trim(line).len)
            buf_printf(&kept, "`%.*s`\n", (int)len, line.ptr);
        else
            buf_printf(&kept, "%.*s\n", (int)line.len, line.ptr);
    }
    return arena_take(arena, &kept);
}

static bool build(const char *text, Pb__Document *document, struct arena *arena)
{
    static const MD_PARSER parser = {
        .flags = MD_FLAG_TABLES | MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = add_text,
    };
    struct slice source = slice_of(markdown_source(with_signing_lines(text, arena), arena));
    struct builder builder = { .document = document, .arena = arena, .source = source };
    int status = md_parse(source.ptr, (MD_SIZE)source.len, &parser, &builder);
    buf_free(&builder.text);
    return status == 0 && builder.growth <= GROWTH_MAX;
}

void blocks_from_markdown(const char *text, Pb__Document *document, struct arena *arena)
{
    build(text, document, arena);
}

bool blocks_are_within_reason(const char *text)
{
    struct arena arena = { 0 };
    Pb__Document document = PB__DOCUMENT__INIT;
    bool whole = build(text, &document, &arena);
    arena_free(&arena);
    return whole;
}

static void add_plainly(struct buf *text, const Pb__Block *block)
{
    for (size_t i = 0; i < block->n_texts; i++) {
        if (i > 0 && block->kind == PB__BLOCK__KIND__ROW)
            buf_puts(text, " |");
        if (i > 0)
            buf_putc(text, ' ');
        buf_puts(text, block->texts[i]);
    }
}

const char *blocks_as_text(const Pb__Document *document, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < document->n_blocks; i++) {
        const Pb__Block *block = document->blocks[i];
        bool is_listed =
            block->kind == PB__BLOCK__KIND__ITEM || block->kind == PB__BLOCK__KIND__ROW;
        if (i > 0)
            buf_putc(&text, '\n');
        if (i > 0 && !(is_listed && document->blocks[i - 1]->kind == block->kind))
            buf_putc(&text, '\n');
        add_plainly(&text, block);
    }
    return arena_take(arena, &text);
}
