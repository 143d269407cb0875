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

static bool keep_details(struct invocation *call, const Pb__Draft *draft, Pb__EditDraft *edit,
                         struct error *err)
{
    struct string_list unwanted = option_all(call, "remove");
    for (size_t i = 0; i < draft->n_details; i++) {
        bool keep = true;
        for (size_t j = 0; j < unwanted.count; j++)
            keep &= strcasecmp(unwanted.items[j], draft->details[i]->value) != 0;
        if (keep)
            ARENA_PUSH(call->arena, edit->details, edit->n_details, draft->details[i]);
    }
    return draft->n_details - edit->n_details >= unwanted.count ||
           fail(err, ERR_NOT_FOUND,
                "The draft has no such detail. Their values are in: airlock drafts --json");
}

static const char *level_name(Pb__Level level)
{
    if (level == PB__LEVEL__BRIEF)
        return "brief";
    return "prose";
}

/* What an edit keeps if it is given no new text. */
static const char *editable_text(const Pb__Draft *draft)
{
    if (draft->level == PB__LEVEL__BRIEF)
        return draft->request;
    return draft->text;
}

static bool run_edit(struct invocation *call, struct error *err)
{
    Pb__EditDraft edit = PB__EDIT_DRAFT__INIT;
    edit.draft = option(call, "edit");
    Pb__Reply *reply = client_call(call->client, REQUEST(SHOW_DRAFT, show_draft, ID(edit.draft)),
                                   call->arena, err);
    if (reply == NULL)
        return false;
    const Pb__Draft *draft = reply->draft;
    const char *level = option(call, "level");
    if (level != NULL && strcmp(level, level_name(draft->level)) != 0)
        return wrong_usage(call, err,
                           "An edit keeps the draft's level. For the other level, make a new draft "
                           "with --from.");
    if (!keep_details(call, draft, &edit, err))
        return false;
    edit.text = call->args[0];
    if (edit.text == NULL)
        edit.text = editable_text(draft);
    struct string_list added = option_all(call, "add");
    if (added.count > 0 && draft->level != PB__LEVEL__BRIEF)
        return wrong_usage(call, err, "Only a brief has details. For prose, give the new text.");
    for (size_t i = 0; i < added.count; i++)
        if (!add_detail(call, added.items[i], &edit, err))
            return false;
    return print_new_draft(call, REQUEST(EDIT_DRAFT, edit_draft, &edit), err);
}

/* Without --level, a file gives prose and a conversation gives a brief. */
static Pb__Level level_wanted(struct invocation *call)
{
    const char *level = option(call, "level");
    if (level == NULL && option(call, "file") != NULL)
        return PB__LEVEL__PROSE;
    if (level != NULL && strcmp(level, "prose") == 0)
        return PB__LEVEL__PROSE;
    return PB__LEVEL__BRIEF;
}

static bool run_new(struct invocation *call, struct error *err)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = level_wanted(call);
    const char *file = option(call, "file");
    if (file == NULL) {
        wanted.conversation = option(call, "from");
        wanted.text = call->args[0];
    } else if (!from_file(call, file, &wanted, err)) {
        return false;
    }
    return print_new_draft(call, REQUEST(MAKE_DRAFT, make_draft, &wanted), err);
}

/* Whether the words are one of the command's three forms. */
static bool is_well_formed(struct invocation *call)
{
    const char *from = option(call, "from");
    const char *file = option(call, "file");
    if (option(call, "edit") != NULL)
        return from == NULL && file == NULL;
    if (option(call, "add") != NULL || option(call, "remove") != NULL)
        return false;
    if (file != NULL)
        return from == NULL && call->arg_count == 0;
    return from != NULL && from[0] != '\0' && call->arg_count == 1;
}

bool draft_command(struct invocation *call, struct error *err)
{
    if (!is_well_formed(call))
        return wrong_usage(call, err, "Give --from LOCAL_ID and a request, or --file, or --edit.");
    const char *level = option(call, "level");
    if (level != NULL && strcmp(level, "brief") != 0 && strcmp(level, "prose") != 0)
        return wrong_usage(call, err, "The level is brief or prose.");
    if (option(call, "edit") != NULL)
        return run_edit(call, err);
    return run_new(call, err);
}
