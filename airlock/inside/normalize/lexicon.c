#include "airlock/inside/normalize/lexicon.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"

bool lexicon_open(struct lexicon *lexicon, const char *path, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
    lexicon->size = (size_t)size;
    lexicon->file = size > (off_t)(LEXICON_SLOTS * sizeof(uint32_t))
                        ? mmap(NULL, lexicon->size, PROT_READ, MAP_PRIVATE, fd, 0)
                        : MAP_FAILED;
    fd_close(&fd);
    return lexicon->file != MAP_FAILED ||
           fail_with(err, ERR_FILE, "Airlock's word table is missing or damaged. Build it again.",
                     "%s", path);
}

void lexicon_close(struct lexicon *lexicon)
{
    munmap(lexicon->file, lexicon->size);
}

struct word lexicon_find(const struct lexicon *lexicon, struct slice word)
{
    uint8_t key[2 * LEXICON_WORD_MAX + 1];
    size_t len = 0;
    if (word.len > LEXICON_WORD_MAX)
        return (struct word){ 0, "" };
    while (word.len > 0) {
        uint32_t c = (uint32_t)u_tolower(utf8_next(&word));
        U8_APPEND_UNSAFE(key, len, c);
    }
    key[len] = '\0';
    const uint32_t *slots = lexicon->file;
    for (uint32_t at = lexicon_slot((struct slice){ (char *)key, len });
         slots[at] != 0 && slots[at] < lexicon->size; at = (at + 1) % LEXICON_SLOTS) {
        const char *record = (const char *)lexicon->file + slots[at];
        if (strcmp(record + 1, (char *)key) == 0)
            return (struct word){ (uint8_t)record[0], record + len + 2 };
    }
    return (struct word){ 0, "" };
}
