// Every handle starts with its kind, for callers whose compiler does not check types.
#ifndef TEXTMILL_CAPI_HANDLE_KIND_H_
#define TEXTMILL_CAPI_HANDLE_KIND_H_

#include <cstdint>

namespace textmill::capi {

// Numbers rather than addresses, since a handle may come from another shared object. No pointer or
// small number has their value.
enum class HandleKind : uint64_t {
  kBatch = 0x746D'696C'6C00'0000,
  kBatcher,
  kChunker,
  kCleaner,
  kCorpus,
  kDataset,
  kDecoder,
  kDiacriticsEncoder,
  kEncoder,
  kEpoch,
  kLoader,
  kLogits,
  kPredictions,
  kProfile,
  kReader,
  kTokenizer,
  kVocabulary,
};

template <HandleKind Kind>
struct HandleOf {
  static constexpr HandleKind kKind = Kind;
  HandleKind kind = Kind;
};

// False for a null pointer, and for what is not a handle's type.
template <class T>
bool IsOfAnotherKind(const T& argument) {
  if constexpr (requires { argument->kKind; }) {
    return argument != nullptr && argument->kind != argument->kKind;
  } else {
    return false;
  }
}

template <class Handle>
void FreeHandle(Handle* handle) {
  if (!IsOfAnotherKind(handle)) delete handle;
}

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_HANDLE_KIND_H_
