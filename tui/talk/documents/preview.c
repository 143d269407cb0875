#include "tui/talk/documents/preview.h"

#include "tui/kit/dialog.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/talk/documents/block_rows.h"
#include "tui/talk/documents/parts.h"

enum { HEADING_ROWS = 1, LABEL_COLUMNS = 8 };

struct preview {
    struct view view;
    struct proposal *proposal;
    struct arena layout;
    struct rows rows;
    int width; /* that they were made for; 0 after a change */
    int top, last_top, page;
    bool end_was_shown, asks_recipient, accepted;
};

static const char *const headings[] = {
    [PB__DOCUMENT__FORMAT__PDF] = "Check the letter (PDF)",
    [PB__DOCUMENT__FORMAT__DOCX] = "Check the letter (Word)",
    [PB__DOCUMENT__FORMAT__CSV] = "Check the table",
    [PB__DOCUMENT__FORMAT__ICS] = "Check the calendar entry",
    [PB__DOCUMENT__FORMAT__EML] = "Check the reply",
};

static const char *if_empty(const struct part *part)
{
    if (part->kind == PART_START)
        return WARNING "No date was found. Press c to set one.";
    if (part->kind == PART_TO)
        return DIM "nobody yet";
    return DIM "none";
}

static void add_blocks(struct preview *preview)
{
    struct arena *layout = &preview->layout;
    int width = preview->width - text_width(slice_of(GUTTER));
    struct rows rows = block_rows(preview->proposal->document, width, layout);
    for (size_t i = 0; i < rows.count; i++)
        rows_add(&preview->rows, layout, GUTTER "%s", rows.items[i]);
}

static void add_part(struct preview *preview, const struct part *part)
{
    if (part->kind == PART_TEXT || part->kind == PART_ROWS) {
        add_blocks(preview);
        return;
    }
    struct arena *layout = &preview->layout;
    struct margin margin = { arena_printf(layout, BOLD "%-*s" GUTTER, LABEL_COLUMNS, part->label),
                             arena_printf(layout, "%-*s" GUTTER, LABEL_COLUMNS, "") };
    const char *text = part->shown;
    if (text[0] == '\0')
        text = if_empty(part);
    rows_wrap(&preview->rows, layout, margin, text, preview->width);
}

static void add_remarks(struct preview *preview, struct string_list remarks, const char *mark,
                        const char *style)
{
    struct arena *layout = &preview->layout;
    struct margin margin = { arena_printf(layout, "%s%s ", style, mark), "  " };
    if (remarks.count > 0)
        rows_add(&preview->rows, layout, "%s", "");
    for (size_t i = 0; i < remarks.count; i++)
        rows_wrap(&preview->rows, layout, margin,
                  arena_printf(layout, "%s%s", style, remarks.items[i]), preview->width);
}

static void lay_out(struct preview *preview, int width)
{
    struct arena *layout = &preview->layout;
    arena_free(layout);
    preview->rows = (struct rows){ 0 };
    preview->width = width;
    /* What is made only to be shown goes with the layout. */
    struct proposal shown = *preview->proposal;
    shown.arena = layout;
    add_remarks(preview, parts_warnings(&shown), "!", WARNING);
    struct parts parts = parts_of(&shown);
    for (size_t i = 0; i < parts.count; i++) {
        if (i == 0 || parts.items[i].kind == PART_TITLE)
            rows_add(&preview->rows, layout, "%s", "");
        add_part(preview, &parts.items[i]);
    }
    add_remarks(preview, parts_remarks(&shown), "·", PLAIN);
}

static void draw(struct view *view, struct area area)
{
    struct preview *preview = (struct preview *)view;
    int width = area.width - 2;
    if (preview->width != width)
        lay_out(preview, width);
    struct rows warning = { 0 };
    rows_wrap(&warning, &view->app->frame, NO_MARGIN, WARNING DOCUMENT_WARNING, width);
    int rule_y = area.height - (int)warning.count - 1;
    struct area body = { HEADING_ROWS, 1, rule_y - HEADING_ROWS, width };
    preview->page = larger(1, body.height - 1);
    preview->last_top = larger(0, (int)preview->rows.count - body.height);
    preview->top = smaller(preview->top, preview->last_top);
    const char *more = "↓ more";
    if (preview->top == preview->last_top) {
        preview->end_was_shown = true;
        more = "";
    }
    draw_bar(0, ON_LOCAL, headings[preview->proposal->document->format], "Not saved");
    draw_rows(body, preview->rows, preview->top);
    draw_rule(rule_y, DIM, "", more);
    draw_rows((struct area){ rule_y + 1, 1, (int)warning.count, width }, warning, 0);
}

static const char *hint_for(enum part_kind kind)
{
    if (kind == PART_START)
        return "Like 14 May 2027 at 09:30. With no time, it is for the whole day.";
    if (kind == PART_END)
        return "Like 15:00, or 16 May 2027. It may be empty.";
    if (kind == PART_TO)
        return "One mail address.";
    return NULL;
}

static void correct_by_typing(struct preview *preview, const struct part *part)
{
    struct app *app = preview->view.app;
    struct proposal *proposal = preview->proposal;
    struct dialog question = { part->label, hint_for(part->kind),
                               .answer = part_to_correct(proposal, part) };
    question.many_lines =
        part->kind == PART_DESCRIPTION || part->kind == PART_BODY || part->kind == PART_TEXT;
    for (;;) {
        struct error err;
        question.answer = dialog_ask(app, question, proposal->arena);
        if (question.answer == NULL || part_correct(proposal, part, question.answer, &err))
            return;
        dialog_error(app, &err);
    }
}

/* The name is cut, so that it cannot push the address out of sight. */
static const char *recipient_row(struct sender person, struct arena *arena)
{
    enum { NAME_CHARACTERS = 24 };
    const char *address = inert_dead_links(person.address, arena);
    if (person.name[0] == '\0')
        return address;
    const char *name = phrase_shortened(person.name, NAME_CHARACTERS, arena);
    return arena_printf(arena, "%s  " DIM "%s", text_inert_line(name, arena), address);
}

/* Nobody is chosen at first, so that a hasty Enter does not take the assistant's suggestion. */
static void choose_recipient(struct preview *preview, const struct part *part)
{
    struct proposal *proposal = preview->proposal;
    struct recipients offers = proposal->recipients;
    int nobody = (int)offers.count;
    struct dialog which = { .title = "Who is it for?", .selected = nobody };
    for (size_t i = 0; i < offers.count; i++)
        rows_add(&which.choices, proposal->arena, "%s",
                 recipient_row(offers.items[i], proposal->arena));
    rows_add(&which.choices, proposal->arena, "I will choose in my mail program");
    rows_add(&which.choices, proposal->arena, "Type an address");
    int chosen = dialog_choose(preview->view.app, which);
    if (chosen == nobody)
        proposal->document->reply->recipient = "";
    else if (chosen > nobody)
        correct_by_typing(preview, part);
    else if (chosen >= 0)
        proposal->document->reply->recipient = offers.items[chosen].address;
}

static void correct(struct preview *preview, const struct part *part)
{
    if (part->kind == PART_TO)
        choose_recipient(preview, part);
    else
        correct_by_typing(preview, part);
    preview->width = 0;
}

static void change(struct view *view)
{
    enum { START_COLUMNS = 60 };
    struct preview *preview = (struct preview *)view;
    struct arena *arena = preview->proposal->arena;
    struct parts parts = parts_of(preview->proposal);
    struct dialog which = { .title = "Change what?" };
    for (size_t i = 0; i < parts.count; i++) {
        const char *start =
            text_cut(text_inert_line(parts.items[i].shown, arena), START_COLUMNS, arena);
        rows_add(&which.choices, arena, "%s: " DIM "%s", parts.items[i].label, start);
    }
    int chosen = 0;
    if (parts.count > 1)
        chosen = dialog_choose(view->app, which);
    if (chosen >= 0)
        correct(preview, &parts.items[chosen]);
}

static bool can_change(const struct view *view)
{
    const struct proposal *proposal = ((const struct preview *)view)->proposal;
    return proposal->markdown != NULL || proposal->document->n_blocks == 0;
}

static bool was_read(const struct view *view)
{
    return ((const struct preview *)view)->end_was_shown;
}

static bool has_more(const struct view *view)
{
    return !was_read(view);
}

static void read_on(struct view *view)
{
    struct preview *preview = (struct preview *)view;
    preview->top = smaller(preview->top + preview->page, preview->last_top);
}

static void save(struct view *view)
{
    struct preview *preview = (struct preview *)view;
    struct error err;
    preview->accepted = proposal_check(preview->proposal, &err);
    if (preview->accepted)
        view_close(view);
    else
        dialog_error(view->app, &err);
}

static bool take_key(struct view *view, const struct key *key)
{
    struct preview *preview = (struct preview *)view;
    if (key->code == K_ENTER && key->in_burst)
        return true;
    return key_moves(key->code, &preview->top, preview->last_top, preview->page);
}

static void update(struct view *view)
{
    struct preview *preview = (struct preview *)view;
    if (!preview->asks_recipient)
        return;
    preview->asks_recipient = false;
    correct(preview, &parts_of(preview->proposal).items[0]);
}

/* clang-format off */
static const struct action actions[] = {
    { K_ENTER, NULL, "Save", "Save it as a new file", save, was_read },
    { K_ENTER, NULL, "Read on", "Show the next part", read_on, has_more },
    { 'c', NULL, "Change", "Correct a part of it", change, can_change },
    { K_ESCAPE, NULL, "Back", "Go back without saving", view_close, NULL },
    { 0 },
};
/* clang-format on */

static const char about[] =
    "Airlock writes the file itself, from the words that you see here and nothing else. Saving "
    "sends nothing, and does not change your calendar.\n\n↑, ↓, PgUp, PgDn, Home and End scroll.";

bool preview_run(struct app *app, struct proposal *proposal)
{
    static const struct view_type type = { actions, about, .draw = draw, .take_key = take_key,
                                           .update = update };
    struct preview preview = { .proposal = proposal,
                               .asks_recipient = proposal->document->reply != NULL };
    view_run(app, &preview.view, &type);
    arena_free(&preview.layout);
    return preview.accepted;
}
