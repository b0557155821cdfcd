/* Preloaded into a sidecar: while the file named by FAIL_SYNC_WHILE exists, writes succeed but
 * nothing reaches the medium, as on a disk that is failing. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int descriptor) {
  if (access(getenv("FAIL_SYNC_WHILE"), F_OK) == 0) {
    errno = EIO;
    return -1;
  }
  return syscall(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) { return fsync(descriptor); }
