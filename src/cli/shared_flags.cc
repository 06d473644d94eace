#include "cli/shared_flags.h"

namespace textmill::cli {

void TokenizerFlags::Declare(Flags& flags) {
  OptionSet set;
  set.Add("tokenizer", &path_, "A tokenizer's file, such as vocab.txt, or a model's folder.");
  options_.Describe(set);
  // The cleaner has steps of these names.
  flags.Add("Tokenizer", set,
            {{"lowercase", "tokenizer_lowercase"}, {"strip_accents", "tokenizer_strip_accents"}});
}

void CleanerFlags::Declare(Flags& flags) {
  OptionSet set(&options_);
  set.Remove({"alignment", "invalid_utf8", "threads"});
  flags.Add("Cleaning", set, {{"preset", "clean"}});
}

absl::StatusOr<std::optional<Cleaner>> CleanerFlags::Create() const {
  if (OptionsToJson(options_) == OptionsToJson(CleanerFlags().options_)) return std::nullopt;
  return Cleaner::Create(options_);
}

}  // namespace textmill::cli
