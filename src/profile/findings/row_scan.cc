#include "profile/findings/row_scan.h"

#include <xxhash.h>

#include <array>

#include "clean/row_cleaner.h"
#include "clean/spots.h"
#include "core/status.h"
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

RowFacts FactsOfBoth(const RowFacts& first, const RowFacts& second) {
  return {.exact = HashOfBoth(first.exact, second.exact),
          .folded = HashOfBoth(first.folded, second.folded),
          .empty = first.empty || second.empty,
          .html = first.html || second.html,
          .misdecoded = first.misdecoded || second.misdecoded};
}

// Sets the facts of each text but for its script, and whether it is `wide`: not all ASCII.
absl::Status ScanTexts(TextColumn texts, Scan scan, Buffer<RowFacts>& facts, Buffer<bool>& wide) {
  const CleanOptions folding = clean::Resolve(
      {.preset = CleanPreset::kNone, .lowercase = true, .collapse_whitespace = true});
  TEXTMILL_ASSIGN_OR_RETURN(const clean::Plan plan, clean::Plan::Create(folding));
  clean::RowCleaner folder(folding, plan, false);
  clean::TracedText folded;
  std::array<int64_t, clean::RowEditor::kMostRows + 1> splits{};
  clean::RowEditor editor;
  facts.resize(texts.size());
  wide.resize(texts.size());
  for (size_t first = 0; first < texts.size();) {
    folded.bytes.clear();
    TEXTMILL_ASSIGN_OR_RETURN(
        const size_t count, folder.CleanRun(texts.Slice(first, texts.size()), folded, &splits[1]));
    for (size_t index = 0; index < count; ++index) {
      const std::string_view text = texts[first + index];
      const size_t size = splits[index + 1] - splits[index];
      facts[first + index] = {.exact = HashOf(text.data(), text.size()),
                              .folded = HashOf(folded.bytes.data() + splits[index], size),
                              .empty = size == 0};
      wide[first + index] = false;
    }
    if (scan == Scan::kAll) {
      editor.Reset(texts.Slice(first, first + count));
      clean::SpotBytes(editor.run(), 0x80, 0xFF, editor.spots());
      editor.EditRows([&] {
        wide[first + editor.row()] = true;
        facts[first + editor.row()].misdecoded =
            FindMisdecoding(editor.text()) != std::string_view::npos;
      });
      const clean::RowEditor::RowSet html = RowsWithHtml(editor);
      for (size_t index = 0; index < count; ++index) facts[first + index].html = html[index];
    }
    first += count;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Buffer<RowFacts>> ScanRows(const Rows& rows, Scan scan) {
  Buffer<RowFacts> facts;
  Buffer<bool> wide;
  TEXTMILL_RETURN_IF_ERROR(ScanTexts(rows.texts, scan, facts, wide));
  if (rows.pairs) {
    Buffer<RowFacts> pair_facts;
    Buffer<bool> wide_pairs;
    TEXTMILL_RETURN_IF_ERROR(ScanTexts(*rows.pairs, scan, pair_facts, wide_pairs));
    for (size_t row = 0; row < facts.size(); ++row) {
      facts[row] = FactsOfBoth(facts[row], pair_facts[row]);
      wide[row] = wide[row] || wide_pairs[row];
    }
  }
  if (scan == Scan::kAll) {
    ScriptScale scripts;
    for (size_t row = 0; row < facts.size(); ++row) {
      facts[row].script = scripts.MainScript(rows.texts[row], rows.Pair(row), !wide[row]);
    }
  }
  return facts;
}

}  // namespace textmill::findings
