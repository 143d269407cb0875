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

static bool run_edit(struct invocation *call, struct error *err)
{
    Pb__EditDraft edit = PB__EDIT_DRAFT__INIT;
    edit.draft = option(call, "edit");
    Pb__Reply *reply = client_call(call->client, REQUEST(SHOW_DRAFT, show_draft, ID(edit.draft)),
                                   call->arena, err);
    if (reply == NULL || !keep_details(call, reply->draft, &edit, err))
        return false;
    bool brief = reply->draft->level == PB__LEVEL__BRIEF;
    edit.text = call->args[0] ? call->args[0] : brief ? reply->draft->request : reply->draft->text;
    struct string_list added = option_all(call, "add");
    if (added.count > 0 && !brief)
        return wrong_usage(call, err, "Only a brief has details. For prose, give the new text.");
    for (size_t i = 0; i < added.count; i++)
        if (!add_detail(call, added.items[i], &edit, err))
            return false;
    return print_new_draft(call, REQUEST(EDIT_DRAFT, edit_draft, &edit), err);
}

bool draft_command(struct invocation *call, struct error *err)
{
    const char *from = option(call, "from"), *file = option(call, "file");
    const char *level = option(call, "level") ? option(call, "level") : file ? "prose" : "brief";
    bool edit = option(call, "edit") != NULL;
    if ((from != NULL) + (file != NULL) + edit != 1 || (from != NULL && from[0] == '\0') ||
        (!edit &&
         (call->arg_count != (from != NULL) || option(call, "add") || option(call, "remove"))))
        return wrong_usage(call, err, "Give --from LOCAL_ID and a request, or --file, or --edit.");
    if (edit)
        return run_edit(call, err);
    if (strcmp(level, "brief") != 0 && strcmp(level, "prose") != 0)
        return wrong_usage(call, err, "The level is brief or prose.");
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = strcmp(level, "brief") == 0 ? PB__LEVEL__BRIEF : PB__LEVEL__PROSE;
    if (from != NULL) {
        wanted.conversation = from;
        wanted.text = call->args[0];
    }
    return (file == NULL || from_file(call, file, &wanted, err)) &&
           print_new_draft(call, REQUEST(MAKE_DRAFT, make_draft, &wanted), err);
}
