#include "tui/talk/request_box.h"

#include "tui/kit/editor.h"

enum { FIELD_ROWS = 8, FRAME_ROWS = 2 };

struct request_box {
    struct view view;
    struct web_request *request;
    struct editor field;
    bool untouched; /* the field holds an offer that typing replaces */
    bool replaced;  /* nothing is left of what it held at first */
    bool accepted;
};

static const char *explanation(Pb__Level level)
{
    if (level == PB__LEVEL__PROSE)
        return "What should the plan be for?\n" WARNING "Local's words go out to the web" PLAIN
               ", and they can hide far more than a few picked details can.\n"
               "You check the whole message first.";
    return "What should the web find out?\n" WARNING "These words go out to the web" PLAIN
           ", with a few details that Local picks.\nYou check the whole message first.";
}

static struct rows rows_below(const struct request_box *box, int width, struct arena *frame)
{
    const struct web_request *request = box->request;
    struct rows rows = { 0 };
    if (box->untouched) {
        const char *hint = arena_printf(
            frame, DIM "%s Type to replace it, or press → to change it.", request->offered_as);
        rows_wrap(&rows, frame, NO_MARGIN, hint, width);
    }
    if (!request->can_follow_up)
        return rows;
    const char *topic = BOLD "Afresh:" PLAIN " the web gets only this message.";
    if (request->follow_up)
        topic = BOLD "A follow-up:" PLAIN " the web also gets its earlier messages on this topic.";
    rows_add(&rows, frame, "%s", "");
    rows_wrap(&rows, frame, NO_MARGIN, topic, width);
    return rows;
}

/* From the top: the explanation, a gap, the field, and remarks. If room is short, the explanation
 * is cut. */
static void draw(struct view *view, struct area screen)
{
    struct request_box *box = (struct request_box *)view;
    struct arena *frame = &view->app->frame;
    int width = smaller(POPUP_COLUMNS, screen.width) - 4;
    struct rows above = { 0 };
    rows_wrap(&above, frame, NO_MARGIN, explanation(box->request->level), width);
    struct rows below = rows_below(box, width, frame);

    int room = screen.height - FRAME_ROWS - 1 - (int)below.count;
    int most_field_rows = smaller(FIELD_ROWS, larger(2, room - (int)above.count));
    int field_height = editor_height(&box->field, width - 2, most_field_rows);
    int above_height = smaller((int)above.count, room - field_height);
    int height = FRAME_ROWS + above_height + 1 + field_height + (int)below.count;

    struct area in = draw_popup(screen, height, WARNING, "Ask the web", "");
    draw_rows((struct area){ in.y, in.x, above_height, in.width }, above, 0);
    int field_y = in.y + above_height + 1;
    draw_text(field_y, in.x, 1, BOLD ">");
    editor_draw(&box->field, (struct area){ field_y, in.x + 2, field_height, in.width - 2 });
    draw_rows((struct area){ field_y + field_height, in.x, (int)below.count, in.width }, below, 0);
}

static bool take_key(struct view *view, const struct key *key)
{
    struct request_box *box = (struct request_box *)view;
    if (box->untouched && (key_is_text(key->code) || key->code == K_PASTE)) {
        editor_set(&box->field, "");
        box->replaced = true;
    }
    if (!editor_key(&box->field, key))
        return false;
    box->untouched = false;
    if (box->field.text.len == 0)
        box->replaced = true;
    if (key->code == CONTROL('Y')) /* which may have brought it back */
        box->replaced = false;
    return true;
}

static void accept_request(struct view *view)
{
    struct request_box *box = (struct request_box *)view;
    if (slice_trim(buf_slice(&box->field.text)).len == 0) {
        app_notice(view->app, "Say what the web should find out, or go back with Esc.");
        return;
    }
    box->accepted = true;
    view_close(view);
}

static void lend_field(struct view *view)
{
    struct request_box *box = (struct request_box *)view;
    box->untouched = false;
    editor_lend(&box->field, view->app);
}

static void switch_topic(struct view *view)
{
    struct web_request *request = ((struct request_box *)view)->request;
    request->follow_up = !request->follow_up;
}

static bool follows_up(const struct view *view)
{
    return ((const struct request_box *)view)->request->follow_up;
}

static bool could_follow_up(const struct view *view)
{
    const struct web_request *request = ((const struct request_box *)view)->request;
    return request->can_follow_up && !request->follow_up;
}

static const struct action actions[] = {
    { K_ENTER, NULL, "OK", "Go on", accept_request, NULL },
    { K_ESCAPE, NULL, "Back", "Go back", view_close, NULL },
    { K_TAB, NULL, "Start afresh", "Send only this message", switch_topic, follows_up },
    { K_TAB, NULL, "Follow up", "Send the earlier ones on this topic too", switch_topic,
      could_follow_up },
    { CONTROL('X'), NULL, "Open in your editor", "Write it in your editor", lend_field, NULL },
    { 0 },
};

bool request_box_run(struct app *app, struct web_request *request, struct arena *arena)
{
    static const struct view_type type = {
        actions, "Nothing is sent from here. You check the whole message on the next screen.",
        .floats = true, .draw = draw, .take_key = take_key
    };
    struct request_box box = { .request = request, .untouched = request->offered_as != NULL };
    editor_set(&box.field, request->text);
    view_run(app, &box.view, &type);
    request->text = arena_text(arena, slice_trim(buf_slice(&box.field.text)));
    if (box.replaced)
        request->suggested = false;
    editor_free(&box.field);
    return box.accepted;
}
