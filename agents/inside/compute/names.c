#include "agents/inside/compute/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"

enum { NAME_WORDS = 4, NAME_BYTES = 60, NAMES_SHOWN = 3 };

/* What banks put before a name. */
static const char *const prefixes[] = {
    "dd",    "so",          "sto",    "bgc",         "fpi",           "fpo",
    "pos",   "card",        "debit",  "direct",      "payment",       "purchase",
    "to",    "contactless", "visa",   "standing",    "order",         "ach",
    "cb",    "carte",       "prlv",   "sepa",        "vir",           "paiement",
    "achat", "compra",      "recibo", "lastschrift", "kartenzahlung", "-",
};

static bool is_prefix(struct slice word)
{
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (strlen(prefixes[i]) == word.len && strncasecmp(prefixes[i], word.ptr, word.len) == 0)
            return true;
    return false;
}

/* A date, a branch's number or a reference, which differs from row to row. */
static bool is_code(struct slice word)
{
    size_t digits = 0;
    for (size_t i = 0; i < word.len; i++)
        digits += isdigit((unsigned char)word.ptr[i]) != 0;
    return digits >= 3 || (digits > 0 && digits == word.len);
}

const char *name_tidy(struct slice written, struct arena *arena)
{
    struct slice rest = written;
    struct slice word;
    struct slice name = { written.ptr, 0 };
    size_t count = 0;
    while (count < NAME_WORDS && slice_split(&rest, ' ', &word)) {
        if (count > 0 && (is_code(word) || slice_starts(word, "<")))
            break;
        if (count == 0 && (is_code(word) || is_prefix(word)))
            continue;
        if (count == 0)
            name.ptr = word.ptr;
        name.len = (size_t)(word.ptr + word.len - name.ptr);
        count++;
    }
    return arena_text(arena, utf8_prefix(count > 0 ? name : written, NAME_BYTES));
}

struct named {
    const char *text;
    struct item *item;
};

static int by_text(const void *a, const void *b)
{
    const struct named *one = a;
    const struct named *other = b;
    return strcasecmp(one->text, other->text);
}

static int by_score(const void *a, const void *b)
{
    const struct name *one = *(struct name *const *)a;
    const struct name *other = *(struct name *const *)b;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return strcasecmp(one->text, other->text);
}

void names_sort_by_score(struct names names)
{
    if (names.count > 1)
        qsort((void *)names.items, names.count, sizeof(struct name *), by_score);
}

/* Frees `all`. */
static struct names gather(struct named *all, size_t count, struct arena *arena)
{
    struct names names = { 0 };
    struct name *name = NULL;
    qsort(all, count, sizeof *all, by_text);
    for (size_t i = 0; i < count; i++) {
        if (name == NULL || strcasecmp(name->text, all[i].text) != 0) {
            name = arena_alloc(arena, sizeof *name);
            name->text = all[i].text;
            ARENA_PUSH(arena, names.items, names.count, name);
        }
        ARENA_PUSH(arena, name->items.items, name->items.count, all[i].item);
        name->score++;
    }
    free(all);
    names_sort_by_score(names);
    return names;
}

struct names names_of(struct items items, enum names_wanted wanted, struct arena *arena)
{
    struct named *all = xcalloc(items.count + 1, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < items.count; i++) {
        struct item *item = items.items[i];
        if (item->name.len > 0 && (wanted == NAMES_ALL || item->chosen == (wanted == NAMES_CHOSEN)))
            all[count++] = (struct named){ name_tidy(item->name, arena), item };
    }
    return gather(all, count, arena);
}

struct names categories_of(struct items items, struct arena *arena)
{
    struct named *all = xcalloc(items.count + 1, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < items.count; i++) {
        struct item *item = items.items[i];
        struct slice category = utf8_prefix(item->category, NAME_BYTES);
        if (category.len > 0)
            all[count++] = (struct named){ arena_text(arena, category), item };
    }
    return gather(all, count, arena);
}

const char *names_text(struct names names, struct arena *arena)
{
    struct buf text = { 0 };
    size_t shown = names.count > NAMES_SHOWN + 1 ? NAMES_SHOWN : names.count;
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            buf_puts(&text, i + 1 == names.count ? " and " : ", ");
        buf_puts(&text, names.items[i]->text);
    }
    if (shown < names.count)
        buf_printf(&text, " and %zu others", names.count - shown);
    return arena_take(arena, &text);
}
