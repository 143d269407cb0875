/* Looks words up in a mapped file. Its index is a hash table with linear probing: a slot holds the
 * offset of a line, or 0 if it is empty. No word stands at 0, because the heading does. */
#include "airlock/word_table.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Gives an empty slice on failure. */
static struct slice map_file(const char *tables, const char *name, const char *ending)
{
    struct slice mapped = { 0 };
    char *path = xasprintf("%s/%s%s", tables, name, ending);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (fd < 0)
        return mapped;
    off_t size = lseek(fd, 0, SEEK_END);
    if (size > 0) {
        void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (bytes != MAP_FAILED)
            mapped = (struct slice){ bytes, (size_t)size };
    }
    close(fd);
    return mapped;
}

bool word_table_open(struct word_table *table, const char *tables, const char *name,
                     struct error *err)
{
    table->text = map_file(tables, name, "");
    table->index = map_file(tables, name, ".index");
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

/* If the line at this offset is about `word`, gives its value. The words themselves are compared,
 * and not their hashes: for the meter, a collision would be a discount. */
static const char *value_at(struct slice text, size_t line, struct slice word)
{
    if (line >= text.len || text.ptr[line - 1] != '\n')
        return NULL;
    const char *entry = text.ptr + line;
    for (size_t i = 0; i < word.len; i++) {
        /* The text ends with a line end, so stopping at one keeps us within it. */
        if (entry[i] == ' ' || entry[i] == '\n')
            return NULL;
        if (entry[i] != word.ptr[i])
            return NULL;
    }
    if (entry[word.len] != ' ')
        return NULL;
    return entry + word.len + 1;
}

const char *word_table_find(const struct word_table *table, struct slice word)
{
    const uint32_t *slots = (const void *)table->index.ptr;
    size_t count = table->index.len / sizeof *slots;
    size_t at = word_hash(word) % count;
    for (size_t tried = 0; tried < count && slots[at] != 0; tried++) {
        const char *value = value_at(table->text, slots[at], word);
        if (value != NULL)
            return value;
        at++;
        if (at == count)
            at = 0;
    }
    return NULL;
}

void word_table_index(struct slice text, struct buf *index)
{
    size_t count = 1;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '\n')
            count += 2; /* half of the slots stay empty */
    uint32_t *slots = xcalloc(count, sizeof *slots);

    struct slice rest = text;
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        if (line.ptr == text.ptr)
            continue; /* the heading */
        struct slice word;
        if (!slice_split(&line, ' ', &word))
            continue;
        size_t at = word_hash(word) % count;
        while (slots[at] != 0)
            at = (at + 1) % count;
        slots[at] = (uint32_t)(word.ptr - text.ptr);
    }
    buf_append(index, (struct slice){ (const char *)slots, count * sizeof *slots });
    free(slots);
}
