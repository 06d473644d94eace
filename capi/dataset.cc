#include "batch.h"
#include "boundary.h"
#include "core/json_writer.h"
#include "handles.h"
#include "textmill/reader.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_reader : HandleOf<HandleKind::kReader> {
  Reader value;
  std::optional<Batch> undelivered;
};

textmill_status textmill_dataset_from_paths(const textmill_text* paths, size_t count,
                                            textmill_dataset** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Dataset> {
    TEXTMILL_ASSIGN_OR_RETURN(const Strings patterns, PathsOf(paths, count));
    return Dataset::FromPaths(patterns);
  });
}

textmill_status textmill_dataset_from_bytes(textmill_text bytes, textmill_text name,
                                            textmill_dataset** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Dataset> {
    TEXTMILL_REQUIRE(bytes);
    TEXTMILL_REQUIRE(name);
    return Dataset::FromBytes(std::string(View(bytes)), std::string(View(name)));
  });
}

textmill_status textmill_dataset_from_arrow(ArrowArrayStream* stream, textmill_dataset** out,
                                            textmill_error* error) {
  const StreamReleaser releaser(stream);
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Dataset> {
    TEXTMILL_REQUIRE(stream);
    return Dataset::FromArrow(stream);
  });
}

textmill_status textmill_dataset_columns(const textmill_dataset* dataset, textmill_text options,
                                         textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(dataset);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<ReadOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Strings names, dataset->value.ColumnNames(parsed));
    return JsonWriter().Value(names).Finish();
  });
}

void textmill_dataset_free(textmill_dataset* dataset) { FreeHandle(dataset); }

textmill_status textmill_reader_open(const textmill_dataset* dataset, textmill_text options,
                                     textmill_reader** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Reader> {
    TEXTMILL_REQUIRE(dataset);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<ReaderOptions>(options));
    return Reader::Open(dataset->value, parsed);
  });
}

textmill_status textmill_reader_next(textmill_reader* reader, textmill_batch** out,
                                     textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<textmill_batch*> {
    TEXTMILL_REQUIRE(reader);
    return DeliverNext(reader->undelivered, [&] { return reader->value.Next(); });
  });
}

textmill_status textmill_reader_progress(const textmill_reader* reader, textmill_progress* out,
                                         textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<textmill_progress> {
    TEXTMILL_REQUIRE(reader);
    return ToC(reader->value.progress());
  });
}

void textmill_reader_free(textmill_reader* reader) { FreeHandle(reader); }
