#include "fuzz/target.h"

#include "unicode/simd_targets.h"

#include <hwy/targets.h>

#include "absl/strings/str_split.h"
#include "core/status.h"
#include "support/testing.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {

void FuzzTarget::Run(std::string_view input) const {
  if (input.empty()) return;
  static const std::vector<int64_t> simd_targets = hwy::SupportedAndGeneratedTargets();
  hwy::SetSupportedTargetsForTest(simd_targets[input.size() % simd_targets.size()]);
  job(static_cast<uint8_t>(input[0]) % variants, input.substr(1));
}

std::vector<FuzzTarget> FuzzTargets() {
  std::vector<FuzzTarget> targets;
  for (const auto group :
       {TableTargets, TokenizerTargets, StoredTargets, OptionTargets, CharlmTargets, TextTargets}) {
    for (const FuzzTarget& target : group()) targets.push_back(target);
  }
  return targets;
}

Strings InEachVariant(size_t variants, const Strings& samples) {
  Strings seeds;
  for (const std::string& sample : samples) {
    for (size_t variant = 0; variant < variants; ++variant) seeds.push_back(Seed(variant, sample));
  }
  return seeds;
}

Strings WordList(std::string_view text) {
  return absl::StrSplit(std::string(text), ' ', absl::SkipEmpty());
}

Strings JsonWords(std::string_view more) {
  return WordList(Concat(
      R"(null true false [] {} "" ": ", [[ ]] },{ \u0000 \ud800 \ud83d\ude00 \n \" -1 -0.0 0.5 )",
      "1e308 1e999 5e-324 65536 2147483647 4294967296 9223372036854775807 -9223372036854775808 ",
      "18446744073709551616 NaN -Infinity ", more));
}

std::string Sample(std::string_view path) { return ReadWholeFile(SourcePath(path)); }

const Tokenizer& ToyBert() {
  static const Tokenizer tokenizer = Must(Tokenizer::FromBytes(ToyVocabulary()));
  return tokenizer;
}

void Drain(const absl::StatusOr<std::unique_ptr<Epoch>>& epoch) {
  for (int left = 50; left != 0 && epoch.ok() && (*epoch)->Next().value_or(std::nullopt);) --left;
}

void RequireSameAsUncut(const Tokenizer& quick, const Tokenizer& plain, const Strings& rows) {
  const EncodeOptions options{.padding = Padding::kNone, .offsets = true};
  const auto expected = Must(Encoder::Create(plain, options)).EncodeBatch(rows);
  const auto got = Must(Encoder::Create(quick, options)).EncodeBatch(rows);
  Require(got.ok() == expected.ok(), ErrorOf(got) + " against " + ErrorOf(expected));
  if (!got.ok()) return;
  const auto require_same = [&](const Batch& batch, const char* field) {
    const auto ours = RowsOf(batch, field);
    const auto theirs = RowsOf(*expected, field);
    for (size_t row = 0; row < rows.size(); ++row) {
      if (ours[row] == theirs[row]) continue;
      Require(false,
              Concat(field, " of ", testing::PrintToString(rows[row]), ": ",
                     testing::PrintToString(ours[row]), testing::PrintToString(theirs[row])));
    }
  };
  for (const char* field : {"input_ids", "offset_mapping", "word_ids"}) require_same(*got, field);
  require_same(EncodeRows(quick, {.padding = Padding::kNone}, rows), "input_ids");
}

}  // namespace textmill
