#include "agents/inside/compute/choose.h"

#include <string.h>

#include "agents/inside/compute/ask.h"
#include "agents/inside/compute/names.h"

enum { OFFERED_MAX = 30, EMBEDDED_MAX = 256, PASSAGES_SEARCHED = 5, NAME_BYTES_MIN = 4 };
enum { LETTERS_SEARCHED = 30, REGULAR_ROWS = 3 };

/* "The gym" may be nowhere in the statement, while a letter about the gym names the payee. */
static bool named_in_passages(const struct name *name, struct passages ranked)
{
    size_t searched = 0;
    for (size_t i = 0; i < ranked.count && searched < PASSAGES_SEARCHED; i++) {
        if (ranked.items[i]->document->shape == PB__READING__SHAPE__TABLE)
            continue;
        if (strlen(name->text) >= NAME_BYTES_MIN && strcasestr(ranked.items[i]->text, name->text))
            return true;
        searched++;
    }
    return false;
}

/* A household has hundreds of payees, and the model reads slowly. Those nearest in meaning are
 * offered, or without an embedder the commonest. */
static struct names likeliest(const struct asking *asking, const char *subject, struct names names)
{
    if (names.count <= OFFERED_MAX)
        return names;
    double most = names.items[0]->score;
    for (size_t i = 0; i < names.count; i++)
        if (named_in_passages(names.items[i], asking->ranked))
            names.items[i]->score += most;
    names_sort_by_score(names);
    struct names common = { names.items, names.count < EMBEDDED_MAX ? names.count : EMBEDDED_MAX };
    if (asking->task->embedder[0] != '\0' && ask_nearness(subject, common, asking->arena)) {
        for (size_t i = 0; i < common.count; i++)
            if (named_in_passages(common.items[i], asking->ranked))
                common.items[i]->score += 1;
        names_sort_by_score(common);
    }
    return (struct names){ names.items, OFFERED_MAX };
}

static void choose_only(struct items items, struct names names)
{
    for (size_t i = 0; i < items.count; i++)
        items.items[i]->chosen = false;
    for (size_t i = 0; i < names.count; i++)
        for (size_t j = 0; j < names.items[i]->items.count; j++)
            names.items[i]->items.items[j]->chosen = true;
}

/* The household's own categories come first, and then the payees. */
static struct names all_names(struct items items, struct arena *arena)
{
    struct names names = categories_of(items, arena);
    for (size_t i = 0; i < names.count; i++)
        names.items[i]->score += (double)items.count;
    struct names payees = names_of(items, NAMES_ALL, arena);
    for (size_t i = 0; i < payees.count; i++)
        ARENA_PUSH(arena, names.items, names.count, payees.items[i]);
    return names;
}

static bool has_name(struct names names, const struct name *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i] == name)
            return true;
    return false;
}

/* A small model that does not know picks by place in the list. So it is asked again with the list
 * turned round, and only what it picks both times counts. */
static bool ask_twice(const char *subject, const char *noun, struct names offered,
                      struct names *picked, struct arena *arena)
{
    if (!ask_which(subject, noun, offered, picked, arena))
        return false;
    if (picked->count == 0 || offered.count == 1)
        return true;
    struct names turned = { 0 };
    for (size_t i = offered.count; i-- > 0;)
        ARENA_PUSH(arena, turned.items, turned.count, offered.items[i]);
    struct names again;
    if (!ask_which(subject, noun, turned, &again, arena))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < picked->count; i++)
        if (has_name(again, picked->items[i]))
            picked->items[kept++] = picked->items[i];
    picked->count = kept;
    return true;
}

static bool choose_by_model(const struct asking *asking, const struct query *query,
                            struct items items, struct names names, const char *noun,
                            struct buf *caveats)
{
    const char *subject = subject_text(query, false, asking->arena);
    struct names offered = likeliest(asking, subject, names);
    struct names picked;
    if (!ask_twice(subject, noun, offered, &picked, asking->arena))
        return false;
    choose_only(items, picked);
    if (picked.count > 0)
        buf_printf(caveats,
                   "The model picked what \"%s\" means, from %zu of the %zu names there.\n",
                   subject, offered.count, names.count);
    subject_exclude(query, items, caveats);
    return true;
}

static bool any_chosen(struct items items)
{
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i]->chosen)
            return true;
    return false;
}

static bool names_a_kind(const struct query *query)
{
    for (size_t i = 0; i < query->term_count; i++)
        if (query->terms[i].kind != NULL && !query->terms[i].excluded)
            return true;
    return false;
}

static bool has_every_term(const struct query *query, const char *folded)
{
    for (size_t i = 0; i < query->term_count; i++)
        if (!query->terms[i].excluded && !term_within(&query->terms[i], folded))
            return false;
    return true;
}

/* The statement says only PAWSURE, and a letter says that Pawsure is the pet insurance. That is
 * believed if the letters with the question's words name one regular payee, and no other. */
static bool choose_by_letters(const struct asking *asking, const struct query *query,
                              struct items items, struct buf *caveats)
{
    struct arena *arena = asking->arena;
    struct names payees = { 0 };
    struct names named = { 0 };
    const char *path = NULL;
    for (size_t i = 0; i < asking->ranked.count && i < LETTERS_SEARCHED; i++) {
        const struct document *document = asking->ranked.items[i]->document;
        const char *text = arena_printf(arena, "%s\n%s\n%s", document->sender, document->title,
                                        asking->ranked.items[i]->text);
        const char *folded = folded_text(slice_of(text), arena);
        if (document->shape == PB__READING__SHAPE__TABLE || !has_every_term(query, folded))
            continue;
        if (payees.count == 0)
            payees = names_of(items, NAMES_ALL, arena);
        for (size_t j = 0; j < payees.count; j++) {
            struct name *payee = payees.items[j];
            if (payee->items.count < REGULAR_ROWS)
                break; /* the commonest come first */
            const char *name = folded_text(slice_of(payee->text), arena);
            if (strlen(name) < NAME_BYTES_MIN || !folded_has(folded, name) ||
                has_name(named, payee))
                continue;
            ARENA_PUSH(arena, named.items, named.count, payee);
            path = document->path;
        }
    }
    if (named.count != 1)
        return false;
    choose_only(items, named);
    buf_printf(caveats, "\"%s\" was taken to mean %s, because %s has both.\n",
               subject_text(query, false, arena), named.items[0]->text, basename(path));
    subject_exclude(query, items, caveats);
    return true;
}

/* SmolLM2-1.7B picked wrongly for nearly every subject that it was tried on, and a wrong total is
 * worse than none. So a model that is too small for tools is not asked. */
static bool may_ask_model(const struct asking *asking)
{
    return asking->task != NULL && !asking->task->without_tools;
}

static void explain_choice(const struct query *query, const struct buf *passed_over,
                           const char *noun, struct buf *caveats)
{
    buf_puts(caveats, buf_text(passed_over));
    if (names_a_kind(query))
        buf_printf(caveats, "A %s whose name does not show its kind is not counted.\n", noun);
}

static bool choose_in_doubt(const struct asking *asking, const struct query *query,
                            struct items items, enum certainty certainty,
                            const struct buf *passed_over, const char *noun, struct buf *caveats)
{
    if (query->topic == ROWS && choose_by_letters(asking, query, items, caveats))
        return true;
    struct names names = { 0 };
    if (certainty == PERHAPS)
        names = names_of(items, NAMES_CHOSEN, asking->arena);
    else if (may_ask_model(asking))
        names = all_names(items, asking->arena);
    if (may_ask_model(asking) && names.count > 0 &&
        choose_by_model(asking, query, items, names, noun, caveats))
        return any_chosen(items);
    /* A tool's caller sees the names in the result, and can ask again. */
    if (certainty != PERHAPS || (names.count != 1 && asking->task != NULL))
        return false;
    explain_choice(query, passed_over, noun, caveats);
    return true;
}

bool choose_items(const struct asking *asking, const struct query *query, struct items items,
                  const char *noun, struct buf *caveats)
{
    struct buf passed_over = { 0 };
    enum certainty certainty = subject_choose(query, items, &passed_over, asking->arena);
    bool found = certainty == FOUND || certainty == NO_SUBJECT;
    if (found)
        explain_choice(query, &passed_over, noun, caveats);
    else if (!query->tentative)
        found = choose_in_doubt(asking, query, items, certainty, &passed_over, noun, caveats);
    buf_free(&passed_over);
    return found;
}
