/* Loaded into a test's router, this puts its date $SECONDS_LATER ahead. libfaketime would do, but
 * it hangs under the sanitizers. */
#include <stdlib.h>
#include <time.h>

time_t time(time_t *timer)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *later = getenv("SECONDS_LATER");
    if (later != NULL)
        now.tv_sec += strtol(later, NULL, 10);
    if (timer != NULL)
        *timer = now.tv_sec;
    return now.tv_sec;
}
