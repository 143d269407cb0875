#include "tui/talk/documents/letter.h"

#include <string.h>

#include "base/utf8.h"

enum { SHORT_LINE_BYTES = 80, PREFACES_MAX = 2, ASIDE_BYTES_MAX = 250, AFTERWORD_BYTES_MAX = 1000 };

/* Each list holds the ways that a line may start, with a bar between them. */
static const char prefaces[] =
    "Here is|Here's|Here’s|Here are|Below is|Sure|Certainly|Of course|Absolutely|Okay|I've |I’ve |"
    "Hier ist|Gern|Natürlich|Klar|Voici|Bien sûr|Claro|Aquí|Por supuesto|Конечно|Вот "
    "|好的|当然|以下";
static const char greetings[] =
    "Dear |Hi |Hi,|Hello|To whom|To Whom|Subject:|Sehr geehrte|Liebe|Hallo|Guten "
    "Tag|Betreff:|Madame|"
    "Monsieur|Cher |Chère "
    "|Bonjour|Objet|Estimad|Querid|Hola|Asunto:|Уважаем|Здравствуй|Дорог|尊敬的|"
    "亲爱的|拝啓";
static const char farewells[] =
    "Yours|Sincerely|Regards|Best|Kind regards|Kind Regards|Warm|Many thanks|Thanks,|Thank you,|"
    "Cheers|Love,|Respectfully|Mit freundlichen|Viele Grüße|Liebe Grüße|Herzliche|Beste Grüße|"
    "Freundliche|Cordialement|Bien à vous|Veuillez agréer|Atentamente|Saludos|Un saludo|"
    "С уважением|此致|敬具";
static const char afterwords[] =
    "Let me know|Just let me|Feel free|I hope this|Hope this|Would you like|Do you want|If you'd "
    "like|"
    "If you’d like|If you want|If you need|You can |You may want|Note:|Tip:|Replace|Please replace|"
    "Remember to|Make sure|Be sure|This letter|This draft|This email|This reply|Soll ich|"
    "Möchte|Du kannst|Sie können|Bitte ersetze|Hinweis:|Ich hoffe, d|N'hésite|N’hésite|"
    "Si quieres|Puedes|Если нужно|Если хотите|Вы можете|如果需要|如需|希望这";
static const char apologies[] = "I can't |I can’t |I cannot |I'm unable|I am unable|I'm not able|"
                                "Sorry|I'm sorry|While I|Although I|Ich kann |Je ne peux|No puedo";
/* These may stand anywhere in a line. */
static const char offers[] = "here is|here's|here’s|here are|hier ist|voici|aquí";
static const char about_the_draft[] =
    "\"Save\"|“Save”|*Save*|save this|save it as|your calendar|calendar file|like any change|"
    "need any change|want any change|any adjustment|any edits|like me to|want me to|need me to|"
    "this draft|the draft|placeholder|the tone|Entwurf|Deinen Kalender|Ihren Kalender|brouillon|"
    "borrador";
static const char postscripts[] = "P.S|PS|P. S|Enc|Attach|cc|Cc|CC|Anlage|Приложение|附";

/* Without the space around them. */
struct lines {
    struct slice *items;
    size_t count;
};

static bool starts_with_any(struct slice line, const char *starts)
{
    while (line.len > 0 && strchr("*_#>( ", line.ptr[0]) != NULL)
        line = slice_skip(line, 1);
    struct slice rest = slice_of(starts);
    struct slice start;
    while (slice_split(&rest, '|', &start))
        if (line.len >= start.len && memcmp(line.ptr, start.ptr, start.len) == 0)
            return true;
    return false;
}

static bool has_any(struct slice line, const char *parts)
{
    struct slice rest = slice_of(parts);
    struct slice part;
    while (slice_split(&rest, '|', &part))
        if (utf8_find(line, part) != NULL)
            return true;
    return false;
}

/* "Let me know if you'd like any changes!" is for the person wherever it stands, but "Let me know
 * if she needs boots" may be the letter. */
static bool is_about_the_draft(struct slice line)
{
    if (line.len > ASIDE_BYTES_MAX)
        return false;
    bool starts_so = starts_with_any(line, afterwords) || starts_with_any(line, apologies) ||
                     starts_with_any(line, "Save |To save|To add|Press |Click |Use ");
    return starts_so && has_any(line, about_the_draft);
}

/* An empty one past the end. */
static struct slice line_at(struct lines lines, size_t at)
{
    if (at >= lines.count)
        return slice_of("");
    return lines.items[at];
}

static size_t next_with_words(struct lines lines, size_t at)
{
    while (at < lines.count && lines.items[at].len == 0)
        at++;
    return at;
}

static bool is_fence(struct slice line)
{
    return slice_starts(line, "```");
}

/* A rule or a fence, with which a model sets its letter apart. */
static bool is_border(struct slice line)
{
    return is_fence(line) || (line.len >= 3 && strspn(line.ptr, "-*") >= line.len);
}

static bool is_greeting(struct slice line)
{
    return line.len <= SHORT_LINE_BYTES && starts_with_any(line, greetings);
}

/* A report may have a line such as "Best offers", but no greeting above it. */
static bool is_farewell(struct slice line, bool after_greeting)
{
    if (line.len > SHORT_LINE_BYTES || !starts_with_any(line, farewells))
        return false;
    return slice_ends(line, ",") || (after_greeting && !slice_ends(line, "."));
}

/* "Of course, Mia may go." can be the letter itself, so the words alone do not decide. */
static bool is_preface(struct lines lines, size_t at)
{
    struct slice line = line_at(lines, at);
    bool sounds_so = starts_with_any(line, prefaces);
    bool announces = slice_ends(line, ":") || slice_ends(line, "：");
    if (sounds_so && announces)
        return true;
    if (starts_with_any(line, apologies) && announces && has_any(line, offers))
        return true;
    if (starts_with_any(line, apologies) && has_any(line, "your calendar|send mail|send email"))
        return line.len <= SHORT_LINE_BYTES || announces;
    struct slice next = line_at(lines, at + 1);
    bool stands_alone = next.len == 0 || is_border(next);
    if (!stands_alone || is_greeting(line) || !(sounds_so || announces))
        return false;
    if (is_border(line_at(lines, next_with_words(lines, at + 1))))
        return true;
    for (size_t later = at + 1; later < lines.count; later++)
        if (is_greeting(lines.items[later]))
            return true;
    return false;
}

static bool is_afterword(struct lines lines, size_t at, bool after_farewell)
{
    struct slice line = lines.items[at];
    if (is_border(line)) {
        struct slice next = line_at(lines, next_with_words(lines, at + 1));
        if (after_farewell)
            return !starts_with_any(next, postscripts);
        return starts_with_any(next, afterwords);
    }
    if (!after_farewell || lines.items[at - 1].len > 0 || starts_with_any(line, postscripts))
        return false;
    return starts_with_any(line, afterwords) || slice_ends(line, "?") || slice_ends(line, "？");
}

/* Leaves off the last lines before `end` that tell of the draft itself. */
static size_t end_of_own_words(struct lines lines, size_t first, size_t end)
{
    bool left_off = false;
    for (size_t at = end; at > first; at--) {
        struct slice line = lines.items[at - 1];
        if (is_about_the_draft(line))
            left_off = true;
        else if (line.len > 0 && !is_border(line))
            return left_off ? at : end;
    }
    return left_off ? first : end;
}

/* The line at which the words to the person begin again, or the number of lines. */
static size_t end_of_letter(struct lines lines, size_t first)
{
    size_t from = first;
    bool greeted = false;
    for (size_t at = first; at < lines.count; at++) {
        if (is_farewell(lines.items[at], greeted))
            from = at;
        if (is_greeting(lines.items[at]))
            greeted = true;
    }
    for (size_t at = from + 1; at < lines.count; at++)
        if (is_afterword(lines, at, from != first))
            return at;
    return lines.count;
}

/* The next fence, or the number of lines. */
static size_t end_of_fenced(struct lines lines, size_t at)
{
    while (at < lines.count && !is_fence(lines.items[at]))
        at++;
    return at;
}

/* Without borders at its start. */
static const char *text_between(struct lines lines, size_t first, size_t end, struct arena *arena)
{
    while (first < end && (lines.items[first].len == 0 || is_border(lines.items[first])))
        first++;
    if (first >= end)
        return "";
    const char *start = lines.items[first].ptr;
    struct slice last = lines.items[end - 1];
    return arena_text(arena,
                      slice_trim((struct slice){ start, (size_t)(last.ptr + last.len - start) }));
}

struct letter letter_in(const char *answer, struct arena *arena)
{
    struct lines lines = { 0 };
    struct slice rest = slice_of(answer);
    struct slice line;
    while (slice_split(&rest, '\n', &line))
        ARENA_PUSH(arena, lines.items, lines.count, slice_trim(line));
    if (lines.count == 0)
        return (struct letter){ "", "", "" };
    size_t first = next_with_words(lines, 0);
    for (int count = 0; count < PREFACES_MAX && is_preface(lines, first); count++)
        first = next_with_words(lines, first + 1);
    size_t end = 0;
    if (is_fence(line_at(lines, first)))
        end = end_of_fenced(lines, first + 1);
    else
        end = end_of_own_words(lines, first, end_of_letter(lines, first));
    struct letter letter = { .text = text_between(lines, first, end, arena),
                             .before = text_between(lines, 0, first, arena),
                             .after = text_between(lines, end, lines.count, arena) };
    if (strlen(letter.after) > AFTERWORD_BYTES_MAX) { /* so much is no aside */
        letter.text = lines.items[first].ptr;
        letter.after = "";
    }
    return letter;
}

const char *letter_head(const char *letter, struct arena *arena)
{
    enum { HEAD_LINES_MAX = 30 };
    struct slice rest = slice_of(letter);
    struct slice line;
    for (int count = 0; count < HEAD_LINES_MAX && slice_split(&rest, '\n', &line); count++)
        if (is_greeting(slice_trim(line)) && !starts_with_any(line, "Subject:|Betreff:"))
            return arena_text(arena, (struct slice){ letter, (size_t)(line.ptr - letter) });
    return "";
}
