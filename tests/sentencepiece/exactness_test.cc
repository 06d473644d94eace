// Holds the wrapper, and textmill's own Unigram and BPE, against the sentencepiece library.
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "core/status.h"
#include "sentencepiece/reference.h"
#include "sentencepiece/small_models.h"
#include "textmill/encoder.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

std::string RandomRow(std::mt19937& random, size_t fragments) {
  const Strings awkward = {" ",      "  ",     "\t",     "\n",     "\u00A0",  "\u3000", "\u2581",
                           "\u200B", "\x01",   "\u0301", "\uFDFA", "ﬁ",       "½",      "ｶﾞ",
                           "[SEP]",  "[SE",    "to ka",  "to  ka", "a, b",    " <m>",   "<m> ",
                           "aaaaa",  "llllll", "🦉",     "\uFFFD", "<0x41>x", {'\0'}};
  std::string row;
  while (fragments-- > 0) {
    const size_t kind = random() % 8;
    if (kind < 4) {
      row += MadeUpWords(random, 1);
      if (kind == 0) row.pop_back();
    } else if (kind < 7) {
      row += awkward[random() % awkward.size()];
    } else if (const char32_t c = random() % (random() % 2 ? 0x3400 : 0x110000); c >> 11 != 0x1B) {
      AppendUtf8(c, row);
    }
  }
  return row;
}

// Makes every fifth piece of several characters unused, and adds user-defined symbols whose spaces
// are not marks. A later field of a message overrides an earlier one.
std::string WithOddPieces(const std::string& model) {
  std::string changed;
  protozero::pbf_writer writer(changed);
  size_t count = 0;
  for (protozero::pbf_reader reader(model); reader.next();) {
    const uint32_t field = reader.tag();
    std::string message = reader.get_string();
    protozero::pbf_reader piece(message);
    if (field == 1 && piece.next() && piece.get_view().size() > 3 && !piece.next(3) &&
        ++count % 5 == 0) {
      protozero::pbf_writer(message).add_enum(3, 5);
    }
    writer.add_message(field, message);
  }
  for (const char* symbol : {"to  ka", " <m>"}) {
    protozero::pbf_writer piece(writer, 1);
    piece.add_string(1, symbol);
    piece.add_enum(3, 4);
  }
  return changed;
}

void ExpectAsTheLibrary(const std::string& model) {
  const Reference reference(model);
  const Tokenizer tokenizer = Must(sentencepiece::FromBytes(model));
  std::mt19937 random(2);
  Strings rows(600);
  for (std::string& row : rows) row = RandomRow(random, random() % 12);
  rows.push_back(RandomRow(random, 5'000));
  rows.push_back(MadeUpWords(random, 20'000));
  const auto encode = [&](bool offsets) {
    const EncodeOptions options{
        .padding = Padding::kNone, .offsets = offsets, .dtype = IdType::kInt32};
    return Must(Must(Encoder::Create(tokenizer, options)).EncodeBatch(TextColumn(rows)));
  };
  const Batch plain = encode(false);
  const Batch placed = encode(true);
  const std::span<const int64_t> splits = placed.Values<int64_t>("row_splits");
  for (size_t row = 0; row < rows.size(); ++row) {
    SCOPED_TRACE(Quote(rows[row]));
    const auto [ids, offsets] = reference.Encode(rows[row]);
    ASSERT_EQ(ToVector(plain.Row<int32_t>("input_ids", row)), ids);
    ASSERT_EQ(ToVector(placed.Row<int32_t>("input_ids", row)), ids);
    ASSERT_EQ(
        ToVector(placed.Values<int32_t>("offset_mapping").subspan(2 * splits[row], offsets.size())),
        offsets);
    ASSERT_EQ(Must(tokenizer.Decode(ids)), reference.Decode(ids));
  }
}

class ExactnessTest : public testing::TestWithParam<const char*> {
 protected:
  static std::string Model(std::string_view more) {
    return TrainedModel(
        Concat(R"({"hard_vocab_limit":false,"model_type":")", GetParam(), "\",", more, "}"));
  }
};

TEST_P(ExactnessTest, GivesTheLibrarysIdsOffsetsAndText) {
  for (const char* options : {
           R"("vocab_size":150)",
           R"("vocab_size":400,"byte_fallback":true)",
           R"("vocab_size":150,"user_defined_symbols":["[SEP]","to ka","a, b","<m> "])",
           R"("vocab_size":150,"add_dummy_prefix":false)",
           R"("vocab_size":150,"remove_extra_whitespaces":false)",
           R"("vocab_size":150,"split_by_whitespace":false,"normalization":"nfkc_cf")",
           R"("vocab_size":400,"byte_fallback":true,"normalization":"identity",
              "add_dummy_prefix":false,"remove_extra_whitespaces":false)",
           R"("vocab_size":150,"treat_whitespace_as_suffix":true)",
       }) {
    SCOPED_TRACE(options);
    ExpectAsTheLibrary(Model(options));
  }
}

TEST_P(ExactnessTest, AlsoWithUnusedPiecesAndPlainSpacesInSymbols) {
  ExpectAsTheLibrary(WithOddPieces(Model(R"("vocab_size":150)")));
}

INSTANTIATE_TEST_SUITE_P(, ExactnessTest, testing::Values("unigram", "bpe", "word", "char"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace textmill
