#include "tokenize/load/model_files.h"

#include <cstring>
#include <filesystem>
#include <utility>

#include "core/file.h"
#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill::tokenize {
namespace {

namespace fs = std::filesystem;

// Serialized: this, a version byte, and then the options as JSON, the model's file and each config,
// each after its size as 8 bytes, least first.
constexpr std::string_view kMagic = "\x89textmill tokenizer\n";
constexpr char kVersion = 1;

absl::StatusOr<fs::path> ModelFileIn(const fs::path& folder) {
  const Strings names = {"tokenizer.json", "vocab.txt", "tokenizer.model",
                         "spiece.model",   "spm.model", "sentencepiece.bpe.model"};
  std::error_code ignored;
  for (const std::string& name : names) {
    if (!fs::exists(folder / name, ignored)) continue;
    // transformers puts steps of its own around a .model: other ids, lower-casing, special tokens.
    if (name.ends_with(".model") && (fs::exists(folder / "tokenizer_config.json", ignored) ||
                                     fs::exists(folder / "config.json", ignored))) {
      return absl::UnimplementedError(Concat(Printable(folder.string()),
                                             ": the model may not take the plain ids of its ", name,
                                             ". Save a tokenizer.json there with transformers, or "
                                             "name that file itself for those ids"));
    }
    return folder / name;
  }
  return absl::NotFoundError(
      Concat(Printable(folder.string()), ": the folder has none of ", QuoteList(names)));
}

bool TakePart(std::string_view& bytes, std::string& part) {
  uint64_t size = 0;
  if (bytes.size() < sizeof(size)) return false;
  std::memcpy(&size, bytes.data(), sizeof(size));
  bytes.remove_prefix(sizeof(size));
  if (bytes.size() < size || size > kLargestModelFile) return false;
  part = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return true;
}

void PutPart(std::string_view part, std::string& bytes) {
  const uint64_t size = part.size();
  bytes.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(part);
}

}  // namespace

absl::StatusOr<ModelFiles> ModelFiles::Read(const std::string& path,
                                            const TokenizerOptions& options) {
  fs::path file = path;
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) {
    TEXTMILL_ASSIGN_OR_RETURN(file, ModelFileIn(file));
  }
  if (!fs::exists(file, ignored) && !ignored && !file.has_extension()) {
    return absl::NotFoundError(
        Concat(Printable(path),
               ": No such file or directory. A model from a hub must be downloaded first"));
  }
  TEXTMILL_ASSIGN_OR_RETURN(std::string content, ReadFile(file.string(), kLargestModelFile));
  if (content.starts_with(kMagic)) return FromBytes(content, options);
  ModelFiles files{
      .name = Printable(file.string()), .model = std::move(content), .options = options};
  if (files.format() == Format::kSentencePiece) return files;
  for (size_t index = 0; index < kConfigNames.size(); ++index) {
    const fs::path config = file.parent_path() / kConfigNames[index];
    if (!fs::exists(config, ignored)) continue;
    TEXTMILL_ASSIGN_OR_RETURN(files.configs[index], ReadFile(config.string(), kLargestModelFile));
  }
  return files;
}

absl::StatusOr<ModelFiles> ModelFiles::FromBytes(std::string_view bytes,
                                                 const TokenizerOptions& options) {
  ModelFiles files{.name = "the tokenizer's bytes", .options = options};
  if (!bytes.starts_with(kMagic)) {
    if (bytes.size() > kLargestModelFile) {
      return InvalidArgument("a tokenizer may have at most ", kLargestModelFile, " bytes");
    }
    files.model = bytes;
    return files;
  }
  bytes.remove_prefix(kMagic.size());
  if (!bytes.empty() && !bytes.starts_with(kVersion)) {
    return absl::FailedPreconditionError("a newer textmill serialized this tokenizer");
  }
  bytes.remove_prefix(!bytes.empty());
  std::string saved_options;
  bool whole = TakePart(bytes, saved_options) && TakePart(bytes, files.model);
  for (std::string& config : files.configs) whole = whole && TakePart(bytes, config);
  if (!whole || !bytes.empty()) return absl::DataLossError("the serialized tokenizer is damaged");

  TEXTMILL_ASSIGN_OR_RETURN(files.options, OptionsFromJson<TokenizerOptions>(saved_options));
  for (const auto member : {&TokenizerOptions::lowercase, &TokenizerOptions::strip_accents,
                            &TokenizerOptions::add_bos, &TokenizerOptions::add_eos}) {
    if (options.*member) files.options.*member = options.*member;
  }
  Strings& added = files.options.added_tokens;
  added.insert(added.end(), options.added_tokens.begin(), options.added_tokens.end());
  return files;
}

std::string ModelFiles::Serialize() const {
  std::string bytes = Concat(kMagic, kVersion);
  PutPart(OptionsToJson(options), bytes);
  PutPart(model, bytes);
  for (const std::string& config : configs) PutPart(config, bytes);
  return bytes;
}

ModelFiles::Format ModelFiles::format() const {
  const std::string_view start = WithoutByteOrderMark(model).substr(0, 256);
  // The first piece of a .model has a score or a type, whose tags no text has.
  if (start.starts_with('\n') && start.find_first_of("\x15\x18") != start.npos) {
    return Format::kSentencePiece;
  }
  constexpr std::string_view kBlank = " \t\r\n";
  const size_t brace = start.find_first_not_of(kBlank);
  if (brace == start.npos || start[brace] != '{') return Format::kVocabulary;
  const size_t key = start.find_first_not_of(kBlank, brace + 1);
  return key != start.npos && start[key] == '"' ? Format::kJson : Format::kVocabulary;
}

}  // namespace textmill::tokenize
