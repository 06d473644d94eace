#include "textmill/cleaner.h"

namespace textmill {

void CleanOptions::Describe(OptionSet& set) {
  const std::initializer_list<std::string_view> actions = {"keep", "drop", "replace"};
  set.AddChoice("preset", &preset, {"unicode", "ascii", "none"},
                "The steps to start from. unicode decodes HTML, drops links, lower-cases and keeps "
                "the words of every script; ascii drops links and stopwords, lower-cases and "
                "keeps only a-z and 0-9; none changes nothing.");
  set.Add("html", &html, "Decode HTML entities and, unless strip_tags is off, drop tags.");
  set.AddChoice("bare_entities", &bare_entities, {"none", "certain", "all"},
                "Decode entities whose & has become a space, as in \"it #39;s\". certain, the "
                "default with html, spares what may be prose, such as \"bug #39; fixed\".");
  set.Add("strip_tags", &strip_tags,
          "Drop HTML tags, comments, scripts and styles. Follows html if unset.");
  set.Add("strip_controls", &strip_controls,
          "Delete control and invisible format characters, except white space and joiners.");
  set.AddChoice("normalize", &normalize, {"none", "nfc", "nfkc"}, "The Unicode normal form.");
  set.Add("strip_accents", &strip_accents, "Take accents off Latin, Greek and Cyrillic letters.");
  set.Add("replacements", &replacements,
          "RE2 patterns, each with its replacement, applied in order before lower-casing. In a "
          "replacement, \\1 to \\9 stand for groups.");
  set.AddChoice("links", &links, actions, "Keep links, drop them or put a placeholder.");
  set.AddChoice("link_rule", &link_rule, {"scheme", "www", "http"},
                "What starts a link. scheme: http:// or https:// at the start of a word; www: "
                "those or www.; http: these four letters anywhere.");
  set.Add("link_placeholder", &link_placeholder, "What replaces a link.");
  set.AddChoice("emails", &emails, actions,
                "Keep e-mail addresses, drop them or put a placeholder.");
  set.Add("email_placeholder", &email_placeholder, "What replaces an e-mail address.");
  set.AddChoice("numbers", &numbers, actions,
                "Keep numbers, drop them or put a placeholder. Digits in a word, as in mp3, stay.");
  set.Add("number_placeholder", &number_placeholder, "What replaces a number.");
  set.Add("strip_backslashes", &strip_backslashes,
          "Turn \\$ into $ and any other backslash into a space.");
  set.Add("lowercase", &lowercase, "Lower-case the text.");
  set.Add("stopwords", &stopwords,
          "Drop stopwords. Giving stopword_list or extra_stopwords turns this on.");
  set.Add("stopword_list", &stopword_list,
          "Words and phrases to drop, in any letter case, instead of the 179 English ones.");
  set.Add("extra_stopwords", &extra_stopwords, "Words and phrases to drop besides the list.");
  set.Add("keep_words", &keep_words, "Words and phrases that are never dropped as stopwords.");
  set.Add("strip_punctuation", &strip_punctuation,
          "Turn all but letters, marks, numbers and white space into spaces.");
  set.Add("ascii_only", &ascii_only, "Turn characters outside ASCII into spaces.");
  set.Add("collapse_whitespace", &collapse_whitespace,
          "Turn each run of white space into one space, and trim both ends.");
  set.Add("alignment", &alignment, "Also return where each cleaned byte came from.");
  DescribeInvalidUtf8(set, &invalid_utf8);
  DescribeThreads(set, &threads);
}

}  // namespace textmill
