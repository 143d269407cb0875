#include "tui/kit/path_dialog.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/utf8.h"
#include "tui/kit/editor.h"
#include "tui/kit/escape.h"

enum { FIELD_ROWS = 3, LIST_ROWS = 8, NONE = -1 };
enum wanted_path { ANY_PATH, A_FOLDER, A_FILE };

struct path_box {
    struct view view;
    const struct dialog *dialog;
    enum wanted_path wanted;
    struct editor field;
    bool accepted;

    struct arena listing; /* holds the next two, until the field changes */
    const char *folder;   /* as typed, up to its last slash */
    struct rows names;    /* in it, that start as the rest does; a folder's ends in a slash */
    int selected, top;
};

/* A path that was dragged in, or picked with @, comes in quotes. */
static const char *unquoted(const char *path, struct arena *arena)
{
    size_t len = strlen(path);
    bool has_quote = path[0] == '\'' || path[0] == '"';
    if (len > 2 && has_quote && path[len - 1] == path[0])
        return arena_text(arena, (struct slice){ path + 1, len - 2 });
    return path;
}

const char *dialog_path(const char *typed, struct arena *arena)
{
    const char *path = unquoted(typed, arena);
    const char *home = getenv("HOME");
    bool starts_at_home = strcmp(path, "~") == 0 || slice_starts(slice_of(path), "~/");
    if (starts_at_home && home != NULL)
        return arena_printf(arena, "%s%s", home, path + 1);
    return path;
}

static bool is_folder(int parent, const char *path)
{
    struct stat info;
    return fstatat(parent, path, &info, 0) == 0 && S_ISDIR(info.st_mode);
}

/* Hidden names are offered only to one who has typed the dot. */
static bool is_offered(const char *name, const char *start, struct arena *arena)
{
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return false;
    if (start[0] == '\0' && name[0] == '.')
        return false;
    if (start[0] != '\0' && utf8_find(slice_of(name), slice_of(start)) != name)
        return false;
    return strcmp(escape_line(name, arena), name) == 0; /* else the field could not hold it */
}

static int by_name(const void *left, const void *right)
{
    return strcasecmp(*(const char *const *)left, *(const char *const *)right);
}

static void read_folder(struct path_box *box, const char *start)
{
    struct arena *arena = &box->listing;
    DIR *folder = opendir(dialog_path(arena_printf(arena, "%s.", box->folder), arena));
    if (folder == NULL)
        return;
    for (struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        if (!is_offered(entry->d_name, start, arena))
            continue;
        if (entry->d_type != DT_REG && is_folder(dirfd(folder), entry->d_name))
            rows_add(&box->names, arena, "%s/", entry->d_name);
        else if (box->wanted != A_FOLDER)
            rows_add(&box->names, arena, "%s", entry->d_name);
    }
    closedir(folder);
    if (box->names.count > 0)
        qsort((void *)box->names.items, box->names.count, sizeof *box->names.items, by_name);
}

static void find_names(struct path_box *box)
{
    if (!box->field.changed)
        return;
    box->field.changed = false;
    arena_free(&box->listing);
    box->names = (struct rows){ 0 };
    box->selected = NONE;
    box->top = 0;
    const char *typed = unquoted(buf_text(&box->field.text), &box->listing);
    if (typed[0] == '\0' || strcmp(typed, "~") == 0)
        typed = "~/";
    const char *start = basename(typed);
    box->folder = arena_text(&box->listing, (struct slice){ typed, (size_t)(start - typed) });
    read_folder(box, start);
}

static void take_name(struct path_box *box, struct slice name)
{
    editor_set(&box->field,
               arena_printf(&box->listing, "%s%.*s", box->folder, (int)name.len, name.ptr));
}

/* What all of at least one name start with. */
static struct slice common_start(struct rows names)
{
    size_t len = strlen(names.items[0]);
    for (size_t i = 1; i < names.count; i++)
        while (strncmp(names.items[0], names.items[i], len) != 0)
            len--;
    return utf8_prefix(slice_of(names.items[0]), len);
}

/* As far as the names agree. If that adds nothing, Tab goes to the first, and then takes it. */
static void complete(struct view *view)
{
    struct path_box *box = (struct path_box *)view;
    if (box->names.count == 0)
        return;
    if (box->selected != NONE) {
        take_name(box, slice_of(box->names.items[box->selected]));
        return;
    }
    struct slice common = common_start(box->names);
    if (box->names.count == 1 || common.len > strlen(basename(buf_text(&box->field.text))))
        take_name(box, common);
    else
        box->selected = 0;
}

static bool take_key(struct view *view, const struct key *key)
{
    struct path_box *box = (struct path_box *)view;
    if (key->code != K_TAB && editor_key(&box->field, key))
        return true;
    find_names(box);
    int place = box->selected + 1; /* the field is the first place */
    bool moved = key_moves(key->code, &place, (int)box->names.count, LIST_ROWS - 1);
    box->selected = place - 1;
    return moved;
}

/* A folder that is chosen from the list opens. */
static void press_enter(struct view *view)
{
    struct path_box *box = (struct path_box *)view;
    if (box->selected != NONE) {
        struct slice name = slice_of(box->names.items[box->selected]);
        take_name(box, name);
        if (slice_ends(name, "/"))
            return;
    }
    const char *typed = unquoted(buf_text(&box->field.text), &box->listing);
    if (box->wanted == A_FILE && is_folder(AT_FDCWD, dialog_path(typed, &box->listing))) {
        if (!slice_ends(slice_of(typed), "/"))
            editor_set(&box->field, arena_printf(&box->listing, "%s/", typed));
        return;
    }
    box->accepted = true;
    view_close(view);
}

static void draw_names(struct path_box *box, struct area area)
{
    struct arena *frame = &box->view.app->frame;
    if (box->names.count == 0 && box->wanted != ANY_PATH && area.height > 0)
        draw_text(area.y, area.x + 2, area.width - 2, DIM "Nothing there matches.");
    box->top = scroll_to_show(box->top, larger(box->selected, 0), area.height);
    for (int row = 0; row < area.height && box->top + row < (int)box->names.count; row++) {
        const char *name = text_exact(box->names.items[box->top + row], frame);
        draw_item(area, row, text_cut(name, area.width - 2, frame),
                  box->top + row == box->selected);
    }
}

/* From the top: the text, a gap, the field and the list, which takes what room is left. */
static void draw(struct view *view, struct area screen)
{
    struct path_box *box = (struct path_box *)view;
    const struct dialog *dialog = box->dialog;
    struct arena *frame = &view->app->frame;
    int width = smaller(POPUP_COLUMNS, screen.width) - 4;
    struct rows text = { 0 };
    if (dialog->text != NULL) {
        rows_wrap(&text, frame, NO_MARGIN, dialog->text, width);
        rows_add(&text, frame, "%s", "");
    }
    int room = screen.height - 3;
    int field_height = editor_height(&box->field, width - 2, FIELD_ROWS);
    int text_height = smaller((int)text.count, room - field_height);
    int list_height = smaller(LIST_ROWS, room - field_height - text_height);

    find_names(box);
    const char *more = "";
    if ((int)box->names.count > box->top + list_height)
        more = "↓ more";
    const char *style = dialog->style != NULL ? dialog->style : BOLD;
    int height = text_height + field_height + list_height + 2;
    struct area in = draw_popup(screen, height, style, dialog->title, more);
    draw_rows((struct area){ in.y, in.x, text_height, in.width }, text, 0);
    in.y += text_height;
    draw_text(in.y, in.x, 1, BOLD ">");
    editor_draw(&box->field, (struct area){ in.y, in.x + 2, field_height, in.width - 2 });
    draw_names(box, (struct area){ in.y + field_height, in.x, list_height, in.width });
}

static const struct action actions[] = {
    { K_ENTER, NULL, "OK", "Go on", press_enter, NULL },
    { K_TAB, NULL, "Complete", "Complete the name", complete, NULL },
    { K_ESCAPE, NULL, "Back", "Go back", view_close, NULL },
    { 0 },
};

static const char *ask(struct app *app, struct dialog *dialog, enum wanted_path wanted,
                       struct arena *arena)
{
    static const struct view_type type = { actions,
                                           "Type where it is. A ~ stands for your home folder.",
                                           .floats = true, .draw = draw, .take_key = take_key };
    struct path_box box = { .dialog = dialog, .wanted = wanted, .field.one_line = true };
    editor_set(&box.field, dialog->answer != NULL ? dialog->answer : "");
    view_run(app, &box.view, &type);
    dialog->answer = arena_text(arena, slice_trim(buf_slice(&box.field.text)));
    editor_free(&box.field);
    arena_free(&box.listing);
    if (!box.accepted || dialog->answer[0] == '\0')
        return NULL;
    return dialog_path(dialog->answer, arena);
}

const char *dialog_ask_path(struct app *app, struct dialog *dialog, struct arena *arena)
{
    return ask(app, dialog, ANY_PATH, arena);
}

const char *dialog_ask_folder(struct app *app, struct dialog *dialog, struct arena *arena)
{
    return ask(app, dialog, A_FOLDER, arena);
}

const char *dialog_ask_file(struct app *app, struct dialog *dialog, struct arena *arena)
{
    return ask(app, dialog, A_FILE, arena);
}
