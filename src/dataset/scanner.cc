#include "dataset/scanner.h"

#include "core/status.h"
#include "dataset/parts.h"

namespace textmill {

struct Scanner::State {
  absl::StatusOr<const RowRun*> Next() {
    while (true) {
      const bool opening = source == nullptr;
      if (opening) {
        if (part == parts.count) return nullptr;
        TEXTMILL_ASSIGN_OR_RETURN(source, parts.open(part, options));
        name = source->name();
        rows_before = rows;
      }
      run = {.part = part, .source = name, .first_row = rows, .rows_before_source = rows_before};
      TEXTMILL_RETURN_IF_ERROR(source->Scan(run));
      const size_t passed = run.rows + !run.bad_row.empty();
      rows += static_cast<int64_t>(passed);
      if (passed != 0 || opening) return &run;
      bytes_before += source->bytes_read();
      source.reset();
      ++part;
    }
  }

  Parts parts;
  ReadOptions options;
  size_t part = 0;
  std::unique_ptr<TableSource> source;
  std::string name;
  RowRun run;
  int64_t rows = 0;
  int64_t rows_before = 0;
  int64_t bytes_before = 0;
  absl::Status error;
};

Scanner::Scanner(std::unique_ptr<State> state) : state_(std::move(state)) {}
Scanner::Scanner(Scanner&&) noexcept = default;
Scanner::~Scanner() = default;

absl::StatusOr<Scanner> Scanner::Open(const Dataset& dataset, const ReadOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(Parts parts, DatasetAccess::BeginPass(dataset, options));
  return Scanner(std::make_unique<State>(State{std::move(parts), options}));
}

absl::StatusOr<const RowRun*> Scanner::Next() {
  TEXTMILL_RETURN_IF_ERROR(state_->error);
  // Stays if an allocation throws, since the rows in hand are then lost.
  state_->error = absl::ResourceExhaustedError("an earlier read ran out of memory");
  absl::StatusOr<const RowRun*> run = state_->Next();
  state_->error = run.status();
  return run;
}

Progress Scanner::progress() const {
  return {state_->rows, state_->bytes_before + (state_->source ? state_->source->bytes_read() : 0),
          state_->parts.total_bytes};
}

}  // namespace textmill
