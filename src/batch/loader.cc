#include "textmill/loader.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "batch/loader_state.h"
#include "batch/prefetch.h"
#include "batch/selection.h"
#include "batch/supply.h"
#include "batch/task_steps.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill {
namespace {

constexpr int64_t kLastStep = int64_t{1} << 40;

// Keeps the place of a pass.
class CountedEpoch final : public Epoch {
 public:
  CountedEpoch(std::unique_ptr<Steps> steps, EpochPlace start, int64_t world_size,
               std::string settings, int64_t rows_dropped)
      : steps_(std::move(steps)),
        start_(start),
        world_size_(world_size),
        settings_(std::move(settings)),
        rows_dropped_(rows_dropped) {}

  absl::StatusOr<std::optional<Batch>> Next(const Monitor& monitor) override {
    if (ended_) return std::nullopt;
    absl::StatusOr<std::optional<Batch>> batch = steps_->At(step_, monitor);
    if (batch.ok()) {
      ended_ = !batch->has_value();
      step_ += ended_ ? 0 : 1;
    }
    return batch;
  }

  std::optional<int64_t> steps() const override { return steps_->count(); }

  absl::Status Seek(int64_t step) override {
    if (step < 0 || step > kLastStep) return InvalidArgument("there is no step numbered ", step);
    if (step < step_ && !steps()) {
      return absl::FailedPreconditionError(
          "this epoch streams its rows, so it cannot go back; set the option \"store\"");
    }
    step_ = step;
    ended_ = false;
    return absl::OkStatus();
  }

  std::string State() const override {
    if (ended_) return WriteLoaderState({start_.epoch + 1}, settings_, rows_dropped_);
    return WriteLoaderState({start_.epoch, start_.batches_done + step_ * world_size_}, settings_);
  }

 private:
  std::unique_ptr<Steps> steps_;
  EpochPlace start_;
  int64_t world_size_;
  std::string settings_;
  int64_t rows_dropped_;  // By a pass that has no batch to count them in.
  int64_t step_ = 0;
  bool ended_ = false;
};

absl::Status CheckBatching(const BatchingOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  if (options.rank < options.world_size) return absl::OkStatus();
  return InvalidArgument("option \"rank\" is ", options.rank,
                         ", and must be below \"world_size\", ", options.world_size);
}

// Both are compact JSON objects, and the first has members.
std::string JoinObjects(std::string first, std::string_view second) {
  if (second == "{}") return first;
  first.back() = ',';
  return first.append(second.substr(1));
}

// All that decides which rows each batch has, but not which rank gets it.
std::string SettingsOf(const Supply& supply) {
  OrderOptions order = supply.order;
  BatchingOptions batching = supply.batching;
  batching.batch_size = batching.most_rows();
  if (!batching.max_batch_tokens) batching.token_limit.reset();
  OptionSet set(&order);
  batching.Describe(set);
  set.Remove({"rank", "world_size", "prefetch", "drop_last"});
  const std::string rows =
      JsonWriter().BeginObject().Member("rows", supply.rows).EndObject().Finish();
  std::optional<std::string> known;
  if (!supply.fingerprint.empty()) known = supply.fingerprint;
  const std::string content =
      JsonWriter().BeginObject().Member("content", known).EndObject().Finish();
  return JoinObjects(JoinObjects(JoinObjects(rows, set.ToJson()), supply.choice), content);
}

}  // namespace

struct Loader::Impl : Supply {
  static absl::StatusOr<Loader> Serve(Supply supply);
  absl::StatusOr<Shard> ShardAt(EpochPlace place) const;
  absl::StatusOr<std::unique_ptr<Epoch>> StartAt(EpochPlace place) const;

  std::vector<uint32_t> lengths;
  std::optional<int64_t> batches;
  std::string settings;
};

absl::StatusOr<Loader> Loader::Impl::Serve(Supply supply) {
  auto impl = std::make_shared<Impl>(Impl{std::move(supply)});
  const BatchingOptions& batching = impl->batching;
  impl->settings = SettingsOf(*impl);
  if (impl->task == nullptr) {
    if (impl->rows) impl->batches = Sampler({*impl->rows}, batching).batches();
    return Loader(std::move(impl));
  }
  if (batching.needs_lengths()) {
    TEXTMILL_RETURN_IF_ERROR(CheckRowsCanBeOrdered(impl->task->rows()));
    TEXTMILL_ASSIGN_OR_RETURN(impl->lengths, impl->task->Lengths());
    if (std::ssize(impl->lengths) != impl->task->rows()) {
      return InvalidArgument("the task gives ", impl->lengths.size(), " lengths for ",
                             impl->task->rows(), " rows");
    }
    // Another tokenizer or encoder gives other lengths, and so other batches of the same rows.
    const int64_t total = std::accumulate(impl->lengths.begin(), impl->lengths.end(), int64_t{0});
    JsonWriter json;
    json.BeginObject().Member("total_length", total).EndObject();
    impl->settings = JoinObjects(std::move(impl->settings), std::move(json).Finish());
  }
  TEXTMILL_ASSIGN_OR_RETURN(const Shard shard, impl->ShardAt({}));
  impl->batches = shard.steps();
  return Loader(std::move(impl));
}

absl::StatusOr<Shard> Loader::Impl::ShardAt(EpochPlace place) const {
  TEXTMILL_ASSIGN_OR_RETURN(RowOrder rows_in_order, ordering->OrderOf(place.epoch));
  std::optional<uint32_t> seed = ordering->SeedOf(place.epoch);
  if (seed) seed = ~*seed;  // The batches get another shuffle than the rows.
  Shard shard(Sampler(std::move(rows_in_order), batching, lengths, seed), batching,
              place.batches_done);
  if (place.batches_done == 0 && shard.steps() == 0 && shard.rows_dropped() != 0) {
    return InvalidArgument("option \"drop_last\" would leave out all ", shard.rows_dropped(),
                           " rows, since they do not fill one step");
  }
  return shard;
}

absl::StatusOr<std::unique_ptr<Epoch>> Loader::Impl::StartAt(EpochPlace place) const {
  std::unique_ptr<Steps> steps;
  int64_t rows_dropped = 0;
  if (task == nullptr) {
    TEXTMILL_ASSIGN_OR_RETURN(steps, open_stream(place.epoch, place.batches_done));
  } else {
    TEXTMILL_ASSIGN_OR_RETURN(Shard shard, ShardAt(place));
    if (shard.steps() == 0) rows_dropped = shard.rows_dropped();
    steps = std::make_unique<TaskSteps>(task, std::move(shard), place.epoch);
  }
  if (batching.prefetch != 0) steps = Prefetched(std::move(steps), batching.prefetch);
  return std::make_unique<CountedEpoch>(std::move(steps), place, batching.world_size, settings,
                                        rows_dropped);
}

absl::StatusOr<Loader> Loader::Create(const Dataset& dataset,
                                      const std::optional<Tokenizer>& tokenizer,
                                      const std::optional<Cleaner>& cleaner,
                                      const LoaderOptions& options, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(CheckBatching(options.batching));
  TEXTMILL_ASSIGN_OR_RETURN(Supply supply,
                            SupplyTexts(dataset, tokenizer, cleaner, options, monitor));
  return Impl::Serve(std::move(supply));
}

absl::StatusOr<Loader> Loader::Create(std::shared_ptr<const Task> task, const OrderOptions& order,
                                      const BatchingOptions& batching) {
  if (task == nullptr) return InvalidArgument("a loader needs a task");
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(order));
  TEXTMILL_RETURN_IF_ERROR(CheckBatching(batching));
  Supply supply{.task = std::move(task), .order = order, .batching = batching};
  TEXTMILL_ASSIGN_OR_RETURN(supply.ordering, Ordering::Draw(supply.task->rows(), order));
  supply.rows = supply.ordering->rows();
  supply.info = supply.task->InfoJson();
  supply.fingerprint = supply.task->Fingerprint();
  return Impl::Serve(std::move(supply));
}

absl::StatusOr<std::unique_ptr<Epoch>> Loader::Start(int64_t epoch) const {
  if (epoch < 0 || epoch == INT64_MAX) {
    return InvalidArgument("epochs count from 0, so there is none numbered ", epoch);
  }
  return impl_->StartAt({epoch});
}

absl::StatusOr<std::unique_ptr<Epoch>> Loader::Resume(std::string_view state) const {
  TEXTMILL_ASSIGN_OR_RETURN(const EpochPlace place, ReadLoaderState(state, impl_->settings));
  return impl_->StartAt(place);
}

const Strings& Loader::classes() const { return impl_->classes; }

std::string Loader::InfoJson() const {
  JsonWriter json;
  json.BeginObject().Member("rows", impl_->rows).Member("batches", impl_->batches);
  json.Member("streams", impl_->task == nullptr);
  return JoinObjects(json.EndObject().Finish(), impl_->info);
}

}  // namespace textmill
