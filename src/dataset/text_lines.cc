// Plain text: each line is a row of the column "text".
#include "dataset/table_source.h"

namespace textmill {
namespace {

class TextLines final : public RecordSource {
 public:
  explicit TextLines(std::unique_ptr<RecordInput> input) : RecordSource(std::move(input)) {
    columns_ = {"text"};
  }

 private:
  std::string ColumnAdvice() const override {
    return "The file is read as plain text; if it is a table, set format";
  }

  bool IsBlank(const Record&) const override { return false; }
};

}  // namespace

OpenedSource OpenTextLines(std::unique_ptr<RecordInput> input) {
  return std::make_unique<TextLines>(std::move(input));
}

}  // namespace textmill
