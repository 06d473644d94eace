#include "profile/findings/row_scan.h"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "clean/character_steps.h"
#include "clean/fused_steps.h"
#include "profile/findings/damage.h"

namespace textmill::findings {
namespace {

TextHash HashOf(const void* data, size_t size) {
  const XXH128_hash_t hash = XXH3_128bits(data, size);
  return {hash.low64, hash.high64};
}

TextHash HashOfBoth(TextHash first, TextHash second) {
  const std::array both = {first, second};
  return HashOf(both.data(), sizeof(both));
}

// Folds case and spacing with the cleaner's fused steps, whose hints spare most texts the other
// checks.
class TextScanner {
 public:
  explicit TextScanner(Scan scan) : scan_(scan), mapped_(kMargin) {
    std::ranges::fill(mapped_, ' ');
  }

  RowFacts ScanRow(const Rows& rows, size_t row) {
    hints_ = 0;
    RowFacts facts = ScanText(rows.texts[row]);
    if (rows.pairs) {
      const RowFacts second = ScanText(rows.Pair(row));
      facts = {.exact = HashOfBoth(facts.exact, second.exact),
               .folded = HashOfBoth(facts.folded, second.folded),
               .empty = facts.empty || second.empty,
               .html = facts.html || second.html,
               .misdecoded = facts.misdecoded || second.misdecoded};
    }
    if (scan_ == Scan::kAll) {
      const bool all_ascii = (hints_ & clean::kHasWideCharacters) == 0;
      facts.script = scripts_.MainScript(rows.texts[row], rows.Pair(row), all_ascii);
    }
    return facts;
  }

 private:
  static constexpr size_t kMargin = 64;
  static constexpr clean::CharacterRules kFolding{.lowercase = true, .collapse_whitespace = true};

  RowFacts ScanText(std::string_view text) {
    const unsigned hints = MapAscii(text);
    hints_ |= hints;
    const bool wide = (hints & clean::kHasWideCharacters) != 0;
    const size_t size = wide ? MapWide(text) : text.size();
    folded_.reserve(size + clean::kSlack);
    const size_t folded_size =
        fused_.join_words(mapped(), size, nullptr, folded_.data(), nullptr, nullptr);
    RowFacts facts{.exact = HashOf(text.data(), text.size()),
                   .folded = HashOf(folded_.data(), folded_size),
                   .empty = folded_size == 0};
    if (scan_ == Scan::kAll) {
      facts.html = (hints & clean::kMayHaveHtml) != 0 && FindHtml(text, editor_) != text.npos;
      facts.misdecoded = wide && FindMisdecoding(text) != text.npos;
    }
    return facts;
  }

  char* mapped() { return mapped_.data() + kMargin; }

  unsigned MapAscii(std::string_view text) {
    mapped_.reserve(kMargin + text.size() + clean::kSlack);
    return fused_.map_ascii(text, kFolding, mapped());
  }

  // Returns the size of the mapped text.
  size_t MapWide(std::string_view text) {
    editor_.Reset(text);
    while (!fused_.map_wide(editor_.text(), kFolding, mapped())) {
      clean::LowercaseIrregular(editor_);
      editor_.Commit();
      MapAscii(editor_.text());
    }
    return editor_.text().size();
  }

  const Scan scan_;
  const clean::FusedSteps fused_ = clean::FusedStepsForThisCpu();
  Buffer<char> mapped_;
  Buffer<char> folded_;
  clean::RowEditor editor_;
  ScriptScale scripts_;
  unsigned hints_ = 0;  // Of the row's texts together.
};

}  // namespace

Buffer<RowFacts> ScanRows(const Rows& rows, Scan scan) {
  TextScanner scanner(scan);
  Buffer<RowFacts> facts(rows.table.rows);
  for (size_t row = 0; row < facts.size(); ++row) facts[row] = scanner.ScanRow(rows, row);
  return facts;
}

}  // namespace textmill::findings
