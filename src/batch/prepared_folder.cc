#include "batch/prepared_folder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "batch/npy.h"
#include "batch/preset.h"
#include "batch/selection.h"
#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

// The options that have had their effect once rows are stored.
OptionSet SettledOptions(RowOptions& rows, EncodeOptions& encode, bool were_cut) {
  OptionSet set(&rows);
  if (were_cut) {
    set.AddChoice("truncation", &encode.truncation, {}, "");
    set.AddChoice("truncation_side", &encode.truncation_side, {}, "");
  }
  set.Add("add_special_tokens", &encode.add_special_tokens, "");
  set.Add("split_special_tokens", &encode.split_special_tokens, "");
  return set;
}

absl::Status Mismatch(std::string_view what) {
  return absl::FailedPreconditionError(Concat("the folder was prepared with ", what));
}

absl::Status CheckSize(const StoredArray& array, int64_t size) {
  if (array.size() == size) return absl::OkStatus();
  return At(array.file().path(), absl::DataLossError(Concat("the file is damaged: it has ",
                                                            array.size(), " values, not ", size)));
}

absl::Status WrongValue(const char* array) {
  return absl::DataLossError(Concat(Quote(array), " has a wrong value"));
}

bool IdsAreBelow(std::span<const int32_t> ids, size_t limit) {
  uint32_t highest = 0;
  for (const int32_t id : ids) highest = std::max(highest, static_cast<uint32_t>(id));
  return highest < limit;
}

template <class Test>
bool AllLengths(std::span<const int64_t> splits, Test test) {
  return std::ranges::adjacent_find(splits, [&](int64_t begin, int64_t end) {
           return !test(static_cast<size_t>(end - begin));
         }) == splits.end();
}

bool FirstTextsFit(const Batch& rows, size_t special_tokens) {
  const std::span<const int32_t> lengths = rows.Values<int32_t>(kFirstLengths);
  const std::span<const int64_t> splits = rows.Values<int64_t>(kRowSplits);
  for (size_t row = 0; row < lengths.size(); ++row) {
    const size_t both = splits[row + 1] - splits[row] - special_tokens;
    if (static_cast<size_t>(lengths[row]) > both) return false;
  }
  return true;
}

bool LabelsAreValid(const Batch& rows, const LabelSpace& labels) {
  if (labels.type == LabelType::kFloatList) {
    return AllLengths(rows.Values<int64_t>(kLabelSplits),
                      [&](size_t length) { return length == 0 || length == labels.list_length; });
  }
  if (!labels.type || !HasClasses(*labels.type)) return true;
  return std::ranges::all_of(rows.Values<int64_t>(kLabels), [&](int64_t id) {
    return static_cast<size_t>(id) < labels.classes.size() ||
           (id == kIgnoredLabel && labels.type == LabelType::kClass);
  });
}

}  // namespace

absl::Status CheckPreparedWith(const Manifest& manifest, const std::optional<Tokenizer>& tokenizer,
                               const std::optional<Cleaner>& cleaner, LoaderOptions options) {
  if (tokenizer && tokenizer->Fingerprint() != manifest.fingerprint) {
    return Mismatch(Concat("another tokenizer, whose fingerprint is ", Quote(manifest.fingerprint),
                           " and not ", Quote(tokenizer->Fingerprint())));
  }
  if (cleaner && CleanerJson(cleaner->options()) != CleanerJson(manifest.cleaner)) {
    return Mismatch(manifest.cleaner ? "another cleaner" : "no cleaner");
  }
  if (options.selection.test_size && manifest.options.selection.test_size) {
    return Mismatch("a split already; choose its side with \"split\", and no \"test_size\"");
  }
  if (options.encode.sampling != 0) return Mismatch("fixed ids, so \"sampling\" needs the dataset");
  const std::optional<int64_t> cut_at = manifest.options.encode.max_length;
  if (cut_at && options.encode.max_length > cut_at) {
    return Mismatch(Concat("a \"max_length\" of ", *cut_at, ", so longer rows cannot be had"));
  }
  PrepareOptions stored = manifest.options;
  stored.rows.labels.classes = manifest.labels.classes;
  LoaderOptions defaults;
  const OptionSet given_set = SettledOptions(options.rows, options.encode, cut_at.has_value());
  const OptionSet stored_set = SettledOptions(stored.rows, stored.encode, cut_at.has_value());
  const OptionSet default_set = SettledOptions(defaults.rows, defaults.encode, cut_at.has_value());
  for (size_t i = 0; i < given_set.options().size(); ++i) {
    const OptionValue given = given_set.options()[i].Get();
    const std::string_view name = given_set.options()[i].name;
    // A null or an empty list asks for nothing, and texts that were kept need not be served.
    const bool named = std::ranges::count(options.rows.given, name) != 0 && name != "keep_text" &&
                       given != OptionValue() && given != OptionValue(Strings());
    if ((named || given != default_set.options()[i].Get()) &&
        given != stored_set.options()[i].Get()) {
      return Mismatch(Concat("another value of the option ", Quote(name)));
    }
  }
  return absl::OkStatus();
}

absl::Status FollowFolder(const Manifest& manifest, LoaderOptions& options) {
  const EncodeOptions& stored = manifest.options.encode;
  EncodeOptions& encode = options.encode;
  encode.add_special_tokens = stored.add_special_tokens;
  if (!encode.max_length) encode.max_length = stored.max_length;
  if (stored.max_length) {
    encode.truncation = stored.truncation;
    encode.truncation_side = stored.truncation_side;
  }
  RowOptions rows = manifest.options.rows;
  rows.keep_text = options.rows.keep_text;
  // The preset is to shape the batches, but not to change what the rows were stored with.
  options.rows.preset = rows.preset;
  options.rows.pairs = rows.pairs;
  TEXTMILL_RETURN_IF_ERROR(ApplyPreset(options));
  options.rows = std::move(rows);
  return absl::OkStatus();
}

absl::StatusOr<RowStore> OpenPreparedRows(const std::string& folder, const Manifest& manifest,
                                          Split split, const Layout& layout) {
  RowStore::Arrays arrays;
  for (const FieldSpec& spec : ArraysOf(layout)) {
    const std::string file = PathOfArray(split, spec.name);
    TEXTMILL_ASSIGN_OR_RETURN(StoredArray array, OpenNpy(Concat(folder, '/', file), spec.dtype));
    if (const std::optional<ChecksumsByFile>& checksums = manifest.checksums) {
      array.Expect(checksums->contains(file) ? checksums->at(file) : "");
    }
    arrays.emplace(spec.name, std::move(array));
  }
  const int64_t rows = manifest.rows.at(split);
  RowStore store(rows, std::move(arrays));
  for (const FieldSpec& field : layout) {
    int64_t values = rows;
    if (field.ragged()) {
      TEXTMILL_RETURN_IF_ERROR(CheckSize(store.array(field.splits), rows + 1));
      TEXTMILL_RETURN_IF_ERROR(store.array(field.splits).Read({rows, rows + 1}, &values));
    }
    TEXTMILL_RETURN_IF_ERROR(CheckSize(store.array(field.name), values));
  }
  return store;
}

absl::Status CheckPreparedRows(const Batch& rows, const Manifest& manifest, const RowForm& form) {
  constexpr std::pair<const char*, const char*> kIdFields[] = {{kInputIds, kRowSplits},
                                                               {kPairInputIds, kPairRowSplits}};
  const size_t shortest = form.SpecialTokens(manifest.options.encode);
  for (const auto& [ids, splits] : kIdFields) {
    if (!IdsAreBelow(rows.Values<int32_t>(ids), form.info().vocab_size)) return WrongValue(ids);
    if (!AllLengths(rows.Values<int64_t>(splits), [&](size_t n) { return n >= shortest; })) {
      return WrongValue(splits);
    }
  }
  if (!FirstTextsFit(rows, shortest)) return WrongValue(kFirstLengths);
  if (!LabelsAreValid(rows, manifest.labels)) return WrongValue(kLabels);
  if (manifest.options.rows.weight &&
      !std::ranges::all_of(rows.Values<double>(kWeights),
                           [](double w) { return std::isfinite(w); })) {
    return WrongValue(kWeights);
  }
  for (const char* field : {kText, kPairText}) {
    const TextColumn texts = rows.Texts(field);
    for (size_t row = 0; row < texts.size(); ++row) {
      if (!IsValidUtf8(texts[row])) return WrongValue(field);
    }
  }
  return absl::OkStatus();
}

}  // namespace textmill
