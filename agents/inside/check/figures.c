#include "agents/inside/check/figures.h"

#include "agents/inside/check/vocabulary.h"

void figure_add(struct figure *figure, enum sense sense, double value)
{
    if (figure->meaning_count < MEANINGS_MAX)
        figure->meanings[figure->meaning_count++] = (struct meaning){ sense, 0, false, value };
}

bool scan_is_range(const struct scan *scan, size_t at)
{
    if (token_is_mark(scan->tokens, at, "-"))
        return token_at(scan->tokens, at)->gap != GAP_LINE;
    return token_is(scan->tokens, at, "to and or until through bis und oder au et a al y e tot en");
}

static void note_habits_of_digits(const struct tokens *tokens, size_t at, struct habits *habits)
{
    int year = token_value(tokens, at, 4);
    if (year >= YEAR_FIRST && year <= YEAR_LAST) {
        habits->years[year - YEAR_FIRST] = true;
    }
    size_t digits_after = token_digits(tokens, at + 2);
    if (digits_after == 0 || digits_after > 2)
        return;
    if (token_joins(tokens, at + 1, "/-") && token_joins(tokens, at + 3, "/-")) {
        if (token_value(tokens, at, 2) > 12)
            habits->day_first = true;
        else if (token_digits(tokens, at) <= 2 && token_value(tokens, at + 2, 2) > 12)
            habits->month_first = true;
    }
    bool in_date = token_joins(tokens, at + 3, ".") ||
                   (token_joins(tokens, at - 1, ".") && token_digits(tokens, at) <= 2);
    if (token_joins(tokens, at + 1, ".") && !in_date)
        habits->decimal_point = true;
    if (token_joins(tokens, at + 1, ","))
        habits->decimal_comma = true;
}

struct scan scan_of(const struct tokens *tokens, bool is_answer)
{
    struct scan scan = { .tokens = tokens, .is_answer = is_answer };
    for (size_t at = 0; at < tokens->count; at++) {
        const struct token *token = token_at(tokens, at);
        if (token->kind == TOKEN_DIGITS)
            note_habits_of_digits(tokens, at, &scan.habits);
        else if (token->kind == TOKEN_SYMBOL || token->folded_len > 1)
            scan.habits.units |= vocabulary_find(tokens, at, TERM_UNIT).value;
    }
    return scan;
}

/* "2." or "2)" at the start of an item, or "[2]" for a source. */
static bool read_list_number(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    if (token_value(tokens, at, 2) < 0 || !token_touches(tokens, at + 1))
        return false;
    bool starts_line = token_at(tokens, at)->gap == GAP_LINE || token_is_mark(tokens, at - 1, "#");
    enum gap after = token_at(tokens, at + 2)->gap;
    bool item = starts_line && token_is_mark(tokens, at + 1, ".)") &&
                (after == GAP_SPACE || after == GAP_WIDE);
    bool citation = token_is_mark(tokens, at - 1, "[^") && token_is_mark(tokens, at + 1, "]");
    figure->end = at + 1;
    return item || citation;
}

/* "Step 2" and "page 14" say where something stands, and not how much it is. */
static bool read_place(struct scan *scan, struct figure *figure)
{
    static const char places[] = "step option source passage document excerpt result page line row "
                                 "section clause paragraph schritt quelle seite zeile abschnitt "
                                 "etape ligne paso pagina fuente";
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    if (!scan->is_answer || token_value(tokens, at, 3) < 0 || !token_is(tokens, at - 1, places))
        return false;
    if (token_joins(tokens, at + 1, ".,") || vocabulary_find(tokens, at + 1, TERM_UNIT).length > 0)
        return false;
    figure->end = at + 1;
    return true;
}

bool scan_next(struct scan *scan, struct figure *figure)
{
    /* The more particular forms come first. */
    static bool (*const readers[])(struct scan *, struct figure *) = {
        read_address, read_date,         read_time,        read_list_number, read_place,
        read_size,    read_digit_groups, read_blood_group, read_amount,      read_code,
    };
    while (scan->at < scan->tokens->count) {
        bool read = false;
        for (size_t i = 0; i < COUNT(readers) && !read; i++) {
            figure->first = scan->at;
            figure->meaning_count = 0;
            figure->literal = LITERAL_NONE;
            figure->units = 0;
            figure->sign = 0;
            figure->year = 0;
            figure->counts_things = false;
            figure->in_prose = false;
            read = readers[i](scan, figure);
        }
        if (!read) {
            scan->at++;
            continue;
        }
        scan->at = figure->end;
        if (figure->meaning_count > 0 || figure->literal != LITERAL_NONE) {
            scan->last = *figure;
            return true;
        }
    }
    return false;
}
