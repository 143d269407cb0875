/* The sources of an answer, a page for each, and a last page of the steps that led to it. */
#include <string.h>

#include "base/fetched.h"
#include "tui/kit/dialog.h"
#include "tui/kit/phrases.h"
#include "tui/talk/chat.h"
#include "tui/talk/export.h"
#include "tui/talk/forgotten.h"
#include "tui/talk/grounds.h"
#include "tui/talk/inert_rows.h"
#include "tui/talk/pager.h"

enum { READING_COLUMNS = 110, QUESTION_CHARS = 200 };

struct sources {
    struct view view;
    struct arena arena;
    const char *conversation;
    Pb__Side side; /* of the conversation */

    const Pb__Message *answer;
    const char *question;
    const Pb__Source **items;
    size_t count;

    size_t at; /* `count` for the page of steps */
    bool loaded;
    struct arena page_arena;
    const char *place;  /* where this page's source is; not yet inert */
    const char *remark; /* ours: what this page shows, and why */
    struct pager pager;
};

static void go_to(struct sources *sources, size_t at)
{
    sources->at = at;
    sources->loaded = false;
}

static const char *question_shown(const struct sources *sources, const char *question,
                                  struct arena *arena)
{
    const char *start = phrase_shortened(question, QUESTION_CHARS, arena);
    return phrase_agent_line(start, sources->side, arena);
}

/* Both are copied, because the chat's own messages may be dropped while this is open. */
static void take_answer(struct sources *sources, const Pb__Message *answer, const char *question)
{
    Pb__Message *copy = codec_copy(answer, &sources->arena);
    if (copy->grounds == NULL)
        copy->grounds = codec_new(&pb__grounds__descriptor, &sources->arena);
    sources->answer = copy;
    sources->question = question_shown(sources, question, &sources->arena);
    sources->items = grounds_in_order(copy->grounds, &sources->arena);
    sources->count = copy->grounds->n_sources;
    go_to(sources, 0);
}

/* A document may say the same thing twice, so the search starts at the passage's line. */
static const char *find_passage(const char *document, const Pb__Source *source)
{
    struct slice passage = slice_trim(slice_of(source->text));
    struct slice rest = slice_of(document), line;
    for (uint32_t number = 1; number < source->line; number++)
        if (!slice_split(&rest, '\n', &line))
            break;
    const char *found = NULL;
    if (rest.len > 0)
        found = memmem(rest.ptr, rest.len, passage.ptr, passage.len);
    if (found == NULL)
        found = memmem(document, strlen(document), passage.ptr, passage.len);
    return found;
}

static void load_document(struct sources *sources, const Pb__Source *source)
{
    struct error err;
    Pb__Passage wanted = PB__PASSAGE__INIT;
    wanted.path = source->path;
    wanted.text = source->text;
    wanted.conversation = sources->conversation;
    const char *document =
        monitor_ask_text(MONITOR(DOCUMENT, document, &wanted), &sources->page_arena, &err);
    const char *found = document != NULL ? find_passage(document, source) : NULL;
    if (found == NULL) {
        const char *why = document == NULL ? err.message : "The file no longer has these words.";
        sources->remark = arena_printf(&sources->page_arena,
                                       WARNING "%s " PLAIN "This is the passage as it was.", why);
        pager_add(&sources->pager, slice_of(source->text));
        return;
    }
    struct slice passage = { found, slice_trim(slice_of(source->text)).len };
    pager_add_around(&sources->pager, slice_of(document), passage);
}

/* An answer names the chat only by its id, so that forgetting the chat erases its title too. */
static const char *earlier_chat(struct sources *sources, const char *untrusted_id)
{
    struct arena *arena = &sources->page_arena;
    Pb__Show show = PB__SHOW__INIT;
    show.conversation = untrusted_id;
    show.before = 1; /* so, none of its messages */
    struct error err;
    Pb__Reply *reply =
        client_call(sources->view.app->client, REQUEST(SHOW, show, &show), arena, &err);
    if (reply == NULL)
        return "That chat cannot be found. It may have been forgotten.";
    return arena_printf(arena, "Ctrl-L finds it as: %s", reply->transcript->conversation->title);
}

static const char *source_place(struct sources *sources, const Pb__Source *source)
{
    if (source->kind == PB__SOURCE__KIND__NOTE)
        return "In the chat, /notes shows them";
    if (source->kind == PB__SOURCE__KIND__CHAT)
        return earlier_chat(sources, source->path);
    if (source->kind == PB__SOURCE__KIND__PASSAGE && sources->answer->side == PB__SIDE__LOCAL)
        return fetched_origin(source->path, &sources->page_arena);
    return source->path;
}

static void load_source(struct sources *sources, const Pb__Source *source)
{
    bool is_local_answer = sources->answer->side == PB__SIDE__LOCAL;
    sources->place = source_place(sources, source);
    sources->remark = source_why_no_text(source);
    if (sources->remark != NULL)
        return;
    /* What the web side names is never looked for among the household's files. */
    if (source->kind == PB__SOURCE__KIND__PASSAGE && is_local_answer) {
        load_document(sources, source);
        return;
    }
    if (source->kind == PB__SOURCE__KIND__COMPUTED)
        sources->remark = "The result, and then all that went into it.";
    else if (is_local_answer)
        sources->remark = "The web side read this page. It is not one of your files.";
    else
        sources->remark = "What the assistant was given of this page.";
    pager_add(&sources->pager, slice_of(source->text));
}

static void load_steps(struct sources *sources)
{
    struct arena *arena = &sources->page_arena;
    const Pb__Message *answer = sources->answer;
    struct buf text = { 0 };
    for (size_t i = 0; i < answer->n_activity; i++)
        buf_printf(&text, "%s\n", phrase_activity_in_full(answer->activity[i], arena));
    const char *not_found = grounds_not_found(answer, sources->side, arena);
    if (not_found != NULL)
        buf_printf(&text, "%s\n", not_found);
    for (size_t i = 0; i < answer->grounds->n_gaps; i++)
        buf_printf(&text, "%s\n", answer->grounds->gaps[i]);
    pager_add(&sources->pager, slice_of(arena_take(arena, &text)));
    if (sources->count == 0)
        sources->remark = "This answer names no sources.";
}

static void update(struct view *view)
{
    struct sources *sources = (struct sources *)view;
    if (sources->loaded)
        return;
    pager_free(&sources->pager);
    arena_free(&sources->page_arena);
    sources->pager.inert = sources->side != PB__SIDE__WEB;
    sources->place = NULL;
    sources->remark = NULL;
    if (sources->at < sources->count)
        load_source(sources, sources->items[sources->at]);
    else
        load_steps(sources);
    sources->loaded = true;
}

/* "£185 found in policy.pdf (10 Feb 2026)". Not yet inert. */
static const char *page_title(const struct sources *sources, size_t at, struct arena *arena)
{
    if (at == sources->count)
        return "The steps that it took";
    const Pb__Source *source = sources->items[at];
    const char *label = source_label(source, sources->answer, arena);
    if (source->kind == PB__SOURCE__KIND__COMPUTED)
        return arena_printf(arena, "Worked out from %s", label);
    if (source->n_holds == 0)
        return label;
    return arena_printf(arena, "%s found in %s", source_figures(source, arena), label);
}

/* An agent's line, behind a dot, on at most `most` rows. */
static void add_heading(struct rows *rows, const struct sources *sources, const char *style,
                        const char *untrusted_text, int most, int width)
{
    struct arena *frame = &sources->view.app->frame;
    const char *line = phrase_agent_line(untrusted_text, sources->side, frame);
    struct rows wrapped = verbatim_rows(slice_of(line), sources->pager.inert, width - 5, frame);
    for (int i = 0; i < most && i < (int)wrapped.count; i++) {
        bool is_cut = i + 1 == most && (int)wrapped.count > most;
        rows_add(rows, frame, DIM "  · %s%s%s", style, wrapped.items[i], is_cut ? "…" : "");
    }
}

static void draw(struct view *view, struct area area)
{
    struct sources *sources = (struct sources *)view;
    struct arena *frame = &view->app->frame;
    int width = area.width - 2;
    chat_check_forgotten((struct chat *)view->below);
    const char *position = "";
    if (sources->at < sources->count)
        position = arena_printf(frame, "%zu of %zu", sources->at + 1, sources->count);
    draw_bar(0, side_style(sources->side),
             sources->side == PB__SIDE__WEB ? "WEB: sources" : "LOCAL: sources", position);

    struct rows heading = { 0 };
    const char *asked = arena_printf(frame, DIM "You asked: " PLAIN "%s", sources->question);
    rows_add(&heading, frame, "%s", text_fit(asked, width, frame));
    add_heading(&heading, sources, BOLD, page_title(sources, sources->at, frame), 2, width);
    if (sources->place != NULL)
        add_heading(&heading, sources, DIM, sources->place, 1, width);
    if (sources->remark != NULL)
        rows_wrap(&heading, frame, NO_MARGIN, sources->remark, width);
    int rule_y = 1 + smaller((int)heading.count, area.height - 5);
    draw_rows((struct area){ 1, 1, rule_y - 1, width }, heading, 0);
    draw_rule(rule_y, DIM, "", "");

    struct area body = { rule_y + 1, 1, area.height - rule_y - 2, smaller(width, READING_COLUMNS) };
    pager_draw(&sources->pager, body);
    draw_rule(area.height - 1, DIM, "", sources->pager.at_end ? "" : "↓ more");
}

static bool has_next(const struct view *view)
{
    const struct sources *sources = (const struct sources *)view;
    return sources->at < sources->count;
}

static bool has_previous(const struct view *view)
{
    return ((const struct sources *)view)->at > 0;
}

static void next(struct view *view)
{
    struct sources *sources = (struct sources *)view;
    go_to(sources, sources->at + 1);
}

static void previous(struct view *view)
{
    struct sources *sources = (struct sources *)view;
    go_to(sources, sources->at - 1);
}

static void show_steps(struct view *view)
{
    struct sources *sources = (struct sources *)view;
    go_to(sources, sources->count);
}

static void choose_source(struct view *view)
{
    struct sources *sources = (struct sources *)view;
    struct arena arena = { 0 };
    struct dialog which = { .title = "Sources", .searchable = true, .selected = (int)sources->at };
    for (size_t i = 0; i <= sources->count; i++)
        rows_add(&which.choices, &arena, DIM "· " PLAIN "%s",
                 text_inert_line(page_title(sources, i, &arena), &arena));
    int chosen = dialog_choose(view->app, which);
    if (chosen >= 0)
        go_to(sources, (size_t)chosen);
    arena_free(&arena);
}

/* What the person said last before the message at `index`. */
static const char *question_before(const Pb__Transcript *all, size_t index)
{
    while (index > 0) {
        index--;
        if (all->messages[index]->role == PB__MESSAGE__ROLE__USER)
            return all->messages[index]->text;
    }
    return "";
}

static void choose_among(struct sources *sources, const Pb__Transcript *all, struct arena *arena)
{
    struct dialog which = { .title = "The answer to which question?", .searchable = true };
    size_t *places = arena_alloc(arena, (all->n_messages + 1) * sizeof *places);
    for (size_t end = all->n_messages; end > 0; end--) {
        size_t i = end - 1;
        const Pb__Message *message = all->messages[i];
        if (message->role != PB__MESSAGE__ROLE__ASSISTANT)
            continue;
        if (message->id == sources->answer->id)
            which.selected = (int)which.choices.count;
        places[which.choices.count] = i;
        size_t count = message->grounds != NULL ? message->grounds->n_sources : 0;
        rows_add(&which.choices, arena, DIM "%-11s " PLAIN "%s", counted(count, "source", arena),
                 question_shown(sources, question_before(all, i), arena));
    }
    int chosen = dialog_choose(sources->view.app, which);
    if (chosen >= 0)
        take_answer(sources, all->messages[places[chosen]], question_before(all, places[chosen]));
}

static void choose_answer(struct view *view)
{
    struct sources *sources = (struct sources *)view;
    struct arena arena = { 0 };
    struct error err;
    Pb__Transcript *all = transcript_fetch(view->app->client, sources->conversation, &arena, &err);
    if (all != NULL)
        choose_among(sources, all, &arena);
    else
        dialog_error(view->app, &err);
    arena_free(&arena);
}

static bool take_key(struct view *view, const struct key *key)
{
    struct sources *sources = (struct sources *)view;
    if (key->code == K_RIGHT && has_next(view))
        next(view);
    else if (key->code == K_LEFT && has_previous(view))
        previous(view);
    else if (key->code == CONTROL('G'))
        view_close(view);
    else
        return pager_key(&sources->pager, key->code);
    return true;
}

/* clang-format off */
static const struct action actions[] = {
    { K_ESCAPE, NULL, "Back", "Go back to the chat", view_close, NULL },
    { 'n', NULL, "Next", "Show the next source", next, has_next },
    { 'p', NULL, "Previous", "Show the previous source", previous, has_previous },
    { 'l', NULL, "List", "List this answer's sources", choose_source, NULL },
    { 's', NULL, "Steps", "Show each step, with its command or path", show_steps, has_next },
    { 'e', NULL, "Earlier answers", "Show the sources of another answer", choose_answer, NULL },
    { 0 },
};
/* clang-format on */

static const char about[] =
    "These are the passages that the assistant was given. " BOLD "Found in" PLAIN
    " means only that the figure stands there: read around it to see if it means what the answer "
    "says.\n\n↑, ↓, PgUp, PgDn, Home and End scroll. Left and Right change the source.";

/* False if the chat has no answer yet. */
static bool take_latest_answer(struct sources *sources, const struct transcript *transcript)
{
    const Pb__Message *answer = NULL;
    const char *question = "";
    for (size_t i = transcript->count; i > 0 && question[0] == '\0'; i--) {
        const Pb__Message *message = transcript->entries[i - 1].message;
        if (message->role == PB__MESSAGE__ROLE__USER && answer != NULL)
            question = message->text;
        else if (message->role != PB__MESSAGE__ROLE__USER && answer == NULL && message->id != 0)
            answer = message;
    }
    if (answer != NULL)
        take_answer(sources, answer, question);
    return answer != NULL;
}

void chat_sources(struct view *view)
{
    static const struct view_type type = { actions, about, .draw = draw, .take_key = take_key,
                                           .update = update };
    struct chat *chat = (struct chat *)view;
    struct sources sources = { .side = chat->side };
    sources.conversation = arena_strdup(&sources.arena, chat_id(chat));
    if (take_latest_answer(&sources, &chat->transcript))
        view_run(view->app, &sources.view, &type);
    else
        app_notice(view->app, "There is no answer yet, and so no sources.");
    pager_free(&sources.pager);
    arena_free(&sources.page_arena);
    arena_free(&sources.arena);
}
