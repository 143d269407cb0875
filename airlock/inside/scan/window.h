/* The last few letters of a text, hashed as they go by. Both a draft and the files pass through it,
 * a letter at a time, so it is inline. */
#ifndef AIRLOCK_WINDOW_H
#define AIRLOCK_WINDOW_H

#include "airlock/inside/common/ascii.h"
#include "base/utf8.h"
#include "schemas/never_send_list.h"

enum { WINDOW_MAX = 32 };
#define WINDOW_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

struct window {
    uint64_t hash, leaving; /* the latter is the multiplier to the power of `width` */
    int32_t letters[WINDOW_MAX];
    size_t width, next;
};

static inline struct window window_of(size_t width)
{
    struct window window = { .leaving = 1, .width = width };
    for (size_t i = 0; i < width; i++)
        window.leaving *= WINDOW_MULTIPLIER;
    return window;
}

/* The hash is a sum of each letter times a power of the multiplier, so the oldest can be taken out
 * again in one step, however wide the window is. */
static inline uint64_t window_add(struct window *window, int32_t letter)
{
    uint64_t old = (uint64_t)window->letters[window->next];
    window->letters[window->next] = letter;
    window->next++;
    if (window->next == window->width)
        window->next = 0;
    window->hash = (window->hash + (uint64_t)letter - old * window->leaving) * WINDOW_MULTIPLIER;
    return window->hash;
}

static inline bool letter_is_digit(int32_t letter)
{
    return letter >= '0' && letter <= '9';
}

/* Takes one character off `rest`, and gives what letter_folded() does. ASCII takes no call. */
static inline int32_t letter_next(struct slice *rest)
{
    int32_t byte = (unsigned char)*rest->ptr;
    if (byte >= ASCII_END)
        return letter_folded(utf8_next(rest));
    rest->ptr++;
    rest->len--;
    int32_t small = byte | ('a' - 'A'); /* the two cases differ in this one bit */
    if (small >= 'a' && small <= 'z')
        return small;
    return letter_is_digit(byte) ? byte : 0;
}

/* Whether it belongs to a script that puts no spaces between words. */
static inline bool letter_is_unspaced(int32_t letter)
{
    bool is_thai_or_lao = letter >= 0x0E00 && letter <= 0x0EFF;
    bool is_east_asian = letter >= 0x3040 && letter <= 0xD7A3; /* from kana to Hangul */
    return is_thai_or_lao || is_east_asian;
}

#endif
