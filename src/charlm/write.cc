// A corpus as the content of a file.
#include <algorithm>
#include <numeric>
#include <utility>

#include "charlm/corpus_data.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

class CorpusWriter {
 public:
  CorpusWriter(const Corpus::Impl& corpus, CorpusFormat format, std::vector<size_t> layers)
      : corpus_(corpus), text_(*corpus.sentences), format_(format), layers_(std::move(layers)) {}

  absl::StatusOr<std::string> Write() {
    if (format_ == CorpusFormat::kJson) return WriteJson();
    const std::vector<int64_t>& starts = text_.document_starts;
    for (size_t sentence = 0; sentence < text_.size(); ++sentence) {
      if (text_.Length(sentence) == 0 && format_ != CorpusFormat::kText) continue;
      if (starts.size() > 1 && std::ranges::binary_search(starts, static_cast<int64_t>(sentence))) {
        MarkDocument();
      }
      for (uint32_t at = 0; at < text_.Length(sentence); ++at) {
        const uint32_t token = text_.splits[sentence] + at;
        if (const absl::Status status = CheckToken(token, at == 0); !status.ok()) {
          return At(text_.Place(token), status);
        }
        WriteToken(token, at + 1);
      }
      out_ += '\n';
    }
    if (format_ == CorpusFormat::kColumns && !StartsAsColumns()) {
      const std::string lines = std::exchange(out_, "");
      MarkDocument();
      out_ += lines;
    }
    return std::move(out_);
  }

 private:
  // The first words may look like JSON, token numbers or a zip archive. A marker before them
  // cannot.
  bool StartsAsColumns() const {
    constexpr size_t kBytesToJudgeBy = 16 << 10;
    const absl::StatusOr<Corpus> start =
        Corpus::FromBytes(out_.substr(0, out_.find('\n', kBytesToJudgeBy)), "", {.tagged = false});
    return out_.empty() || (start.ok() && start->impl().sentences->format == format_);
  }

  std::string_view Tag(size_t layer, uint32_t token) const {
    return corpus_.tag_names[corpus_.layers[layer][token]];
  }

  void MarkDocument() {
    if (format_ == CorpusFormat::kColumns) {
      out_ += "-DOCSTART-";
      for (size_t layer = 0; layer < layers_.size(); ++layer) out_ += "\tO";
      out_ += "\n\n";
    } else if (format_ != CorpusFormat::kText) {
      out_ += "# newdoc\n";
    }
  }

  // Refuses what would be read back as something else.
  absl::Status CheckToken(uint32_t token, bool starts_sentence) const {
    const auto refuse = [](std::string_view text) {
      return InvalidArgument(Quote(text), " cannot be written in this format; json can hold it");
    };
    const auto check = [&](std::string_view text, std::string_view marks) {
      const bool padded = (text.starts_with(' ') || text.ends_with(' ')) &&
                          text.find_first_not_of(' ') != std::string_view::npos;
      if (!padded && text != "-DOCSTART-" && text.find_first_of(marks) == std::string_view::npos) {
        return absl::OkStatus();
      }
      return refuse(text);
    };
    const std::string_view word = text_.Word(token);
    const bool loses_mark = starts_sentence && word.starts_with("\uFEFF") && word != "\uFEFF";
    if (format_ == CorpusFormat::kColumns && (loses_mark || word.starts_with("# "))) {
      return refuse(word);
    }
    const bool spaced =
        format_ == CorpusFormat::kText || (format_ == CorpusFormat::kColumns && layers_.empty());
    TEXTMILL_RETURN_IF_ERROR(check(word, spaced ? "\t\r\n " : "\t\r\n"));
    const char* const tag_marks = format_ == CorpusFormat::kConllu                       ? "\t\r\n|"
                                  : format_ == CorpusFormat::kIob2 && layers_.size() > 2 ? "\t\r\n#"
                                                                                         : "\t\r\n";
    for (const size_t layer : layers_)
      TEXTMILL_RETURN_IF_ERROR(check(Tag(layer, token), tag_marks));
    return absl::OkStatus();
  }

  void WriteToken(uint32_t token, uint32_t number) {
    if (format_ == CorpusFormat::kText) {
      out_.append(number == 1 ? "" : " ").append(text_.Word(token));
      return;
    }
    if (format_ != CorpusFormat::kColumns) out_.append(std::to_string(number)) += '\t';
    out_ += text_.Word(token);
    if (format_ == CorpusFormat::kColumns) {
      for (const size_t layer : layers_) out_.append("\t").append(Tag(layer, token));
    } else if (format_ == CorpusFormat::kConllu) {
      out_ += "\t_\t_\t_\t_\t_\t_\t_\t";
      out_ += layers_.empty() ? "_" : Concat("ner=", Tag(layers_[0], token));
    } else {
      for (size_t at = 0; at < std::max<size_t>(layers_.size(), 2); ++at) {
        out_.append(at < 2 ? "\t" : "#")
            .append(at < layers_.size() ? Tag(layers_[at], token) : "-");
      }
      out_ += "\t-";
    }
    out_ += '\n';
  }

  std::string WriteJson() {
    out_ = "[";
    for (size_t sentence = 0; sentence < text_.size(); ++sentence) {
      JsonWriter json;
      json.BeginArray();
      for (uint32_t token = text_.splits[sentence]; token < text_.splits[sentence + 1]; ++token) {
        json.BeginObject().Member("text", text_.Word(token));
        if (!layers_.empty()) json.Member("ner", Tag(layers_[0], token));
        if (layers_.size() > 1) {
          json.Key("multi_ner").BeginArray();
          for (const size_t layer : layers_) json.Value(Tag(layer, token));
          json.EndArray();
        }
        json.EndObject();
      }
      out_.append(sentence == 0 ? "\n" : ",\n").append(json.EndArray().Finish());
    }
    return std::move(out_ += "\n]\n");
  }

  const Corpus::Impl& corpus_;
  const Sentences& text_;
  CorpusFormat format_;
  std::vector<size_t> layers_;
  std::string out_;
};

}  // namespace

absl::StatusOr<std::string> Corpus::Write(const WriteOptions& options) const {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  if (!impl_->sentences->has_words()) return InvalidArgument("the corpus has no words to write");
  std::vector<size_t> chosen(layers());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (options.layer) {
    TEXTMILL_RETURN_IF_ERROR(impl_->CheckLayer(*options.layer));
    chosen = {static_cast<size_t>(*options.layer)};
  }
  CorpusFormat format = options.format.value_or(impl_->sentences->format);
  if (format == CorpusFormat::kText && !chosen.empty()) {
    if (options.format) chosen.clear();
    if (!options.format) format = CorpusFormat::kColumns;
  }
  if (format == CorpusFormat::kConllu && chosen.size() > 1) {
    return InvalidArgument("CoNLL-U holds one layer of tags, so choose a layer");
  }
  return CorpusWriter(*impl_, format, std::move(chosen)).Write();
}

}  // namespace textmill::charlm
