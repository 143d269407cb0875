#include "agents/inside/assistant/wanted.h"

#include <string.h>

#include "agents/inside/check/tokens.h"
#include "base/utf8.h"

enum { QUESTION_BYTES = 1000 };

static const char putting[] =
    "add put make create save enter trag trage erstelle ajoute ajoutez anade";
static const char writing[] = "write draft compose schreib schreibe ecris redige escribe";

/* A verb, and later a thing. */
static const struct {
    const char *verbs, *things;
    enum wanted wanted;
} requests[] = {
    { putting, "calendar diary ics kalender kalendereintrag calendrier agenda calendario",
      WANTS_AN_EVENT },
    { "make create", "event", WANTS_AN_EVENT },
    { writing, "letter complaint lettre carta", WANTS_A_LETTER },
    { "schreib schreibe", "brief beschwerde beschwerdebrief", WANTS_A_LETTER },
    { writing, "email mail correo", WANTS_A_MAIL },
    { writing, "reply back antwort reponse respuesta", WANTS_A_REPLY },
    { "make create put give show list write turn erstelle mach mache fais cree haz crea",
      "table spreadsheet csv tabelle tableau tabla", WANTS_A_TABLE },
};

static const char changes[] =
    "shorter shorten longer politer firmer friendlier formal rewrite reword "
    "rephrase change add remove mention sign instead kurzer hoflicher "
    "court corto";

static bool is_among_first(const struct tokens *tokens, size_t end, const char *words)
{
    for (size_t at = 0; at < end; at++)
        if (token_is(tokens, at, words))
            return true;
    return false;
}

/* The first thing that is named decides, as in "Write a reply to that letter". */
static enum wanted thing_in(const struct tokens *tokens)
{
    for (size_t at = 0; at < tokens->count; at++) {
        if (token_is(tokens, at - 1, "kitchen dining coffee garden"))
            continue; /* that table is furniture */
        if (token_is(tokens, at, "complaint") && token_is(tokens, at + 1, "email mail e"))
            continue;
        for (size_t i = 0; i < COUNT(requests); i++)
            if (token_is(tokens, at, requests[i].things) &&
                is_among_first(tokens, at, requests[i].verbs))
                return requests[i].wanted;
    }
    return WANTS_AN_ANSWER;
}

static enum wanted wanted_in(const struct tokens *tokens)
{
    size_t first = 0;
    if (token_is(tokens, 0, "can could would") && token_is(tokens, 1, "you"))
        first = 2;
    while (token_is(tokens, first, "please now bitte"))
        first++;
    /* "What did I put in the calendar?" asks for a fact. */
    if (token_is(tokens, first, "what when where which who did have has is was wann quand cuando"))
        return WANTS_AN_ANSWER;
    if (token_is(tokens, first, "reply antworte reponds responde"))
        return WANTS_A_REPLY;
    enum wanted thing = thing_in(tokens);
    if (thing != WANTS_AN_ANSWER)
        return thing;
    if (token_is(tokens, first, "write") && token_is(tokens, first + 1, "to"))
        return WANTS_A_MAIL;
    if (!token_is(tokens, first, "how why") && is_among_first(tokens, tokens->count, changes))
        return WANTS_A_CHANGE;
    return WANTS_AN_ANSWER;
}

enum wanted wanted_by(const char *question)
{
    /* The name of a file that was picked with @ may come first. */
    if (question[0] == '"' && strchr(question + 1, '"') != NULL)
        question = strchr(question + 1, '"') + 1;
    struct tokens tokens = tokens_of(utf8_prefix(slice_of(question), QUESTION_BYTES));
    enum wanted wanted = wanted_in(&tokens);
    tokens_free(&tokens);
    return wanted;
}
