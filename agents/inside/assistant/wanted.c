#include "agents/inside/assistant/wanted.h"

#include "agents/inside/check/tokens.h"
#include "base/utf8.h"

enum { QUESTION_BYTES = 1000 };

/* One of the `verbs`, and later one of the `things`. */
static bool asks_to(const struct tokens *tokens, const char *verbs, const char *things)
{
    bool has_verb = false;
    for (size_t at = 0; at < tokens->count; at++) {
        if (has_verb && token_is(tokens, at, things))
            return true;
        if (token_is(tokens, at, verbs))
            has_verb = true;
    }
    return false;
}

static enum wanted wanted_in(const struct tokens *tokens)
{
    /* "What did I put in the calendar?" asks for a fact. */
    if (token_is(tokens, 0, "what when where which who did have has is was wann quand cuando"))
        return WANTS_AN_ANSWER;
    if (asks_to(tokens, "add put make create save enter trag trage erstelle ajoute ajoutez anade",
                "calendar diary ics kalender kalendereintrag calendrier agenda calendario"))
        return WANTS_AN_EVENT;
    if (token_is(tokens, 0, "reply antworte reponds responde"))
        return WANTS_A_MESSAGE;
    if (asks_to(tokens, "write draft compose schreib schreibe ecris redige escribe",
                "letter reply email mail back brief antwort lettre reponse carta respuesta correo"))
        return WANTS_A_MESSAGE;
    return WANTS_AN_ANSWER;
}

enum wanted wanted_by(const char *question)
{
    struct tokens tokens = tokens_of(utf8_prefix(slice_of(question), QUESTION_BYTES));
    enum wanted wanted = wanted_in(&tokens);
    tokens_free(&tokens);
    return wanted;
}
