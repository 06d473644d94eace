#include "tokenize/decoder.h"

#include <unicode/utf8.h>

#include <bit>
#include <cstring>
#include <memory>

#include "core/status.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill::tokenize {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
constexpr size_t kCopyBytes = 16;  // Short tokens are copied at this fixed size.

// How many bytes at the end are the start of a character.
size_t UnfinishedTail(std::string_view bytes) {
  if (bytes.empty()) return 0;
  const size_t start = CharStartAtOrBefore(bytes, bytes.size() - 1);
  const size_t wanted = std::countl_one(static_cast<uint8_t>(bytes[start]));
  return wanted <= 4 && bytes.size() - start < wanted ? bytes.size() - start : 0;
}

}  // namespace

// What each id gives when it is not the first.
struct Decoder::Surfaces {
  struct Entry {
    size_t begin = 0;
    uint32_t size = 0;
    bool known = false;
    bool special = false;
    bool raw_bytes = false;
  };

  std::vector<Entry> entries;
  std::string texts;
};

void ReplaceAll(std::string& text, std::string_view from, std::string_view to) {
  size_t found = text.find(from);
  if (found == std::string::npos) return;
  std::string result;
  size_t copied = 0;
  for (; found != std::string::npos; found = text.find(from, copied)) {
    result.append(text, copied, found - copied).append(to);
    copied = found + from.size();
  }
  text = result.append(text, copied);
}

DecoderSteps::TokenStep WordPieceStep(std::string continuation, bool cleanup) {
  return [continuation = std::move(continuation), cleanup](std::string& token, bool first) {
    static constexpr std::pair<std::string_view, std::string_view> kCleanups[] = {
        {" .", "."},   {" ?", "?"},     {" !", "!"},    {" ,", ","},
        {" ' ", "'"},  {" n't", "n't"}, {" 'm", "'m"},  {" do not", " don't"},
        {" 's", "'s"}, {" 've", "'ve"}, {" 're", "'re"}};
    if (!first)
      token = token.starts_with(continuation) ? token.substr(continuation.size()) : " " + token;
    if (!cleanup) return;
    for (const auto& [from, to] : kCleanups) ReplaceAll(token, from, to);
  };
}

DecoderSteps::TokenStep SpaceBetweenStep() {
  return [](std::string& token, bool first) { token.insert(0, !first, ' '); };
}

DecoderSteps::TokenStep MetaspaceStep(std::string mark, bool added_in_front) {
  return [mark = std::move(mark), added_in_front](std::string& token, bool first) {
    ReplaceAll(token, mark, first && added_in_front ? "" : " ");
  };
}

Decoder::~Decoder() { delete surfaces_.load(); }

bool Decoder::Rewrite(std::string& token, bool first) const {
  for (const DecoderSteps::TokenStep& step : steps_.token_steps) step(token, first);
  if (steps_.bytes == DecoderSteps::Bytes::kByteLevel) {
    token = BytesOfCharacters(token).value_or(token);
    return true;
  }
  const std::optional<char> byte = ByteOfToken(token);
  if (!byte || steps_.bytes == DecoderSteps::Bytes::kNone) return false;
  token.assign(1, *byte);
  return true;
}

const Decoder::Surfaces& Decoder::SurfacesOf(const Tokenizer::Impl& tokenizer) const {
  const Surfaces* existing = surfaces_.load(std::memory_order_acquire);
  if (existing != nullptr) return *existing;
  auto built = std::make_unique<Surfaces>();
  built->entries.resize(tokenizer.info.vocab_size);
  std::string token;
  for (size_t id = 0; id < built->entries.size(); ++id) {
    const std::optional<std::string_view> text = tokenizer.TextOf(static_cast<int64_t>(id));
    if (!text) continue;
    const bool raw_bytes = Rewrite(token.assign(*text), false);
    built->entries[id] = {built->texts.size(), static_cast<uint32_t>(token.size()), true, false,
                          raw_bytes};
    built->texts += token;
  }
  built->texts.append(kCopyBytes, '\0');
  for (const int32_t id : steps_.special_ids) built->entries[id].special = true;
  // Threads may race to build it. A lock could be left held by a fork.
  return surfaces_.compare_exchange_strong(existing, built.get()) ? *built.release() : *existing;
}

std::string Decoder::Repaired(std::string_view bytes) const {
  if (steps_.bytes == DecoderSteps::Bytes::kSentencePiece) return ReplaceInvalidUtf8(bytes);
  std::string out;
  if (steps_.bytes == DecoderSteps::Bytes::kFallback) {
    for (size_t count = 0; count < bytes.size(); ++count) out += kReplacement;
  } else {
    for (size_t offset = 0; offset < bytes.size();) {
      UChar32 c = 0;
      // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): ICU's macro.
      U8_NEXT_OR_FFFD(reinterpret_cast<const uint8_t*>(bytes.data()), offset, bytes.size(), c);
      AppendUtf8(c, out);
    }
  }
  return out;
}

absl::StatusOr<std::string> Decoder::Decode(const Tokenizer::Impl& tokenizer,
                                            std::span<const int32_t> ids,
                                            const DecodeOptions& options, bool last,
                                            internal::DecodeState& state) const {
  const Surfaces& surfaces = SurfacesOf(tokenizer);
  size_t most_bytes = state.held_bytes.size() + kCopyBytes;
  for (const int32_t& id : ids) {
    if (static_cast<uint32_t>(id) >= surfaces.entries.size() || !surfaces.entries[id].known) {
      return InvalidArgument("id ", id, " at position ", &id - ids.data(),
                             " is not in the vocabulary");
    }
    most_bytes += surfaces.entries[id].size;
  }

  // Bytes [raw_begin, size) of `text` are raw, and are checked when their run ends.
  std::string text = state.held_bytes;
  size_t size = text.size();
  size_t raw_begin = 0;
  text.resize(most_bytes);
  const auto end_raw_run = [&] {
    const std::string_view raw(&text[raw_begin], size - raw_begin);
    if (IsValidUtf8(raw)) return;
    const std::string repaired = Repaired(raw);
    text.resize(text.size() + repaired.size());
    size = raw_begin + repaired.copy(&text[raw_begin], repaired.size());
  };
  bool started = state.started;
  for (const int32_t id : ids) {
    const Surfaces::Entry& entry = surfaces.entries[id];
    const bool skipped = entry.special && options.skip_special_tokens;
    // In sentencepiece even a token that does not show ends a run of bytes.
    if (skipped && steps_.bytes != DecoderSteps::Bytes::kSentencePiece) continue;
    if (!entry.raw_bytes && raw_begin != size) end_raw_run();
    if (skipped) {
      raw_begin = size;
      continue;
    }
    if (!started) [[unlikely]] {
      std::string token(*tokenizer.TextOf(id));
      Rewrite(token, true);
      text.resize(text.size() + token.size());
      size += token.copy(&text[size], token.size());
      started = steps_.empty_tokens_start_text || !token.empty();
    } else {
      const char* surface = &surfaces.texts[entry.begin];
      std::memcpy(&text[size], surface, kCopyBytes);
      if (entry.size > kCopyBytes) std::memcpy(&text[size], surface, entry.size);
      size += entry.size;
    }
    if (!entry.raw_bytes) raw_begin = size;
  }
  const size_t held = last ? 0 : UnfinishedTail({&text[raw_begin], size - raw_begin});
  size -= held;
  std::string held_bytes = text.substr(size, held);
  end_raw_run();
  text.resize(size);

  size_t begin = 0;
  for (; state.stripped < steps_.most_strips && begin < text.size(); ++state.stripped) {
    if (!std::string_view(text).substr(begin).starts_with(steps_.strip)) {
      state.stripped = steps_.most_strips;
      break;
    }
    begin += steps_.strip.size();
  }
  text.erase(0, begin);
  state.held_bytes = std::move(held_bytes);
  state.started = started;
  return text;
}

}  // namespace textmill::tokenize
