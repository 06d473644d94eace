#include "capi/c_testing.h"
#include "textmill/version.h"

namespace textmill {
namespace {

using testing::HasSubstr;

TEST(CLibraryTest, GivesItsVersionsAndSchemas) {
  EXPECT_STREQ(textmill_version(), Version());
  EXPECT_EQ(textmill_abi_version(), TEXTMILL_ABI_VERSION);
  const std::string schemas = StringFrom(textmill_option_schemas);
  for (const std::string kind :
       {"tokenizer", "encode", "decode", "clean", "read", "reader", "loader", "prepare", "split"}) {
    EXPECT_THAT(schemas, HasSubstr('"' + kind + R"(":[{"name":)"));
  }
}

TEST(CLibraryTest, ALongMessageIsCutBetweenCharacters) {
  for (std::string path : {"", "x"}) {
    for (int count = 0; count < 1000; ++count) path += "éé/";
    textmill_tokenizer* tokenizer = nullptr;
    textmill_error error;
    ASSERT_NE(textmill_tokenizer_load(Text(path), kDefaults, &tokenizer, &error), TEXTMILL_OK);
    EXPECT_THAT(error.message,
                testing::AnyOf(testing::EndsWith("é..."), testing::EndsWith("/...")));
  }
}

TEST(CTokenizerTest, LooksUpTokensAndIds) {
  const auto tokenizer = SampleTokenizer();
  EXPECT_EQ(Call<int32_t>(textmill_tokenizer_token_to_id, tokenizer.get(), Text("win")), 243);
  const auto token = Call<textmill_text>(textmill_tokenizer_id_to_token, tokenizer.get(), 83);
  EXPECT_EQ(std::string_view(token.data, token.size), "##s");
  ExpectFailure(TEXTMILL_NOT_FOUND, "\"lost\"", [&] {
    Call<int32_t>(textmill_tokenizer_token_to_id, tokenizer.get(), Text("lost"));
  });
  ExpectFailure(TEXTMILL_NOT_FOUND, "-1",
                [&] { Call<textmill_text>(textmill_tokenizer_id_to_token, tokenizer.get(), -1); });
  EXPECT_THAT(StringFrom(textmill_tokenizer_info, tokenizer.get()),
              HasSubstr(R"("vocab_size":248,"pad_id":0,"unk_id":1)"));
}

TEST(CTokenizerTest, TravelsAsBytes) {
  const auto first = SampleTokenizer();
  const std::string bytes = StringFrom(textmill_tokenizer_serialize, first.get());
  const auto same = Make<textmill_tokenizer>(textmill_tokenizer_from_bytes, Text(bytes), kDefaults);
  const auto other = Make<textmill_tokenizer>(textmill_tokenizer_from_bytes,
                                              Text("[UNK]\n[CLS]\n[SEP]\n"), kDefaults);
  const std::string fingerprint = StringFrom(textmill_tokenizer_fingerprint, first.get());
  EXPECT_EQ(StringFrom(textmill_tokenizer_fingerprint, same.get()), fingerprint);
  EXPECT_NE(StringFrom(textmill_tokenizer_fingerprint, other.get()), fingerprint);
}

TEST(CTokenizerTest, DecodesAtOnceOrIdById) {
  const auto tokenizer = SampleTokenizer();
  const int32_t ids[] = {2, 231, 173, 83, 3, 9999};
  EXPECT_EQ(StringFrom(textmill_tokenizer_decode, tokenizer.get(), ids, 5, kDefaults), "the mills");
  EXPECT_EQ(StringFrom(textmill_tokenizer_decode, tokenizer.get(), ids, 2,
                       Text(R"({"skip_special_tokens": false})")),
            "[CLS] the");
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "9999",
                [&] { StringFrom(textmill_tokenizer_decode, tokenizer.get(), ids, 6, kDefaults); });

  const auto decoder = Make<textmill_decoder>(textmill_decoder_create, tokenizer.get(), kDefaults);
  std::string text;
  for (int at = 0; at < 5; ++at)
    text += StringFrom(textmill_decoder_push, decoder.get(), ids + at, 1);
  EXPECT_EQ(text + StringFrom(textmill_decoder_finish, decoder.get()), "the mills");
}

TEST(CTokenizerTest, ReportsMissingFilesAndBadOptions) {
  ExpectFailure(TEXTMILL_NOT_FOUND, "absent.txt", [] {
    Make<textmill_tokenizer>(textmill_tokenizer_load, Text("absent.txt"), kDefaults);
  });
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "unknown option \"maxlen\"",
                [] { SampleEncoder(R"({"maxlen": 3})"); });
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "not valid JSON", [] { SampleEncoder("{"); });
}

}  // namespace
}  // namespace textmill
