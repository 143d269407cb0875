#include "airlock/inside/common/ascii.h"

#include <ctype.h>

bool is_ascii(struct slice text)
{
    uint8_t bits = 0;
    for (size_t i = 0; i < text.len; i++)
        bits |= (uint8_t)text.ptr[i];
    return bits < ASCII_END;
}

size_t count_digits(struct slice text)
{
    size_t digits = 0;
    for (size_t i = 0; i < text.len; i++)
        if (isdigit((unsigned char)text.ptr[i]))
            digits++;
    return digits;
}

struct slice take_ascii_letters(struct slice *rest)
{
    struct slice run = { rest->ptr, 0 };
    while (run.len < rest->len && isalpha((unsigned char)run.ptr[run.len]))
        run.len++;
    *rest = (struct slice){ rest->ptr + run.len, rest->len - run.len };
    return run;
}

void put_small(struct buf *out, struct slice text)
{
    char *room = buf_reserve(out, text.len);
    for (size_t i = 0; i < text.len; i++)
        room[i] = (char)tolower((unsigned char)text.ptr[i]);
    buf_commit(out, text.len);
}
