/* Preloaded, this sends the process the signal $SIGNAL in place of its fsync() numbered $AT_SYNC.
 * Each file and folder is synced between being written and being moved, and again after that. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int fsync(int descriptor) {
  static int syncs;
  (void)descriptor;
  if (syncs++ == atoi(getenv("AT_SYNC"))) raise(atoi(getenv("SIGNAL")));
  return 0;
}
