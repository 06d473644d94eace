#include <cerrno>
#include <cstring>
#include <deque>

#include "dataset/reading.h"
#include "textmill/arrow_input.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// Lays arrays out by hand, as Arrow's columnar format describes them.
class ArrowTest : public testing::Test {
 protected:
  struct Node {
    ArrowSchema schema;
    ArrowArray array;
    std::vector<const void*> buffers;
    std::vector<ArrowSchema*> child_schemas;
    std::vector<ArrowArray*> child_arrays;
  };

  Node& Make(const char* format, int64_t length, std::vector<const void*> buffers,
             const std::vector<std::pair<const char*, Node*>>& children = {}) {
    Node& node = nodes_.emplace_back(Node{.buffers = std::move(buffers)});
    for (const auto& [name, child] : children) {
      child->schema.name = name;
      node.child_schemas.push_back(&child->schema);
      node.child_arrays.push_back(&child->array);
    }
    node.schema = {.format = format,
                   .n_children = std::ssize(children),
                   .children = node.child_schemas.data(),
                   .release = Release<ArrowSchema>,
                   .private_data = this};
    node.array = {.length = length,
                  .null_count = node.buffers[0] == nullptr ? 0 : -1,
                  .n_buffers = std::ssize(node.buffers),
                  .n_children = std::ssize(children),
                  .buffers = node.buffers.data(),
                  .children = node.child_arrays.data(),
                  .release = Release<ArrowArray>,
                  .private_data = this};
    return node;
  }

  static Node& Sliced(Node& node, int64_t offset) {
    node.array.offset += offset;
    node.array.length -= offset;
    return node;
  }

  // "a", "bc", "def".
  Node& Words(const uint8_t* validity = nullptr) {
    return Make("u", 3, {validity, kOffsets, kText});
  }

  // A null chunk stands for a failure.
  ArrowArrayStream* Stream(std::deque<Node*> chunks) {
    chunks_ = std::move(chunks);
    ++held_;
    stream_ = {.get_schema =
                   [](ArrowArrayStream* stream, ArrowSchema* out) {
                     ++Self(stream).held_;
                     *out = Self(stream).chunks_.front()->schema;
                     return 0;
                   },
               .get_next = GetNext,
               .get_last_error = [](ArrowArrayStream*) { return "the query broke"; },
               .release = Release<ArrowArrayStream>,
               .private_data = this};
    return &stream_;
  }

  static Strings StringsOf(const ArrowTexts& texts) {
    Strings rows;
    for (size_t i = 0; i < texts.texts().size(); ++i) rows.emplace_back(texts.texts()[i]);
    return rows;
  }
  static Strings StringsOf(const Node& node) {
    return StringsOf(Must(ArrowTexts::FromArray(node.schema, node.array)));
  }

  void TearDown() override { EXPECT_EQ(held_, 0) << "each struct is released once"; }

  static constexpr char kText[] = "abcdef";
  static constexpr int32_t kOffsets[] = {0, 1, 3, 6};
  static constexpr uint8_t kSecondIsNull = 0b101;
  int held_ = 0;
  int error_number_ = EIO;

 private:
  template <class Struct>
  static ArrowTest& Self(Struct* owner) {
    return *static_cast<ArrowTest*>(owner->private_data);
  }

  template <class Struct>
  static void Release(Struct* released) {
    --Self(released).held_;
    released->release = nullptr;
  }

  static int GetNext(ArrowArrayStream* stream, ArrowArray* out) {
    ArrowTest& self = Self(stream);
    *out = {};
    if (self.chunks_.empty()) return 0;
    if (self.chunks_.front() == nullptr) return self.error_number_;
    ++self.held_;
    *out = self.chunks_.front()->array;
    self.chunks_.pop_front();
    return 0;
  }

  std::deque<Node> nodes_;
  std::deque<Node*> chunks_;
  ArrowArrayStream stream_{};
};

TEST_F(ArrowTest, ViewsStringsWithoutCopyingThem) {
  for (const Node* node : {&Words(), &Words(&kSecondIsNull)}) {
    EXPECT_EQ(Must(ArrowTexts::FromArray(node->schema, node->array)).texts()[2].data(), kText + 3);
  }
  EXPECT_THAT(StringsOf(Sliced(Words(), 1)), ElementsAre("bc", "def"));
  EXPECT_THAT(StringsOf(Sliced(Words(&kSecondIsNull), 1)), ElementsAre("", "def"));
  constexpr int64_t kLarge[] = {0, 2, 6};
  EXPECT_THAT(StringsOf(Make("U", 2, {nullptr, kLarge, kText})), ElementsAre("ab", "cdef"));
  EXPECT_THAT(StringsOf(Make("u", 0, {nullptr, nullptr, nullptr})), ElementsAre());
}

TEST_F(ArrowTest, ViewsShortAndLongStringViews) {
  constexpr char kData[] = "..thirteen long";
  constexpr int64_t kSizes[] = {0, 15};
  int32_t views[2][4] = {{12}, {13, 0, 1, 2}};
  std::memcpy(&views[0][1], "twelve bytes", 12);  // NOLINT(bugprone-not-null-terminated-result)
  EXPECT_THAT(StringsOf(Make("vu", 2, {nullptr, views, nullptr, kData, kSizes})),
              ElementsAre("twelve bytes", "thirteen long"));
}

TEST_F(ArrowTest, LooksThroughDictionariesAndRecordBatches) {
  constexpr int8_t kIndices[] = {1, 99, 0};
  Node& values = Sliced(Words(), 1);
  Node& coded = Make("c", 3, {&kSecondIsNull, kIndices});
  coded.schema.dictionary = &values.schema;
  coded.array.dictionary = &values.array;
  EXPECT_THAT(StringsOf(coded), ElementsAre("def", "", "bc"));
  EXPECT_THAT(StringsOf(Sliced(Make("+s", 2, {nullptr}, {{"x", &values}}), 1)), ElementsAre("def"));
}

TEST_F(ArrowTest, RefusesAnIndexOutsideItsDictionary) {
  for (const int8_t index : {int8_t{3}, int8_t{-1}}) {
    Node& values = Words();
    Node& coded = Make("c", 1, {nullptr, &index});
    coded.schema.dictionary = &values.schema;
    coded.array.dictionary = &values.array;
    EXPECT_THAT(ErrorOf(ArrowTexts::FromStream(Stream({&coded}))),
                HasSubstr("outside its dictionary"));
    Node& batch = Make("+s", 1, {nullptr}, {{"text", &Words()}, {"coded", &coded}});
    EXPECT_THAT(
        ReadAll(Must(Dataset::FromArrow(Stream({&batch}))), Each({"coded"})),
        ElementsAre(StartsWith(R"(bad: Arrow stream, row 0: column "coded" has an index)")));
    EXPECT_THAT(ReadAll(Must(Dataset::FromArrow(Stream({&batch}))), Each({"text"})),
                ElementsAre("a"));
  }
}

TEST_F(ArrowTest, WritesFloatsAsPythonDoes) {
  constexpr double kNumbers[] = {1e5, 1e-4, 9e-5, -1e15, 1e16, 0};
  EXPECT_THAT(ReadAll(Must(Dataset::FromArrow(Stream({&Make("g", 6, {nullptr, kNumbers})}))), {{}}),
              ElementsAre("100000.0", "0.0001", "9e-05", "-1000000000000000.0", "1e+16", "0.0"));
}

TEST_F(ArrowTest, KeepsTheChunksOfAStreamWhileTheyAreInUse) {
  const ArrowTexts texts = Must(ArrowTexts::FromStream(Stream({&Words(), &Sliced(Words(), 2)})));
  EXPECT_EQ(held_, 2);
  EXPECT_THAT(StringsOf(texts), ElementsAre("a", "bc", "def", "def"));
}

TEST_F(ArrowTest, RefusesWhatIsNotOneColumnOfStrings) {
  const auto error = [&](std::deque<Node*> chunks) {
    return ErrorOf(ArrowTexts::FromStream(Stream(std::move(chunks))));
  };
  EXPECT_THAT(error({&Make("i", 1, {nullptr, kOffsets})}), HasSubstr("not the format \"i\""));
  EXPECT_THAT(error({&Make("+s", 3, {nullptr}, {{"a", &Words()}, {"b", &Words()}})}),
              HasSubstr("not 2 columns"));
  EXPECT_THAT(error({&Make("u", 1, {nullptr})}), HasSubstr("layout"));
  EXPECT_THAT(error({&Words(), nullptr}), HasSubstr("the query broke"));
}

TEST_F(ArrowTest, TellsTheErrorNumbersOfAStreamApart) {
  const auto code = [&](int error_number) {
    error_number_ = error_number;
    return ArrowTexts::FromStream(Stream({&Words(), nullptr})).status().code();
  };
  EXPECT_EQ(code(EIO), absl::StatusCode::kUnavailable);
  EXPECT_EQ(code(EINVAL), absl::StatusCode::kInvalidArgument);
  EXPECT_THROW(code(ENOMEM), std::bad_alloc);
}

TEST_F(ArrowTest, TakesNullForABufferOfNoBytes) {
  constexpr int32_t kZeros[] = {0, 0, 0};
  Node& no_rows = Make("u", 0, {nullptr, nullptr, nullptr});
  Node& no_text = Make("u", 2, {nullptr, kZeros, nullptr});
  no_text.array.null_count = -1;
  EXPECT_THAT(StringsOf(no_rows), ElementsAre());
  EXPECT_THAT(StringsOf(no_text), ElementsAre("", ""));
  EXPECT_THAT(ReadAll(Must(Dataset::FromArrow(Stream({&no_rows, &no_text, &Words()}))), {{}}),
              ElementsAre("", "", "a", "bc", "def"));
}

TEST_F(ArrowTest, ReadsRecordBatchesAsADataset) {
  constexpr double kWeights[] = {1, 0, 0.1};
  constexpr int32_t kLists[] = {0, 2, 2, 3};
  Node& batch =
      Make("+s", 3, {nullptr},
           {{"Text", &Words()},
            {"n", &Make("i", 3, {nullptr, kOffsets})},
            {"m", &Make("+s", 3, {&kSecondIsNull}, {{"w", &Make("g", 3, {nullptr, kWeights})}})},
            {"tags", &Make("+l", 3, {nullptr, kLists}, {{"item", &Words()}})},
            {"day", &Make("tdD", 3, {nullptr, kOffsets})}});
  const Dataset dataset = Must(Dataset::FromArrow(Stream({&batch, nullptr})));
  EXPECT_THAT(Must(dataset.ColumnNames()), ElementsAre("Text", "n", "m.w", "tags", "day"));
  using enum ColumnType;
  EXPECT_THAT(ReadAll(dataset, {{}, {{"n"}, kInt64}, {{"m.w"}}, {{"tags"}, kAnyText}}),
              ElementsAre(R"(a|0|1.0|["a","bc"])", "bc|1||[]", R"(def|3|0.1|["def"])",
                          HasSubstr("the query broke")));
  EXPECT_THAT(ReadAll(Must(Dataset::FromArrow(Stream({&batch}))), Each({"day"})),
              ElementsAre(HasSubstr("column \"day\" has the format \"tdD\"")));
}

TEST_F(ArrowTest, LendsPlainStringsToATable) {
  Node& batch = Sliced(Make("+s", 3, {nullptr}, {{"text", &Words()}}), 1);
  const Table table = *Must(Must(Must(Dataset::FromArrow(Stream({&batch}))).Open({{}}))->Next());
  EXPECT_THAT(RowsOf(table), ElementsAre("bc", "def"));
  EXPECT_EQ(static_cast<const void*>(table.columns[0].texts[0].data()), kText + 1);
  EXPECT_EQ(held_, 1);
}

TEST_F(ArrowTest, EmptiesTheLentStringOfABadRow) {
  Node& batch = Make("+s", 3, {nullptr},
                     {{"text", &Words()}, {"n", &Make("i", 3, {&kSecondIsNull, kOffsets})}});
  const Dataset dataset = Must(Dataset::FromArrow(Stream({&batch})));
  const Table table = *Must(Must(dataset.Open({{}, {{"n"}, ColumnType::kInt64}}))->Next());
  EXPECT_THAT(RowsOf(table), ElementsAre("a|0", StartsWith("bad: "), "def|3"));
  EXPECT_EQ(table.columns[0].texts[1], "");
}

TEST_F(ArrowTest, ChecksTheTextOfADataset) {
  Node& cut = Make("u", 2, {nullptr, kOffsets, "\xFFok"});
  EXPECT_THAT(ReadAll(Must(Dataset::FromArrow(Stream({&cut}))), {{}}),
              ElementsAre(StartsWith("bad: Arrow stream, row 0: invalid UTF-8"), "ok"));
  EXPECT_THAT(ReadAll(Must(Dataset::FromArrow(Stream({&cut}))), {{}},
                      {.invalid_utf8 = InvalidUtf8::kReplace}),
              ElementsAre("\uFFFD", "ok"));
  Node& halves = Make("u", 2, {nullptr, kOffsets, "éa"});
  EXPECT_THAT(ReadAll(Must(Dataset::FromArrow(Stream({&halves}))), {{}}),
              ElementsAre(StartsWith("bad: "), StartsWith("bad: ")));
}

}  // namespace
}  // namespace textmill
