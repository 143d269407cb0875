/* The last steps that every field takes, whatever it was made from. */
#include <string.h>

#include "tui/kit/picture.h"
#include "tui/talk/documents/blocks.h"
#include "tui/talk/documents/cleaning.h"
#include "tui/talk/documents/proposal.h"

struct field {
    const char **text;
    enum field_kind kind;
};

struct fields {
    struct field *items;
    size_t count;
};

static void list_field(struct fields *fields, const char **text, enum field_kind kind,
                       struct arena *arena)
{
    struct field field = { text, kind };
    ARENA_PUSH(arena, fields->items, fields->count, field);
}

/* All that the assistant may have worded. Times and the recipient have forms of their own. */
static struct fields fields_of(Pb__Document *document, struct arena *arena)
{
    struct fields fields = { 0 };
    enum field_kind in_block = FIELD_TEXT;
    if (document->format == PB__DOCUMENT__FORMAT__CSV)
        in_block = FIELD_CELL;
    for (size_t i = 0; i < document->n_blocks; i++)
        for (size_t j = 0; j < document->blocks[i]->n_texts; j++)
            list_field(&fields, &document->blocks[i]->texts[j], in_block, arena);
    for (size_t i = 0; i < document->n_events; i++) {
        list_field(&fields, &document->events[i]->title, FIELD_EVENT_LINE, arena);
        list_field(&fields, &document->events[i]->place, FIELD_EVENT_LINE, arena);
        list_field(&fields, &document->events[i]->description, FIELD_EVENT_TEXT, arena);
    }
    if (document->reply != NULL) {
        list_field(&fields, &document->reply->subject, FIELD_SUBJECT, arena);
        list_field(&fields, &document->reply->body, FIELD_TEXT, arena);
    }
    return fields;
}

static const char *joined(struct fields fields, struct arena *arena)
{
    struct buf all = { 0 };
    for (size_t i = 0; i < fields.count; i++)
        buf_printf(&all, "%s\n", *fields.items[i].text);
    return arena_take(arena, &all);
}

void proposal_settle(struct proposal *proposal)
{
    struct arena *arena = proposal->arena;
    struct fields fields = fields_of(proposal->document, arena);
    for (size_t i = 0; i < fields.count; i++)
        *fields.items[i].text = clean_field(*fields.items[i].text, fields.items[i].kind, arena);
    addresses_look_up(&proposal->addresses, joined(fields, arena), arena);
    for (size_t i = 0; i < fields.count; i++)
        *fields.items[i].text = addresses_write(&proposal->addresses, *fields.items[i].text, arena);
}

/* As the fields will stand on the page, which may be otherwise than in the answer. */
static bool holds_picture(Pb__Document *document, struct arena *arena)
{
    const char *text = blocks_as_text(document, arena);
    if (document->n_blocks == 0)
        text = joined(fields_of(document, arena), arena);
    struct picture_filter filter = { 0 };
    struct buf kept = { 0 };
    picture_filter_add(&filter, slice_of(text), &kept);
    picture_filter_end(&filter, &kept);
    return strcmp(arena_take(arena, &kept), text) != 0;
}

bool proposal_has_no_picture(const struct proposal *proposal, struct error *err)
{
    if (holds_picture(proposal->document, proposal->arena))
        return fail(err, ERR_POLICY,
                    "It has a picture made of text, which a phone could scan. Ask for it again "
                    "without one, or save it as text.");
    return true;
}
