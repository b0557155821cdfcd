// Preloaded into the sidecar: while the file named by CLOCK_AHEAD_WHILE exists, the system's clock
// is two days ahead.
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *time) {
    int result = syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_REALTIME && access(getenv("CLOCK_AHEAD_WHILE"), F_OK) == 0) {
        time->tv_sec += 2 * 24 * 60 * 60;
    }
    return result;
}
