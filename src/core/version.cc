#include "textmill/version.h"

namespace textmill {

const char* Version() { return TEXTMILL_VERSION; }

}  // namespace textmill
