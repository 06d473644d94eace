#include <algorithm>

#include "cli/line_filter.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/json_writer.h"
#include "core/status.h"
#include "dataset/byte_stream.h"
#include "dataset/paths.h"
#include "textmill/chunker.h"
#include "unicode/utf8_codec.h"

namespace textmill::cli {
namespace {

constexpr size_t kReadBytes = size_t{1} << 20;

// The whole of a text file, unpacked and in UTF-8, with its line ends as they are.
absl::StatusOr<std::string> ReadDocument(const std::string& path, const ReadOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(File file, OpenInput(path));
  const std::string name = file.path();
  TEXTMILL_ASSIGN_OR_RETURN(auto unpacked,
                            Decompress(std::make_unique<StoredBytes>(std::move(file)), name));
  TEXTMILL_ASSIGN_OR_RETURN(
      const Utf8Stream stream,
      Transcode(std::move(unpacked), options.encoding.value_or("UTF-8"), name));
  std::string text;
  for (Buffer<char> block(kReadBytes);;) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<size_t> size, stream.bytes->Read(block));
    if (!size) break;
    text.append(block.data(), *size);
    if (std::ssize(text) > options.max_row_bytes) {
      return InvalidArgument(Printable(name), ": the document has over ", options.max_row_bytes,
                             " bytes; raise --max-row-bytes");
    }
  }
  if (IsValidUtf8(text)) return text;
  if (options.invalid_utf8 == InvalidUtf8::kError) {
    return At(Printable(name), InvalidUtf8Error(text));
  }
  Report(Concat(Printable(name), ": invalid bytes were replaced"));
  return ReplaceInvalidUtf8(text);
}

// `file` is empty for the rows of a dataset.
void AppendChunks(const Batch& chunks, std::string_view file, std::string& lines) {
  const TextColumn texts = chunks.Texts();
  for (size_t row = 0; row < chunks.rows(); ++row) {
    JsonWriter json;
    json.BeginObject();
    if (!file.empty()) json.Member("file", file);
    json.Member("source_row", chunks.Values<int64_t>("source_rows")[row]);
    const std::span<const int64_t> range = chunks.Row<int64_t>("ranges", row);
    json.Member("start", range[0]).Member("end", range[1]);
    json.Member("tokens", chunks.Values<int64_t>("lengths")[row]).Member("text", texts[row]);
    lines += json.EndObject().Finish();
    lines += '\n';
  }
}

class ChunkCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    tokenizer_.Declare(flags);
    flags.Require("tokenizer");
    OptionSet set(&options_);
    set.Add("lines", &lines_, "Take each line of a text file as a document, not the whole file.");
    flags.Add("Chunks", set);
    filter_.Declare(flags);
    flags.inputs.help =
        "Text files, each a document, or datasets with one in each row. By default standard input.";
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const Tokenizer tokenizer, tokenizer_.Load());
    TEXTMILL_ASSIGN_OR_RETURN(const Chunker chunker, Chunker::Create(tokenizer, options_));
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, filter_.Open());
    const ReaderOptions& input = filter_.options();
    const auto is_text = [&](const std::string& path) {
      return input.read.format.value_or(FormatOfName(path).value_or(Format::kCsv)) == Format::kText;
    };
    if (!lines_ && std::ranges::all_of(dataset.paths(), is_text)) {
      return ChunkFiles(chunker, dataset.paths(), input);
    }
    if (!lines_ && std::ranges::any_of(dataset.paths(), is_text)) {
      return InvalidArgument("chunk text files and datasets in separate runs, or give --lines");
    }
    return filter_.Run([&](const Batch& rows, std::string& lines) -> absl::Status {
      TEXTMILL_ASSIGN_OR_RETURN(
          const Batch chunks,
          chunker.ChunkBatch(rows.Texts(), {}, rows.Values<int64_t>("source_rows")));
      AppendChunks(chunks, "", lines);
      return absl::OkStatus();
    });
  }

 private:
  static absl::Status ChunkFiles(const Chunker& chunker, std::span<const std::string> paths,
                                 const ReaderOptions& input) {
    TEXTMILL_RETURN_IF_ERROR(ValidateOptions(input));
    if (input.read.skip_lines != 0 || input.bad_rows != BadRows::kError) {
      return InvalidArgument("--skip-lines and --bad-rows need --lines or a dataset");
    }
    for (int64_t index = 0; index < std::ssize(paths); ++index) {
      const std::string& path = paths[index];
      TEXTMILL_ASSIGN_OR_RETURN(const std::string text, ReadDocument(path, input.read));
      const absl::StatusOr<Batch> chunks = chunker.ChunkBatch(std::span(&text, 1), {}, {&index, 1});
      if (!chunks.ok()) return At(Printable(path), chunks.status());
      std::string lines;
      AppendChunks(*chunks, path, lines);
      TEXTMILL_RETURN_IF_ERROR(Print(lines));
    }
    return absl::OkStatus();
  }

  TokenizerFlags tokenizer_;
  ChunkOptions options_;
  bool lines_ = false;
  LineFilter filter_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeChunk() { return std::make_unique<ChunkCommand>(); }

}  // namespace textmill::cli
