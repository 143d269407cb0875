#include "ipc/worker_call.h"
#include "tui/admin/commands/commands.h"
#include "tui/kit/as_json.h"
#include "tui/kit/command.h"
#include "tui/kit/input.h"
#include "tui/kit/phrases.h"

bool normalize_command(struct invocation *call, struct error *err)
{
    Pb__Work work = PB__WORK__INIT;
    work.kind = PB__WORK__KIND__MAKE_PROSE;
    const char *path = call->arg_count > 0 ? call->args[0] : "-";
    work.text = input_text(path, call->arena, err);
    if (work.text == NULL)
        return false;
    Pb__Worked *worked = worker_call("bare", &work, call->arena, err);
    if (worked == NULL)
        return false;
    call->result =
        json_pack("{ss sI so so so}", "text", worked->text, "bits", (json_int_t)worked->bits,
                  "findings", findings_as_json(worked->findings, worked->n_findings), "removed",
                  removals_as_json(worked->removed, worked->n_removed), "gaps",
                  gaps_as_json(worked->gaps, worked->n_gaps));
    if (worked->text[0] != '\0')
        say(call, "%s\n", worked->text);
    for (size_t i = 0; i < worked->n_findings; i++)
        remark(call, "! %s\n", phrase_finding(worked->findings[i], call->arena));
    for (size_t i = 0; i < worked->n_gaps; i++)
        remark(call, "%s\n", phrase_gap(worked->gaps[i]));
    for (size_t i = 0; i < worked->n_removed; i++)
        remark(call, "Removed: %s\n", phrase_removal(worked->removed[i], call->arena));
    remark(call, "Hidden room: up to %s.\n", phrase_room(worked->bits, call->arena));
    return true;
}
