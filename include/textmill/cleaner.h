#ifndef TEXTMILL_CLEANER_H_
#define TEXTMILL_CLEANER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/alignment.h"
#include "textmill/batch.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/text_column.h"

namespace textmill {

enum class CleanPreset { kUnicode, kAscii, kNone };
enum class BareEntities { kNone, kCertain, kAll };
enum class NormalForm { kNone, kNfc, kNfkc };
enum class LinkRule { kScheme, kWww, kHttp };
enum class CleanAction { kKeep, kDrop, kReplace };

// The steps, in the order in which they apply. One that is left unset follows the preset.
struct CleanOptions {
  CleanPreset preset = CleanPreset::kUnicode;
  std::optional<bool> html;
  std::optional<BareEntities> bare_entities;
  std::optional<bool> strip_tags;
  std::optional<bool> strip_controls;
  std::optional<NormalForm> normalize;
  std::optional<bool> strip_accents;
  StringPairs replacements;
  std::optional<CleanAction> links;
  std::optional<LinkRule> link_rule;
  std::string link_placeholder = "[URL]";
  std::optional<CleanAction> emails;
  std::string email_placeholder = "[EMAIL]";
  std::optional<CleanAction> numbers;
  std::string number_placeholder = "[NUMBER]";
  std::optional<bool> strip_backslashes;
  std::optional<bool> lowercase;
  std::optional<bool> stopwords;
  std::optional<Strings> stopword_list;
  Strings extra_stopwords;
  Strings keep_words;
  std::optional<bool> strip_punctuation;
  std::optional<bool> ascii_only;
  std::optional<bool> collapse_whitespace;
  bool alignment = false;
  InvalidUtf8 invalid_utf8 = InvalidUtf8::kError;
  int64_t threads = 1;

  TEXTMILL_API void Describe(OptionSet& set);
};

// Cleans text. Immutable and cheap to copy; threads may share one.
class TEXTMILL_API Cleaner {
 public:
  // InvalidArgument, naming the option, for a bad pattern or text that is not UTF-8.
  static absl::StatusOr<Cleaner> Create(const CleanOptions& options = {});

  absl::StatusOr<std::string> Clean(std::string_view text) const;

  // The ragged field "text", with its offsets in "text_splits". With `alignment`, also the fields
  // that Alignment reads. Counts "rows_emptied", which had text and have none left, and
  // "rows_repaired", which had invalid UTF-8.
  absl::StatusOr<Batch> CleanBatch(TextColumn texts, const Monitor& monitor = {}) const;

  // With every step set, so that they build an equal cleaner anywhere.
  const CleanOptions& options() const;

  // The same cleaner with another value of `threads`. Its tables and patterns are shared.
  Cleaner WithThreads(int64_t threads) const;

 private:
  struct Impl;
  explicit Cleaner(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_CLEANER_H_
