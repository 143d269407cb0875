#include "agents/inside/index/dating.h"

int64_t dating_guess(struct slice text, const char *name, int64_t modified)
{
    (void)text;
    (void)name;
    return modified;
}
