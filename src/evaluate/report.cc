// An evaluation as JSON and as text.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/json_writer.h"
#include "core/short_format.h"
#include "core/status.h"
#include "textmill/evaluate.h"

namespace textmill {
namespace {

constexpr size_t kMostClassesInTextConfusion = 20;

using NamedFigure = std::pair<std::string_view, std::optional<double>>;

// Those that apply. A correlation applies to any regression, even where it is not defined.
std::vector<NamedFigure> FiguresOf(const Evaluation& of) {
  std::vector<NamedFigure> figures;
  const auto add = [&](std::string_view name, std::optional<double> value, bool applies = false) {
    if (value || applies) figures.emplace_back(name, value);
  };
  add("loss", of.loss);
  add("accuracy", of.accuracy);
  add("f1", of.f1);
  add("matthews_correlation", of.matthews_correlation);
  add("macro_precision", of.macro_precision);
  add("macro_recall", of.macro_recall);
  add("macro_f1", of.macro_f1);
  add("weighted_f1", of.weighted_f1);
  add("pearson", of.pearson, of.classes.empty());
  add("spearmanr", of.spearmanr, of.classes.empty());
  add("combined_score", of.combined_score);
  add("runtime", of.runtime);
  add("samples_per_second", of.samples_per_second);
  add("steps_per_second", of.steps_per_second);
  return figures;
}

void AddFigure(JsonWriter& json, std::string_view key, std::optional<double> value) {
  json.Key(key).Float(value.value_or(NAN));
}

// Each class's name ends its line, where its width on a terminal does not matter.
std::string ClassTable(const Evaluation& of) {
  std::string text = "\n   id  precision  recall      f1    support  class\n";
  for (size_t id = 0; id < of.classes.size(); ++id) {
    const ClassCounts& counts = of.class_counts[id];
    text += ShortFormat("%5d  %9.4f  %6.4f  %6.4f  %9d  ", id, counts.precision(), counts.recall(),
                        counts.f1(), counts.support);
    text += Printable(of.classes[id]) + '\n';
  }
  return text;
}

std::string ConfusionTable(const Evaluation& of) {
  const int width = std::max(2, static_cast<int>(std::to_string(of.samples).size())) + 2;
  std::string text = "\nRows by label (down) and prediction (across)\n   id";
  for (size_t id = 0; id < of.confusion.size(); ++id) text += ShortFormat("%*d", width, id);
  for (size_t id = 0; id < of.confusion.size(); ++id) {
    text += ShortFormat("\n%5d", id);
    for (const int64_t rows : of.confusion[id]) text += ShortFormat("%*d", width, rows);
  }
  return text + '\n';
}

}  // namespace

std::string Evaluation::ToJson() const {
  JsonWriter json;
  json.BeginObject();
  for (const auto& [name, value] : FiguresOf(*this)) AddFigure(json, Concat("eval_", name), value);
  json.Member("eval_samples", samples).Member("eval_rows_ignored", rows_ignored);
  if (!classes.empty()) {
    json.Key("eval_classes").BeginArray();
    for (size_t id = 0; id < classes.size(); ++id) {
      const ClassCounts& counts = class_counts[id];
      json.BeginObject().Member("name", classes[id]);
      AddFigure(json, "precision", counts.precision());
      AddFigure(json, "recall", counts.recall());
      AddFigure(json, "f1", counts.f1());
      json.Member("support", counts.support).Member("predicted", counts.predicted).EndObject();
    }
    json.EndArray();
  }
  if (!confusion.empty()) json.Member("eval_confusion", confusion);
  if (runtime) {
    json.Key("eval_counters").BeginObject();
    for (const Counter& counter : counters) json.Member(counter.name, counter.value);
    json.EndObject();
  }
  return json.EndObject().Finish();
}

std::string Evaluation::ToText() const {
  std::string text;
  const auto line = [&](std::string_view name, const std::string& value) {
    text += ShortFormat("%-22s%s\n", std::string(name), value);
  };
  line("samples", Concat(samples));
  if (rows_ignored > 0) line("rows_ignored", Concat(rows_ignored));
  for (const auto& [name, value] : FiguresOf(*this)) {
    line(name, value ? ShortFormat("%#.6g", *value) : "not defined");
  }
  if (classes.empty()) return text;
  text += ClassTable(*this);
  return classes.size() > kMostClassesInTextConfusion ? text : text + ConfusionTable(*this);
}

}  // namespace textmill
