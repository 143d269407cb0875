/* Makes an index as the indexer would, of the files on standard input: a path, a NUL, a text and a
 * NUL for each. It needs /index and /airlock-tables, as in the indexer's cell. */
#include <stdio.h>
#include <stdlib.h>

#include "agents/inside/index/documents.h"
#include "agents/inside/index/store.h"

enum { FILES_BETWEEN_SAVES = 1000 };

int main(void)
{
    struct database index;
    char *path = NULL, *text = NULL;
    size_t path_room = 0, text_room = 0;
    store_open(&index, false);
    for (int64_t file = 1; getdelim(&path, &path_room, '\0', stdin) > 0; file++) {
        if (getdelim(&text, &text_room, '\0', stdin) <= 0)
            abort();
        database_do(&index,
                    "INSERT INTO files (id, path, root_len, size, device, inode, modified, changed)"
                    "    VALUES (?, ?, 0, 0, 0, 0, 0, 0)",
                    "it", file, path);
        Pb__Reading reading = PB__READING__INIT;
        reading.text = text;
        reading.date = 1;
        struct new_document document = { .file = file, .name = path, .reading = &reading };
        documents_add(&index, &document);
        if (file % FILES_BETWEEN_SAVES == 0)
            store_save(&index);
    }
    store_save(&index);
    store_close(&index);
    free(path);
    free(text);
    return index.status != SQLITE_OK;
}
