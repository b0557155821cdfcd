// Preloaded into the binary: the system's clock is CLOCK_BEHIND seconds behind.
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *time) {
    long behind = clock == CLOCK_REALTIME ? atol(getenv("CLOCK_BEHIND")) : 0;
    int result = syscall(SYS_clock_gettime, clock, time);
    time->tv_sec -= behind;
    return result;
}
