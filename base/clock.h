#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>

/* Milliseconds on a clock that never steps, for deadlines. */
int64_t clock_ms(void);
/* Milliseconds until a deadline, in the form that poll() takes. INT64_MAX means never. */
int clock_until(int64_t deadline_ms);
void clock_sleep(int ms);

#endif
