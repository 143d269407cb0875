#include <string.h>

#include "base/utf8.h"
#include "tui/kit/as_json.h"
#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

static bool from_file(struct invocation *call, const char *path, Pb__MakeDraft *wanted,
                      struct error *err)
{
    wanted->file = utf8_valid(slice_of(path)) ? path : "a file";
    wanted->text = monitor_ask_text(MONITOR(NAMED_INPUT, named_input, EMPTY), call->arena, err);
    return wanted->text != NULL;
}

static bool add_detail(struct invocation *call, const char *given, Pb__EditDraft *edit,
                       struct error *err)
{
    struct slice value = slice_of(given), name = value;
    slice_split(&value, '=', &name);
    int kind = enum_from_json_name(&pb__detail__kind__descriptor, arena_text(call->arena, name),
                                   call->arena);
    if (kind < 0 || value.len == 0)
        return wrong_usage(call, err,
                           "A detail is KIND=VALUE, where KIND is task, keyword, place, count, "
                           "money, dates, quantity or code.");
    Pb__Detail *detail = codec_new(&pb__detail__descriptor, call->arena);
    detail->kind = (Pb__Detail__Kind)kind;
    detail->value = value.ptr;
    ARENA_PUSH(call->arena, edit->details, edit->n_details, detail);
    return true;
}

static bool is_among(const char *value, struct string_list values)
{
    for (size_t i = 0; i < values.count; i++)
        if (strcasecmp(values.items[i], value) == 0)
            return true;
    return false;
}

static bool keep_details(struct invocation *call, const Pb__Draft *draft, Pb__EditDraft *edit,
                         struct error *err)
{
    struct string_list unwanted = option_all(call, "remove");
    for (size_t i = 0; i < draft->n_details; i++)
        if (!is_among(draft->details[i]->value, unwanted))
            ARENA_PUSH(call->arena, edit->details, edit->n_details, draft->details[i]);
    size_t removed = draft->n_details - edit->n_details;
    if (removed < unwanted.count)
        return fail(err, ERR_NOT_FOUND,
                    "The draft has no such detail. Their values are in: airlock drafts --json");
    return true;
}

static bool take_held_back(struct invocation *call, const Pb__Draft *draft, Pb__EditDraft *edit,
                           struct error *err)
{
    struct string_list wanted = option_all(call, "take");
    size_t taken = 0;
    for (size_t i = 0; i < draft->n_held_back; i++) {
        Pb__Detail *detail = draft->held_back[i]->detail;
        if (!is_among(detail->value, wanted))
            continue;
        ARENA_PUSH(call->arena, edit->details, edit->n_details, detail);
        taken++;
    }
    if (taken < wanted.count)
        return fail(err, ERR_NOT_FOUND,
                    "No such pick was held back. Their values are in: airlock drafts --json");
    return true;
}

static bool describe_changes(struct invocation *call, const Pb__Draft *draft, Pb__EditDraft *edit,
                             struct error *err)
{
    if (call->arg_count > 0)
        edit->text = call->args[0];
    else if (draft->level == PB__LEVEL__PROSE)
        edit->text = draft->text;
    else
        edit->text = draft->request;
    edit->allow_more = option(call, "allow-more") != NULL;
    if (!keep_details(call, draft, edit, err))
        return false;
    if (!take_held_back(call, draft, edit, err))
        return false;
    struct string_list added = option_all(call, "add");
    if (added.count > 0 && draft->level != PB__LEVEL__BRIEF)
        return wrong_usage(call, err,
                           "Only a brief has details. Give the new text, or first move it with "
                           "--level brief.");
    for (size_t i = 0; i < added.count; i++)
        if (!add_detail(call, added.items[i], edit, err))
            return false;
    return true;
}

/* The ladder, cheapest first. */
static const struct step {
    const char *name;
    Pb__EditDraft__Rung rung;
    Pb__Level level;
    bool known_only;
} ladder[] = {
    { "words", PB__EDIT_DRAFT__RUNG__WORDS, PB__LEVEL__WORDS, false },
    { "known", PB__EDIT_DRAFT__RUNG__KNOWN_WORDS, PB__LEVEL__BRIEF, true },
    { "brief", PB__EDIT_DRAFT__RUNG__ANY_WORDS, PB__LEVEL__BRIEF, false },
    { "prose", PB__EDIT_DRAFT__RUNG__PROSE, PB__LEVEL__PROSE, false },
};

static const struct step *step_named(const char *name)
{
    for (size_t i = 0; i < COUNT(ladder); i++)
        if (strcmp(ladder[i].name, name) == 0)
            return &ladder[i];
    return NULL;
}

static bool stands_on(const Pb__Draft *draft, const struct step *step)
{
    return draft->level == step->level && draft->known_only == step->known_only;
}

static bool has_editing_option(const struct invocation *call)
{
    static const char *const names[] = { "add", "remove", "take", "allow-more" };
    for (size_t i = 0; i < COUNT(names); i++)
        if (option(call, names[i]) != NULL)
            return true;
    return false;
}

/* `step` is NULL if no level was given, here and below. */
static bool run_edit(struct invocation *call, const struct step *step, struct error *err)
{
    Pb__EditDraft edit = PB__EDIT_DRAFT__INIT;
    edit.draft = option(call, "edit");
    Pb__Reply *reply = client_call(call->client, REQUEST(SHOW_DRAFT, show_draft, ID(edit.draft)),
                                   call->arena, err);
    if (reply == NULL)
        return false;
    if (step == NULL || stands_on(reply->draft, step)) {
        if (!describe_changes(call, reply->draft, &edit, err))
            return false;
    } else if (call->arg_count > 0 || has_editing_option(call)) {
        return wrong_usage(call, err,
                           "Change the level by itself. Then make other changes to the new draft.");
    } else {
        edit.rung = step->rung;
    }
    return print_new_draft(call, REQUEST(EDIT_DRAFT, edit_draft, &edit), err);
}

static bool run_new(struct invocation *call, const struct step *step, struct error *err)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.follow_up = option(call, "follow-up") != NULL;
    const char *file = option(call, "file");
    if (file == NULL) {
        wanted.level = PB__LEVEL__BRIEF;
        wanted.conversation = option(call, "from");
        wanted.text = call->args[0];
    } else {
        wanted.level = PB__LEVEL__PROSE;
        if (!from_file(call, file, &wanted, err))
            return false;
    }
    if (step != NULL) {
        wanted.level = step->level;
        wanted.known_only = step->known_only;
    }
    return print_new_draft(call, REQUEST(MAKE_DRAFT, make_draft, &wanted), err);
}

/* Whether the words are one of the command's three forms. */
static bool is_well_formed(struct invocation *call)
{
    const char *from = option(call, "from");
    const char *file = option(call, "file");
    if (option(call, "edit") != NULL)
        return from == NULL && file == NULL && option(call, "follow-up") == NULL;
    if (has_editing_option(call))
        return false;
    if (file != NULL)
        return from == NULL && call->arg_count == 0;
    return from != NULL && from[0] != '\0' && call->arg_count == 1;
}

bool draft_command(struct invocation *call, struct error *err)
{
    if (!is_well_formed(call))
        return wrong_usage(call, err, "Give --from LOCAL_ID and a request, or --file, or --edit.");
    const struct step *step = NULL;
    if (option(call, "level") != NULL) {
        step = step_named(option(call, "level"));
        if (step == NULL)
            return wrong_usage(call, err, "The level is words, known, brief or prose.");
    }
    if (option(call, "edit") != NULL)
        return run_edit(call, step, err);
    return run_new(call, step, err);
}
