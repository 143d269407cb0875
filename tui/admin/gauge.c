#include "tui/admin/gauge.h"

#include <stdio.h>
#include <unistd.h>

void gauge_end(struct gauge *gauge)
{
    if (gauge->label != NULL && isatty(STDERR_FILENO))
        fputc('\n', stderr);
    gauge->label = NULL;
}

static int percent_of(uint64_t done, uint64_t total)
{
    if (done == 0)
        return 0;
    if (done >= total)
        return 100;
    return (int)(done * 100 / total);
}

void gauge_show(struct gauge *gauge, const char *label, uint64_t done, uint64_t total)
{
    bool terminal = isatty(STDERR_FILENO);
    int percent = percent_of(done, total);
    if (!terminal)
        percent -= percent % 10; /* each step takes a line there, so there are only ten */
    if (gauge->call->json)
        return;
    if (label == gauge->label && percent <= gauge->shown)
        return;
    if (label != gauge->label)
        gauge_end(gauge);
    *gauge = (struct gauge){ gauge->call, label, percent };
    fprintf(stderr, "%s%s...", terminal ? "\r" : "", label);
    if (percent > 0)
        fprintf(stderr, " %d%%", percent);
    if (!terminal)
        fputc('\n', stderr);
}
