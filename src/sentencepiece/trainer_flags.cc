#include "sentencepiece/trainer_flags.h"

#include <map>
#include <set>

#include "absl/strings/str_replace.h"
#include "core/json_writer.h"
#include "core/status.h"
#include "tokenize/text.h"

namespace textmill::sentencepiece {
namespace {

// The options that the trainer takes under the same name.
constexpr std::string_view kSameFlags[] = {"add_dummy_prefix",
                                           "bos_id",
                                           "byte_fallback",
                                           "character_coverage",
                                           "control_symbols",
                                           "eos_id",
                                           "hard_vocab_limit",
                                           "model_type",
                                           "pad_id",
                                           "remove_extra_whitespaces",
                                           "split_by_whitespace",
                                           "split_digits",
                                           "treat_whitespace_as_suffix",
                                           "unk_id",
                                           "user_defined_symbols",
                                           "vocab_size"};

struct FlagText {
  std::string operator()(const std::string& text) const { return text; }
  // As a line of CSV. Pieces have a mark for each space.
  std::string operator()(const Strings& symbols) const {
    const std::string mark(tokenize::kSpaceMark);
    std::string line;
    for (const std::string& symbol : symbols) {
      const std::string cell = absl::StrReplaceAll(symbol, {{"\"", "\"\""}, {" ", mark}});
      line += Concat(line.empty() ? "" : ",", '"', cell, '"');
    }
    return line;
  }
  std::string operator()(const auto& value) const { return JsonWriter().Value(value).Finish(); }
};

absl::Status CheckSpecialIds(const TrainOptions& options) {
  const std::pair<std::string_view, int64_t> ids[] = {{"unk_id", options.unk_id},
                                                      {"bos_id", options.bos_id},
                                                      {"eos_id", options.eos_id},
                                                      {"pad_id", options.pad_id}};
  std::map<int64_t, std::string_view> taken;
  for (const auto& [name, id] : ids) {
    if (id >= options.vocab_size) {
      return InvalidArgument(name, " ", id, " is not below vocab_size ", options.vocab_size);
    }
    if (id >= 0 && !taken.emplace(id, name).second) {
      return InvalidArgument(taken[id], " and ", name, " are both ", id);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckSymbols(const TrainOptions& options) {
  std::set<std::string_view> taken = {"<unk>"};
  for (const Strings* symbols : {&options.control_symbols, &options.user_defined_symbols}) {
    for (const std::string& symbol : *symbols) {
      if (symbol.empty() || !IsValidUtf8(symbol) || symbol.contains('\0')) {
        return InvalidArgument("the symbol ", Quote(symbol), " is empty or is not text");
      }
      if (!taken.insert(symbol).second) {
        return InvalidArgument("the symbol ", Quote(symbol), " is defined twice");
      }
    }
  }
  if (options.bos_id >= 0) taken.insert("<s>");
  if (options.eos_id >= 0) taken.insert("</s>");
  if (options.pad_id >= 0) taken.insert("<pad>");
  const int64_t special = std::ssize(taken) + (options.byte_fallback ? 256 : 0);
  if (options.vocab_size > special) return absl::OkStatus();
  return InvalidArgument("vocab_size ", options.vocab_size,
                         " is too small: special pieces, symbols and bytes alone take ", special);
}

}  // namespace

absl::StatusOr<TrainerFlags> FlagsOf(TrainOptions options) {
  const OptionSet set(&options);
  TEXTMILL_RETURN_IF_ERROR(set.Validate());
  TEXTMILL_RETURN_IF_ERROR(CheckSpecialIds(options));
  TEXTMILL_RETURN_IF_ERROR(CheckSymbols(options));
  if (!(options.character_coverage >= 0.98 && options.character_coverage <= 1)) {
    return InvalidArgument("character_coverage must be from 0.98 to 1");
  }
  // The scores depend on how many threads share the sums, so that is always the library's default.
  TrainerFlags flags = {{"num_threads", "16"}, {"minloglevel", "2"}};
  for (const Option& option : set.options()) {
    std::string name(option.name);
    if (name == "normalization") {
      name = "normalization_rule_name";
    } else if (name == "max_piece_length") {
      name = "max_sentencepiece_length";
    } else if (std::ranges::count(kSameFlags, name) == 0) {
      continue;
    }
    flags[name] = std::visit(FlagText(), option.Get());
  }
  return flags;
}

}  // namespace textmill::sentencepiece
