#include "tui/kit/keyboard.h"

#include <curses.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { SEQUENCE_MAX = 16, DELETE = 127 };

static unsigned char bytes[4096];
static size_t start, end; /* of those that have not been taken */
static int put_back = ERR;

static bool read_more(int ms)
{
    size_t waiting = end - start;
    memmove(bytes, bytes + start, waiting);
    explicit_bzero(bytes + waiting, start); /* it may have been a password */
    start = 0;
    end = waiting;
    struct pollfd keys = { .fd = STDIN_FILENO, .events = POLLIN };
    int ready = poll(&keys, 1, ms);
    while (ready < 0 && errno == EINTR)
        ready = poll(&keys, 1, ms);
    if (ready <= 0)
        return false;
    ssize_t got = read(STDIN_FILENO, bytes + end, sizeof bytes - end);
    if (got <= 0)
        return false;
    end += (size_t)got;
    return true;
}

/* Takes the sequence of a key that curses knows. 0 if none starts here. */
static int take_sequence(void)
{
    char sequence[SEQUENCE_MAX + 1] = "";
    for (size_t len = 1; len <= SEQUENCE_MAX; len++) {
        if (end - start < len && !read_more(SEQUENCE_MS))
            return 0;
        sequence[len - 1] = (char)bytes[start + len - 1];
        if (sequence[len - 1] == '\0')
            return 0;
        int code = key_defined(sequence); /* ERR while it is only the start of one */
        if (code > 0)
            start += len;
        if (code != ERR)
            return code;
    }
    return 0;
}

int keyboard_next(int ms)
{
    int code = put_back;
    put_back = ERR;
    if (code != ERR)
        return code;
    if (start == end && !read_more(ms))
        return ERR;
    bool is_control = bytes[start] < ' ' || bytes[start] == DELETE;
    code = is_control ? take_sequence() : 0;
    if (code != 0)
        return code;
    start++;
    return bytes[start - 1];
}

void keyboard_put_back(int code)
{
    put_back = code;
}

void keyboard_forget(void)
{
    explicit_bzero(bytes, sizeof bytes);
    start = 0;
    end = 0;
    put_back = ERR;
}
