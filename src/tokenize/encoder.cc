#include "textmill/encoder.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "core/row_parts.h"
#include "core/status.h"
#include "tokenize/collate.h"
#include "tokenize/side_encoder.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill {
namespace {

using tokenize::InputSide;
using tokenize::RowShape;
using tokenize::Sequences;
using tokenize::SideEncoder;
using tokenize::TokenRun;
using tokenize::WorkspacePool;

// How many tokens of a text can matter.
size_t EnoughTokens(const EncodeOptions& options, const RowShape& shape) {
  return options.stride || options.truncation_side == Side::kLeft ? SIZE_MAX : shape.room;
}

RowParts PartsOf(const Encoder& encoder, const EncodeInput& input) {
  const bool side_by_side =
      input.pairs && input.word_splits.empty() && input.pairs->size() == input.texts.size();
  RowParts parts(input.texts, encoder.options().threads,
                 side_by_side ? *input.pairs : TextColumn());
  if (encoder.tokenizer().impl().workspaces.PrepareThreads(parts.threads(), parts.bytes(),
                                                           encoder.options().offsets)) {
    return parts;
  }
  return {input.texts, 1};
}

// A checked and cleaned input, in parts that threads can take.
class Job {
 public:
  // Rows [begin, end), encoded.
  struct Part {
    std::array<TokenRun, 2> operator[](size_t row) const {
      return {sides[0][row - begin], sides[1].ends.empty() ? TokenRun() : sides[1][row - begin]};
    }

    size_t begin = 0;
    size_t end = 0;
    std::array<Sequences, 2> sides;
  };

  Job(const Encoder& encoder, const EncodeInput& input)
      : encoder_(encoder),
        input_(input),
        sides_{InputSide{.raw = input.texts, .word_splits = input.word_splits},
               InputSide{.raw = input.pairs.value_or(TextColumn()),
                         .word_splits = input.pair_word_splits,
                         .second = true}},
        text_parts_(PartsOf(encoder, input)) {}

  size_t rows() const { return sides_[0].rows(); }
  size_t parts() const { return text_parts_.size(); }
  int64_t rows_repaired() const { return rows_repaired_; }

  absl::Status Prepare(const Encoder::Clean& clean, const Monitor& monitor) {
    for (const InputSide& side : sides()) TEXTMILL_RETURN_IF_ERROR(side.Check());
    if (input_.pairs && sides_[1].rows() != rows()) {
      return InvalidArgument("there are ", rows(), " texts but ", sides_[1].rows(), " pairs");
    }
    if (!input_.row_numbers.empty() && input_.row_numbers.size() != rows()) {
      return InvalidArgument("there are ", rows(), " rows but ", input_.row_numbers.size(),
                             " row_numbers");
    }
    for (InputSide& side : clean ? sides() : std::span<InputSide>()) {
      TEXTMILL_ASSIGN_OR_RETURN(cleaned_[side.second], clean(side.raw, monitor));
      side.cleaned = &cleaned_[side.second];
      rows_repaired_ += side.cleaned->counter("rows_repaired");
    }
    return absl::OkStatus();
  }

  // Encodes each part and passes it on, with its index.
  absl::Status Run(size_t enough_tokens, const Monitor& monitor,
                   absl::FunctionRef<absl::Status(size_t, Part&)> take,
                   const std::optional<Gathering>& gathering = std::nullopt) {
    const auto encode = [&](size_t index, size_t) {
      Part part{RowAt(index), RowAt(index + 1)};
      const size_t likely_tokens = std::min(text_parts_[index].bytes / 4, kMostTokensAhead);
      for (const InputSide& side : sides()) {
        Sequences& tokens = part.sides[side.second];
        tokens.ids.reserve(likely_tokens);
        if (encoder_.options().offsets) tokens.places.reserve(likely_tokens);
        tokens.ends.reserve(part.end - part.begin);
      }
      TEXTMILL_RETURN_IF_ERROR(Encode(enough_tokens, part, rows_repaired_));
      return take(index, part);
    };
    return text_parts_.Run(monitor, encode, gathering);
  }

  // Of a row that was encoded only as far as was enough.
  absl::StatusOr<bool> IsFirstLonger(size_t row) {
    Part part{row, row + 1};
    std::atomic<int64_t> counted_before;
    TEXTMILL_RETURN_IF_ERROR(Encode(SIZE_MAX, part, counted_before));
    return part[row][0].size > part[row][1].size;
  }

 private:
  static constexpr size_t kMostTokensAhead = size_t{1} << 18;

  std::span<InputSide> sides() { return std::span(sides_).first(input_.pairs ? 2 : 1); }

  // The first row of a part.
  size_t RowAt(size_t index) const {
    if (index == parts()) return rows();
    const auto text = static_cast<int64_t>(text_parts_[index].begin);
    const std::span<const int64_t> splits = input_.word_splits;
    if (splits.empty()) return text;
    return std::ranges::lower_bound(splits.first(rows()), text) - splits.begin();
  }

  absl::Status Encode(size_t enough_tokens, Part& part, std::atomic<int64_t>& rows_repaired) {
    const WorkspacePool::Lease workspace(encoder_.tokenizer().impl().workspaces);
    const SideEncoder encoder(encoder_, input_, *workspace);
    Buffer<uint8_t> repaired(part.end - part.begin);
    std::ranges::fill(repaired, 0);
    for (const InputSide& side : sides()) {
      TEXTMILL_RETURN_IF_ERROR(encoder.Encode(side, part.begin, part.end, enough_tokens,
                                              part.sides[side.second], repaired.data()));
    }
    if (const int64_t count = std::ranges::count(repaired, 1)) rows_repaired += count;
    return absl::OkStatus();
  }

  const Encoder& encoder_;
  const EncodeInput& input_;
  std::array<InputSide, 2> sides_;
  std::array<Batch, 2> cleaned_;
  RowParts text_parts_;
  std::atomic<int64_t> rows_repaired_ = 0;
};

// Puts the ids of `text` at `room_for(length)`, unless that is null.
template <class Room>
absl::StatusOr<size_t> EncodeOne(const Encoder& encoder, const Encoder::Clean& clean,
                                 std::string_view text, Room room_for) {
  const EncodeOptions& options = encoder.options();
  if (options.stride) return InvalidArgument("a stride gives several rows, so it needs a batch");
  const EncodeInput input{std::span<const std::string_view>(&text, 1)};
  InputSide side{input.texts};
  Batch cleaned;
  if (clean) {
    TEXTMILL_ASSIGN_OR_RETURN(cleaned, clean(input.texts, {}));
    side.cleaned = &cleaned;
  }
  const RowShape shape(options, encoder.tokenizer().info(), false);
  const WorkspacePool::Lease workspace(encoder.tokenizer().impl().workspaces);
  Sequences& tokens = workspace->sequences;
  tokens.clear();
  uint8_t repaired = 0;
  TEXTMILL_RETURN_IF_ERROR(
      SideEncoder(encoder, input, *workspace)
          .Encode(side, 0, 1, EnoughTokens(options, shape), tokens, &repaired));
  const std::span<const int32_t> ids = Truncate(tokens.ids, shape.room, options.truncation_side);
  const size_t length = ids.size() + shape.special_tokens;
  int32_t* out = room_for(length);
  if (out == nullptr) return length;
  for (const RowPart& part : shape.parts) {
    if (part.id < 0) out = std::ranges::copy(ids, out).out;
    if (part.id >= 0 && shape.with_special_tokens) *out++ = part.id;
  }
  return length;
}

}  // namespace

absl::StatusOr<Encoder> Encoder::Create(Tokenizer tokenizer, const EncodeOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  // A model with no padding token can still encode single texts.
  EncodeOptions padded = options;
  padded.pad_id = 0;
  TEXTMILL_RETURN_IF_ERROR(CheckEncodeOptions(padded, tokenizer.info()));
  const double most = tokenizer.impl().pipeline.model->most_sampling();
  if (!(options.sampling >= 0 && options.sampling <= most)) {
    return most == 0 ? InvalidArgument("sampling needs a Unigram or BPE model")
                     : InvalidArgument("sampling must be from 0 to ", static_cast<int>(most));
  }
  if (options.offsets) tokenize::WarmCache(tokenizer.impl(), /*offsets=*/true);
  return Encoder(std::move(tokenizer), options);
}

absl::StatusOr<Batch> Encoder::EncodeBatch(const EncodeInput& input, const Monitor& monitor) const {
  const TokenizerInfo& info = tokenizer_.info();
  const RowShape shape(options_, info, input.pairs.has_value());
  TEXTMILL_RETURN_IF_ERROR(CheckEncodeOptions(options_, info));
  TEXTMILL_RETURN_IF_ERROR(shape.Check(options_));
  Job job(*this, input);
  TEXTMILL_RETURN_IF_ERROR(job.Prepare(clean_, monitor));

  const size_t enough = EnoughTokens(options_, shape);
  std::vector<std::array<Sequences, 2>> tokens(job.parts());
  std::vector<tokenize::RowPlan> plans(job.parts());
  const auto plan_rows = [&](size_t index, Job::Part& part) {
    tokenize::RowPlan plan;
    plan.rows.reserve(part.end - part.begin);
    for (size_t row = part.begin; row < part.end; ++row) {
      std::array<TokenRun, 2> texts = part[row];
      if (std::min(texts[0].size, texts[1].size) > enough && shape.room % 2 != 0) [[unlikely]] {
        // The longer text keeps the odd token.
        TEXTMILL_ASSIGN_OR_RETURN(const bool first_longer, job.IsFirstLonger(row));
        texts[first_longer ? 1 : 0].size = enough;
      }
      const absl::Status status = plan.Add(texts, static_cast<int64_t>(row), shape, options_);
      if (!status.ok()) return At(Concat("row ", row), status);
    }
    plans[index] = std::move(plan);
    tokens[index] = std::move(part.sides);
    return absl::OkStatus();
  };
  std::optional<tokenize::BatchWriter> writer;
  const auto allocate = [&] { writer.emplace(plans, shape, options_, info); };
  const auto write = [&](size_t index) {
    writer->Write(index);
    // Here, so that the memory stays with this core.
    plans[index] = {};
    tokens[index] = {};
  };
  TEXTMILL_RETURN_IF_ERROR(job.Run(enough, monitor, plan_rows, Gathering{allocate, write}));
  Batch batch = std::move(*writer).Finish();
  batch.Count("rows_repaired", job.rows_repaired());
  return batch;
}

absl::StatusOr<Batch> Encoder::CountTokens(const EncodeInput& input, const Monitor& monitor) const {
  const RowShape shape(options_, tokenizer_.info(), input.pairs.has_value());
  Job job(*this, input);
  TEXTMILL_RETURN_IF_ERROR(job.Prepare(clean_, monitor));
  Buffer<int64_t> lengths(job.rows());
  TEXTMILL_RETURN_IF_ERROR(job.Run(SIZE_MAX, monitor, [&](size_t, const Job::Part& part) {
    for (size_t row = part.begin; row < part.end; ++row) {
      lengths[row] =
          static_cast<int64_t>(part[row][0].size + part[row][1].size + shape.special_tokens);
    }
    return absl::OkStatus();
  }));
  Batch batch(job.rows());
  batch.Add(Field::Of("lengths", std::move(lengths)));
  batch.Count("rows_repaired", job.rows_repaired());
  return batch;
}

absl::StatusOr<std::vector<int32_t>> Encoder::Encode(std::string_view text) const {
  std::vector<int32_t> ids;
  TEXTMILL_RETURN_IF_ERROR(EncodeOne(*this, clean_, text, [&](size_t length) {
                             ids.resize(length);
                             return ids.data();
                           }).status());
  return ids;
}

absl::StatusOr<size_t> Encoder::EncodeInto(std::string_view text, std::span<int32_t> out) const {
  return EncodeOne(*this, clean_, text,
                   [&](size_t length) { return length <= out.size() ? out.data() : nullptr; });
}

}  // namespace textmill
