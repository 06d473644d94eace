#include <algorithm>
#include <vector>

#include "batch.h"
#include "boundary.h"
#include "split_options.h"

using namespace textmill;
using namespace textmill::capi;

namespace {

template <class Convert = std::identity>
Field Int64Field(std::string name, std::span<const uint32_t> values, Convert convert = {}) {
  Buffer<int64_t> converted(values.size());
  std::ranges::transform(values, converted.begin(), convert);
  return Field::Of(std::move(name), std::move(converted));
}

}  // namespace

textmill_status textmill_stratified_split(textmill_int64s labels, textmill_text options,
                                          textmill_batch** out, textmill_error* error) {
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(labels);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<SplitOptions>(options));

    std::vector<int64_t> distinct(labels.data, labels.data + labels.size);
    std::sort(distinct.begin(), distinct.end());
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    std::vector<uint32_t> classes(labels.size);
    std::ranges::transform(View(labels), classes.begin(), [&](int64_t label) {
      return std::ranges::lower_bound(distinct, label) - distinct.begin();
    });

    TEXTMILL_ASSIGN_OR_RETURN(const SplitRows rows,
                              StratifiedSplit(classes, parsed.test_size, parsed.seed, parsed.pick));
    Batch batch(labels.size);
    batch.Add(Int64Field("train", rows.train));
    batch.Add(Int64Field("test", rows.test));
    batch.Add(Int64Field("small_classes", rows.small_classes,
                         [&](uint32_t index) { return distinct[index]; }));
    return batch;
  });
}
