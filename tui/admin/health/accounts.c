/* How the latest fetch of each account went. It fetches nothing itself. */
#include "ipc/accounts.h"

#include "tui/admin/health/health.h"

static void check_account(struct health *health, const char *name)
{
    struct error err;
    if (account_load(name, health->arena, &err) == NULL) {
        health_add_error(health, "accounts", "", &err);
        return;
    }
    const Pb__FetchState *state = account_state(name, health->arena);
    struct health_check check = { "accounts", .words = "An account's latest fetch went well.",
                                  .detail = name };
    if (state->problem != FETCH_PROBLEM(NO_PROBLEM)) {
        check.state = HEALTH_WARNING;
        check.words = "An account is not up to date.";
        check.fix = account_trouble(state, health->arena);
        if (state->detail[0] != '\0')
            check.detail = arena_printf(health->arena, "%s: %s", name, state->detail);
    } else if (state->fetched == 0) {
        check.state = HEALTH_WARNING;
        check.words = "An account has not been fetched yet.";
        check.fix = "Fetch it now with: airlock accounts sync";
    }
    health_add(health, check);
}

void health_accounts(struct health *health)
{
    struct string_list names = account_names(health->arena);
    for (size_t i = 0; i < names.count; i++)
        check_account(health, names.items[i]);
}
