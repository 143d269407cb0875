#include "tui/talk/documents/blocks.h"

#include <md4c.h>
#include <string.h>

#include "tui/kit/text.h"
#include "tui/talk/markdown_source.h"

struct list {
    struct list *outer;
    bool numbered;
    unsigned next_number;
};

struct builder {
    Pb__Document *document;
    struct arena *arena;
    struct buf text;    /* of the block or the cell in hand */
    const char *marker; /* of an item that has no block yet, or NULL */
    struct list *list;
    Pb__Block *row;
};

static Pb__Block *add_block(struct builder *builder, Pb__Block__Kind kind)
{
    Pb__Block *block = codec_new(&pb__block__descriptor, builder->arena);
    block->kind = kind;
    ARENA_PUSH(builder->arena, builder->document->blocks, builder->document->n_blocks, block);
    return block;
}

/* Two stars that Markdown's rules left standing, as they do in Chinese, were still meant as bold.
 */
static const char *take_text(struct builder *builder)
{
    struct buf kept = { 0 };
    const char *at = buf_text(&builder->text);
    while (*at != '\0') {
        size_t stars = strspn(at, "*");
        size_t len = stars + strcspn(at + stars, "*");
        if (stars == 2)
            buf_append(&kept, (struct slice){ at + stars, len - stars });
        else
            buf_append(&kept, (struct slice){ at, len });
        at += len;
    }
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
    builder->list = arena_copy(builder->arena, &list, sizeof list);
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
    else if (type == MD_BLOCK_TR)
        builder->row = add_block(builder, PB__BLOCK__KIND__ROW);
    return 0;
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
        builder->list = builder->list->outer;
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
        address += strlen("mailto:");
    if (!slice_ends(buf_slice(&builder->text), address))
        buf_printf(&builder->text, " (%s)", address);
    buf_free(&unmasked);
    return 0;
}

/* The lines of a paragraph stay lines, as on the screen: an address is written so. */
static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *context)
{
    struct builder *builder = context;
    if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR)
        buf_putc(&builder->text, '\n');
    else
        markdown_unmask(&builder->text, (struct slice){ text, size });
    return 0;
}

void blocks_from_markdown(const char *text, Pb__Document *document, struct arena *arena)
{
    static const MD_PARSER parser = {
        .flags = MD_FLAG_TABLES | MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = add_text,
    };
    struct builder builder = { .document = document, .arena = arena };
    const char *source = markdown_source(text, arena);
    if (md_parse(source, (MD_SIZE)strlen(source), &parser, &builder) != 0)
        out_of_memory();
    buf_free(&builder.text);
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

const char *blocks_as_text(const Pb__Document *document, const char *heading, struct arena *arena)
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
        bool is_styled = heading != NULL && block->kind == PB__BLOCK__KIND__HEADING;
        if (is_styled)
            buf_puts(&text, heading);
        add_plainly(&text, block);
        if (is_styled)
            buf_puts(&text, PLAIN);
    }
    return arena_take(arena, &text);
}
