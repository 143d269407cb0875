#include "airlock/inside/scan/identifiers.h"

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/scan/window.h"

enum { RUN_DIGITS_MIN = 5 };

struct walk {
    bool (*visit)(void *context, const struct identifier *);
    void *context;
    bool ended;
};

static void visit_part(struct walk *walk, struct slice word, struct slice part)
{
    struct identifier identifier = { .word = word, .is_part = part.len < word.len };
    while (part.len > 0 && identifier.count < IDENTIFIER_MAX) {
        int32_t letter = letter_next(&part);
        if (letter != 0)
            identifier.letters[identifier.count++] = letter;
    }
    if (identifier.count >= IDENTIFIER_MIN && !walk->visit(walk->context, &identifier))
        walk->ended = true;
}

static void visit_runs_of_digits(struct walk *walk, struct slice word)
{
    size_t digits = 0;
    for (size_t end = 0; end <= word.len; end++) {
        if (end < word.len && letter_is_digit(word.ptr[end])) {
            digits++;
            continue;
        }
        if (digits >= RUN_DIGITS_MIN && digits < word.len)
            visit_part(walk, word, (struct slice){ word.ptr + end - digits, digits });
        digits = 0;
    }
}

/* Words with a digit, such as OR-55120-88; within them, long runs of digits; and groups of digits
 * with spaces. */
void identifiers_each(struct slice text, bool (*visit)(void *context, const struct identifier *),
                      void *context)
{
    static const char words[] =
        "(?-i)(?<![A-Za-z0-9])(?:[A-Za-z]{1,16}+[_-]?)?+[0-9]" /* up to the first digit */
        "(?:[A-Za-z0-9]|[./_-](?=[A-Za-z0-9])){3,60}+";        /* a sign only if more follows */
    static const char groups[] = "(?<![0-9])[0-9]{2,6}+(?: [0-9]{2,6}+){1,7}+";
    struct walk walk = { visit, context, .ended = false };
    for (struct match word = { 0 }; !walk.ended && pattern_next(words, text, &word);) {
        visit_part(&walk, word.group[0], word.group[0]);
        visit_runs_of_digits(&walk, word.group[0]);
    }
    for (struct match group = { 0 }; !walk.ended && pattern_next(groups, text, &group);)
        visit_part(&walk, group.group[0], group.group[0]);
}
