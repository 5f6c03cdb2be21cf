// Decides when long work should take the GIL and look for Ctrl-C.
#include "binding.h"

#include <time.h>

enum { WORK_BETWEEN_CLOCK_READINGS = 1 << 17, POLLS_A_SECOND = 20 };

static double wall_seconds(void)
{
#ifdef _WIN32
    return (double)clock() / CLOCKS_PER_SEC; // there it is wall time
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
#endif
}

// Taking the GIL can mean a wait of milliseconds, and even reading the clock is not free.
bool sd_poll_due(sd_pacer *pacer, int64_t work)
{
    pacer->work += work;
    if (pacer->work < WORK_BETWEEN_CLOCK_READINGS) {
        return false;
    }
    pacer->work = 0;
    const double now = wall_seconds();
    if (now >= pacer->last_poll && now - pacer->last_poll < 1.0 / POLLS_A_SECOND) {
        return false;
    }
    pacer->last_poll = now;
    return true;
}

sd_pacer sd_start_pacer(void) { return (sd_pacer){.last_poll = wall_seconds()}; }
