// The handles that several modules take.
#ifndef TEXTMILL_CAPI_HANDLES_H_
#define TEXTMILL_CAPI_HANDLES_H_

#include "textmill/cleaner.h"
#include "textmill/dataset.h"
#include "textmill/encoder.h"
#include "textmill/loader.h"
#include "textmill/tokenizer.h"

struct textmill_tokenizer {
  textmill::Tokenizer value;
};

struct textmill_encoder {
  textmill::Encoder value;
};

struct textmill_cleaner {
  textmill::Cleaner value;
};

struct textmill_dataset {
  textmill::Dataset value;
};

struct textmill_loader {
  textmill::Loader value;
};

#endif  // TEXTMILL_CAPI_HANDLES_H_
