#include "airlock/known.h"

#include <stdlib.h>
#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/brief.h"
#include "base/utf8.h"

enum { LABEL_BYTES = 60 };
enum { KEYWORD_WEIGHT = 3, PLACE_WEIGHT = 1 };

static const struct {
    unsigned weight;  /* how often we expect a pick to come from it */
    bool has_phrases; /* an entry may be a keyword or a place; any other entry names its kind */
} lists[KNOWN_LISTS] = {
    [KNOWN_NOTES] = { 4, false },     [KNOWN_VALUES] = { 6, true },
    [KNOWN_NOTE_WORDS] = { 4, true }, [KNOWN_REQUEST_WORDS] = { 1, true },
    [KNOWN_WEB_WORDS] = { 4, true },  [KNOWN_WEB_NAMES] = { 6, true },
    [KNOWN_SENT] = { 3, false },
};

const char *note_value(const char *note)
{
    const char *colon = strstr(note, ": ");
    if (colon == NULL || colon - note > LABEL_BYTES)
        return note;
    return colon + strlen(": ");
}

static void add(struct known *known, enum known_list list, const char *entry, struct arena *arena)
{
    ARENA_PUSH(arena, known->lists[list].items, known->lists[list].count, entry);
}

static const char *with_kind(Pb__Detail__Kind kind, const char *value, struct arena *arena)
{
    return arena_printf(arena, "%d %s", (int)kind, value);
}

/* Takes the words up to the next sign, in lower case, since a phrase does not run across a comma or
 * a line's end. A space or a hyphen only parts two words. With `names_only`, a word that has no
 * capital is left out, and ends the clause too. */
static struct string_list take_clause(struct slice *rest, bool names_only, struct arena *arena)
{
    struct string_list words = { 0 };
    struct buf word = { 0 };
    bool has_capital = false;
    bool goes_on = true;
    while (goes_on) {
        int32_t character = '\n';
        if (rest->len > 0)
            character = utf8_next(rest);
        enum glyph_kind kind = alphabet_glyph(character).kind;
        if (kind != GLYPH_REFUSED && kind != GLYPH_SIGN) {
            if (meter_small(character) != character)
                has_capital = true;
            utf8_put(&word, meter_small(character));
            continue;
        }
        if (names_only && !has_capital)
            break;
        has_capital = false;
        if (word.len > 0)
            ARENA_PUSH(arena, words.items, words.count, arena_take(arena, &word));
        goes_on = character == ' ' || character == '-';
    }
    buf_free(&word);
    return words;
}

static const char *phrase_of(const char **words, size_t count, struct arena *arena)
{
    const char *phrase = words[0];
    for (size_t i = 1; i < count; i++)
        phrase = arena_printf(arena, "%s %s", phrase, words[i]);
    return phrase;
}

void known_add_words(struct known *known, enum known_list list, struct slice text,
                     struct arena *arena)
{
    while (text.len > 0) {
        struct string_list words = take_clause(&text, list == KNOWN_WEB_NAMES, arena);
        for (size_t count = 1; count <= BRIEF_PHRASE_WORDS; count++)
            for (size_t first = 0; first + count <= words.count; first++)
                add(known, list, phrase_of(words.items + first, count, arena), arena);
    }
}

void known_add_note(struct known *known, const char *note, struct arena *arena)
{
    const char *value = note_value(note);
    add(known, KNOWN_NOTES, with_kind(PB__DETAIL__KIND__NOTE, note, arena), arena);
    add(known, KNOWN_NOTES, with_kind(PB__DETAIL__KIND__NOTE, value, arena), arena);
    known_add_words(known, KNOWN_NOTE_WORDS, slice_of(note), arena);

    /* A value may be a list, such as "vegetarian, no peanuts". */
    struct slice rest = slice_of(value);
    while (rest.len > 0) {
        struct string_list words = take_clause(&rest, false, arena);
        if (words.count > 0 && words.count <= BRIEF_PHRASE_WORDS)
            add(known, KNOWN_VALUES, phrase_of(words.items, words.count, arena), arena);
    }
}

void known_add_sent(struct known *known, const Pb__Detail *detail, struct arena *arena)
{
    add(known, KNOWN_SENT, with_kind(detail->kind, detail->value, arena), arena);
}

static int entry_order(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void sort_and_thin(struct string_list *list)
{
    if (list->count == 0)
        return;
    qsort((void *)list->items, list->count, sizeof *list->items, entry_order);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (strcmp(list->items[i], list->items[kept - 1]) == 0)
            continue;
        list->items[kept] = list->items[i];
        kept++;
    }
    list->count = kept;
}

void known_seal(struct known *known)
{
    for (size_t list = 0; list < KNOWN_LISTS; list++)
        sort_and_thin(&known->lists[list]);
}

static bool holds(struct string_list list, const char *entry)
{
    if (list.count == 0)
        return false;
    return bsearch((const void *)&entry, (const void *)list.items, list.count, sizeof entry,
                   entry_order) != NULL;
}

/* The cost of the detail once its list has been chosen. False if it is not on that list. */
static bool cost_within(const struct known *known, size_t list, const Pb__Detail *detail,
                        uint64_t *cost, struct arena *arena)
{
    struct string_list entries = known->lists[list];
    const char *entry = detail->value;
    *cost = 0;
    if (!lists[list].has_phrases)
        entry = with_kind(detail->kind, detail->value, arena);
    else if (detail->kind == PB__DETAIL__KIND__KEYWORD)
        *cost = meter_choice(KEYWORD_WEIGHT, KEYWORD_WEIGHT + PLACE_WEIGHT);
    else if (detail->kind == PB__DETAIL__KIND__PLACE)
        *cost = meter_choice(PLACE_WEIGHT, KEYWORD_WEIGHT + PLACE_WEIGHT);
    else
        return false;
    if (!holds(entries, entry))
        return false;
    *cost += meter_choice(1, entries.count);
    return true;
}

bool known_cost(const struct known *known, const Pb__Detail *detail, uint64_t *cost)
{
    unsigned all_weights = 0; /* an empty list gets no share */
    for (size_t list = 0; list < KNOWN_LISTS; list++)
        if (known->lists[list].count > 0)
            all_weights += lists[list].weight;

    struct arena arena = { 0 };
    *cost = UINT64_MAX;
    for (size_t list = 0; list < KNOWN_LISTS; list++) {
        uint64_t here;
        if (!cost_within(known, list, detail, &here, &arena))
            continue;
        here += meter_choice(lists[list].weight, all_weights);
        if (here < *cost)
            *cost = here;
    }
    arena_free(&arena);
    return *cost != UINT64_MAX;
}

void known_write(const struct known *known, struct buf *out)
{
    for (size_t list = 0; list < KNOWN_LISTS; list++) {
        buf_printf(out, "list %zu of %zu\n", list, known->lists[list].count);
        for (size_t i = 0; i < known->lists[list].count; i++)
            buf_printf(out, "%s\n", known->lists[list].items[i]);
    }
}
