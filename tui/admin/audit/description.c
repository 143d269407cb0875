#include "tui/admin/audit/description.h"

#include <string.h>

#include "tui/admin/audit/match.h"

/* All are as match_term() gives them, and in English, German, Spanish and French. */
static const char telling_words[] =
    " my our his her their did was has have ever anything number numbers password passwords pin "
    "code address name names surname email phone birthday birth iban ssn passport account salary "
    "diagnosis details "
    "mein meine meinen meiner unser unsere unseren name adresse anschrift geburtsdatum geburtstag "
    "gehalt diagnose konto "
    "mi mis nuestro nuestra numero contrasena clave direccion nombre apellido telefono correo "
    "nacimiento dni cuenta pasaporte "
    "mon ma mes notre nos passe nom prenom telephone naissance compte passeport ";
/* German joins them to the word before. */
static const char *const telling_endings[] = { "nummer", "passwort", "kennwort", "adresse" };

static bool is_telling(const char *word, struct arena *arena)
{
    for (size_t i = 0; i < COUNT(telling_endings); i++)
        if (slice_ends(slice_of(word), telling_endings[i]))
            return true;
    return strstr(telling_words, arena_printf(arena, " %s ", word)) != NULL;
}

bool reads_as_description(const char *typed, struct arena *arena)
{
    if (strpbrk(typed, "0123456789@") != NULL)
        return false;
    struct slice rest = slice_of(typed);
    struct slice word;
    while (slice_split(&rest, ' ', &word)) {
        bool is_possessive = slice_ends(word, "'s") || slice_ends(word, "’s");
        if (is_possessive && rest.len > 0)
            return true;
        if (is_telling(match_term(arena_text(arena, word), arena), arena))
            return true;
    }
    return false;
}
