// Python's strings and Arrow columns as arguments of the C ABI.
#ifndef TEXTMILL_CAPI_PYTHON_SRC_TEXTS_H_
#define TEXTMILL_CAPI_PYTHON_SRC_TEXTS_H_

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "call.h"

namespace textmill::python {

// One str as UTF-8. `name` stands for it in errors.
class Text {
 public:
  Text(nb::handle text, const char* name);
  Text(const Text&) = delete;

  textmill_text get() const { return text_; }

  template <class Function>
  textmill_status Run(Function function, textmill_error* error) const {
    return CallOnBytes(text_.size, function, error);
  }

  // Says where the str has a surrogate. Empty if it has none.
  std::string DescribeSurrogate() const;

 private:
  nb::handle source_;
  const char* name_;
  textmill_text text_;
  std::unique_ptr<char[]> long_text_;
  char short_text_[1024];
};

// An iterable of str, or an object of the Arrow PyCapsule interface.
class Texts {
 public:
  Texts() = default;
  Texts(nb::handle texts, const char* name);
  Texts(const Texts&) = delete;

  // Needs no GIL.
  const textmill_texts* Convert();

  std::string DescribeSurrogate() const;

 private:
  void TakeStrings(nb::handle texts);
  bool TakeArrow(nb::handle texts);

  const char* name_;
  textmill_texts texts_{};
  nb::object capsules_;
  nb::object strings_;  // A tuple, since another thread may change the caller's list.
  std::unique_ptr<textmill_text[]> refs_;
  std::vector<size_t> rows_to_convert_;
  std::unique_ptr<char[]> converted_;
};

// As Raise(). The library sees a surrogate as a bad byte, so this adds what it was.
template <class... Inputs>
[[noreturn]] void RaiseFor(textmill_status status, std::string message, const Inputs&... inputs) {
  if (message.contains("UTF-8")) {
    for (const std::string& place : {inputs.DescribeSurrogate()...}) {
      if (!place.empty()) message += "; " + place;
    }
  }
  Raise(status, message);
}

// As Call(), for a function that reads `inputs`.
template <class Function, class... Inputs>
void CallOn(Function function, const Inputs&... inputs) {
  textmill_error error;
  const textmill_status status = CallWithoutGil(function, &error);
  if (status != TEXTMILL_OK) RaiseFor(status, error.message, inputs...);
}

// The stream in what __arrow_c_stream__() returned.
ArrowArrayStream* StreamIn(nb::handle capsule);

}  // namespace textmill::python

#endif  // TEXTMILL_CAPI_PYTHON_SRC_TEXTS_H_
