#include <stdio.h>
#include <string.h>

#include "tui/kit/quoted.h"
#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"
#include "tui/talk/documents/parts.h"

static bool format_named(const struct invocation *call, Pb__Document__Format *format,
                         struct error *err)
{
    const ProtobufCEnumDescriptor *formats = &pb__document__format__descriptor;
    for (unsigned i = 0; i < formats->n_values; i++) {
        if (strcasecmp(formats->values[i].name, option(call, "format")) == 0) {
            *format = (Pb__Document__Format)formats->values[i].value;
            return true;
        }
    }
    return wrong_usage(call, err, "The formats are pdf, docx, eml, ics and csv.");
}

static bool set_field(struct invocation *call, struct proposal *proposal, const char *setting,
                      struct error *err)
{
    if (proposal->document->n_events > 1)
        return wrong_usage(call, err, "That has several events. Correct them in the chat.");
    struct parts parts = parts_of(proposal);
    for (size_t i = 0; i < parts.count; i++) {
        const char *start = arena_printf(call->arena, "%s=", parts.items[i].name);
        if (slice_starts(slice_of(setting), start))
            return part_correct(proposal, &parts.items[i], setting + strlen(start), err);
    }
    return wrong_usage(call, err,
                       "After --set, give FIELD=VALUE. An event has title, start, end, place and "
                       "description, and a reply has subject and body.");
}

static bool apply_options(struct invocation *call, struct proposal *proposal, struct error *err)
{
    struct string_list settings = option_all(call, "set");
    for (size_t i = 0; i < settings.count; i++)
        if (!set_field(call, proposal, settings.items[i], err))
            return false;
    struct string_list recipients = option_all(call, "to");
    if (recipients.count == 0)
        return true;
    if (recipients.count > 1 || proposal->document->reply == NULL)
        return wrong_usage(call, err, "--to names the one recipient of --format eml.");
    return set_field(call, proposal, arena_printf(call->arena, "to=%s", recipients.items[0]), err);
}

/* Prints them, and gives them as JSON. */
static json_t *show_fields(const struct invocation *call, const struct proposal *proposal)
{
    json_t *fields = json_array();
    struct parts parts = parts_of(proposal);
    for (size_t i = 0; i < parts.count; i++) {
        const struct part *part = &parts.items[i];
        print_quoted(call, part->label, part->shown);
        json_array_append_new(fields,
                              json_pack("{ss ss}", "name", part->name, "value", part->value));
    }
    return fields;
}

static json_t *show_remarks(const struct invocation *call, const struct proposal *proposal)
{
    json_t *lines = json_array();
    struct string_list remarks = parts_warnings(proposal);
    struct string_list others = parts_remarks(proposal);
    for (size_t i = 0; i < others.count; i++)
        ARENA_PUSH(call->arena, remarks.items, remarks.count, others.items[i]);
    ARENA_PUSH(call->arena, remarks.items, remarks.count, DOCUMENT_WARNING);
    for (size_t i = 0; i < remarks.count; i++) {
        remark_quoted(call, (struct margin){ "· ", "  | " }, remarks.items[i]);
        json_array_append_new(lines, json_string(remarks.items[i]));
    }
    return lines;
}

/* A program that runs the command cannot be asked, and so goes on. */
static bool person_agrees(const struct invocation *call, struct error *err)
{
    if (!is_attended(call))
        return true;
    char answer[64] = "";
    remark(call, "Save it? [y/N] ");
    if (fgets(answer, sizeof answer, stdin) != NULL && (answer[0] == 'y' || answer[0] == 'Y'))
        return true;
    return fail(err, ERR_CANCELLED,
                "Nothing was saved. To correct a field, use --set FIELD=VALUE.");
}

static bool save_document(struct invocation *call, struct error *err)
{
    Pb__Document__Format format;
    if (!format_named(call, &format, err))
        return false;
    struct proposal proposal = { .arena = call->arena, .conversation = call->args[0] };
    if (!proposal_make(&proposal, call->client, option(call, "file"), format, err))
        return false;
    if (!apply_options(call, &proposal, err))
        return false;
    json_t *fields = show_fields(call, &proposal);
    json_t *remarks = show_remarks(call, &proposal);
    call->result = json_pack("{so so}", "fields", fields, "remarks", remarks);
    if (!proposal_check(&proposal, err) || !person_agrees(call, err))
        return false;
    struct saved saved = { .asker.call = call };
    if (!outbox_save_document(&proposal, &saved, err))
        return false;
    json_t *shown = call->result;
    print_saved(call, saved);
    json_object_update_new(call->result, shown);
    remark(call, "%s\n", format_next_step(format));
    return true;
}

bool save_command(struct invocation *call, struct error *err)
{
    if (option(call, "format") != NULL)
        return save_document(call, err);
    if (option(call, "to") != NULL || option(call, "set") != NULL)
        return wrong_usage(call, err, "--to and --set are for a document. Give its --format.");
    struct saved saved = { .asker.call = call };
    if (!outbox_save(call->client, call->args[0], option(call, "file"), &saved, call->arena, err))
        return false;
    print_saved(call, saved);
    return true;
}
