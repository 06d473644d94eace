#include "charlm/corpora.h"

namespace textmill::charlm {
namespace {

std::string ConlluLine(const std::string& id, const std::string& word, const std::string& misc) {
  return id + "\t" + word + "\t_\t_\t_\t_\t_\t_\t_\t" + misc + "\n";
}

TEST(NerReadingTest, KeepsEveryTokenWithItsTag) {
  const struct {
    std::string why, content, words, tags, options;
  } cases[] = {
      {"a hashtag is no comment", "#Oslo\tB-LOC\nrocks\tO\n", "#Oslo|rocks", "B-LOC O"},
      {"metadata among columns", "# sent_id = 1\n# text = a #\na O\n# O\n\n# newdoc\nb O\n",
       "a|# / b", "O O / O"},
      {"MultiCoNER's ids", "# id 1\tdomain=en\na\tO\n\n# id 2\tdomain=en\nb\tO\n", "a / b",
       "O / O"},
      {"a space in a token", "San Remo\tB-LOC\nwon\tO", "San Remo|won", "B-LOC O"},
      {"an empty tag", "a\tLOC\nNew York\t\nb\t\n", "a|New York|b", "LOC _ _"},
      {"a stray tab after a marker", "a\tO\n-DOCSTART- -X- O\t\nb\tO\n", "a / b", "O / O"},
      {"an empty tag in iob2", "1\ta\tO\n2\tb\t\n", "a|b", "O _"},
      {"a stray tab after spaces", "a O\t\nb B-X\t\n", "a|b", "O B-X"},
      {"a name is not the tag", R"([[{"text": "a", "ner": "B-X", "misc": "Name=Ada"}]])", "a",
       "B-X"},
      {"a token of white space", "to\tO\n\u00A0\tO\nBergen\tB-LOC\n \tO\n", "to|\u00A0|Bergen| ",
       "O O B-LOC O"},
      {"fault 16: a marker inside a token", "x-DOCSTART-y O\n", "x-DOCSTART-y", "O"},
      {"fault 16: a marker ends the sentence", "a O\n-DOCSTART- O\nb O\n", "a / b", "O / O"},
      {"fault 17: a no-break space", "10\u00A0000 O\n", "10\u00A0000", "O"},
      {"fault 17: a byte-order mark", "\uFEFFa O\n\n\uFEFFb O\n", "a / b", "O / O"},
      {"CoNLL-2003", "EU NNP B-NP B-ORG\n\n\n  to   TO B-PP O \n", "EU / to", "B-ORG / O"},
      {"a lone tab, and aligning tabs", "a\t\tO\n\t\nbcd\tO\n", "a / bcd", "O / O"},
      {"no-break spaces around tags", "a B-X\u00A0\nb \u202FI-X\nc O\u00A0\n", "a|b|c",
       "B-X I-X O"},
      {"CRLF", "a O\r\n\r\nb O\r\n", "a / b", "O / O"},
      {"CR", "a O\r\rb O\r", "a / b", "O / O"},
      {"CR CR LF", "a\tO\r\r\nb\tO\r\r\n\r\r\nc\tO\r\r\n", "a|b / c", "O O / O"},
      {"UTF-16", std::string("\xFF\xFE\xE9\0 \0O\0", 8), "é", "O"},
      {"a named encoding", "\xE9 O\n", "é", "O", R"({"encoding": "latin1"})"},
      {"replaced bytes", "\xE9 O\n", "\uFFFD", "O", R"({"invalid_utf8": "replace"})"},
      {"brackets are tokens", "[ O\n[ O\n] O\n", "[|[|]", "O O O"},
      {"numbers are tokens", "1\tO\n2\tO\n", "1|2", "O O"},
      {"fault 18: iob2", "# a b c d e f g\n1\tSan Remo\tB-LOC\t-\tme\n2\t#\tO\t-\t-\n",
       "San Remo|#", "B-LOC O"},
      {"numbers are tokens, before spaces", "1   O\n2   O\n", "1|2", "O O"},
      {"a number first", "1 CD O\ndog NN O\n", "1|dog", "O O"},
      {"numbered, with spaces", "1 a O\n2 b B-X\n", "a|b", "O B-X", R"({"text_column": 2})"},
      {"a range takes each of its words once",
       R"([[{"id": [1, 2], "text": "ab", "ner": "O"}, {"id": 1, "text": "a"},
            {"id": 2, "text": "b"}, {"id": 1, "text": "c", "ner": "B-X"}]])",
       "ab|c", "O B-X"},
      {"chosen columns", "x a B-X y\n", "a", "B-X", R"({"text_column": 2, "tag_columns": [3]})"},
      {"fault 19: other keys and ranges",
       ConlluLine("1-2", "du", "_") + ConlluLine("1", "de", "name=B-X") +
           ConlluLine("2", "le", "name=I-X") + ConlluLine("2.1", "gone", "_") +
           ConlluLine("3", "c", "SpaceAfter=No|NER=O") + ConlluLine("4-5", "au", "ner=O|ner=B-Y") +
           ConlluLine("4", "à", "_") + ConlluLine("5", "le", "_") + "\n" +
           ConlluLine("1", "d", "_"),
       "du|c|au / d", "B-X O B-Y / _"},
      {"JSON",
       R"([[{"text": "a", "ner": "O", "misc": "ner=B-X"}, {"id": [2, 3], "text": "bc"},
            {"id": 2, "text": "b", "ner": "B-Y"}, {"id": 3, "text": "c"}],
           [{"text": "d", "ner": null, "multi_ner": []}, {"text": "e", "ner": "O", "multi_ner": ["B-Z"]}]])",
       "a|bc / d|e", "B-X B-Y / _ B-Z"},
  };
  for (const auto& [why, content, words, tags, options] : cases) {
    SCOPED_TRACE(why);
    const absl::StatusOr<Corpus> corpus = Read(content, options);
    ASSERT_TRUE(corpus.ok()) << corpus.status();
    EXPECT_EQ(Shown(*corpus, -1), words);
    EXPECT_EQ(Shown(*corpus), tags);
  }
}

TEST(NerReadingTest, OddTokensDoNotShiftSpans) {
  EXPECT_EQ(SpansOf(Must(Read("#Oslo\tB-LOC\nrocks\tO"))), Strings{"0:0-0 LOC"});
  EXPECT_EQ(SpansOf(Must(Read("San Remo\tB-LOC\nwon\tO"))), Strings{"0:0-0 LOC"});
  EXPECT_EQ(SpansOf(Must(Read("to\tO\n\u00A0\tO\nBergen\tB-LOC"))), Strings{"0:2-2 LOC"});
}

TEST(NerReadingTest, NamesThePlaceOfBadInput) {
  const struct {
    std::string content, error, options;
  } cases[] = {
      {"a O\nb\n", "f:2: the token \"b\" lacks its tag"},  // Fault 16.
      {"a\nb\n", "turn tagged off"},
      {"a O\nNew York B-LOC\n", "f:2: the line has 3 fields, but the first token's has 2"},
      {"a NN O\nb O\n", "f:2: the line has 2 fields"},
      {"a\tNN\tO\nb\t\tB-PER\n", "f:2: the line has 2 fields"},
      {"this is a line of plain text\n", "f:1: the line has 7 fields"},
      {"O a\nB-X b\n", "f:2: the tags are in field 1, not the last"},
      {"\"a\"\t\"B-X\"\n", "f:1: the tags are in quote marks"},
      {"a\tO\n\tO\n", "f:2: the token is empty"},
      {"a O\n\xFF O\n", "f:2: invalid UTF-8"},
      {std::string(70000, 'a') + " O\n", "f:1: the token is longer than the limit of 65535"},
      {"1\ta\tO\t-\t-\n", "set format to iob2", R"({"format": "columns"})"},  // Fault 18.
      {"1\ta\tNN\tO\n", "the first column numbers the tokens"},
      {"1 a O\n2 b B-X\n", "f: the first column numbers the tokens"},
      {"1\ta\ta\tNN\tO\n2\tb\tb\tNN\tB-X\n", "f:2: the tags are in field 5, not the third"},
      {"1\ta\tO\n# newdoc\n1\tb\tO\n", "f:3: the tokens are numbered anew"},
      {ConlluLine("1-2", "du", "ner=O") + ConlluLine("1", "de", "_") + ConlluLine("2", "le", "_") +
           ConlluLine("1", "Ada", "ner=B-X"),
       "f:4: the tokens are numbered anew"},
      {R"({"tokens": ["a"], "ner_tags": ["O"]})", "f:1: this is JSON, but not Stanza's"},
      {"1\ta\tO\n2\tb\n", "f:2: the token \"b\" lacks its tag"},
      {ConlluLine("1", "a", "ner=O") + "2\tb\n", "f:2: the line has 2 fields, but CoNLL-U has ten"},
      {ConlluLine("1", "a", "_"), "no token has ner= or name="},  // Fault 19.
      {ConlluLine("1-2", "ab", "_") + "\n", "the range on line 1 has no words"},
      {"[[{\"text\": \"a\", \"ner\": \"O\"},\n{\"text\": \"b\", \"multi_ner\": \"B-X\"}]]",
       "f:2: the token \"b\": \"multi_ner\" must be a list"},  // Fault 15.
      {"[[{\"text\": \"a\", \"ner\": \"O\"}],\n[{\"text\": \"b\", \"multi_ner\": [\"O\", \"O\"]}]]",
       "f:2: the token has 2 layers of tags, but the first has 1"},
      {"[[{\"ner\": \"O\"}]]", "f:1: the token has no string called \"text\""},
      {"[[{\"text\": \"a\", \"ner\": \"O\"}],\n[{\"te", "f:2: not valid JSON"},
      {"[{\"text\": \"a\"}]", "a sentence must be a list of tokens"},
      {"[[{\"text\": \"a\"}]]", "turn tagged off"},
  };
  for (const auto& [content, error, options] : cases) {
    EXPECT_THAT(ErrorOf(Read(content, options)), HasSubstr(error));
  }
}

TEST(NerReadingTest, FindsDocumentsUnderEitherMarker) {
  const Corpus corpus = Must(Read("-DOCSTART- -X- -X- O\n\na O\n\n-DOCSTART- O\n\nb O\n"));
  EXPECT_EQ(Shown(corpus, -1), "a / b");
  EXPECT_EQ(ToVector(corpus.document_starts()), (Numbers{0, 1}));
}

TEST(NerReadingTest, EachFormatReadsBackWhatItWrote) {
  const std::string layers = R"({"tag_columns": [3, 4], "layer_separator": "#"})";
  const Corpus corpus =
      Must(Read("1\ta b\tB-X\tO#B-Z\t-\n\n# newdoc\n1\t#\tO\tB-Y#_\t-\n", layers));
  EXPECT_EQ(Shown(corpus, 1) + ", " + Shown(corpus, 2), "O / B-Y, B-Z / _");
  const std::pair<CorpusFormat, std::string> formats[] = {
      {CorpusFormat::kIob2, layers},
      {CorpusFormat::kColumns, R"({"tag_columns": [2, 3, 4]})"},
      {CorpusFormat::kJson, ""}};
  for (const auto& [format, options] : formats) {
    const Corpus again = Must(Read(Must(corpus.Write({format})), options));
    for (int layer = -1; layer < 3; ++layer) EXPECT_EQ(Shown(again, layer), Shown(corpus, layer));
    EXPECT_EQ(again.document_starts().size(), format == CorpusFormat::kJson ? 1 : 2);
  }
  EXPECT_EQ(Shown(Must(Read(Must(corpus.Write({CorpusFormat::kConllu, 1}))))), "O / B-Y");
  EXPECT_THAT(ErrorOf(corpus.Write({CorpusFormat::kConllu})), HasSubstr("choose a layer"));
  EXPECT_THAT(ErrorOf(Tagged("O", "a\tb").Write()),
              HasSubstr("sentence 0, token 0: \"a\\u0009b\" cannot"));
}

TEST(NerReadingTest, PlainTextKeepsThePlacesOfItsWords) {
  const Corpus corpus = Must(Read(" Café, 北京\n\nok\n", R"({"format": "text"})"));
  EXPECT_EQ(corpus.sentences(), 3);
  EXPECT_EQ(corpus.layers(), 0);
  EXPECT_EQ(Shown(corpus, -1), "Café|,|北|京 / ok");
  EXPECT_EQ(Ints(Must(corpus.Tokens(0, 1)), "ranges"), (Numbers{1, 6, 6, 7, 8, 11, 11, 14}));
  const Corpus spaced = Must(Corpus::FromTexts(Strings{" Café, 北京"}, {false, true}));
  EXPECT_EQ(Ints(Must(spaced.Tokens(0, 1)), "ranges"), (Numbers{1, 6, 7, 9}));
}

TEST(NerReadingTest, WordsThatDifferInOneByteStayApart) {
  Strings words;
  for (size_t size = 1; size < 20; ++size) {
    for (const char filler : {'a', '\0'}) {
      words.emplace_back(size, filler);
      for (size_t at = 0; at < size; ++at) words.emplace_back(size, filler)[at] = 'b';
    }
  }
  const Corpus corpus = Must(Corpus::FromSentences({words, {}, Numbers{0, std::ssize(words)}}));
  EXPECT_THAT(corpus.Words(0), testing::ElementsAreArray(words));
}

TEST(NerReadingTest, ChecksSentencesFromMemory) {
  const Strings two = {"a", "\xFF"};
  const auto error = [&](const Strings& tags, const Numbers& splits) {
    return ErrorOf(Corpus::FromSentences({two, tags, splits}));
  };
  EXPECT_THAT(error({}, {0, 3}), HasSubstr("there are 2 words"));
  EXPECT_THAT(error({}, {0, 3, 2}), HasSubstr("never fall"));
  EXPECT_THAT(error({"O"}, {0, 2}), HasSubstr("1 tags"));
  EXPECT_THAT(error({}, {0, 1, 2}), HasSubstr("sentence 1, token 0: the word is not valid UTF-8"));
}

TEST(CorpusWritingTest, ColumnsAreNeverReadBackAsSomethingElse) {
  const auto written = [](const std::string& word) {
    const std::string json = R"([[{"text":")" + word +
                             R"(","multi_ner":["O","O"]},{"text":"2","multi_ner":["O","O"]}]])";
    return Must(Corpus::FromBytes(json, "a")).Write({.format = CorpusFormat::kColumns});
  };
  for (const char* word : {"[[{", "[[]", "1", "BZh9", R"(PK\u0003\u0004)"}) {
    const std::string file = Must(written(word));
    const Corpus again = Must(Corpus::FromBytes(file, "b", {.tag_columns = {"2", "3"}}));
    EXPECT_EQ(again.tokens(), 2) << word;
    EXPECT_EQ(Must(again.Write()), file);
  }
  EXPECT_EQ(Must(written("a")), "a\tO\tO\n2\tO\tO\n\n");
  for (const char* word : {"# id 1", "\uFEFFa"}) {
    EXPECT_THAT(ErrorOf(written(word)), testing::HasSubstr("json can hold it"));
  }
}

}  // namespace
}  // namespace textmill::charlm
