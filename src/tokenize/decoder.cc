#include "tokenize/decoder.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "core/status.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill::tokenize {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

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
  struct alignas(16) Entry {
    static constexpr size_t kMostBytes = 14;
    enum Flag : uint8_t { kUnknown = 1, kLong = 2, kSpecial = 4, kRawBytes = 8 };

    char text[kMostBytes] = {};  // If it is longer, its index in long_texts.
    uint8_t size = 0;
    uint8_t flags = kUnknown;
  };

  void Set(size_t id, std::string_view text, bool raw_bytes) {
    Entry& entry = entries[id];
    entry.flags = raw_bytes ? Entry::kRawBytes : 0;
    if (text.size() <= Entry::kMostBytes) {
      entry.size = text.copy(entry.text, text.size());
      return;
    }
    entry.flags |= Entry::kLong;
    const size_t index = long_texts.size();
    std::memcpy(entry.text, &index, sizeof(index));
    long_texts.emplace_back(text);
  }

  std::string_view TextOf(const Entry& entry) const {
    if ((entry.flags & Entry::kLong) == 0) return {entry.text, entry.size};
    size_t index = 0;
    std::memcpy(&index, entry.text, sizeof(index));
    return long_texts[index];
  }

  // Appends the texts of the first ids, while they have just these flags. Returns how many.
  size_t AppendRun(std::span<const int32_t> ids, uint8_t flags, Buffer<char>& text) const {
    constexpr size_t kMostAtOnce = 1024;
    ids = ids.first(std::min(ids.size(), kMostAtOnce));
    text.reserve(text.size() + ids.size() * sizeof(Entry));
    const std::span<const Entry> table = entries;
    char* out = text.end();
    size_t count = 0;
    for (const uint32_t id : ids) {
      if (id >= table.size() || table[id].flags != flags) break;
      const size_t size = table[id].size;
      std::memcpy(out, &table[id], sizeof(Entry));
      out += size;
      ++count;
    }
    text.resize(out - text.data());
    return count;
  }

  std::vector<Entry> entries;
  std::vector<std::string> long_texts;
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
    if (!first) {
      token.starts_with(continuation) ? token.erase(0, continuation.size())
                                      : token.insert(0, 1, ' ');
    }
    // Each cleanup starts with a space, and has another or punctuation after that.
    const auto may_match = [](char c) { return c == ' ' || IsAsciiPunctuation(c); };
    const auto space = std::ranges::find(token, ' ');
    if (!cleanup || space == token.end() || std::none_of(space + 1, token.end(), may_match)) return;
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
    if (std::optional<std::string> bytes = BytesOfCharacters(token)) token = *std::move(bytes);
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
    built->Set(id, token, raw_bytes);
  }
  for (const int32_t id : steps_.special_ids) built->entries[id].flags |= Surfaces::Entry::kSpecial;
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
  using Entry = Surfaces::Entry;
  const Surfaces& surfaces = SurfacesOf(tokenizer);
  const bool all_raw = steps_.bytes == DecoderSteps::Bytes::kByteLevel;

  // The bytes from `raw_begin` on are raw, and are checked when their run ends.
  Buffer<char> bytes;
  bytes.reserve(std::min<size_t>(ids.size() + 1, 1024) * sizeof(Entry));
  bytes.append(state.held_bytes);
  size_t raw_begin = 0;
  const auto raw_run = [&] { return std::string_view(bytes.begin() + raw_begin, bytes.end()); };
  const auto end_raw_run = [&] {
    if (IsValidUtf8(raw_run())) return;
    const std::string repaired = Repaired(raw_run());
    bytes.resize(raw_begin);
    bytes.append(repaired);
  };
  bool started = state.started;
  for (size_t at = 0; at < ids.size(); ++at) {
    if (started && (all_raw || raw_begin == bytes.size())) {
      at += surfaces.AppendRun(ids.subspan(at), all_raw ? Entry::kRawBytes : 0, bytes);
      if (!all_raw) raw_begin = bytes.size();
      if (at == ids.size()) break;
    }
    const int32_t id = ids[at];
    if (static_cast<uint32_t>(id) >= surfaces.entries.size() ||
        (surfaces.entries[id].flags & Entry::kUnknown) != 0) {
      return InvalidArgument("id ", id, " at position ", at, " is not in the vocabulary");
    }
    const Entry& entry = surfaces.entries[id];
    const bool raw_bytes = (entry.flags & Entry::kRawBytes) != 0;
    const bool skipped = (entry.flags & Entry::kSpecial) != 0 && options.skip_special_tokens;
    // In sentencepiece even a token that does not show ends a run of bytes.
    if (skipped && steps_.bytes != DecoderSteps::Bytes::kSentencePiece) continue;
    if (!raw_bytes && raw_begin != bytes.size()) end_raw_run();
    if (!skipped && started) {
      bytes.append(surfaces.TextOf(entry));
    } else if (!skipped) {
      std::string token(*tokenizer.TextOf(id));
      Rewrite(token, true);
      bytes.append(token);
      started = steps_.empty_tokens_start_text || !token.empty();
    }
    if (skipped || !raw_bytes) raw_begin = bytes.size();
  }
  const size_t held = last ? 0 : UnfinishedTail(raw_run());
  std::string held_bytes(bytes.end() - held, held);
  bytes.resize(bytes.size() - held);
  end_raw_run();

  const std::string_view text(bytes.data(), bytes.size());
  size_t begin = 0;
  for (; state.stripped < steps_.most_strips && begin < text.size(); ++state.stripped) {
    if (!text.substr(begin).starts_with(steps_.strip)) {
      state.stripped = steps_.most_strips;
      break;
    }
    begin += steps_.strip.size();
  }
  state.held_bytes = std::move(held_bytes);
  state.started = started;
  return std::string(text.substr(begin));
}

}  // namespace textmill::tokenize
