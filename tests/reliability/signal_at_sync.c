/* Preloaded, this sends the process the signal $SIGNAL in place of its fsync() numbered $AT_SYNC.
 * Each file and folder is synced between being written and being moved, and again after that. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int fsync(int descriptor) {
  static int syncs;
  (void)descriptor;
  if (syncs++ == (int)strtol(getenv("AT_SYNC"), NULL, 10))
    raise((int)strtol(getenv("SIGNAL"), NULL, 10));
  return 0;
}
