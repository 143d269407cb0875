/* The list holds only hashes, so each form of a name or street has to be worked out here, while the
 * text is still known. Forms are written in folded letters: "Müller" is "muller". */
#include "tui/admin/setup/household.h"

#include <string.h>

#include "base/utf8.h"
#include "schemas/never_send_list.h"
#include "tui/admin/setup/never_send.h"

/* A shorter name with an s is often another word, such as "his". */
enum { PLURAL_LETTERS_MIN = 4 };

/* Parts of a name that name nobody. */
static const char fillers[] =
    "and und et mr mrs ms dr jr sr von van der den zu de del da di du la le los al el bin";
static const char directions[] = "n s e w ne nw se sw north south east west";
static const char number_words[] = "no nr nº bis";
/* What follows one of these is a part of the house. */
static const char flat_words[] = "apt apartment unit suite flat whg piso";

/* Each line has the ways to write one kind of street. */
static const char *const street_kinds[] = {
    "street st",    "avenue ave av", "road rd",         "boulevard blvd bd", "lane ln",
    "drive dr",     "court ct",      "place pl",        "terrace ter",       "circle cir",
    "parkway pkwy", "highway hwy",   "crescent cres",   "square sq",         "straße strasse str",
    "calle c",      "plaza pza",     "avenida avda av", "chemin ch",         "route rte",
};
/* German joins these to the name: "Lindenstraße". */
static const char joined_kinds[] = "straße strasse str";

static bool is_among(const char *word, const char *words)
{
    struct slice rest = slice_of(words);
    struct slice listed;
    while (slice_split(&rest, ' ', &listed))
        if (slice_equal(listed, slice_of(word)))
            return true;
    return false;
}

static bool is_umlaut(int32_t letter)
{
    static const int32_t umlauts[] = { U'ä', U'ö', U'ü', U'Ä', U'Ö', U'Ü' };
    for (size_t i = 0; i < COUNT(umlauts); i++)
        if (letter == umlauts[i])
            return true;
    return false;
}

/* The second writes "Müller" as "mueller", and "Weiß" as "weiss". */
enum spelling { AS_TYPED, WITHOUT_UMLAUTS, SPELLING_COUNT };

static void put_letter(struct buf *word, int32_t letter, enum spelling spelling)
{
    if (spelling == WITHOUT_UMLAUTS && letter == U'ß') {
        buf_puts(word, "ss");
        return;
    }
    utf8_put(word, letter_folded(letter));
    if (spelling == WITHOUT_UMLAUTS && is_umlaut(letter))
        buf_putc(word, 'e');
}

static struct string_list words_of(const char *text, enum spelling spelling, struct arena *arena)
{
    struct string_list words = { 0 };
    struct buf word = { 0 };
    struct slice rest = slice_of(text);
    while (rest.len > 0) {
        int32_t letter = utf8_next(&rest);
        bool is_letter = letter_folded(letter) != 0;
        if (is_letter)
            put_letter(&word, letter, spelling);
        bool word_ends = !is_letter || rest.len == 0;
        if (word_ends && word.len > 0) {
            ARENA_PUSH(arena, words.items, words.count, arena_text(arena, buf_slice(&word)));
            buf_truncate(&word, 0);
        }
    }
    buf_free(&word);
    return words;
}

static void add_form(struct never_send_forms *forms, const char *text, bool is_name,
                     struct arena *arena)
{
    struct never_send_form form = { text, is_name };
    ARENA_PUSH(arena, forms->items, forms->count, form);
}

/* The words, with `replacement` in the place of the one at `replaced`, if there is such a place. */
static const char *joined(struct string_list words, size_t replaced, const char *replacement,
                          struct arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (i == replaced)
            word = replacement;
        text = arena_printf(arena, "%s%s", text, word);
    }
    return text;
}

static void add_name_forms(struct string_list words, struct never_send_forms *forms,
                           struct arena *arena)
{
    if (words.count > 1)
        add_form(forms, joined(words, SIZE_MAX, "", arena), false, arena);
    if (words.count > 2) {
        const char *last = words.items[words.count - 1];
        add_form(forms, arena_printf(arena, "%s%s", words.items[0], last), false, arena);
    }
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (is_among(word, fillers))
            continue;
        add_form(forms, word, true, arena);
        if (strlen(word) >= PLURAL_LETTERS_MIN) /* "the Whitfields", "Annas Schule" */
            add_form(forms, arena_printf(arena, "%ss", word), true, arena);
    }
}

static void name_forms(const char *name, struct never_send_forms *forms, struct arena *arena)
{
    for (enum spelling spelling = 0; spelling < SPELLING_COUNT; spelling++)
        add_name_forms(words_of(name, spelling, arena), forms, arena);
}

bool household_add_names(const char *names, struct error *err)
{
    struct arena arena = { 0 };
    bool ok = true;
    struct slice rest = slice_of(names);
    while (ok && rest.len > 0) {
        struct slice name = { rest.ptr, strcspn(rest.ptr, ",;\n") };
        rest = slice_skip(rest, name.len + 1);
        if (slice_trim(name).len == 0)
            continue;
        struct never_send_form entry = { arena_text(&arena, name), .is_name = true };
        ok = never_send_add_forms(entry, name_forms, err);
    }
    arena_free(&arena);
    return ok;
}

struct street {
    const char *number;       /* of the house, or "" */
    struct string_list words; /* such as "alder" and "street" */
};

/* "418" and "221b" are numbers of houses, but "5th" is the name of a street. */
static bool is_house_number(const char *word)
{
    size_t digits = strspn(word, "0123456789");
    return digits > 0 && strlen(word) <= digits + 1;
}

static struct street street_of(const char *address, enum spelling spelling, struct arena *arena)
{
    struct street street = { .number = "" };
    struct slice rest = slice_of(address);
    struct slice part;
    /* The first part may be only the number: "8, rue de la Paix, Paris". */
    while (street.words.count == 0 && slice_split(&rest, ',', &part)) {
        struct string_list words = words_of(arena_text(arena, part), spelling, arena);
        for (size_t i = 0; i < words.count; i++) {
            const char *word = words.items[i];
            if (is_among(word, flat_words))
                break;
            if (is_house_number(word)) {
                if (street.number[0] == '\0')
                    street.number = word;
                if (street.words.count > 0)
                    break; /* what follows is the flat or the town */
            } else if (!is_among(word, number_words)) {
                ARENA_PUSH(arena, street.words.items, street.words.count, word);
            }
        }
    }
    return street;
}

/* Adds the street once for each of `kinds`, put after `stem` in the place of the word at `at`. */
static void add_each_kind(struct street street, size_t at, const char *stem, const char *kinds,
                          struct never_send_forms *forms, struct arena *arena)
{
    struct slice rest = slice_of(kinds);
    struct slice kind;
    while (slice_split(&rest, ' ', &kind)) {
        const char *word = arena_printf(arena, "%s%s", stem, arena_text(arena, kind));
        add_form(forms, joined(street.words, at, word, arena), false, arena);
    }
}

static void add_other_kinds(struct street street, size_t at, struct never_send_forms *forms,
                            struct arena *arena)
{
    const char *word = street.words.items[at];
    for (size_t i = 0; i < COUNT(street_kinds); i++) {
        if (!is_among(word, street_kinds[i]))
            continue;
        add_each_kind(street, at, "", street_kinds[i], forms, arena);
        if (street.number[0] != '\0') { /* "418 Alder" */
            const char *name = joined(street.words, at, "", arena);
            add_form(forms, arena_printf(arena, "%s%s", street.number, name), false, arena);
        }
    }
    struct slice rest = slice_of(joined_kinds);
    struct slice kind;
    while (slice_split(&rest, ' ', &kind)) {
        if (!slice_ends(slice_of(word), arena_text(arena, kind)))
            continue;
        struct slice stem = { word, strlen(word) - kind.len };
        add_each_kind(street, at, arena_text(arena, stem), joined_kinds, forms, arena);
    }
}

static void add_street_forms(struct street street, struct never_send_forms *forms,
                             struct arena *arena)
{
    /* A street of one word, such as "Broadway" or "Green", may be an ordinary word too. */
    bool is_one_word = street.words.count == 1;
    add_form(forms, joined(street.words, SIZE_MAX, "", arena), is_one_word, arena);
    for (size_t i = 0; i < street.words.count; i++)
        add_other_kinds(street, i, forms, arena);
}

/* "NW Alder Street" is also "Alder Street", but "North Street" is not "Street". */
static struct street without_direction(struct street street)
{
    if (street.words.count < 3)
        return street;
    if (is_among(street.words.items[0], directions)) {
        street.words.items++;
        street.words.count--;
    } else if (is_among(street.words.items[street.words.count - 1], directions)) {
        street.words.count--;
    }
    return street;
}

static void street_forms(const char *address, struct never_send_forms *forms, struct arena *arena)
{
    for (enum spelling spelling = 0; spelling < SPELLING_COUNT; spelling++) {
        struct street street = street_of(address, spelling, arena);
        add_street_forms(street, forms, arena);
        add_street_forms(without_direction(street), forms, arena);
    }
}

bool household_add_street(const char *address, struct error *err)
{
    if (slice_trim(slice_of(address)).len == 0)
        return true;
    return never_send_add_forms((struct never_send_form){ .text = address }, street_forms, err);
}
