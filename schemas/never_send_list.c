#include "schemas/never_send_list.h"

#include <ctype.h>
#include <locale.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "base/files.h"

bool never_send_load(const char *folder, struct never_send_list *list, struct error *err)
{
    const size_t entry_size = sizeof(struct never_send_entry);
    *list = (struct never_send_list){ 0 };
    struct buf file = { 0 };
    char *path = xasprintf("%s/list", folder);
    bool ok = file_read(path, sizeof list->key + NEVER_SEND_ENTRIES * entry_size, &file, err);
    if (ok && file.len % entry_size != sizeof list->key)
        ok = fail(err, ERR_FILE,
                  "The never-send list is damaged. Run `airlock never-send clear`, and add its "
                  "entries again.");
    if (ok) {
        list->count = file.len / entry_size;
        list->entries = xcalloc(list->count + 1, entry_size);
        memcpy(list->key, file.ptr, sizeof list->key);
        memcpy(list->entries, file.ptr + sizeof list->key, list->count * entry_size);
    }
    free(path);
    buf_free(&file);
    return ok || err->code == ERR_NOT_FOUND;
}

void never_send_hash(const struct never_send_list *list, struct slice folded,
                     uint8_t out[static NEVER_SEND_HASH])
{
    crypto_shorthash_siphashx24(out, (const uint8_t *)folded.ptr, folded.len, list->key);
}

int32_t letter_folded(int32_t character)
{
    static const char from_e0[] = "aaaaaaaceeeeiiiidnooooo ouuuuyty";
    static const int32_t zeros[] = { 0x660, 0x6F0, 0x966, 0x9E6, 0xE50 };
    static locale_t unicode;
    if (character >= 0xFF01 && character <= 0xFF5E)
        character -= 0xFF01 - '!';
    if (character < 0x80)
        return character > 0 && isalnum(character) ? tolower(character) : 0;
    for (size_t i = 0; i < COUNT(zeros); i++)
        if (character >= zeros[i] && character <= zeros[i] + 9)
            return '0' + character - zeros[i];
    if (unicode == NULL && (unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)) == NULL)
        return character;
    if (!iswalnum_l((wint_t)character, unicode))
        return 0;
    int32_t small = (int32_t)towlower_l((wint_t)character, unicode);
    return small >= 0xE0 && small <= 0xFF ? from_e0[small - 0xE0] : small;
}
