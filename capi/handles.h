// The handles that several modules take.
#ifndef TEXTMILL_CAPI_HANDLES_H_
#define TEXTMILL_CAPI_HANDLES_H_

#include "handle_kind.h"
#include "textmill/cleaner.h"
#include "textmill/dataset.h"
#include "textmill/encoder.h"
#include "textmill/loader.h"
#include "textmill/tokenizer.h"

struct textmill_tokenizer : textmill::capi::HandleOf<textmill::capi::HandleKind::kTokenizer> {
  textmill::Tokenizer value;
};

struct textmill_encoder : textmill::capi::HandleOf<textmill::capi::HandleKind::kEncoder> {
  textmill::Encoder value;
};

struct textmill_cleaner : textmill::capi::HandleOf<textmill::capi::HandleKind::kCleaner> {
  textmill::Cleaner value;
};

struct textmill_dataset : textmill::capi::HandleOf<textmill::capi::HandleKind::kDataset> {
  textmill::Dataset value;
};

struct textmill_loader : textmill::capi::HandleOf<textmill::capi::HandleKind::kLoader> {
  textmill::Loader value;
};

#endif  // TEXTMILL_CAPI_HANDLES_H_
