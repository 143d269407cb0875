/* Whether the person asks for a thing to be made, and not for a fact. It is told by a few words in
 * English, German, French and Spanish. Any answer can be saved; this only helps to word it, and to
 * suggest a format. */
#ifndef AGENTS_ASSISTANT_WANTED_H
#define AGENTS_ASSISTANT_WANTED_H

enum wanted {
    WANTS_AN_ANSWER,
    WANTS_AN_EVENT,
    WANTS_A_LETTER,
    WANTS_A_MAIL,
    WANTS_A_REPLY,
    WANTS_A_TABLE,
    WANTS_A_CHANGE, /* to the answer before */
};

enum wanted wanted_by(const char *question);

#endif
