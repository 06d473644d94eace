// The readers of datasets.
#include "dataset/scanning.h"
#include "fuzz/target.h"
#include "support/packing.h"
#include "textmill/profile.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

constexpr size_t kTableVariants = 5;

ReadOptions ReadOptionsOf(size_t variant) {
  ReadOptions read{.header = variant != 1,
                   .invalid_utf8 = variant == 2 ? InvalidUtf8::kReplace : InvalidUtf8::kError,
                   .decimal_comma = variant == 3};
  if (variant == 4) read.max_row_bytes = 200;
  return read;
}

void ReportAndSave(const absl::StatusOr<Profile>& profile, bool has_findings) {
  if (!profile.ok()) return;
  for (const ReportStyle style : {ReportStyle::kText, ReportStyle::kHtml}) {
    Require(IsValidUtf8(Must(profile->Report({style}))), "a report is text");
  }
  Require(has_findings || Must(Must(Profile::FromBytes(profile->ToBytes())).Report()) ==
                              Must(profile->Report()),
          "a saved profile gives the same report");
}

void ReadTable(size_t variant, const Dataset& dataset) {
  const ReadOptions read = ReadOptionsOf(variant);
  const BadRows bad_rows = variant < 2 ? BadRows::kError : BadRows::kSkip;
  ProfileOptions profile{read, bad_rows, false, variant == 3 ? 64 : 1 << 20};
  profile.findings.findings = variant == 4;
  ReportAndSave(Profile::Of(dataset, profile), profile.findings.findings);
  LoaderOptions options{.selection = {.shuffle = variant % 2 == 0}};
  options.rows.read = read;
  options.rows.bad_rows = bad_rows;
  options.rows.text = {"1"};
  options.rows.keep_text = true;
  options.rows.labels.label = "2";
  options.rows.labels.label_type = static_cast<LabelType>(variant);
  const absl::StatusOr<Loader> loader = Loader::Create(dataset, ToyBert(), {}, options);
  if (loader.ok()) Drain(loader->Start());
}

// The profiler splits whole blocks with SIMD, and tables take a record at a time.
void ReadDelimited(size_t variant, std::string_view data) {
  const Dataset dataset = Dataset::FromBytes(std::string(data), "rows.csv");
  ReadTable(variant, dataset);
  ReadOptions read = ReadOptionsOf(variant);
  read.decimal_comma = false;  // A table rewrites such numbers, and a scanner leaves them.
  const absl::StatusOr<Strings> names = dataset.ColumnNames(read);
  if (!names.ok() || *names != Strings{"a", "b", "c"}) return;
  Require(ScanAll(dataset, read) == ReadAll(dataset, Each(*names, ColumnType::kAnyText), read),
          "both splitters give the same cells");
}

Strings DelimitedSamples() {
  std::string long_file = "a,b,c\n";
  for (int row = 0; row < 30; ++row) {
    long_file += row % 7 == 0 ? "\"x,\"\"\",-0.25,2024-01-02T03:04:05Z\r\n" : "rain,1234,true\n";
  }
  return {"a,b,c\r\n\"a, \"\"b\"\"\n\",1,0.5\r\nc\xC3\xA9,\"[1, 2]\",-1e9\r\n",
          "\xEF\xBB\xBFtext;y\na;1,5\nb;NA\n", "a\tb\tc\n\"x\t2024-01-02\ntrue\t7\t\n",
          "sep=|\n|text|label\n0|the mill is by the river|x\n", long_file};
}

Strings JsonSamples() {
  const std::string nested =
      R"({"t":"a\u00e9\ud83d\ude00","y":[1,2.5e3],"s":{"k":null,"l":[{"m":true}]}})";
  return {nested + '\n' + R"({"t":"b","y":-7})",
          R"([{"t":"a","y":1},{"t":"b","y":"c"}])",
          R"({"t":["a","b"],"y":[1,2]})",
          R"({"t":{"0":"a","1":"b"},"y":{"0":1,"1":2}})",
          R"({"columns":["t","y"],"index":[0],"data":[["a",1]]})",
          R"({"schema":{"fields":[]},"data":[{"t":"a","y":1}]})",
          R"([["a",1],["b",2]])",
          "{}"};
}

void ReadJson(size_t variant, std::string_view data) {
  ReadTable(variant / 2,
            Dataset::FromBytes(std::string(data), variant % 2 == 0 ? "rows.json" : "rows.jsonl"));
}

constexpr const char* kEncodings[] = {"utf-8", "windows-1252", "shift_jis", "utf-16le", "gb18030"};

// As it is, and then packed in two members, which must not show.
void ReadPacked(size_t variant, std::string_view data) {
  const ReadOptions read{
      .encoding = kEncodings[variant / 2],
      .invalid_utf8 = variant % 2 == 0 ? InvalidUtf8::kError : InvalidUtf8::kReplace,
      .max_row_bytes = 1 << 16};
  const auto lines = [&](std::string_view bytes) {
    Strings rows;
    const auto reader = Dataset::FromBytes(std::string(bytes), "a.txt").Open({{}}, read);
    // A few bytes may unpack to millions of rows.
    while (reader.ok() && rows.size() < 1000) {
      const auto table = (*reader)->Next();
      if (!table.ok()) break;
      if (!table->has_value()) return std::optional(rows);
      for (size_t row = 0; row < (*table)->rows && rows.size() < 1000; ++row) {
        Require(IsValidUtf8(rows.emplace_back((*table)->columns[0].texts[row])), "a row is text");
      }
    }
    return std::optional<Strings>();
  };
  const std::optional<Strings> plain = lines(data);
  const bool is_packed = data.starts_with("\x1F\x8B") || data.find("\xB5\x2F\xFD") == 1 ||
                         data.find("\x2A\x4D\x18") == 1;
  if (!plain || is_packed) return;
  const auto pack = data.size() % 2 == 0 ? Gzip : Zstd;
  const size_t cut = data.size() / 3;
  Require(lines(pack(data.substr(0, cut)) + pack(data.substr(cut))) == plain, "packing shows");
}

Strings PackedSamples() {
  using namespace std::string_literals;
  const std::string text = "rain\r\ncaf\xC3\xA9 \xE4\xB8\xAD\n\nrain rain rain rain\rmill";
  return {text,
          Gzip(text) + Gzip("\n"),
          Zstd(text) + Zstd("\n"),
          "\xFF\xFE\xE9\0\x3D\xD8\0\xDE\n\0"s,
          Gzip("\xFE\xFF\0\xE9\0\n"s),
          "\xFF\xFE\0\0\xE9\0\0\0"s,
          "\x50\x2A\x4D\x18\1\0\0\0x"s + Zstd("a")};
}

}  // namespace

std::vector<FuzzTarget> TableTargets() {
  constexpr size_t kPackedVariants = 2 * std::size(kEncodings);
  return {
      {"delimited", kTableVariants,
       [] { return InEachVariant(kTableVariants, DelimitedSamples()); },
       JsonWords(", ; \t | \r \n \r\n \"\" \xEF\xBB\xBF \xFF\xFE é NA None TRUE inf 0x1F 1,5 "
                 "2024-02-29 T23:59:60.5+01:00 Unnamed: label text &amp; Ã©"),
       ReadDelimited},
      {"json", 2 * kTableVariants, [] { return InEachVariant(2 * kTableVariants, JsonSamples()); },
       JsonWords(R"("columns": "data": "index": "text": "label": "a.b": "2024-02-29" )"
                 "}\n{ \r\n \xEF\xBB\xBF \xFF"),
       ReadJson},
      {"packed_text", kPackedVariants,
       [] { return InEachVariant(kPackedVariants, PackedSamples()); },
       WordList(
           "\x1F\x8B\x08 \x28\xB5\x2F\xFD \xEF\xBB\xBF \xFF\xFE \xFE\xFF \r\n \x81\x30\x81\x30"),
       ReadPacked},
  };
}

}  // namespace textmill
