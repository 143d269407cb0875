/* Allocation that ends the process when memory runs out, so that no caller checks for NULL. */
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void out_of_memory(void)
{
    fputs("airlock: Out of memory. Close something and try again.\n", stderr);
    _Exit(1);
}

static void *checked(void *memory)
{
    if (memory == NULL)
        out_of_memory();
    return memory;
}

/* Asked for no bytes, the C library may give NULL, which would look like a failure. */
static size_t at_least_one(size_t number)
{
    if (number == 0)
        return 1;
    return number;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(at_least_one(count), at_least_one(size)));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
    return checked(reallocarray(old, at_least_one(count), at_least_one(size)));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int len = vasprintf(&text, format, args);
    va_end(args);
    if (len < 0)
        out_of_memory();
    return text;
}
