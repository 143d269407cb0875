#include "tui/kit/quoted.h"

void print_quoted(const struct invocation *call, const char *label, const char *untrusted_text)
{
    struct slice rest = slice_of(untrusted_text);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        say(call, "%-9s | %.*s\n", label, (int)line.len, line.ptr);
        label = "";
    }
}
