#include "tui/kit/dialog.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "tui/kit/editor.h"

enum { FIELD_ROWS = 8 };

struct box {
    struct view view;
    struct dialog dialog;
    struct editor field;
    bool has_field, accepted;
    int *matches, match_count; /* the choices that fit what was typed */
    int selected, list_top, text_top, last_text_top, page;
};

static bool has_all_words(const char *text, struct slice words)
{
    for (struct slice word; slice_split(&words, ' ', &word);)
        if (word.len > 0 && utf8_find(slice_of(text), word) == NULL)
            return false;
    return true;
}

static void find_matches(struct box *box)
{
    if (!box->field.changed)
        return;
    box->match_count = 0;
    for (size_t i = 0; i < box->dialog.choices.count; i++)
        if (has_all_words(box->dialog.choices.items[i], buf_slice(&box->field.text)))
            box->matches[box->match_count++] = (int)i;
    box->selected = box->field.text.len > 0 ? 0 : box->dialog.selected;
    box->field.changed = false;
}

static void draw_choices(struct box *box, struct area area)
{
    box->list_top = scroll_to_show(box->list_top, box->selected, area.height);
    for (int row = 0, at = box->list_top; row < area.height && at < box->match_count; row++, at++)
        draw_item(area, row,
                  text_fit(box->dialog.choices.items[box->matches[at]], area.width - 2,
                           &box->view.app->frame),
                  at == box->selected);
    if (box->match_count == 0 && area.height > 0)
        draw_text(area.y, area.x + 2, area.width, DIM "Nothing matches.");
}

static const char *position(const struct box *box, int list_rows)
{
    if (box->match_count > list_rows)
        return arena_printf(&box->view.app->frame, "%d of %d", box->selected + 1, box->match_count);
    return box->text_top < box->last_text_top ? "↓ more" : "";
}

static void draw(struct view *view, struct area screen)
{
    struct box *box = (struct box *)view;
    const struct dialog *dialog = &box->dialog;
    int width = smaller(POPUP_COLUMNS, screen.width), room = screen.height - 3;
    struct rows text = { 0 };
    if (dialog->text != NULL)
        rows_wrap(&text, &view->app->frame, NO_MARGIN, dialog->text, width - 4);
    int gap = text.count > 0 && (box->has_field || dialog->choices.count > 0);
    int field = box->has_field ? smaller(editor_height(&box->field, width - 6), FIELD_ROWS) : 0;
    int list = smaller((int)dialog->choices.count,
                       room - gap - field - smaller((int)text.count, room / 2));
    int shown = smaller((int)text.count, room - gap - field - list);
    int height = shown + gap + field + list + 2;
    find_matches(box);
    box->last_text_top = (int)text.count - shown;
    box->text_top = smaller(box->text_top, box->last_text_top);
    box->page = larger(1, larger(shown, list) - 1);
    struct area in = draw_popup(screen, height, dialog->style ? dialog->style : BOLD, dialog->title,
                                position(box, list));
    draw_rows((struct area){ in.y, in.x, shown, in.width }, text, box->text_top);
    in.y += shown + gap;
    if (box->has_field) {
        draw_text(in.y, in.x, 1, BOLD ">");
        editor_draw(&box->field, (struct area){ in.y, in.x + 2, field, in.width - 2 });
    }
    draw_choices(box, (struct area){ in.y + field, in.x, list, in.width });
}

static bool take_key(struct view *view, const struct key *key)
{
    struct box *box = (struct box *)view;
    if ((box->dialog.weighty && key->in_burst) || (box->has_field && editor_key(&box->field, key)))
        return true;
    find_matches(box);
    bool pages_text =
        box->last_text_top > 0 && (key->code == K_PAGE_UP || key->code == K_PAGE_DOWN);
    if (box->match_count > 0 && !pages_text)
        return key_moves(key->code, &box->selected, box->match_count - 1, box->page);
    return key_moves(key->code, &box->text_top, box->last_text_top, box->page);
}

static void accept_box(struct view *view)
{
    struct box *box = (struct box *)view;
    view->closed = box->accepted = box->dialog.choices.count == 0 || box->match_count > 0;
}

static void lend_field(struct view *view)
{
    editor_lend(&((struct box *)view)->field, view->app);
}

static bool has_many_lines(const struct view *view)
{
    return ((const struct box *)view)->dialog.many_lines;
}

static const struct action list_actions[] = {
    { K_ENTER, NULL, "Choose", "", accept_box, NULL },
    { K_ESCAPE, NULL, "Back", "", view_close, NULL },
    { 0 },
};

static const struct action plain_actions[] = {
    { K_ENTER, NULL, "OK", "", accept_box, NULL },
    { K_ESCAPE, NULL, "Back", "", view_close, NULL },
    { CONTROL('X'), NULL, "Open in your editor", "", lend_field, has_many_lines },
    { 0 },
};

static void run(struct app *app, struct box *box)
{
    struct view_type type = { box->dialog.choices.count > 0 ? list_actions : plain_actions,
                              .floats = true, .draw = draw, .take_key = take_key };
    box->field.one_line = !box->dialog.many_lines;
    box->field.secret = box->dialog.secret;
    editor_set(&box->field, box->dialog.answer ? box->dialog.answer : "");
    view_run(app, &box->view, &type);
    box->view.type = NULL;
}

int dialog_choose(struct app *app, struct dialog dialog)
{
    struct box box = { .dialog = dialog, .has_field = dialog.searchable };
    box.matches = xcalloc(dialog.choices.count + 1, sizeof *box.matches);
    run(app, &box);
    int chosen = box.accepted && box.match_count > 0 ? box.matches[box.selected] : -1;
    editor_free(&box.field);
    free(box.matches);
    return chosen;
}

char *dialog_ask(struct app *app, struct dialog dialog, struct arena *arena)
{
    struct box box = { .dialog = dialog, .has_field = true };
    run(app, &box);
    struct slice typed = buf_slice(&box.field.text);
    char *answer =
        box.accepted ? arena_text(arena, dialog.secret ? typed : slice_trim(typed)) : NULL;
    editor_free(&box.field);
    return answer;
}

const char *dialog_ask_path(struct app *app, struct dialog *dialog, struct arena *arena)
{
    const char *path = dialog->answer = dialog_ask(app, *dialog, arena), *home = getenv("HOME");
    size_t len = path != NULL ? strlen(path) : 0;
    if (len > 2 && strchr("'\"", path[0]) &&
        path[len - 1] == path[0]) /* dragged in, or picked with @ */
        path = arena_text(arena, (struct slice){ path + 1, len - 2 });
    if (len > 0 && home != NULL && path[0] == '~' && (path[1] == '/' || path[1] == '\0'))
        return arena_printf(arena, "%s%s", home, path + 1);
    return len > 0 ? path : NULL;
}

void dialog_tell(struct app *app, const char *title, const char *text)
{
    dialog_choose(app, (struct dialog){ .title = title, .text = text });
}

static const char *error_text(const struct error *err, struct arena *arena)
{
    if (err->detail[0] == '\0')
        return arena_strdup(arena, err->message);
    return arena_printf(arena, "%s\n" DIM "%s" PLAIN, err->message, text_detail(err, arena));
}

void dialog_error(struct app *app, const struct error *err)
{
    struct arena arena = { 0 };
    if (err->code != ERR_CANCELLED)
        dialog_choose(
            app, (struct dialog){ "That did not work", error_text(err, &arena), .style = TROUBLE });
    arena_free(&arena);
}
