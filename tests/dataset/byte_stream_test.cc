#include "dataset/reading.h"
#include "support/packing.h"

namespace textmill {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(CompressionTest, ReadsEveryMemberWhateverTheFileIsCalled) {
  Strings rows;
  std::string text;
  while (text.size() < 600'000)
    text += rows.emplace_back(std::to_string(text.size() * 7919)) + "\n";
  for (const auto pack : {Gzip, Zstd}) {
    const std::string packed = pack(text.substr(0, 2)) + pack("") + pack(text.substr(2));
    EXPECT_TRUE(ReadBytes("a.txt", packed, {{}}) == rows);
    EXPECT_THAT(ReadBytes("A.CSV.GZ", pack("a,b\n1,2"), Each({"b"})), ElementsAre("2"));
  }
  EXPECT_THAT(ReadBytes("a.txt", Gzip("a") + std::string(9, '\0'), {{}}), ElementsAre("a"));
  EXPECT_THAT(ReadBytes("a.txt", std::string("\x50\x2A\x4D\x18\1\0\0\0x"sv) + Zstd("a"), {{}}),
              ElementsAre("a"));
}

TEST(CompressionTest, RefusesAStreamThatIsCutOrDamaged) {
  for (const auto pack : {Gzip, Zstd}) {
    const std::string packed = pack("one\ntwo\nthree");
    for (size_t size = 4; size < packed.size(); ++size) {
      Strings rows = ReadBytes("a.txt", packed.substr(0, size), {{}});
      EXPECT_THAT(rows.back(), AllOf(StartsWith("error: a.txt: "), HasSubstr("truncated")));
      rows.pop_back();
      EXPECT_THAT(rows, testing::IsSubsetOf({"one", "two"}));
    }
    EXPECT_THAT(ReadBytes("a.txt", packed + "rubbish", {{}}).back(),
                HasSubstr("cannot be unpacked"));
  }
}

TEST(CompressionTest, ReadsAGzipHeaderAcrossReads) {
  constexpr char kHasName = 8;
  std::string packed = Gzip("a");
  packed[3] = kHasName;
  packed.insert(10, std::string(100'000, 'n') + '\0');
  EXPECT_THAT(ReadBytes("a.txt", packed, {{}}), ElementsAre("a"));
  packed[packed.size() - 5] ^= 1;
  EXPECT_THAT(ReadBytes("a.txt", packed, {{}}).back(), HasSubstr("checksum is wrong"));
}

TEST(EncodingTest, FollowsTheByteOrderMarkAndThenTheOption) {
  const ReadOptions windows = {.encoding = "windows-1252"};
  for (const std::string_view content :
       {"\xE9\x80\n"sv, "\xEF\xBB\xBFé€\n"sv, "\xFF\xFE\xE9\0\xAC\x20\n\0"sv,
        "\xFE\xFF\0\xE9\x20\xAC\0\n"sv, "\xFF\xFE\0\0\xE9\0\0\0\xAC\x20\0\0"sv}) {
    EXPECT_THAT(ReadBytes("a.txt", content, {{}}, windows), ElementsAre("é€"));
    EXPECT_THAT(ReadBytes("a.txt", Gzip(content), {{}}, windows), ElementsAre("é€"));
  }
  EXPECT_THAT(ReadBytes("a.txt", "+/v8", {{}}), ElementsAre("+/v8"));
  for (const std::string name : {"", "klingon"}) {
    EXPECT_THAT(ReadBytes("a.txt", "a", {{}}, {.encoding = name}),
                ElementsAre(HasSubstr("is not known")));
  }
}

TEST(EncodingTest, KeepsCharactersWholeAcrossReads) {
  std::string utf16 = "\xFF\xFE";
  std::string utf8;
  for (int i = 0; i < 100'000; ++i) {
    utf16 += "x\0\x3D\xD8\0\xDE"sv;
    utf8 += "x😀";
  }
  EXPECT_TRUE(ReadBytes("a.txt", utf16, {{}}) == Strings{utf8});
  EXPECT_TRUE(ReadBytes("a.txt", utf8, {{}}) == Strings{utf8});
}

TEST(EncodingTest, SaysWhatAFileIsThatIsNoTextOfItsFormat) {
  const struct {
    std::string_view content, cause;
  } cases[] = {
      {"PK\x03\x04\x14\0"sv, "a zip archive or a spreadsheet"},
      {"\xD0\xCF\x11\xE0\xA1\xB1", "an Office document"},
      {"\xFD\x37zXZ\0"sv, "packed with xz"},
      {"BZh91AY&SY", "packed with bzip2"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"},
      {"i\0d\0\n\0007\0"sv, "set encoding to UTF-16LE"},
      {"\0i\0d\0\n\0007"sv, "set encoding to UTF-16BE"},
  };
  for (const auto& [content, cause] : cases) {
    EXPECT_THAT(ReadBytes("a.csv", content, {{}}), ElementsAre(HasSubstr(cause)));
  }
  EXPECT_THAT(ReadBytes("a.txt", "i\0d\0"sv, {{}}, {.encoding = "UTF-16LE"}), ElementsAre("id"));
}

TEST(EncodingTest, NamesOrReplacesInvalidBytes) {
  ReadOptions options = {.encoding = "shift_jis"};
  constexpr std::string_view kFile = "\x82\xA0\n\xFFz\nb\n\x82";
  EXPECT_THAT(ReadBytes("a.txt", kFile, {{}}, options),
              ElementsAre("あ", StartsWith("bad: a.txt:2: invalid shift_jis"), "b",
                          StartsWith("bad: a.txt:4:")));
  options.invalid_utf8 = InvalidUtf8::kReplace;
  const Table table =
      *Must(Must(Dataset::FromBytes(std::string(kFile), "a.txt").Open({{}}, options))->Next());
  EXPECT_THAT(RowsOf(table), ElementsAre("あ", "\uFFFDz", "b", "\uFFFD"));
  EXPECT_EQ(table.rows_repaired, 2);
}

}  // namespace
}  // namespace textmill
