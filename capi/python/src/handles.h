// Owners of the C ABI's handles.
#ifndef TEXTMILL_CAPI_PYTHON_SRC_HANDLES_H_
#define TEXTMILL_CAPI_PYTHON_SRC_HANDLES_H_

#include <nanobind/ndarray.h>

#include <mutex>
#include <utility>

#include "call.h"

namespace textmill::python {

template <class T, void (*kFree)(T*)>
class Handle {
 public:
  Handle() = default;
  Handle(Handle&& other) noexcept : pointer_(std::exchange(other.pointer_, nullptr)) {}
  ~Handle() {
    if (pointer_ != nullptr) kFree(pointer_);
  }

  T* get() const { return pointer_; }
  T** out() { return &pointer_; }

 private:
  T* pointer_ = nullptr;
};

// For a handle that serves one thread at a time. Lock it only without the GIL.
template <class T, void (*kFree)(T*)>
class ExclusiveHandle : public Handle<T, kFree> {
 public:
  ExclusiveHandle() = default;
  ExclusiveHandle(ExclusiveHandle&& other) noexcept : Handle<T, kFree>(std::move(other)) {}

  [[nodiscard]] std::unique_lock<std::mutex> Lock() { return std::unique_lock(mutex_); }

 private:
  std::mutex mutex_;
};

// Releasing an Arrow stream may wait for threads of its producer that need the GIL.
template <class T, void (*kFree)(T*)>
void FreeWithoutGil(T* pointer) {
  const WithoutGil released;
  kFree(pointer);
}

using Batch = Handle<textmill_batch, textmill_batch_free>;
using Tokenizer = Handle<textmill_tokenizer, textmill_tokenizer_free>;
using Decoder = ExclusiveHandle<textmill_decoder, textmill_decoder_free>;
using Encoder = Handle<textmill_encoder, textmill_encoder_free>;
using Chunker = Handle<textmill_chunker, textmill_chunker_free>;
using Cleaner = Handle<textmill_cleaner, textmill_cleaner_free>;
using Dataset = Handle<textmill_dataset, FreeWithoutGil<textmill_dataset, textmill_dataset_free>>;
using Reader =
    ExclusiveHandle<textmill_reader, FreeWithoutGil<textmill_reader, textmill_reader_free>>;
using Loader = Handle<textmill_loader, FreeWithoutGil<textmill_loader, textmill_loader_free>>;
using Epoch = ExclusiveHandle<textmill_epoch, FreeWithoutGil<textmill_epoch, textmill_epoch_free>>;

// As Call(), for `function(out, error)` that gives a handle.
template <class Owner, class Function>
Owner CallFor(Function function) {
  Owner result;
  Call([&](textmill_error* error) { return function(result.out(), error); });
  return result;
}

// NULL for None.
template <class Owner>
auto GetIfAny(const Owner* owner) {
  return owner == nullptr ? nullptr : owner->get();
}

template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Empty for None.
inline textmill_int64s View(const Vector<int64_t>& numbers) {
  return numbers.is_valid() ? textmill_int64s{numbers.data(), numbers.size()} : textmill_int64s{};
}

// Binds a function of the C ABI that builds a tokenizer from a path or bytes, and options.
template <auto kBuild>
Tokenizer BuildTokenizer(const nb::bytes& source, const nb::bytes& options) {
  return CallFor<Tokenizer>(
      [&](auto out, auto error) { return kBuild(View(source), View(options), out, error); });
}

}  // namespace textmill::python

#endif  // TEXTMILL_CAPI_PYTHON_SRC_HANDLES_H_
