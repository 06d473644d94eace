#include "tokenize/charsmap.h"

#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "core/status.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {
namespace {

// The rules as sentencepiece stores them: the byte size of a double-array trie, its units, and the
// replacements, each ended by a NUL. Units come from a file, so every index is checked.
class RuleTable {
 public:
  struct Rule {
    size_t length = 0;  // 0 if none applies.
    std::string_view replacement;
  };

  static absl::StatusOr<RuleTable> Parse(std::string_view bytes) {
    RuleTable table;
    if (!bytes.empty()) {
      uint32_t size = 0;
      std::memcpy(&size, bytes.data(), std::min(bytes.size(), sizeof(size)));
      if (size < sizeof(uint32_t) || bytes.size() < sizeof(size) + size ||
          !IsValidUtf8(bytes.substr(sizeof(size) + size))) {
        return InvalidArgument("the normalization table is damaged");
      }
      if (LongestReplacement(bytes) > kMostGrowth) {
        return InvalidArgument("the normalization table could make a text over ", kMostGrowth,
                               " times as long");
      }
      table.units_.resize(size / sizeof(uint32_t));
      std::memcpy(table.units_.data(), bytes.data() + sizeof(size),
                  table.units_.size() * sizeof(uint32_t));
      table.replacements_ = bytes.substr(sizeof(size) + size);
    }
    table.Survey();
    return table;
  }

  // The rule for a prefix of `text`.
  Rule Find(std::string_view text, bool longest) const {
    Rule rule;
    size_t base = root_;
    for (size_t length = 1; length <= std::min(text.size(), kLongestRule); ++length) {
      const auto byte = static_cast<uint8_t>(text[length - 1]);
      const size_t index = base ^ byte;
      if (index >= units_.size() || LabelOf(units_[index]) != byte || byte == 0) break;
      base = BaseOf(index);
      if (!HasValue(units_[index]) || base >= units_.size()) continue;
      const size_t value = units_[base] & ~kValueBit;
      if (value >= replacements_.size() || IsContinuationByte(replacements_[value]) ||
          (length < text.size() && IsContinuationByte(text[length]))) {
        continue;
      }
      rule = {length, replacements_.c_str() + value};
      if (!longest) break;
    }
    return rule;
  }

  // Whether `c` is a rule, or is in one after its start. Every match of a rule has such a
  // character.
  bool Concerns(char32_t c) const { return concerned_[c]; }

  // The start of the first such character from `cursor` on, or `end`.
  const char* SkipUnconcerned(const char* cursor, const char* end) const {
    for (const char* next = cursor; cursor < end && !Concerns(DecodeUtf8(next));) cursor = next;
    return cursor;
  }

  Cuts safe_cuts() const { return safe_cuts_; }
  bool empty() const { return units_.empty(); }

  // Whether a reader that checks no index stays inside the table.
  bool StaysInside() const {
    for (size_t index = 0; index < units_.size(); ++index) {
      if (index != 0 && units_[index] >= kValueBit) continue;
      const size_t base = BaseOf(index);
      if ((base | 0xFF) >= units_.size()) return false;
      if (HasValue(units_[index]) && (units_[base] & ~kValueBit) >= replacements_.size())
        return false;
    }
    return units_.empty() || replacements_.ends_with('\0');
  }

 private:
  static constexpr uint32_t kValueBit = uint32_t{1} << 31;
  static constexpr size_t kLongestRule = 1024;  // A damaged trie may have a cycle.
  static constexpr size_t kMostSurveySteps = size_t{1} << 24;

  static uint32_t LabelOf(uint32_t unit) { return unit & (kValueBit | 0xFF); }
  static bool HasValue(uint32_t unit) { return (unit & 0x100) != 0; }
  size_t BaseOf(size_t index) const {
    return index ^ (units_[index] >> 10 << (units_[index] & 0x200 ? 8 : 0));
  }

  // Finds what the rules leave alone.
  void Survey() {
    if (!units_.empty()) root_ = BaseOf(0);
    const Edges edges(*this);
    std::vector<bool> reached(units_.size());
    std::vector<size_t> pending;
    bool first = true;
    bool ascii_inside = false;
    bool starts_with_space = false;
    const auto note = [&](char32_t c, size_t index) {
      if (!first || HasValue(units_[index])) concerned_[c] = true;
      ascii_inside |= !first && c < 0x80;
      starts_with_space |= first && c == ' ';
      const size_t base = BaseOf(index);
      if (base >= units_.size() || reached[base]) return;
      reached[base] = true;
      pending.push_back(base);
    };
    std::string bytes;
    size_t steps_left = kMostSurveySteps;
    for (ForEachCharacter(edges, root_, bytes, steps_left, note); !pending.empty();) {
      first = false;
      const size_t base = pending.back();
      pending.pop_back();
      ForEachCharacter(edges, base, bytes, steps_left, note);
    }
    if (steps_left == 0) concerned_.assign(concerned_.size(), true);

    for (char32_t c = ' '; c < 0x7F; ++c) ascii_inside |= Concerns(c);
    if (ascii_inside || starts_with_space) return;
    safe_cuts_ = Cuts::All();
    safe_cuts_.Set('\n', !Concerns('\n') || Find("\n", true).replacement == " ");
  }

  // The children of each base, as lists of units. A unit's label leads back to its base.
  struct Edges {
    explicit Edges(const RuleTable& table) : first(table.units_.size()), next(first.size()) {
      for (uint32_t index = 1; index < first.size(); ++index) {
        const uint32_t label = LabelOf(table.units_[index]);
        if (label - 1 < 0xFF && (index ^ label) < first.size()) {
          next[index] = std::exchange(first[index ^ label], index);
        }
      }
    }

    std::vector<uint32_t> first;
    std::vector<uint32_t> next;
  };

  // Calls `visit(c, its last unit)` for each character that can follow at `base`.
  void ForEachCharacter(const Edges& edges, size_t base, std::string& bytes, size_t& steps_left,
                        absl::FunctionRef<void(char32_t, size_t)> visit) const {
    if (base >= units_.size()) return;
    for (size_t index = edges.first[base]; index != 0 && steps_left != 0;
         index = edges.next[index]) {
      --steps_left;
      bytes += static_cast<char>(units_[index]);
      if (const char* cursor = bytes.data(); ValidCharLength(bytes) != 0) {
        visit(DecodeUtf8(cursor), index);
      } else if (bytes.size() < 4) {
        ForEachCharacter(edges, BaseOf(index), bytes, steps_left, visit);
      }
      bytes.pop_back();
    }
  }

  std::vector<uint32_t> units_;
  std::string replacements_;
  size_t root_ = 0;
  std::vector<bool> concerned_ = std::vector<bool>(0x110000);
  Cuts safe_cuts_;
};

size_t CharacterLength(const char* text) {
  const char* end = text;
  DecodeUtf8(end);
  return end - text;
}

class Precompiled final : public Normalizer {
 public:
  explicit Precompiled(RuleTable rules)
      : Normalizer(kAnyCharacter, Reach::kNeighbours), rules_(std::move(rules)) {}

  Text Apply(const Text& text, TextWriter& writer, NormalizerScratch&) const override {
    writer.Start(text);
    size_t copied = 0;
    const auto rewrite = [&](size_t begin, size_t length) {
      const RuleTable::Rule rule = rules_.Find(text.bytes.substr(begin, length), false);
      if (rule.length == 0) return false;
      writer.Copy(copied, begin);
      copied = begin + length;
      // New characters stand for the old ones in turn, and any further ones for the last.
      for (std::string_view rest = rule.replacement; !rest.empty();) {
        const size_t size = CharacterLength(rest.data());
        writer.Put(rest.substr(0, size), begin);
        rest.remove_prefix(size);
        const size_t next = begin + CharacterLength(text.begin() + begin);
        if (next < copied) begin = next;
      }
      return true;
    };
    for (size_t offset = 0, concern = 0; offset < text.size();) {
      if (offset >= concern) {
        concern = rules_.SkipUnconcerned(text.begin() + offset, text.end()) - text.begin();
        if (concern == text.size()) break;
        offset = ClusterStartBefore(text, concern++, offset);
      }
      const size_t end = offset + GraphemeLength(text.bytes.substr(offset));
      if (end - offset >= kWholeClusterBytes || !rewrite(offset, end - offset)) {
        for (size_t length = 0; offset < end; offset += length) {
          length = CharacterLength(text.begin() + offset);
          rewrite(offset, length);
        }
      }
      offset = end;
    }
    if (copied == 0) return text;
    writer.Copy(copied, text.size());
    Text result = writer.Finish();
    // The reference loses count of what it deletes in front.
    if (text.row_start != 0 && result.row_start == 0 && !result.empty()) {
      result.row_start = CharacterLength(result.begin());
    }
    return result;
  }

  Cuts safe_cuts() const override { return rules_.safe_cuts(); }

 private:
  static constexpr size_t kWholeClusterBytes = 6;

  // The start of some cluster, from `floor` up to `offset`.
  static size_t ClusterStartBefore(const Text& text, size_t offset, size_t floor) {
    const auto class_at = [&](size_t at) {
      const char* cursor = text.begin() + at;
      return GraphemeClassOf(NextTraits(cursor));
    };
    for (size_t before = 0; offset > floor; offset = before) {
      before = CharStartAtOrBefore(text.bytes, offset - 1);
      if (class_at(offset) == GraphemeClass::kOther && class_at(before) != GraphemeClass::kPrepend)
        break;
    }
    return offset;
  }

  RuleTable rules_;
};

class SentencePiece final : public Normalizer {
 public:
  SentencePiece(RuleTable rules, const SentencePieceSteps& steps)
      : Normalizer(kAnyCharacter, Reach::kEnds),
        rules_(std::move(rules)),
        user_symbols_(PieceTrie::Of(steps.user_symbols)),
        space_(steps.escape_spaces ? kSpaceMark : " "),
        add_prefix_(steps.add_dummy_prefix),
        squeeze_(steps.remove_extra_spaces),
        safe_cuts_(steps.escape_spaces ? rules_.safe_cuts() : Cuts()) {
    for (const std::string_view symbol : steps.user_symbols) {
      safe_cuts_.KeepWhole(symbol);
      if (!symbol.empty()) starts_symbol_[static_cast<uint8_t>(symbol[0])] = true;
    }
  }

  Text Apply(const Text& text, TextWriter& writer, NormalizerScratch&) const override {
    writer.Start(text);
    bool started = text.continues;
    bool after_space = squeeze_ && !started;
    size_t copied = 0;
    for (size_t offset = 0, length = 0; offset < text.size(); offset += length) {
      if (started) {
        const size_t plain_end = EndOfPlainText(text, offset);
        if (plain_end != offset) after_space = false;
        offset = plain_end;
        if (offset == text.size()) break;
      }
      const RuleTable::Rule rule = RuleAt(text, offset);
      length = rule.length != 0 ? rule.length : CharacterLength(text.begin() + offset);
      if (started && rule.length == 0 && text.bytes[offset] != ' ') {
        after_space = false;
        continue;
      }
      writer.Copy(copied, offset);
      copied = offset + length;
      std::string_view rest =
          rule.length != 0 ? rule.replacement : text.bytes.substr(offset, length);
      if (!started && squeeze_ && rest == " ") continue;
      if (!std::exchange(started, true) && add_prefix_) writer.Put(space_, offset);
      while (after_space && rest.starts_with(' ')) rest.remove_prefix(1);
      if (!rest.empty()) after_space = squeeze_ && rest.ends_with(' ');
      for (size_t space = 0; (space = rest.find(' ')) != rest.npos; rest.remove_prefix(space + 1)) {
        writer.Put(rest.substr(0, space), offset);
        writer.Put(space_, offset);
      }
      writer.Put(rest, offset);
    }
    writer.Copy(copied, text.size());
    if (text.origins) EndWhereNextBegins(writer.origins(), text.origins[text.size() - 1].end);
    return writer.Finish();
  }

  Cuts safe_cuts() const override { return safe_cuts_; }
  bool bears_seam_cuts() const override { return rules_.empty(); }

 private:
  RuleTable::Rule RuleAt(const Text& text, size_t offset) const {
    const std::string_view rest(text.begin() + offset, text.end());
    if (starts_symbol_[static_cast<uint8_t>(rest[0])]) {
      if (const size_t length = user_symbols_.Longest(rest).length) {
        return {length, rest.substr(0, length)};
      }
    }
    return rules_.Find(rest, true);
  }

  // Up to where there is no space, and no rule or symbol can start.
  size_t EndOfPlainText(const Text& text, size_t offset) const {
    const char* last = text.begin() + offset;
    for (const char* cursor = last; cursor < text.end();) {
      const char* const start = cursor;
      const char32_t c = DecodeUtf8(cursor);
      if (rules_.Concerns(c) || c == ' ' || starts_symbol_[static_cast<uint8_t>(*start)])
        return last - text.begin();
      last = start;
    }
    return text.size();
  }

  // sentencepiece's spans leave no gaps.
  static void EndWhereNextBegins(Buffer<Span>& origins, uint32_t end) {
    for (size_t index = origins.size(); index-- > 0;) {
      origins[index].end = std::exchange(end, origins[index].begin);
    }
  }

  RuleTable rules_;
  PieceTrie user_symbols_;
  std::array<bool, 256> starts_symbol_{};
  std::string_view space_;
  bool add_prefix_;
  bool squeeze_;
  Cuts safe_cuts_;
};

// A step of its own, so that the engine sees when a chunk ends with a space.
class DropTrailing final : public Normalizer {
 public:
  explicit DropTrailing(std::string_view space)
      : Normalizer(kAnyCharacter, Reach::kEnds), space_(space) {}

  Text Apply(const Text& text, TextWriter&, NormalizerScratch&) const override {
    Text rest = text;
    while (rest.bytes.ends_with(space_)) rest.bytes.remove_suffix(space_.size());
    return rest;
  }

 private:
  std::string_view space_;
};

}  // namespace

size_t LongestReplacement(std::string_view table) {
  uint32_t trie_bytes = 0;
  if (table.size() >= sizeof(trie_bytes))
    std::memcpy(&trie_bytes, table.data(), sizeof(trie_bytes));
  size_t longest = 0;
  for (size_t at = sizeof(trie_bytes) + trie_bytes; at < table.size();) {
    const size_t end = std::min(table.find('\0', at), table.size());
    longest = std::max(longest, end - std::exchange(at, end + 1));
  }
  return longest;
}

absl::StatusOr<NormalizerPtr> PrecompiledNormalizer(std::string_view table) {
  TEXTMILL_ASSIGN_OR_RETURN(RuleTable rules, RuleTable::Parse(table));
  return std::make_unique<Precompiled>(std::move(rules));
}

absl::Status CheckRuleTable(std::string_view table) {
  TEXTMILL_ASSIGN_OR_RETURN(const RuleTable rules, RuleTable::Parse(table));
  return rules.StaysInside() ? absl::OkStatus()
                             : InvalidArgument("the normalization table is damaged");
}

absl::Status AddSentencePieceNormalizers(const SentencePieceSteps& steps, Normalizers& out) {
  TEXTMILL_ASSIGN_OR_RETURN(RuleTable rules, RuleTable::Parse(steps.table));
  out.push_back(std::make_unique<SentencePiece>(std::move(rules), steps));
  if (steps.remove_extra_spaces) {
    out.push_back(std::make_unique<DropTrailing>(steps.escape_spaces ? kSpaceMark : " "));
  }
  return absl::OkStatus();
}

}  // namespace textmill::tokenize
