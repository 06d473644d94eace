#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "clean/characters.h"
#include "clean/html.h"
#include "clean/name_table.h"
#include "clean/spots.h"

namespace textmill::clean {
namespace {

constexpr size_t kNone = std::string_view::npos;

// An inline element may stand inside a word, so it leaves no space.
constexpr std::string_view kInlineElements[] = {
    "a",    "abbr",  "b",    "bdi",    "bdo",    "big", "cite", "code", "del",
    "dfn",  "em",    "font", "i",      "ins",    "kbd", "mark", "nobr", "s",
    "samp", "small", "span", "strike", "strong", "tt",  "u",    "var",  "wbr"};
constexpr std::string_view kOtherElements[] = {
    "acronym", "address",    "area",     "article",  "aside",    "audio",      "base",
    "blink",   "blockquote", "body",     "br",       "button",   "canvas",     "caption",
    "center",  "col",        "colgroup", "datalist", "dd",       "details",    "dialog",
    "div",     "dl",         "dt",       "embed",    "fieldset", "figcaption", "figure",
    "footer",  "form",       "frame",    "frameset", "h1",       "h2",         "h3",
    "h4",      "h5",         "h6",       "head",     "header",   "hgroup",     "hr",
    "html",    "iframe",     "img",      "input",    "label",    "legend",     "li",
    "link",    "main",       "map",      "marquee",  "math",     "menu",       "meta",
    "meter",   "nav",        "noscript", "object",   "ol",       "optgroup",   "option",
    "output",  "p",          "param",    "picture",  "pre",      "progress",   "q",
    "rp",      "rt",         "ruby",     "script",   "section",  "select",     "source",
    "style",   "sub",        "summary",  "sup",      "svg",      "table",      "tbody",
    "td",      "template",   "textarea", "tfoot",    "th",       "thead",      "time",
    "title",   "tr",         "track",    "ul",       "video"};
constexpr std::string_view kFlagAttributes[] = {
    "allowfullscreen", "async",  "autofocus", "autoplay", "checked",  "controls", "defer",
    "disabled",        "hidden", "itemscope", "loop",     "multiple", "muted",    "noshade",
    "nowrap",          "open",   "readonly",  "required", "reversed", "selected"};

constexpr NameTable kInlineElementTable(kInlineElements);
constexpr NameTable kOtherElementTable(kOtherElements);
constexpr NameTable kFlagAttributeTable(kFlagAttributes);

struct Tag {
  std::string_view name;
  bool closing = false;
  size_t end = 0;
};

// Reads one tag. A < or a stray quote outside a quoted value ends the attempt, so at most three
// attempts cover any byte (outside quotes, and inside each kind) and the time stays linear.
class TagParser {
 public:
  TagParser(std::string_view text, size_t open) : text_(text), at_(open + 1) {}

  std::optional<Tag> Parse() {
    Tag tag{.closing = Take('/')};
    if (!absl::ascii_isalpha(Peek())) return std::nullopt;
    tag.name = TakeName();
    for (SkipSpaces(); Peek() != '/' && Peek() != '>'; SkipSpaces()) {
      if (!TakeAttribute()) return std::nullopt;
    }
    const bool self_closing = Take('/');
    if (!Take('>')) return std::nullopt;
    tag.end = at_;
    if (has_quoted_value_) return tag;
    if (has_loose_word_) return std::nullopt;
    const bool is_markup = has_value_ || tag.closing || self_closing ||
                           kInlineElementTable.HasInAnyCase(tag.name) ||
                           kOtherElementTable.HasInAnyCase(tag.name);
    return is_markup ? std::optional(tag) : std::nullopt;
  }

 private:
  char Peek() const { return at_ < text_.size() ? text_[at_] : '<'; }

  bool Take(char wanted) {
    if (Peek() != wanted) return false;
    ++at_;
    return true;
  }

  // Some news sets have a backslash for each line break.
  void SkipSpaces() {
    while (absl::ascii_isspace(Peek()) || Peek() == '\\') ++at_;
  }

  std::string_view TakeName() {
    const size_t begin = at_;
    while (absl::ascii_isalnum(Peek()) || Peek() == '-' || Peek() == ':' || Peek() == '_') ++at_;
    return text_.substr(begin, at_ - begin);
  }

  bool TakeAttribute() {
    const std::string_view name = TakeName();
    if (name.empty()) return false;
    SkipSpaces();
    if (!Take('=')) {
      has_loose_word_ = has_loose_word_ || !kFlagAttributeTable.HasInAnyCase(name);
      return true;
    }
    has_value_ = true;
    SkipSpaces();
    if (Peek() != '"' && Peek() != '\'') {
      at_ = std::min(text_.find_first_of(" \t\r\n\"'<>", at_), text_.size());
      return true;
    }
    const size_t quote = text_.find(Peek(), at_ + 1);
    if (quote == kNone) return false;
    at_ = quote + 1;
    has_quoted_value_ = true;
    return true;
  }

  std::string_view text_;
  size_t at_;
  bool has_value_ = false;
  bool has_quoted_value_ = false;
  bool has_loose_word_ = false;
};

// Searches for what closes a comment, a script or a style, but only until it fails once.
class Closer {
 public:
  explicit Closer(std::string_view word) : word_(word) {}

  size_t Find(std::string_view text, size_t from) {
    for (; !missing_; ++from) {
      from = text.find(word_[0], from);
      missing_ = from == kNone;
      if (!missing_ && HasWordAt(text, from, word_)) return from;
    }
    return kNone;
  }

 private:
  std::string_view word_;
  bool missing_ = false;
};

class TagStripper {
 public:
  explicit TagStripper(RowEditor& row) : row_(row), text_(row.text()) {}

  // Drops the markup that starts at `open`, if any, and returns where to go on.
  size_t StripAt(size_t open) {
    if (const size_t end = EndOfDeclaration(open); end != kNone) {
      row_.Drop(open, end);
      return end;
    }
    const std::optional<Tag> tag = TagParser(text_, open).Parse();
    if (!tag) return open + 1;
    const size_t end = EndOfCode(*tag);
    if (kInlineElementTable.HasInAnyCase(tag->name)) {
      row_.Replace(open, end, "");
    } else {
      row_.Drop(open, end);
    }
    return end;
  }

 private:
  // Of a comment, a document type or an XML declaration.
  size_t EndOfDeclaration(size_t open) {
    if (HasWordAt(text_, open, "<!--")) {
      const size_t close = comment_.Find(text_, open + 2);
      return close == kNone ? kNone : close + 3;
    }
    if (!HasWordAt(text_, open, "<!doctype") && !HasWordAt(text_, open, "<?xml")) return kNone;
    const size_t close = text_.find_first_of("<>", open + 1);
    return close != kNone && text_[close] == '>' ? close + 1 : kNone;
  }

  // The content of a script or a style goes with its opening tag.
  size_t EndOfCode(const Tag& tag) {
    const auto opens = [&](std::string_view name) {
      return !tag.closing && tag.name.size() == name.size() && HasWordAt(tag.name, 0, name);
    };
    const size_t close = opens("script")  ? script_.Find(text_, tag.end)
                         : opens("style") ? style_.Find(text_, tag.end)
                                          : kNone;
    return close == kNone ? tag.end : close;
  }

  RowEditor& row_;
  std::string_view text_;
  Closer comment_{"-->"};
  Closer script_{"</script"};
  Closer style_{"</style"};
};

}  // namespace

RowEditor::RowSet StripTags(RowEditor& rows, RowEditor::RowSet chosen) {
  SpotBytes(rows.run(), '<', '<', rows.spots());
  return rows.EditRows([&] {
    if (!chosen[rows.row()]) return;
    TagStripper stripper(rows);
    rows.ForEachSpot([&](size_t at) { return stripper.StripAt(at); });
  });
}

}  // namespace textmill::clean
