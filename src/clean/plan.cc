#include "clean/plan.h"

#include <utility>

#include "core/status.h"

namespace textmill::clean {
namespace {

// Every prefix of an entry is stored, and each word of a row may be compared with all of it.
constexpr size_t kLongestEntry = 256;

template <class T>
void Default(std::optional<T>& option, T value) {
  option = option.value_or(value);
}

absl::Status CheckUtf8(std::string_view option, std::string_view text) {
  if (IsValidUtf8(text)) return absl::OkStatus();
  return InvalidArgument(option, ": ", Quote(text), " is not UTF-8");
}

// Appends `entries` as they read once they have been through the steps that the text takes.
absl::Status AppendEntries(std::string_view option, const Strings& entries,
                           const CleanOptions& options, const CharacterSteps& steps, Strings& out) {
  RowEditor row;
  NormalFormMemo memo;
  for (const std::string& entry : entries) {
    TEXTMILL_RETURN_IF_ERROR(CheckUtf8(option, entry));
    if (entry.size() > kLongestEntry) {
      return InvalidArgument(option, ": ", Quote(entry), " has more than ", kLongestEntry,
                             " bytes; give each word or phrase as an entry of its own");
    }
    const std::string_view text = WithoutByteOrderMark(entry);
    row.Reset(std::span(&text, 1));
    TEXTMILL_RETURN_IF_ERROR(steps.Simplify(row, memo));
    if (*options.lowercase) steps.LowercaseIrregular(row);
    out.emplace_back(row.run().substr(0, row.ends()[0]));
  }
  return absl::OkStatus();
}

absl::Status AddStopwords(const CleanOptions& options, CharacterRules& rules, Plan& plan) {
  Strings drop;
  Strings keep;
  const auto append = [&](std::string_view option, const Strings& entries, Strings& out) {
    return AppendEntries(option, entries, options, plan.character_steps, out);
  };
  TEXTMILL_RETURN_IF_ERROR(append("stopword_list", *options.stopword_list, drop));
  TEXTMILL_RETURN_IF_ERROR(append("extra_stopwords", options.extra_stopwords, drop));
  TEXTMILL_RETURN_IF_ERROR(append("keep_words", options.keep_words, keep));
  Stopwords stopwords(drop, keep, rules);
  if (std::optional<Strings> words = stopwords.AsSingleWords()) {
    plan.fused_stopwords.emplace(*std::move(words));
    rules.glues = true;
  } else {
    stopwords.IndexFirstWords();
    plan.stopwords = std::move(stopwords);
  }
  return absl::OkStatus();
}

absl::Status CheckPlaceholders(const CleanOptions& options) {
  for (const auto& [option, text] :
       {std::pair{"link_placeholder", &options.link_placeholder},
        std::pair{"email_placeholder", &options.email_placeholder},
        std::pair{"number_placeholder", &options.number_placeholder}}) {
    TEXTMILL_RETURN_IF_ERROR(CheckUtf8(option, *text));
    if (text->empty()) return InvalidArgument(option, " is empty; to leave nothing, choose drop");
  }
  return absl::OkStatus();
}

}  // namespace

CleanOptions Resolve(CleanOptions options) {
  const bool ascii = options.preset == CleanPreset::kAscii;
  const bool unicode = options.preset == CleanPreset::kUnicode;
  const bool either = ascii || unicode;
  Default(options.html, unicode);
  Default(options.bare_entities, *options.html ? BareEntities::kCertain : BareEntities::kNone);
  Default(options.strip_tags, *options.html);
  Default(options.strip_controls, false);
  Default(options.normalize, NormalForm::kNone);
  Default(options.strip_accents, false);
  Default(options.links, either ? CleanAction::kDrop : CleanAction::kKeep);
  Default(options.link_rule, ascii ? LinkRule::kHttp : LinkRule::kScheme);
  Default(options.emails, CleanAction::kKeep);
  Default(options.numbers, CleanAction::kKeep);
  Default(options.strip_backslashes, either);
  Default(options.lowercase, either);
  Default(options.stopwords, ascii || options.stopword_list || !options.extra_stopwords.empty());
  if (*options.stopwords && !options.stopword_list) options.stopword_list = EnglishStopwords();
  Default(options.strip_punctuation, either);
  Default(options.ascii_only, ascii);
  Default(options.collapse_whitespace, either);
  return options;
}

absl::StatusOr<Plan> Plan::Create(const CleanOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(CheckPlaceholders(options));
  Plan plan{.character_steps = CharacterSteps(options)};
  CharacterRules rules{.lowercase = *options.lowercase,
                       .strip_punctuation = *options.strip_punctuation,
                       .ascii_only = *options.ascii_only,
                       .collapse_whitespace = *options.collapse_whitespace};
  for (const auto& [pattern, rewrite] : options.replacements) {
    absl::StatusOr<Replacement> replacement = Replacement::Create(pattern, rewrite);
    if (!replacement.ok()) return At("replacements", replacement.status());
    plan.replacements.push_back(*std::move(replacement));
  }
  if (options.numbers != CleanAction::kKeep) plan.digits = CharSet::WithFlag(kDigitChar);
  if (*options.stopwords) TEXTMILL_RETURN_IF_ERROR(AddStopwords(options, rules, plan));
  plan.map = CharacterMap(rules);
  const bool blanks_backslashes = rules.strip_punctuation && rules.collapse_whitespace;
  plan.strip_backslashes = *options.strip_backslashes && (!blanks_backslashes || plan.stopwords);
  plan.has_markers = options.links == CleanAction::kReplace ||
                     options.emails == CleanAction::kReplace ||
                     options.numbers == CleanAction::kReplace;
  return plan;
}

}  // namespace textmill::clean
