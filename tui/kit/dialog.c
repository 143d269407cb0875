#include "tui/kit/dialog.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "tui/kit/editor.h"

enum { FIELD_ROWS = 8, CHOICE_ROWS = 3 };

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
    struct rows searched = box->dialog.searched;
    if (searched.count == 0)
        searched = box->dialog.choices;
    box->match_count = 0;
    for (size_t i = 0; i < box->dialog.choices.count; i++) {
        bool always_stays = box->dialog.typed != NULL && i + 1 == box->dialog.choices.count;
        if (always_stays || has_all_words(searched.items[i], buf_slice(&box->field.text))) {
            box->matches[box->match_count] = (int)i;
            box->match_count++;
        }
    }
    box->selected = 0;
    if (box->field.text.len == 0 && box->dialog.selected < box->match_count)
        box->selected = larger(box->dialog.selected, 0);
    box->field.changed = false;
}

static struct arena *frame_of(const struct box *box)
{
    return &box->view.app->frame;
}

/* In a narrow window a choice may take a few rows. In a wide one, what is too long is cut. */
static struct rows choice_rows(const struct box *box, int index, int width)
{
    struct arena *frame = frame_of(box);
    const char *choice = box->dialog.choices.items[index];
    int room = width - 2;
    struct rows rows = { 0 };
    if (width >= NARROW_COLUMNS) {
        rows_add(&rows, frame, "%s", text_cut(choice, room, frame));
        return rows;
    }
    rows_spread(&rows, frame, text_cut(choice, 2 * CHOICE_ROWS * room, frame), room);
    if (rows.count > CHOICE_ROWS) {
        rows.count = CHOICE_ROWS;
        const char **last = &rows.items[CHOICE_ROWS - 1];
        *last = text_cut(arena_printf(frame, "%s…", *last), room, frame);
    }
    return rows;
}

static struct rows match_rows(const struct box *box, int at, int width)
{
    return choice_rows(box, box->matches[at], width);
}

/* For all the choices, so that the box keeps its size while typing narrows them. */
static int list_height(const struct box *box, int width, int most)
{
    int height = 0;
    for (size_t i = 0; i < box->dialog.choices.count && height < most; i++)
        height += (int)choice_rows(box, (int)i, width).count;
    return smaller(height, most);
}

/* Scrolls to the selected choice, and gives how many are then in sight. */
static int scroll_list(struct box *box, int width, int height)
{
    if (box->match_count == 0)
        return 0;
    int highest = box->selected; /* the topmost that can be in sight together with it */
    int used = (int)match_rows(box, highest, width).count;
    while (highest > 0) {
        used += (int)match_rows(box, highest - 1, width).count;
        if (used > height)
            break;
        highest--;
    }
    box->list_top = smaller(larger(box->list_top, highest), box->selected);
    int count = 0;
    used = 0;
    while (box->list_top + count < box->match_count) {
        used += (int)match_rows(box, box->list_top + count, width).count;
        if (used > height)
            break;
        count++;
    }
    return larger(count, 1);
}

static void draw_choices(const struct box *box, struct area area, int count)
{
    if (box->match_count == 0 && area.height > 0)
        draw_text(area.y, area.x + 2, area.width, DIM "Nothing matches.");
    for (int at = box->list_top; at < box->list_top + count; at++) {
        struct rows rows = match_rows(box, at, area.width);
        draw_tall_item(area, rows, at == box->selected);
        area.y += (int)rows.count;
        area.height -= (int)rows.count;
    }
}

/* A row ends after one of the `marks`, if there is one in it. */
static void add_parted(struct rows *rows, const char *style, const char *text, const char *marks,
                       int width, struct arena *arena)
{
    struct slice rest = slice_of(text);
    while (rest.len > 0) {
        struct slice unread = rest;
        struct slice row = text_take_row(&unread, width);
        size_t len = row.len;
        while (unread.len > 0 && len > 0 && strchr(marks, row.ptr[len - 1]) == NULL)
            len--;
        if (len > 0)
            row.len = len;
        rows_add(rows, arena, "%s%.*s", style, (int)row.len, row.ptr);
        rest = slice_skip(rest, row.len);
    }
}

static void add_path(struct rows *rows, const char *path, int width, struct arena *arena)
{
    const char *name = basename(path);
    const char *folder = arena_text(arena, (struct slice){ path, (size_t)(name - path) });
    const char *home = getenv("HOME");
    if (home != NULL && slice_starts(slice_of(folder), arena_printf(arena, "%s/", home)))
        folder = arena_printf(arena, "~%s", folder + strlen(home));
    add_parted(rows, BOLD, name, " -_", width, arena);
    if (text_width(slice_of(folder)) + (int)strlen("in ") <= width) {
        rows_add(rows, arena, DIM "in " PLAIN "%s", folder);
    } else {
        rows_add(rows, arena, DIM "in");
        add_parted(rows, PLAIN, folder, "/", width, arena);
    }
}

static struct rows text_rows(const struct box *box, int width)
{
    const struct dialog *dialog = &box->dialog;
    struct rows rows = { 0 };
    if (dialog->path != NULL)
        add_path(&rows, dialog->path, width, frame_of(box));
    if (dialog->path != NULL && dialog->text != NULL)
        rows_add(&rows, frame_of(box), "%s", "");
    if (dialog->text != NULL)
        rows_wrap(&rows, frame_of(box), NO_MARGIN, dialog->text, width);
    if (rows.count > 0 && dialog->table.count > 0)
        rows_add(&rows, frame_of(box), "%s", "");
    for (size_t i = 0; i < dialog->table.count; i++)
        rows_spread(&rows, frame_of(box), dialog->table.items[i], width);
    return rows;
}

static const char *position(const struct box *box, int choices_in_sight)
{
    if (box->text_top < box->last_text_top) /* with choices, the arrows move among those */
        return box->match_count > 0 ? "PgDn: more" : "↓ more";
    if (box->match_count > choices_in_sight)
        return arena_printf(frame_of(box), "%d of %d", box->selected + 1, box->match_count);
    return "";
}

/* From the top: the text, a gap, the field and the list. The text and the list share the room. */
static void draw(struct view *view, struct area screen)
{
    struct box *box = (struct box *)view;
    const struct dialog *dialog = &box->dialog;
    int width = smaller(POPUP_COLUMNS, screen.width) - 4;
    struct rows text = text_rows(box, width);
    bool asks = box->has_field || dialog->choices.count > 0;
    int gap = text.count > 0 && asks ? 1 : 0;
    int room = screen.height - 3 - gap;
    int field_height = 0;
    if (box->has_field)
        field_height = editor_height(&box->field, width - 2, smaller(FIELD_ROWS, room - 1));
    int least_text = smaller((int)text.count, (screen.height - 3) / 2);
    room -= field_height;
    int list = list_height(box, width, room - least_text);
    int text_height = smaller((int)text.count, room - list);

    find_matches(box);
    int in_sight = scroll_list(box, width, list);
    box->last_text_top = (int)text.count - text_height;
    box->text_top = smaller(box->text_top, box->last_text_top);
    box->page = larger(1, larger(text_height, in_sight) - 1);

    int height = text_height + gap + field_height + list + 2;
    const char *style = dialog->style != NULL ? dialog->style : BOLD;
    struct area in = draw_popup(screen, height, style, dialog->title, position(box, in_sight));
    draw_rows((struct area){ in.y, in.x, text_height, in.width }, text, box->text_top);
    in.y += text_height + gap;
    if (box->has_field) {
        draw_text(in.y, in.x, 1, BOLD ">");
        editor_draw(&box->field, (struct area){ in.y, in.x + 2, field_height, in.width - 2 });
    }
    draw_choices(box, (struct area){ in.y + field_height, in.x, list, in.width }, in_sight);
}

static bool take_key(struct view *view, const struct key *key)
{
    struct box *box = (struct box *)view;
    if (box->dialog.weighty && key->in_burst)
        return true;
    if (key->code == K_TAB && box->dialog.typed != NULL) {
        find_matches(box);
        box->selected = box->match_count - 1;
        box->accepted = true;
        view_close(view);
        return true;
    }
    if (box->has_field && editor_key(&box->field, key))
        return true;
    find_matches(box);
    bool is_page_key = key->code == K_PAGE_UP || key->code == K_PAGE_DOWN;
    bool scrolls_text = box->match_count == 0 || (is_page_key && box->last_text_top > 0);
    if (scrolls_text)
        return key_moves(key->code, &box->text_top, box->last_text_top, box->page);
    return key_moves(key->code, &box->selected, box->match_count - 1, box->page);
}

static void accept_box(struct view *view)
{
    struct box *box = (struct box *)view;
    box->accepted = box->dialog.choices.count == 0 || box->match_count > 0;
    view->closed = box->accepted;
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
    { K_ENTER, NULL, "Choose", "Choose the marked line", accept_box, NULL },
    { K_ESCAPE, NULL, "Back", "Go back", view_close, NULL },
    { 0 },
};

static const struct action plain_actions[] = {
    { K_ENTER, NULL, "OK", "Go on", accept_box, NULL },
    { K_ESCAPE, NULL, "Back", "Go back", view_close, NULL },
    { CONTROL('X'), NULL, "Open in your editor", "Write it in your editor", lend_field,
      has_many_lines },
    { 0 },
};

static const char *about(const struct box *box)
{
    if (box->dialog.is_help)
        return NULL;
    if (box->dialog.searchable)
        return "Type to narrow the list. The arrows move in it.";
    if (box->dialog.choices.count > 0)
        return "The arrows move in the list.";
    if (box->has_field)
        return "Type your answer.";
    return "If there is more to read, the arrows scroll.";
}

static void run(struct app *app, struct box *box)
{
    struct view_type type = { box->dialog.choices.count > 0 ? list_actions : plain_actions,
                              about(box), .floats = true, .draw = draw, .take_key = take_key };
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
    if (dialog.typed != NULL)
        buf_append(dialog.typed, slice_trim(buf_slice(&box.field.text)));
    editor_free(&box.field);
    free(box.matches);
    return chosen;
}

char *dialog_ask(struct app *app, struct dialog dialog, struct arena *arena)
{
    struct box box = { .dialog = dialog, .has_field = true };
    run(app, &box);
    struct slice typed = buf_slice(&box.field.text);
    if (!dialog.secret)
        typed = slice_trim(typed);
    char *answer = box.accepted ? arena_text(arena, typed) : NULL;
    editor_free(&box.field);
    return answer;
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
