#include "diacritics/settings.h"

#include <algorithm>

#include "core/status.h"

namespace textmill::diacritics {
namespace {

template <class T>
void UnlessSet(std::optional<T>& option, std::type_identity_t<T> value) {
  if (!option) option = value;
}

EncoderOptions Completed(EncoderOptions options, bool has_tokenizer) {
  const bool d2 = options.text.preset.has_value();
  options.text.spelling = options.text.ChosenSpelling();
  UnlessSet(options.overflow, d2 ? Overflow::kCut : Overflow::kSplit);
  UnlessSet(options.decoder_signal, !d2);
  UnlessSet(options.whole_word_endings, !d2);
  UnlessSet(options.vote, d2 ? Vote::kHeads : Vote::kClasses);
  UnlessSet(options.join_words, d2);
  if (d2 && has_tokenizer) UnlessSet(options.max_tokens, 64);
  if (options.layout == Layout::kFlat) {
    UnlessSet(options.max_characters, 256);
  } else {
    UnlessSet(options.max_words, 20);
    UnlessSet(options.max_letters, 13);
  }
  if (options.outputs.empty()) {
    options.outputs.assign(kOutputNames.begin() + (has_tokenizer ? 0 : kCharIds),
                           kOutputNames.end());
  }
  if (options.letters.empty()) options.letters = StandardLetters(options.layout);
  if (options.classes.empty()) options.classes = StandardClasses();
  return options;
}

absl::Status ChooseOutputs(Settings& settings) {
  for (const std::string& name : settings.options.outputs) {
    if (name == "source_rows" || name == "first_words") continue;
    const size_t output = std::ranges::find(kOutputNames, name) - kOutputNames.begin();
    if (output == kOutputNames.size()) {
      return InvalidArgument("outputs: there is no array ", Quote(name), "; there are ",
                             QuoteList(Strings(kOutputNames.begin(), kOutputNames.end())));
    }
    if (output < kCharIds && !settings.tokenizer) {
      return InvalidArgument("outputs: ", Quote(name), " needs a tokenizer");
    }
    settings.gives[output] = true;
  }
  return absl::OkStatus();
}

size_t LimitOf(std::optional<int64_t> option) { return option ? *option : kNoLimit; }

}  // namespace

absl::StatusOr<Settings> Settings::Create(std::optional<Tokenizer> tokenizer,
                                          const EncoderOptions& given) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(given));
  Settings settings{Completed(given, tokenizer.has_value()), std::move(tokenizer)};
  const EncoderOptions& options = settings.options;
  settings.flat = options.layout == Layout::kFlat;
  settings.cuts = options.overflow == Overflow::kCut;
  if (settings.flat && settings.cuts) {
    return InvalidArgument("the flat layout needs the overflow \"split\"");
  }
  if (!settings.flat && options.max_characters) {
    return InvalidArgument("max_characters needs the layout \"flat\"");
  }
  if (!settings.tokenizer && options.max_tokens) {
    return InvalidArgument("max_tokens needs a tokenizer");
  }
  TEXTMILL_RETURN_IF_ERROR(ChooseOutputs(settings));
  TEXTMILL_ASSIGN_OR_RETURN(settings.letters,
                            LetterTable::Create(options.letters, options.unknown_letter_id));
  TEXTMILL_ASSIGN_OR_RETURN(settings.classes,
                            ClassTable::Create(options.classes, options.pad_label));
  settings.rules = {*options.text.spelling, /*join_punctuation=*/!settings.flat, options.bad_marks};
  settings.max_words = LimitOf(options.max_words);
  settings.max_tokens = LimitOf(options.max_tokens);
  settings.max_characters = LimitOf(options.max_characters);
  settings.max_letters = std::min(LimitOf(options.max_letters), settings.max_characters);
  if (settings.tokenizer) {
    const TokenizerInfo& info = settings.tokenizer->info();
    settings.start_id = info.bos_id;
    settings.end_id = info.eos_id;
    settings.pad_id = options.pad_id.value_or(info.pad_id.value_or(info.eos_id.value_or(0)));
  }
  return settings;
}

}  // namespace textmill::diacritics
