/* Rows of cells, and a file of them. */
#include <glib.h>
#include <string.h>

#include "agents/inside/writer/writer.h"

bool block_is(const Pb__Document *document, size_t index, Pb__Block__Kind kind)
{
    return index < document->n_blocks && document->blocks[index]->kind == kind;
}

const char *block_text(const Pb__Block *block, size_t index)
{
    if (index >= block->n_texts)
        return "";
    return block->texts[index];
}

size_t table_columns(const Pb__Document *document, size_t first)
{
    size_t columns = 1;
    for (size_t i = first; block_is(document, i, PB__BLOCK__KIND__ROW); i++)
        columns = MAX(columns, document->blocks[i]->n_texts);
    return columns;
}

static void add_cell(struct buf *file, const char *cell)
{
    buf_putc(file, '"');
    for (const char *at = cell; *at != '\0'; at++) {
        if (*at == '"')
            buf_putc(file, '"');
        buf_putc(file, *at);
    }
    buf_putc(file, '"');
}

bool write_csv(struct writing *writing)
{
    const Pb__Document *document = writing->document;
    if (!g_str_is_ascii(writing->text)) /* without this mark, Excel misreads UTF-8 */
        buf_puts(&writing->file, "\xEF\xBB\xBF");
    for (size_t i = 0; i < document->n_blocks; i++) {
        for (size_t j = 0; j < document->blocks[i]->n_texts; j++) {
            if (j > 0)
                buf_putc(&writing->file, ',');
            add_cell(&writing->file, document->blocks[i]->texts[j]);
        }
        buf_puts(&writing->file, "\r\n");
    }
    return document->n_blocks > 0;
}
