#include "capi/boundary.h"
#include "capi/handles.h"
#include "textmill/arrow.h"
#include "textmill/arrow_c.h"

using namespace textmill::capi;

textmill_status textmill_arrow_from_paths(const textmill_text* paths, size_t count,
                                          textmill_dataset** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<textmill::Dataset> {
    TEXTMILL_ASSIGN_OR_RETURN(const auto patterns, PathsOf(paths, count));
    return textmill::arrow::FromPaths(patterns);
  });
}

textmill_status textmill_arrow_from_bytes(textmill_text bytes, textmill_text name,
                                          textmill_dataset** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<textmill::Dataset> {
    TEXTMILL_REQUIRE(bytes);
    TEXTMILL_REQUIRE(name);
    return textmill::arrow::FromBytes(std::string(View(bytes)), std::string(View(name)));
  });
}

textmill_status textmill_arrow_write_parquet(textmill_text prepared, textmill_text out,
                                             const textmill_monitor* monitor,
                                             textmill_error* error) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(prepared);
    TEXTMILL_REQUIRE(out);
    TEXTMILL_ASSIGN_OR_RETURN(const auto watch, MonitorOf(monitor));
    return textmill::arrow::WriteParquet(std::string(View(prepared)), std::string(View(out)),
                                         watch);
  });
}
