#include "tui/admin/gauge.h"

#include <stdio.h>
#include <unistd.h>

void gauge_end(struct gauge *gauge)
{
    if (gauge->label != NULL && isatty(STDERR_FILENO))
        fputc('\n', stderr);
    gauge->label = NULL;
}

void gauge_show(struct gauge *gauge, const char *label, uint64_t done, uint64_t total)
{
    bool terminal = isatty(STDERR_FILENO);
    int percent = done == 0 ? 0 : done >= total ? 100 : (int)(done * 100 / total);
    percent -= terminal ? 0 : percent % 10;
    if (gauge->call->json || (label == gauge->label && percent <= gauge->shown))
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
