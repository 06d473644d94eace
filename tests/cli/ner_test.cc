#include "cli/sample_folder.h"

namespace textmill {
namespace {

using testing::HasSubstr;

class NerCommandTest : public SampleFolderTest {
 protected:
  NerCommandTest() {
    folder_.Write("gold.bio", "the O\nwin B-X\n\na B-Y\nb I-Y\n");
    folder_.Write("guess.bio", "the I-X\nwin B-X\n\na B-Y\nb O\n");
  }
};

TEST_F(NerCommandTest, ValidateNamesEachBadLineAndFails) {
  EXPECT_EQ(Output("gzip <gold.bio | textmill ner validate -"),
            "documents: 1, sentences: 2, tokens: 4\nlayer 0: bio\n  1  X\n  1  Y\n");
  const Outcome outcome = RunScript(folder_, "textmill ner validate guess.bio");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("guess.bio:1: the tag \"I-X\" is out of place"));
}

TEST_F(NerCommandTest, ConvertsMergesAndListsEntities) {
  EXPECT_EQ(Output("textmill ner convert gold.bio --scheme bioes --to json | "
                   "textmill ner convert - --to columns"),
            "the\tO\nwin\tS-X\n\na\tB-Y\nb\tE-Y\n\n");
  const Outcome merged = RunScript(folder_, "textmill ner merge --repair gold.bio guess.bio");
  EXPECT_EQ(merged.out, "the\tB-X\nwin\tB-X\n\na\tB-Y\nb\tI-Y\n\n");
  EXPECT_THAT(merged.err, HasSubstr("entities_repaired: 1"));
  EXPECT_EQ(Output("textmill ner spans gold.bio | tail -1"),
            R"({"source_rows":1,"first":0,"last":1,"types":"Y","text":"a b"})"
            "\n");
}

TEST_F(NerCommandTest, ScoresTwoFilesOrTwoColumns) {
  const std::string table = Output("textmill ner score gold.bio guess.bio");
  EXPECT_THAT(table, HasSubstr("0.3333  0.5000  0.4000     2          3  (all entities)"));
  EXPECT_EQ(Output("cut -d' ' -f2 guess.bio | paste -d' ' gold.bio - | "
                   "textmill ner score - --tag-columns 2,3"),
            table);
  EXPECT_THAT(Output("textmill ner score gold.bio guess.bio --json --rules strict"),
              HasSubstr("{\"precision\":0.5,"));
}

TEST_F(NerCommandTest, ASavedVocabularyServesPlainText) {
  const std::string batch = Output(
      "textmill ner vocab gold.bio --out v.json && echo 'a win' | "
      "textmill ner batches - --format text --vocab v.json --tokenizer vocab.txt --json");
  EXPECT_THAT(batch, HasSubstr(R"("delta_ids":[[6,5]])"));
  EXPECT_THAT(batch, HasSubstr(R"("charoffsets":[[2,6],[6,4]])"));
  EXPECT_THAT(batch, HasSubstr(R"("first_pieces":[[1,2]])"));
  EXPECT_EQ(Output("textmill ner vocab --vocab v.json"), Output("cat v.json"));
  EXPECT_EQ(RunScript(folder_, "textmill ner vocab --vocab v.json --charlm v.json").status, 1);
}

}  // namespace
}  // namespace textmill
