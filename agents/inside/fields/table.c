/* An agent's CSV, through libcsv. */
#include <csv.h>
#include <string.h>

#include "agents/inside/fields/fields.h"

struct table {
    Pb__Document *document;
    Pb__Block *row; /* NULL between rows */
    struct arena *arena;
};

static void take_cell(void *bytes, size_t len, void *context)
{
    struct table *table = context;
    if (table->row == NULL) {
        table->row = codec_new(&pb__block__descriptor, table->arena);
        table->row->kind = PB__BLOCK__KIND__ROW;
        ARENA_PUSH(table->arena, table->document->blocks, table->document->n_blocks, table->row);
    }
    const char *cell = "";
    if (len > 0)
        cell = arena_text(table->arena, (struct slice){ bytes, len });
    ARENA_PUSH(table->arena, table->row->texts, table->row->n_texts, cell);
}

static void end_row(int ending, void *context)
{
    (void)ending;
    struct table *table = context;
    table->row = NULL;
}

/* The first one in the row of headings, outside quotes. */
static unsigned char separator_of(const char *text)
{
    bool quoted = false;
    for (const char *at = text; *at != '\0' && *at != '\n'; at++) {
        if (*at == '"')
            quoted = !quoted;
        else if (!quoted && strchr(",;\t", *at) != NULL)
            return (unsigned char)*at;
    }
    return ',';
}

void fields_of_table(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    struct table table = { .document = found->document, .arena = arena };
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator_of(text));
    csv_set_blk_size(&parser, strlen(text) + 1);
    if (csv_parse(&parser, text, strlen(text), take_cell, end_row, &table) == strlen(text))
        csv_fini(&parser, take_cell, end_row, &table);
    else
        found->document->n_blocks = 0;
    csv_free(&parser);
}
