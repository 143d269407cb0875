/* Reads the never-send list, and folds letters so that an entry matches however it is written.
 * The list holds only hashes of folded text, so a change to the folding would lose its entries. */
#include "schemas/never_send_list.h"

#include <ctype.h>
#include <locale.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "base/files.h"

static bool parse_list(struct slice file, struct never_send_list *list, struct error *err)
{
    const size_t entry_size = sizeof(struct never_send_entry);
    /* The key is shorter than an entry, so it is what the whole entries leave over. */
    if (file.len % entry_size != sizeof list->key)
        return fail(err, ERR_FILE,
                    "The never-send list is damaged. Run `airlock never-send clear`, and add its "
                    "entries again.");
    list->count = file.len / entry_size;
    list->entries = xcalloc(list->count + 1, entry_size);
    memcpy(list->key, file.ptr, sizeof list->key);
    memcpy(list->entries, file.ptr + sizeof list->key, list->count * entry_size);
    return true;
}

bool never_send_load(const char *folder, struct never_send_list *list, struct error *err)
{
    const size_t limit = sizeof list->key + NEVER_SEND_ENTRIES * sizeof(struct never_send_entry);
    *list = (struct never_send_list){ 0 };
    struct buf file = { 0 };
    char *path = xasprintf("%s/list", folder);
    bool ok;
    if (file_read(path, limit, &file, err))
        ok = parse_list(buf_slice(&file), list, err);
    else
        ok = err->code == ERR_NOT_FOUND;
    free(path);
    buf_free(&file);
    return ok;
}

void never_send_hash(const struct never_send_list *list, struct slice folded,
                     uint8_t out[static NEVER_SEND_HASH])
{
    crypto_shorthash_siphashx24(out, (const uint8_t *)folded.ptr, folded.len, list->key);
}

/* East Asian text has a wide copy of each ASCII character from ! to ~. */
enum { WIDE_FIRST = 0xFF01, WIDE_LAST = 0xFF5E };
enum { ACCENTED_FIRST = 0xE0, ACCENTED_LAST = 0xFF };

int32_t letter_folded(int32_t character)
{
    /* What each of à to ÿ becomes. */
    static const char unaccented[] = "aaaaaaaceeeeiiiidnooooo ouuuuyty";
    /* The zeros of Arabic, Persian, Devanagari, Bengali and Thai. */
    static const int32_t zeros[] = { 0x660, 0x6F0, 0x966, 0x9E6, 0xE50 };
    static locale_t unicode;

    if (character >= WIDE_FIRST && character <= WIDE_LAST)
        character = character - WIDE_FIRST + '!';
    if (character <= 0)
        return 0;
    if (isascii(character))
        return isalnum(character) ? tolower(character) : 0;
    for (size_t i = 0; i < COUNT(zeros); i++)
        if (character >= zeros[i] && character <= zeros[i] + 9)
            return '0' + character - zeros[i];

    if (unicode == NULL)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (unicode == NULL)
        return character;
    if (!iswalnum_l((wint_t)character, unicode))
        return 0;
    int32_t small = (int32_t)towlower_l((wint_t)character, unicode);
    if (small >= ACCENTED_FIRST && small <= ACCENTED_LAST)
        return unaccented[small - ACCENTED_FIRST];
    return small;
}
