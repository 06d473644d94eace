#ifndef TEXTMILL_VERSION_H_
#define TEXTMILL_VERSION_H_

#include "textmill/export.h"

namespace textmill {

// The version of the library that is running, as "major.minor.patch".
TEXTMILL_API const char* Version();

}  // namespace textmill

#endif  // TEXTMILL_VERSION_H_
