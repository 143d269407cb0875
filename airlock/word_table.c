#include "airlock/word_table.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"

/* Empty on failure. */
static struct slice map_file(const char *tables, const char *name, const char *ending)
{
    char *path = xasprintf("%s/%s%s", tables, name, ending);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
    void *bytes = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    fd_close(&fd);
    free(path);
    return bytes == MAP_FAILED ? (struct slice){ 0 } : (struct slice){ bytes, (size_t)size };
}

bool word_table_open(struct word_table *table, const char *tables, const char *name,
                     struct error *err)
{
    *table = (struct word_table){ map_file(tables, name, ""), map_file(tables, name, ".index") };
    if (slice_ends(table->text, "\n") && table->index.len >= sizeof(uint32_t))
        return true;
    word_table_close(table);
    return fail_with(err, ERR_FILE, "A table of words is missing or damaged. Build Airlock again.",
                     "%s/%s", tables, name);
}

void word_table_close(struct word_table *table)
{
    munmap((void *)table->text.ptr, table->text.len);
    munmap((void *)table->index.ptr, table->index.len);
    *table = (struct word_table){ 0 };
}

uint32_t word_hash(struct slice word)
{
    uint32_t hash = 2166136261; /* FNV-1a */
    for (size_t i = 0; i < word.len; i++)
        hash = (hash ^ (uint8_t)word.ptr[i]) * 16777619;
    return hash;
}

/* The words themselves are compared: for the meter, a collision would be a discount. */
static const char *value_at(struct slice text, size_t line, struct slice word)
{
    if (line >= text.len || text.ptr[line - 1] != '\n')
        return NULL;
    const char *at = text.ptr + line;
    for (size_t i = 0; i < word.len; i++, at++)
        if (*at != word.ptr[i] || *at == ' ' || *at == '\n')
            return NULL;
    return *at == ' ' ? at + 1 : NULL;
}

const char *word_table_find(const struct word_table *table, struct slice word)
{
    const uint32_t *slots = (const void *)table->index.ptr;
    size_t count = table->index.len / sizeof *slots, at = word_hash(word) % count;
    const char *value = NULL;
    for (size_t left = count; value == NULL && left > 0 && slots[at] != 0; left--) {
        value = value_at(table->text, slots[at], word);
        at = at + 1 < count ? at + 1 : 0;
    }
    return value;
}

void word_table_index(struct slice text, struct buf *index)
{
    size_t count = 1;
    for (size_t i = 0; i < text.len; i++)
        count += text.ptr[i] == '\n' ? 2 : 0; /* half of the slots stay empty */
    uint32_t *slots = xcalloc(count, sizeof *slots);
    for (struct slice rest = text, line, word; slice_split(&rest, '\n', &line);) {
        if (line.ptr == text.ptr || !slice_split(&line, ' ', &word))
            continue;
        size_t at = word_hash(word) % count;
        while (slots[at] != 0)
            at = (at + 1) % count;
        slots[at] = (uint32_t)(word.ptr - text.ptr);
    }
    buf_append(index, (struct slice){ (const char *)slots, count * sizeof *slots });
    free(slots);
}
