#include "textmill/tokenizer.h"

#include <xxhash.h>

#include <utility>

#include "core/json_writer.h"
#include "core/short_format.h"
#include "core/status.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill {
namespace {

using tokenize::ModelFiles;

absl::StatusOr<tokenize::Definition> Define(const ModelFiles& files,
                                            tokenize::MakeLibraryModel library) {
  switch (files.format()) {
    case ModelFiles::Format::kJson:
      return tokenize::ReadJsonFile(files);
    case ModelFiles::Format::kSentencePiece:
      return tokenize::ReadSentencePieceFile(files, library);
    default:
      return tokenize::ReadVocabularyFile(files);
  }
}

}  // namespace

absl::StatusOr<Tokenizer> tokenize::BuildTokenizer(absl::StatusOr<ModelFiles> files,
                                                   MakeLibraryModel library) {
  TEXTMILL_RETURN_IF_ERROR(files.status());
  const std::string name = files->name;
  absl::StatusOr<tokenize::Definition> definition = Define(*files, library);
  if (!definition.ok()) return At(name, definition.status());
  absl::StatusOr<Tokenizer> tokenizer =
      Tokenizer::Impl::Build(*std::move(definition), *std::move(files));
  if (!tokenizer.ok()) return At(name, tokenizer.status());
  return tokenizer;
}

absl::StatusOr<Tokenizer> Tokenizer::Load(const std::string& path,
                                          const TokenizerOptions& options) {
  return tokenize::BuildTokenizer(ModelFiles::Read(path, options));
}

absl::StatusOr<Tokenizer> Tokenizer::FromBytes(std::string_view bytes,
                                               const TokenizerOptions& options) {
  return tokenize::BuildTokenizer(ModelFiles::FromBytes(bytes, options));
}

std::string Tokenizer::Serialize() const { return impl_->files.Serialize(); }

// Prepared folders store this, so what goes into it may never change.
std::string Tokenizer::Fingerprint() const {
  JsonWriter settings;
  settings.BeginArray();
  if (const std::optional<tokenize::BertSteps>& bert = impl_->pipeline.bert_normalizer) {
    settings.Value(bert->lowercase).Value(bert->strip_accents).Value(bert->space_out_ideographs);
  }
  for (const auto& token : impl_->added_ids) settings.Value(token);
  for (const RowTemplate* parts : {&impl_->info.single, &impl_->info.pair}) {
    for (const RowPart& part : *parts) settings.Value(std::pair(part.id, part.type_id));
  }
  if (!impl_->added_flags.empty()) settings.Value(impl_->added_flags);
  const std::string text = settings.EndArray().Finish();
  const std::string& model = impl_->files.model;
  const XXH128_hash_t hash =
      XXH3_128bits_withSeed(model.data(), model.size(), XXH3_64bits(text.data(), text.size()));
  return ShortFormat("%016x%016x", hash.high64, hash.low64);
}

const TokenizerInfo& Tokenizer::info() const { return impl_->info; }

std::optional<int32_t> Tokenizer::TokenToId(std::string_view token) const {
  const auto added = impl_->added_ids.find(token);
  return added != impl_->added_ids.end() ? added->second : impl_->pipeline.vocabulary->Find(token);
}

std::optional<std::string_view> Tokenizer::IdToToken(int64_t id) const { return impl_->TextOf(id); }

absl::StatusOr<std::string> Tokenizer::Decode(std::span<const int32_t> ids,
                                              const DecodeOptions& options) const {
  internal::DecodeState state;
  return impl_->decoder->Decode(*impl_, ids, options, /*last=*/true, state);
}

absl::StatusOr<std::string> DecodeStream::Push(std::span<const int32_t> ids) {
  return tokenizer_.impl().decoder->Decode(tokenizer_.impl(), ids, options_, /*last=*/false,
                                           state_);
}

std::string DecodeStream::Finish() {
  internal::DecodeState state = std::exchange(state_, {});
  return *tokenizer_.impl().decoder->Decode(tokenizer_.impl(), {}, options_, /*last=*/true, state);
}

}  // namespace textmill
