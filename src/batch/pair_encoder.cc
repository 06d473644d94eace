#include "batch/pair_encoder.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "core/status.h"
#include "tokenize/side_encoder.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill {
namespace {

using tokenize::InputSide;
using tokenize::Sequences;
using tokenize::TokenRun;

// Finds the tokens of each text, and owns them.
class PairTokenizer {
 public:
  PairTokenizer(const Encoder& encoder, const EncodeInput& input)
      : input_(input),
        workspace_(encoder.tokenizer().impl().workspaces),
        side_encoder_(encoder, input, *workspace_),
        sides_{InputSide{.raw = input.texts}, InputSide{.raw = *input.pairs, .second = true}},
        repaired_(rows()) {
    pairs_.texts.resize(rows());
  }

  // A text with more than `enough` tokens may end anywhere after them, unless it takes both whole
  // to tell which is the longer.
  absl::Status EncodeApart(size_t enough, bool lengths_matter) {
    TEXTMILL_ASSIGN_OR_RETURN(const Sequences* first, Encode(sides_[0], 0, rows(), enough));
    TEXTMILL_ASSIGN_OR_RETURN(const Sequences* second, Encode(sides_[1], 0, rows(), enough));
    for (size_t row = 0; row < rows(); ++row) {
      auto& texts = pairs_.texts[row] = {(*first)[row], (*second)[row]};
      if (lengths_matter && std::min(texts[0].size, texts[1].size) > enough) [[unlikely]] {
        TEXTMILL_ASSIGN_OR_RETURN(texts, EncodeRowApart(row));
      }
    }
    return absl::OkStatus();
  }

  absl::Status EncodeConcatenated(const Separator& separator) {
    Buffer<char> bytes;
    Buffer<int64_t> splits;
    size_t size = rows() * separator.text.size();
    for (size_t row = 0; row < rows(); ++row)
      size += input_.texts[row].size() + (*input_.pairs)[row].size();
    bytes.reserve(size);
    splits.push_back(0);
    for (size_t row = 0; row < rows(); ++row) {
      bytes.append(input_.texts[row]);
      bytes.append(separator.text);
      bytes.append((*input_.pairs)[row]);
      splits.push_back(static_cast<int64_t>(bytes.size()));
    }
    const InputSide joined{.raw = TextColumn(bytes.data(), std::span<const int64_t>(splits))};
    TEXTMILL_ASSIGN_OR_RETURN(const Sequences* whole, Encode(joined, 0, rows()));
    for (size_t row = 0; row < rows(); ++row) {
      const TokenRun tokens = (*whole)[row];
      if (Count(tokens, separator.id) == 1) [[likely]] {
        pairs_.texts[row] = Around(tokens, separator.id, 0);
      } else {
        TEXTMILL_ASSIGN_OR_RETURN(pairs_.texts[row], SplitUnusualRow(row, tokens, separator));
      }
    }
    return absl::OkStatus();
  }

  // The pairs, with at most `most_tokens` of each text.
  const TokenPairs& Finish(size_t most_tokens, Side cut_side) {
    pairs_.first_longer.reserve(rows());
    for (auto& texts : pairs_.texts) {
      pairs_.first_longer.push_back(texts[0].size > texts[1].size ? 1 : 0);
      for (TokenRun& text : texts) text = Shortened(text, most_tokens, cut_side);
    }
    return pairs_;
  }

 private:
  using Texts = std::array<TokenRun, 2>;

  size_t rows() const { return input_.texts.size(); }

  static size_t Count(const TokenRun& tokens, int32_t id) {
    uint32_t count = 0;
    for (const int32_t token : std::span(tokens.ids, tokens.size)) count += token == id ? 1 : 0;
    return count;
  }

  // What is before and after an `id` that has `earlier` others before it.
  static Texts Around(const TokenRun& tokens, int32_t id, size_t earlier) {
    constexpr size_t kStep = 16;
    size_t at = 0;
    while (at + kStep < tokens.size && Count(tokens.Slice(at, kStep), id) == 0) at += kStep;
    while (tokens.ids[at] != id || earlier-- != 0) ++at;
    return {tokens.Slice(0, at), tokens.Slice(at + 1, tokens.size - at - 1)};
  }

  absl::StatusOr<const Sequences*> Encode(const InputSide& side, size_t begin, size_t end,
                                          size_t enough = SIZE_MAX) {
    Sequences& out = owned_.emplace_back();
    TEXTMILL_RETURN_IF_ERROR(side_encoder_.Encode(side, begin, end, enough, out, repaired_.data()));
    return &out;
  }

  absl::StatusOr<Texts> EncodeRowApart(size_t row) {
    TEXTMILL_ASSIGN_OR_RETURN(const Sequences* first, Encode(sides_[0], row, row + 1));
    TEXTMILL_ASSIGN_OR_RETURN(const Sequences* second, Encode(sides_[1], row, row + 1));
    return Texts{(*first)[0], (*second)[0]};
  }

  // The texts hold separators of their own, or the true one has merged with a neighbour.
  absl::StatusOr<Texts> SplitUnusualRow(size_t row, const TokenRun& tokens,
                                        const Separator& separator) {
    TEXTMILL_ASSIGN_OR_RETURN(Texts texts, EncodeRowApart(row));
    const size_t in_first = Count(texts[0], separator.id);
    if (in_first < Count(tokens, separator.id)) texts = Around(tokens, separator.id, in_first);
    if (separator.spelling.empty()) return texts;
    for (TokenRun& text : texts) {
      Buffer<int32_t>& plain = owned_.emplace_back().ids;
      for (const int32_t& id : std::span(text.ids, text.size)) {
        plain.append(id == separator.id ? std::span(separator.spelling) : std::span(&id, 1));
      }
      text = {plain.data(), nullptr, plain.size()};
    }
    return texts;
  }

  const EncodeInput& input_;
  tokenize::WorkspacePool::Lease workspace_;
  tokenize::SideEncoder side_encoder_;
  std::array<InputSide, 2> sides_;
  std::vector<uint8_t> repaired_;
  std::deque<Sequences> owned_;
  TokenPairs pairs_;
};

}  // namespace

absl::StatusOr<Batch> EncodePairs(const Encoder& encoder, const RowForm& form,
                                  const std::optional<Separator>& separator,
                                  const EncodeInput& input) {
  const EncodeOptions& options = encoder.options();
  const size_t most_tokens = options.max_length ? *options.max_length + 1 : SIZE_MAX;
  PairTokenizer tokenizer(encoder, input);
  if (separator && !separator->is_split) {
    TEXTMILL_RETURN_IF_ERROR(tokenizer.EncodeConcatenated(*separator));
  } else {
    const size_t enough = options.truncation_side == Side::kRight ? most_tokens : SIZE_MAX;
    TEXTMILL_RETURN_IF_ERROR(tokenizer.EncodeApart(enough, form.layout() != PairLayout::kTuple));
  }
  return form.Store(tokenizer.Finish(most_tokens, options.truncation_side), options);
}

}  // namespace textmill
