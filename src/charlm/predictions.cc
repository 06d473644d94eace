#include <algorithm>
#include <cmath>
#include <mutex>

#include "charlm/tag_layer.h"
#include "charlm/tagger_task.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

// Where each word's prediction lies in a model's output.
class OutputLayout {
 public:
  static constexpr int64_t kNowhere = -1;

  static absl::StatusOr<OutputLayout> Of(const ModelOutput& output, const Sentences& text,
                                         size_t positions) {
    const size_t rows = output.source_rows.size();
    size_t tokens = 0, longest = 0;
    for (const int64_t sentence : output.source_rows) {
      if (static_cast<uint64_t>(sentence) >= text.size()) {
        return InvalidArgument("source_rows has ", sentence, ", but the corpus has ", text.size(),
                               " sentences");
      }
      tokens += text.Length(sentence);
      longest = std::max<size_t>(longest, text.Length(sentence));
    }
    OutputLayout layout;
    layout.first_pieces_ = output.first_pieces;
    if (output.first_pieces.empty() && positions == tokens) return layout;
    if (rows != 0 && positions % rows == 0) layout.width_ = positions / rows;
    if (output.first_pieces.empty()) {
      if (rows != 0 && layout.width_ == longest) return layout;
      return InvalidArgument("the output has ", positions, " positions, but the batch has ", rows,
                             " x ", longest, " words, or ", tokens, " without padding");
    }
    layout.words_ = longest;
    if (output.first_pieces.size() != rows * longest) {
      return InvalidArgument("first_pieces is not that of these source_rows");
    }
    const auto [least, most] = std::ranges::minmax(output.first_pieces);
    if (least < kNowhere || std::cmp_greater_equal(most, layout.width_)) {
      return InvalidArgument("the output has ", positions, " positions, which is not ", rows,
                             " rows as wide as input_ids");
    }
    return layout;
  }

  // `before` counts the words of earlier rows.
  int64_t Position(size_t row, size_t word, size_t before) const {
    if (first_pieces_.empty()) return (width_ == 0 ? before : row * width_) + word;
    const int64_t piece = first_pieces_[row * words_ + word];
    return piece == kNowhere ? kNowhere : static_cast<int64_t>(row * width_) + piece;
  }

 private:
  std::span<const int64_t> first_pieces_;
  size_t width_ = 0;  // 0 if the rows are end to end.
  size_t words_ = 0;
};

absl::StatusOr<int64_t> ClassAt(const ModelOutput& output, int64_t position, size_t classes) {
  if (output.logits.empty()) {
    const int64_t id = output.ids[position];
    if (static_cast<uint64_t>(id) < classes) return id;
    return InvalidArgument("the id ", id, " is not one of the model's ", classes, " tags");
  }
  const std::span<const float> logits = output.logits.subspan(position * classes, classes);
  if (std::ranges::any_of(logits, [](float logit) { return std::isnan(logit); })) {
    return InvalidArgument("a logit is NaN");
  }
  return std::ranges::max_element(logits) - logits.begin();
}

// The tag of a word with no subwords, such as a zero-width space, which must not split an entity.
uint32_t TagBetween(uint32_t before, uint32_t after, const StringTable& names) {
  const std::string_view left = names[before], right = names[after];
  const bool inside = HasLetterAndType(left) && HasLetterAndType(right) &&
                      left.substr(1) == right.substr(1) && left.find_first_of("BI") == 0 &&
                      right.find_first_of("IEL") == 0;
  return inside ? names.Find(Concat('I', left.substr(1))).value_or(kOutsideTag) : kOutsideTag;
}

}  // namespace

struct Predictions::State {
  std::shared_ptr<const Batcher::Impl> batcher;
  bool repair = true;
  // Tag numbers of `names`, by the ids of words and of subwords.
  Corpus::Impl names;
  std::vector<uint32_t> word_tags;
  std::vector<uint32_t> subword_tags;
  std::optional<Scheme> scheme;

  mutable std::mutex mutex;
  std::vector<uint32_t> tags;
  std::vector<bool> predicted;
};

Predictions::Predictions(std::unique_ptr<State> state) : state_(std::move(state)) {}
Predictions::Predictions(Predictions&&) noexcept = default;
Predictions::~Predictions() = default;

absl::StatusOr<Predictions> Predictions::Create(const Batcher& batcher,
                                                const PredictionOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  auto state = std::make_unique<State>();
  const Batcher::Impl& task = *(state->batcher = batcher.impl_);
  state->repair = options.repair;
  const int64_t layer = options.layer.value_or(task.label_layer);
  const Strings units = task.vocabulary->tags(layer);
  const Strings tags(units.begin() + std::min<size_t>(units.size(), kReservedIds), units.end());
  if (!tags.empty()) {
    // Stanza takes a reserved id for the first tag, which need not be O.
    state->word_tags.assign(kReservedIds,
                            task.as_stanza ? state->names.AddTag(tags[0]) : kOutsideTag);
  }
  for (const std::string& tag : tags) state->word_tags.push_back(state->names.AddTag(tag));
  const Strings& labels = layer == task.label_layer ? task.labels : tags;
  for (const std::string& label : labels) state->subword_tags.push_back(state->names.AddTag(label));
  if (labels.empty() && !task.kept.empty()) {
    return InvalidArgument("the batcher knows no tags for layer ", layer,
                           "; give it a model's vocabulary or labels");
  }
  state->scheme = task.scheme ? task.scheme : SchemeOfTags(labels);
  state->tags.assign(task.text().tokens(), kOutsideTag);
  state->predicted.resize(task.text().size());
  return Predictions(std::move(state));
}

absl::Status Predictions::Add(const ModelOutput& output) {
  const Sentences& text = state_->batcher->text();
  const std::vector<uint32_t>& tag_of =
      output.first_pieces.empty() ? state_->word_tags : state_->subword_tags;
  size_t positions = output.ids.size();
  if (!output.logits.empty()) {
    if (!output.ids.empty()) return InvalidArgument("give ids or logits, not both");
    if (tag_of.empty() || std::cmp_not_equal(output.classes, tag_of.size()) ||
        output.logits.size() % tag_of.size() != 0) {
      return InvalidArgument("the logits are for ", output.classes, " classes, but there are ",
                             tag_of.size(), output.first_pieces.empty() ? " tags" : " labels");
    }
    positions = output.logits.size() / tag_of.size();
  }
  TEXTMILL_ASSIGN_OR_RETURN(const OutputLayout layout, OutputLayout::Of(output, text, positions));

  std::vector<uint32_t> tags;
  for (size_t row = 0; row < output.source_rows.size(); ++row) {
    const size_t before = tags.size();
    size_t skipped = 0;
    for (size_t word = 0; word < text.Length(output.source_rows[row]); ++word) {
      const int64_t position = layout.Position(row, word, before);
      if (position == OutputLayout::kNowhere) {
        tags.push_back(kOutsideTag);
        ++skipped;
        continue;
      }
      const absl::StatusOr<int64_t> id = ClassAt(output, position, tag_of.size());
      if (!id.ok()) return At(Concat("row ", row, ", word ", word), id.status());
      if (skipped != 0 && skipped != word) {
        const auto gap = tags.end() - static_cast<ptrdiff_t>(skipped);
        std::fill(gap, tags.end(), TagBetween(gap[-1], tag_of[*id], state_->names.tag_names));
      }
      skipped = 0;
      tags.push_back(tag_of[*id]);
    }
  }
  const std::lock_guard lock(state_->mutex);
  const uint32_t* next = tags.data();
  for (const int64_t sentence : output.source_rows) {
    std::copy_n(next, text.Length(sentence), state_->tags.begin() + text.splits[sentence]);
    next += text.Length(sentence);
    state_->predicted[sentence] = true;
  }
  return absl::OkStatus();
}

absl::StatusOr<Corpus> Predictions::ToCorpus() const {
  auto raw = std::make_shared<Corpus::Impl>();
  raw->sentences = state_->batcher->corpus->impl().sentences;
  for (uint32_t tag = 0; tag < state_->names.tag_names.size(); ++tag) {
    raw->tag_names.Add(state_->names.tag_names[tag]);
  }
  int64_t missed = 0;
  {
    const std::lock_guard lock(state_->mutex);
    raw->layers.emplace_back().append(state_->tags);
    for (size_t sentence = 0; sentence < state_->predicted.size(); ++sentence) {
      missed += !state_->predicted[sentence] && raw->sentences->Length(sentence) != 0;
    }
  }
  if (missed != 0) raw->counters.Count("sentences_not_predicted", missed);
  Corpus corpus(std::move(raw));
  if (!state_->repair) return corpus;
  return Convert(corpus,
                 {.scheme = state_->scheme, .input_scheme = state_->scheme, .repair = true});
}

absl::StatusOr<std::vector<int64_t>> InvertOrder(std::span<const int64_t> order) {
  std::vector<int64_t> places(order.size(), -1);
  for (size_t place = 0; place < order.size(); ++place) {
    const int64_t earlier = order[place];
    if (static_cast<uint64_t>(earlier) >= order.size() || places[earlier] != -1) {
      return InvalidArgument("order[", place, "] is ", earlier, ", which is repeated or not below ",
                             order.size());
    }
    places[earlier] = static_cast<int64_t>(place);
  }
  return places;
}

}  // namespace textmill::charlm
