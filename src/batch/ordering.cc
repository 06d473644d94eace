#include "batch/ordering.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <variant>

#include "batch/selection.h"
#include "core/status.h"

namespace textmill {
namespace {

constexpr int64_t kMostRowsShuffledWhole = int64_t{1} << 24;
constexpr int64_t kDefaultShuffleWindow = int64_t{1} << 22;

using AnyRandom = std::variant<RandomState, PythonRandom>;

AnyRandom MakeRandom(Generator generator, uint32_t seed) {
  if (generator == Generator::kPython) return PythonRandom(seed);
  return RandomState(seed);
}

void ShuffleWith(AnyRandom& random, std::span<RowNumber> rows) {
  std::visit([&](auto& chosen) { chosen.Shuffle(rows); }, random);
}

std::vector<RowNumber> SampleWith(AnyRandom& random, int64_t rows, int64_t count) {
  if (auto* python = std::get_if<PythonRandom>(&random)) return python->Sample(rows, count);
  const std::vector<RowNumber> all = std::get<RandomState>(random).Permutation(rows);
  return {all.begin(), all.begin() + count};
}

absl::Status CheckOrderOptions(const OrderOptions& options) {
  if (!(options.sample_fraction > 0 && options.sample_fraction <= 1)) {
    return InvalidArgument("option \"sample_fraction\" must be above 0 and at most 1");
  }
  if (options.chain_shuffles && options.shuffle_window > 0) {
    return InvalidArgument(
        "\"chain_shuffles\" shuffles all rows, so it takes no \"shuffle_window\"");
  }
  return absl::OkStatus();
}

}  // namespace

// Each epoch shuffles the order of the epoch before, with the generator running on.
class Ordering::Chain {
 public:
  // An epoch takes a shuffle for each one that was passed over.
  static constexpr int64_t kLastEpoch = 100'000;

  // `random` is as the shuffle of epoch 0 left it.
  explicit Chain(const AnyRandom& random) : start_(random) {}

  RowOrder OrderOf(int64_t epoch, const std::vector<RowNumber>& first) {
    const std::lock_guard lock(mutex_);
    if (!latest_ || latest_->epoch > epoch) latest_ = Link{0, first, start_};
    for (; latest_->epoch < epoch; ++latest_->epoch) ShuffleWith(latest_->random, latest_->order);
    return RowOrder::Of(latest_->order);
  }

 private:
  struct Link {
    int64_t epoch;
    std::vector<RowNumber> order;
    AnyRandom random;
  };

  const AnyRandom start_;
  std::mutex mutex_;
  std::optional<Link> latest_;
};

bool Ordering::GoByBlocks(int64_t rows, const OrderOptions& options) {
  if (!options.shuffle || options.chain_shuffles || rows == 0) return false;
  return options.shuffle_window ? *options.shuffle_window != 0 : rows > kMostRowsShuffledWhole;
}

absl::StatusOr<Ordering> Ordering::Draw(int64_t rows, const OrderOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(CheckOrderOptions(options));
  const auto kept = static_cast<int64_t>(options.sample_fraction * static_cast<double>(rows));
  if (kept == 0 && rows != 0) {
    return InvalidArgument("option \"sample_fraction\" leaves none of the ", rows, " rows");
  }
  const bool shuffles_whole = options.shuffle && !GoByBlocks(kept, options);
  if (kept == rows && !shuffles_whole) return Ordering({rows}, options);

  TEXTMILL_RETURN_IF_ERROR(CheckRowsCanBeOrdered(rows));
  AnyRandom random = MakeRandom(options.generator, options.seed);
  std::vector<RowNumber> first(kept);
  if (kept == rows) {
    std::iota(first.begin(), first.end(), RowNumber{0});
  } else {
    first = SampleWith(random, rows, kept);
  }
  if (shuffles_whole) {
    ShuffleWith(random, first);
  } else {
    PutInFileOrder(first, rows);
  }
  Ordering ordering(RowOrder::Of(std::move(first)), options);
  if (options.chain_shuffles) ordering.chain_ = std::make_shared<Chain>(random);
  return ordering;
}

absl::StatusOr<Ordering> Ordering::StartingWith(RowOrder first, const OrderOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(CheckOrderOptions(options));
  Ordering ordering(std::move(first), options);
  if (options.shuffle && options.chain_shuffles) {
    RandomState random(options.seed);
    random.Permutation(ordering.rows());
    ordering.chain_ = std::make_shared<Chain>(random);
  }
  return ordering;
}

std::optional<uint32_t> Ordering::SeedOf(int64_t epoch) const {
  if (!options_.shuffle) return std::nullopt;
  // A large odd step, so that runs with neighbouring seeds share no epochs.
  return static_cast<uint32_t>(options_.seed) + static_cast<uint32_t>(epoch) * 0x9E3779B9U;
}

absl::StatusOr<RowOrder> Ordering::OrderOf(int64_t epoch) const {
  if (GoByBlocks(rows(), options_)) {
    const int64_t window = options_.shuffle_window.value_or(kDefaultShuffleWindow);
    return RowOrder{rows(), first_.listed, BlockShuffle(rows(), window, *SeedOf(epoch))};
  }
  if (!options_.shuffle || epoch == 0) return first_;
  if (chain_ == nullptr) {
    std::vector<RowNumber> order = *first_.listed;
    AnyRandom random = MakeRandom(options_.generator, *SeedOf(epoch));
    ShuffleWith(random, order);
    return RowOrder::Of(std::move(order));
  }
  if (epoch <= Chain::kLastEpoch) return chain_->OrderOf(epoch, *first_.listed);
  return absl::OutOfRangeError(
      Concat("with \"chain_shuffles\" the last epoch is ", Chain::kLastEpoch));
}

}  // namespace textmill
