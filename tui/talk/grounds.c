#include "tui/talk/grounds.h"

#include <string.h>
#include <time.h>

#include "tui/kit/phrases.h"

enum { CAVEATS_SHOWN = 8, FIGURES_SHOWN = 12, HOLDERS_SHOWN = 4, OTHERS_NAMED = 2 };
enum { NAME_CHARS = 48, FIGURE_CHARS = 60, ROW_CHARS = 200, EXTENSION_CHARS = 5 };

static bool strings_have(struct string_list strings, const char *text)
{
    for (size_t i = 0; i < strings.count; i++)
        if (strcmp(strings.items[i], text) == 0)
            return true;
    return false;
}

static void strings_add_once(struct string_list *strings, const char *text, struct arena *arena)
{
    if (!strings_have(*strings, text))
        ARENA_PUSH(arena, strings->items, strings->count, text);
}

/* With semicolons between, since figures have commas in them. */
static const char *joined(struct string_list strings, size_t most, struct arena *arena)
{
    struct buf line = { 0 };
    for (size_t i = 0; i < strings.count && i < most; i++) {
        if (i > 0)
            buf_puts(&line, "; ");
        buf_puts(&line, strings.items[i]);
    }
    if (strings.count > most)
        buf_printf(&line, " and %zu more", strings.count - most);
    return arena_take(arena, &line);
}

static void add_figures(struct string_list *figures, const char *const *more, size_t count,
                        struct arena *arena)
{
    for (size_t i = 0; i < count; i++)
        strings_add_once(figures, phrase_shortened(more[i], FIGURE_CHARS, arena), arena);
}

const char *source_figures(const Pb__Source *source, struct arena *arena)
{
    struct string_list figures = { 0 };
    add_figures(&figures, source->holds, source->n_holds, arena);
    return joined(figures, FIGURES_SHOWN, arena);
}

/* A title may lie, so a page is always named by its site too. */
static const char *page_name(const Pb__Source *source, struct arena *arena)
{
    const char *site = source->path;
    const char *scheme_end = strstr(site, "://");
    if (scheme_end != NULL)
        site = scheme_end + strlen("://");
    site = arena_text(arena, (struct slice){ site, strcspn(site, "/?#") });
    site = phrase_shortened(site, NAME_CHARS, arena);
    if (source->title[0] == '\0')
        return site;
    const char *title = phrase_shortened(source->title, NAME_CHARS, arena);
    if (site[0] == '\0')
        return title;
    return arena_printf(arena, "\"%s\" on %s", title, site);
}

/* The name of a mailbox, or of a file in a Maildir, does not say which message is meant. */
static bool is_mail_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    if (extension == NULL || strlen(extension) > EXTENSION_CHARS)
        return true;
    return strcasecmp(extension, ".mbox") == 0 || strcasecmp(extension, ".eml") == 0;
}

static bool has_namesake(const Pb__Source *source, const Pb__Grounds *grounds)
{
    for (size_t i = 0; i < grounds->n_sources; i++) {
        const char *other = grounds->sources[i]->path;
        if (strcmp(other, source->path) != 0 &&
            strcmp(basename(other), basename(source->path)) == 0)
            return true;
    }
    return false;
}

static const char *file_name(const Pb__Source *source, const Pb__Grounds *grounds,
                             struct arena *arena)
{
    const char *name = basename(source->path);
    if (source->title[0] != '\0' && is_mail_name(name))
        return arena_printf(arena, "\"%s\"", phrase_shortened(source->title, NAME_CHARS, arena));
    if (name[0] == '\0')
        return "your files";
    if (name > source->path && has_namesake(source, grounds)) {
        name--; /* take in the folder above it */
        while (name > source->path && name[-1] != '/')
            name--;
    }
    return phrase_shortened(name, NAME_CHARS, arena);
}

static const char *source_name(const Pb__Source *source, const Pb__Message *answer,
                               struct arena *arena)
{
    switch (source->kind) {
    case PB__SOURCE__KIND__NOTE:
        return "your notes";
    case PB__SOURCE__KIND__CHAT:
        return "an earlier chat";
    case PB__SOURCE__KIND__PAGE:
        if (answer->side == PB__SIDE__WEB)
            return page_name(source, arena);
        return arena_printf(arena, "the web's page %s", page_name(source, arena));
    default:
        return file_name(source, answer->grounds, arena);
    }
}

const char *source_why_no_text(const Pb__Source *source)
{
    if (slice_trim(slice_of(source->text)).len > 0)
        return NULL;
    if (source->kind == PB__SOURCE__KIND__NOTE)
        return "A note is not copied into an answer's sources, so that it can be erased.";
    if (source->kind == PB__SOURCE__KIND__CHAT)
        return "A chat is not copied into an answer's sources, so that it can be forgotten.";
    return "Its text was not kept.";
}

/* "10 Feb 2026", or "" for what is not a date. */
static const char *source_date(const Pb__Source *source, struct arena *arena)
{
    struct tm parts = { 0 };
    char text[32] = "";
    if (strptime(source->date, "%Y-%m-%d", &parts) != NULL)
        strftime(text, sizeof text, "%e %b %Y", &parts);
    return arena_text(arena, slice_trim(slice_of(text)));
}

const char *source_label(const Pb__Source *source, const Pb__Message *answer, struct arena *arena)
{
    const char *name = source_name(source, answer, arena);
    const char *date = source_date(source, arena);
    if (source->superseded && date[0] != '\0')
        return arena_printf(arena, "%s (%s, older version)", name, date);
    if (source->superseded)
        return arena_printf(arena, "%s (older version)", name);
    if (date[0] != '\0')
        return arena_printf(arena, "%s (%s)", name, date);
    return name;
}

enum rank { COMPUTED, HOLDER, OLDER_HOLDER, OTHER, OLDER_OTHER, RANKS };

static enum rank rank_of(const Pb__Source *source)
{
    if (source->kind == PB__SOURCE__KIND__COMPUTED)
        return COMPUTED;
    if (source->n_holds > 0)
        return source->superseded ? OLDER_HOLDER : HOLDER;
    return source->superseded ? OLDER_OTHER : OTHER;
}

const Pb__Source **grounds_in_order(const Pb__Grounds *grounds, struct arena *arena)
{
    const Pb__Source **ordered = NULL;
    size_t count = 0;
    for (enum rank rank = COMPUTED; rank < RANKS; rank++)
        for (size_t i = 0; i < grounds->n_sources; i++)
            if (rank_of(grounds->sources[i]) == rank)
                ARENA_PUSH(arena, ordered, count, grounds->sources[i]);
    return ordered;
}

/* An answer from the web side was never compared with the files, wherever it stands now. */
static const char *not_found_line(struct string_list figures, size_t most, Pb__Side written_on,
                                  struct arena *arena)
{
    const char *places = written_on == PB__SIDE__WEB ? "pages" : "files, pages";
    return arena_printf(arena, "Not found in the %s or your words: %s", places,
                        joined(figures, most, arena));
}

const char *grounds_not_found(const Pb__Message *answer, Pb__Side side, struct arena *arena)
{
    const Pb__Grounds *grounds = answer->grounds;
    if (grounds == NULL || grounds->n_unsupported == 0)
        return NULL;
    struct string_list figures = { grounds->unsupported, grounds->n_unsupported };
    return phrase_agent_line(not_found_line(figures, SIZE_MAX, answer->side, arena), side, arena);
}

struct writer {
    const Pb__Message *answer;
    const Pb__Grounds *grounds; /* the answer's */
    Pb__Side side;
    size_t most_rows;
    struct arena *arena;
    struct notes notes;
    struct string_list labels;  /* of the documents that are dealt with */
    struct string_list figures; /* that are said to be found somewhere */
    struct string_list others;  /* the labels of documents that get no line of their own */
};

static void add_note(struct writer *writer, enum note_kind kind, const char *untrusted_text)
{
    struct note *note = arena_alloc(writer->arena, sizeof *note);
    note->kind = kind;
    note->text = phrase_agent_line(untrusted_text, writer->side, writer->arena);
    ARENA_PUSH(writer->arena, writer->notes.items, writer->notes.count, note);
}

static void add_computed(struct writer *writer, const Pb__Source *source)
{
    struct arena *arena = writer->arena;
    struct slice rest = slice_trim(slice_of(source->text));
    struct slice line = slice_of("");
    slice_split(&rest, '\n', &line);
    add_note(writer, NOTE_RESULT,
             arena_printf(arena, "Worked out from %s: %s",
                          source_label(source, writer->answer, arena), arena_text(arena, line)));
    /* Its caveats come before a blank line, and are not counted as rows. */
    const char *blank = strstr(source->text, "\n\n");
    size_t rows = 0;
    for (size_t place = 0; slice_split(&rest, '\n', &line); place++) {
        if (slice_trim(line).len == 0)
            continue;
        bool is_caveat = blank != NULL && line.ptr < blank && place < CAVEATS_SHOWN;
        if (!is_caveat)
            rows++;
        if (rows <= writer->most_rows)
            add_note(writer, NOTE_ROW, phrase_shortened(arena_text(arena, line), ROW_CHARS, arena));
    }
    if (rows > writer->most_rows)
        add_note(writer, NOTE_ROW, arena_printf(arena, "and %zu more", rows - writer->most_rows));
}

/* All the passages of one document make one line. `labels` has the label of each of `sources`. */
static void add_document(struct writer *writer, const Pb__Source **sources, const char **labels,
                         size_t first)
{
    struct arena *arena = writer->arena;
    struct string_list figures = { 0 };
    for (size_t i = first; i < writer->grounds->n_sources; i++)
        if (strcmp(labels[i], labels[first]) == 0)
            add_figures(&figures, sources[i]->holds, sources[i]->n_holds, arena);
    size_t known_before = writer->figures.count;
    for (size_t i = 0; i < figures.count; i++)
        strings_add_once(&writer->figures, figures.items[i], arena);

    /* Twelve bills may hold the same amount. After a few, only a new figure earns a line. */
    bool brings_news = writer->figures.count > known_before;
    bool has_room = writer->labels.count < HOLDERS_SHOWN;
    if (figures.count > 0 && (brings_news || has_room))
        add_note(writer, NOTE_SOURCE,
                 arena_printf(arena, "%s found in %s", joined(figures, FIGURES_SHOWN, arena),
                              labels[first]));
    else
        strings_add_once(&writer->others, labels[first], arena);
    strings_add_once(&writer->labels, labels[first], arena);
}

static void add_sources(struct writer *writer)
{
    struct arena *arena = writer->arena;
    size_t count = writer->grounds->n_sources;
    const Pb__Source **sources = grounds_in_order(writer->grounds, arena);
    const char **labels = arena_alloc(arena, (count + 1) * sizeof *labels);
    for (size_t i = 0; i < count; i++)
        labels[i] = source_label(sources[i], writer->answer, arena);
    for (size_t i = 0; i < count; i++) {
        if (sources[i]->kind == PB__SOURCE__KIND__COMPUTED)
            add_computed(writer, sources[i]);
        else if (!strings_have(writer->labels, labels[i]))
            add_document(writer, sources, labels, i);
    }
    if (writer->others.count == 0)
        return;
    bool are_all = writer->others.count == writer->labels.count;
    add_note(writer, NOTE_SOURCE,
             arena_printf(arena, "%s %s", are_all ? "Looked at" : "Also looked at",
                          joined(writer->others, OTHERS_NAMED, arena)));
}

struct notes grounds_notes_with_rows(const Pb__Message *answer, Pb__Side side, size_t most_rows,
                                     struct arena *arena)
{
    const Pb__Grounds *grounds = answer->grounds;
    struct writer writer = {
        .answer = answer, .grounds = grounds, .side = side, .most_rows = most_rows, .arena = arena
    };
    if (grounds == NULL)
        return writer.notes;
    struct string_list missing = { 0 };
    add_figures(&missing, grounds->unsupported, grounds->n_unsupported, arena);
    if (missing.count > 0)
        add_note(&writer, NOTE_NOT_FOUND,
                 not_found_line(missing, FIGURES_SHOWN, answer->side, arena));
    add_sources(&writer);
    for (size_t i = 0; i < grounds->n_gaps; i++)
        add_note(&writer, NOTE_GAP, grounds->gaps[i]);
    if (grounds->web_question[0] != '\0')
        add_note(&writer, NOTE_WEB_QUESTION,
                 arena_printf(arena, "Suggests asking the web: %s", grounds->web_question));
    return writer.notes;
}

struct notes grounds_notes(const Pb__Message *answer, Pb__Side side, struct arena *arena)
{
    return grounds_notes_with_rows(answer, side, COMPUTED_ROWS_SHOWN, arena);
}

static bool is_advice(const char *gap)
{
    return slice_ends(slice_of(gap), "airlock model get --embedder");
}

bool grounds_give_advice(const Pb__Message *message)
{
    for (size_t i = 0; message->grounds != NULL && i < message->grounds->n_gaps; i++)
        if (is_advice(message->grounds->gaps[i]))
            return true;
    return false;
}

void notes_drop_advice(struct notes *notes)
{
    size_t kept = 0;
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->items[i]->kind == NOTE_GAP && is_advice(notes->items[i]->text))
            continue;
        notes->items[kept] = notes->items[i];
        kept++;
    }
    notes->count = kept;
}
