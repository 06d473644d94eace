#include <initializer_list>
#include <string_view>

#include "support/testing.h"
#include "textmill/cleaner.h"

namespace textmill {
namespace {

struct Case {
  std::string_view why, text, cleaned;
};

void ExpectCleaned(const CleanOptions& options, std::initializer_list<Case> cases) {
  const Cleaner cleaner = Must(Cleaner::Create(options));
  for (const auto& [why, text, cleaned] : cases)
    EXPECT_EQ(Must(cleaner.Clean(text)), cleaned) << why;
}

constexpr CleanPreset kNone = CleanPreset::kNone;

TEST(CleanStepsTest, Presets) {
  constexpr std::string_view kText = " The <b>Café</b> &amp; its HTTPS menu: https://x.example/a ";
  ExpectCleaned({}, {{"unicode", kText, "the café its https menu"},
                     {"marks stay in their word", "किताब, книга!", "किताब книга"},
                     {"an emoji goes whole", "love \u2764\uFE0F 1\uFE0F\u20E3", "love 1"},
                     {"a last sigma has its own form", "ΣΟΦΟΣ.", "σοφος"},
                     {"a link ends with its tag",
                      "&lt;a href=\"http://x.example\"&gt;Mill&lt;/a&gt; won", "mill won"}});
  ExpectCleaned({.preset = CleanPreset::kAscii}, {{"ascii", kText, "b caf b amp menu"}});
  ExpectCleaned({.preset = kNone}, {{"none", kText, kText}, {"nothing", "", ""}});
}

TEST(CleanStepsTest, Entities) {
  ExpectCleaned({.preset = kNone, .html = true},
                {{"named", "R&amp;D &Eacute;t&eacute; &fjlig;", "R&D Été fj"},
                 {"numbered", "&#65;&#x1F600;&#X41;", "A😀A"},
                 {"Windows-1252", "&#151;&#128;", "—€"},
                 {"no character", "&#0;&#xD800;&#99999999999;", "\uFFFD\uFFFD\uFFFD"},
                 {"only once", "&amp;amp;", "&amp;"},
                 {"not entities", "&; &#; &#x; &#1a; &nope; &amp", "&; &#; &#x; &#1a; &nope; &amp"},
                 {"a query", "?a=1&copy=2;b &gt; c", "?a=1&copy=2;b > c"}});
}

TEST(CleanStepsTest, EntitiesThatLostTheirAmpersand) {
  ExpectCleaned(
      {.preset = kNone, .html = true},
      {{"it touches a word", "Jo #39;s mill", "Jo's mill"},
       {"a doubled space", "oats  amp; rye", "oats & rye"},
       {"one shows the next", "quot;Stop quot; he said", "\"Stop\" he said"},
       {"prose", "fixes #39; takes 5 amp; came #1;then", "fixes #39; takes 5 amp; came #1;then"},
       {"names that are words", "a copy;not", "a copy;not"}});
  ExpectCleaned({.preset = kNone, .bare_entities = BareEntities::kAll},
                {{"all", "the millers #39; union &amp;", "the millers' union &amp;"}});
  ExpectCleaned({.html = false}, {{"off with html", "Jo #39;s", "jo 39 s"}});
}

TEST(CleanStepsTest, Tags) {
  ExpectCleaned({.preset = kNone, .html = true},
                {{"inline", "<B>M</B>ill <span class=x>race</span>", "Mill race"},
                 {"others part words", "one<br>two<br />three <p>four", "one two three four"},
                 {"quoted values", "a<x-y t='1>0' u=\"<&quot;\" v>b", "a b"},
                 {"flags", "<td nowrap>a", "a"},
                 {"comments", "a<!-- <p> -->b<!DOCTYPE html>c<?xml v?>d", "a b c d"},
                 {"code", "a <script>x<y</SCRIPT> b <style>p{}</style> c", "a  b  c"},
                 {"an unclosed script", "<script> and more", " and more"},
                 {"escaped", "&lt;i&gt;a&lt;/i&gt;", "a"}});
  for (const std::string_view text :
       {"1 < 2 > 0", "a<b and c>d", "if a<b and x=3 then c>d", "vector<int>", "<unk>", "I <3 u >",
        "<jo@x.example>", "<https://x.example/>", "<a href=\"cut", "<!-- open", "<"}) {
    ExpectCleaned({.preset = kNone, .html = true}, {{"not a tag", text, text}});
  }
  ExpectCleaned({.preset = kNone, .html = true, .strip_tags = false}, {{"kept", "&lt;b>", "<b>"}});
}

TEST(CleanStepsTest, Characters) {
  ExpectCleaned({.preset = kNone, .strip_controls = true},
                {{"controls", "\uFEFFso\u00ADft\x07\x7F", "soft"},
                 {"spaces and joiners stay", "a\tb\u200Cc\n", "a\tb\u200Cc\n"}});
  ExpectCleaned({.preset = kNone, .strip_accents = true},
                {{"accents", "Ça e\u0301té Nẵng ά ё", "Ca ete Nang α е"},
                 {"other marks are spelling", "कि が 한 ≠", "कि が 한 ≠"}});
  ExpectCleaned({.normalize = NormalForm::kNfkc},
                {{"before case", "Ｍill ﬁ e\u0301", "mill fi é"}});
  ExpectCleaned({.strip_punctuation = false},
                {{"backslashes", "oats\\now cost \\$3", "oats now cost $3"}});
}

TEST(CleanStepsTest, Links) {
  ExpectCleaned({.preset = kNone, .links = CleanAction::kDrop},
                {{"any space ends one", "a HTTP://x.example/b\u00A0c", "a \u00A0c"},
                 {"not links", "httpd xhttp://a www.x.example", "httpd xhttp://a www.x.example"}});
  ExpectCleaned({.link_rule = LinkRule::kWww},
                {{"www", "see WWW.x.example/a awww.yes www.", "see awww yes www"}});
}

TEST(CleanStepsTest, EmailsAndNumbers) {
  ExpectCleaned({.preset = kNone, .emails = CleanAction::kReplace},
                {{"addresses", "'o'dée+x@a-b.example.org', j@x.co.", "'[EMAIL]', [EMAIL]."},
                 {"no spaces", "请写j@x.org谢谢", "请写 [EMAIL] 谢谢"},
                 {"not addresses", "@jo a@b 2@3.50 @x.org", "@jo a@b 2@3.50 @x.org"}});
  ExpectCleaned({.preset = kNone, .numbers = CleanAction::kReplace, .number_placeholder = "0"},
                {{"numbers", "$1,250.75, ٣ or 4.", "$0, 0 or 0."},
                 {"in words", "mp3 2nd v1.2", "mp3 2nd v1.2"}});
  ExpectCleaned({.numbers = CleanAction::kDrop}, {{"dropped", "in 1999年12月", "in 年 月"}});
}

TEST(CleanStepsTest, PlaceholdersOutliveTheLaterSteps) {
  for (const CleanPreset preset : {CleanPreset::kUnicode, CleanPreset::kAscii}) {
    ExpectCleaned({.preset = preset,
                   .links = CleanAction::kReplace,
                   .link_placeholder = "<The Línk 1>",
                   .numbers = CleanAction::kReplace,
                   .stopwords = true},
                  {{"as given", "See the http://x.example/7 for 3!", "see <The Línk 1> [NUMBER]"}});
  }
}

TEST(CleanStepsTest, Stopwords) {
  ExpectCleaned({.stopwords = true, .keep_words = {"Not"}},
                {{"kept", "It is not good", "not good"}});
  ExpectCleaned({.stopwords = true, .keep_words = {"isn't"}},
                {{"a kept phrase", "It isn’t, don't go", "isn t go"}});
  ExpectCleaned({.extra_stopwords = {"\uFEFFSaid\r", ""}}, {{"added", "he said oats", "oats"}});
  ExpectCleaned({.stopword_list = Strings{"old", "old  mill", "a.b", "*"}},
                {{"longest first", "the Old\tMill race, old millers", "the race millers"},
                 {"literal", "a.b axb x*y", "axb x y"}});
  ExpectCleaned({.stopword_list = Strings()}, {{"an empty list", "the mill", "the mill"}});
  ExpectCleaned({.strip_accents = true, .stopword_list = Strings{"ÉTÉ"}},
                {{"entries take the same steps", "un été", "un"}});
  ExpectCleaned(
      {.preset = kNone, .stopwords = true},
      {{"case and punctuation stay", "The Mill is Jo's, and\nit's off.", "Mill Jo's, \n."}});
}

}  // namespace
}  // namespace textmill
