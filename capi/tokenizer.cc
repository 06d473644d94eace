#include "boundary.h"
#include "core/json_writer.h"
#include "handles.h"

using namespace textmill;
using namespace textmill::capi;

textmill_status textmill_tokenizer_load(textmill_text path, textmill_text options,
                                        textmill_tokenizer** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Tokenizer> {
    TEXTMILL_REQUIRE(path);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<TokenizerOptions>(options));
    return Tokenizer::Load(std::string(View(path)), parsed);
  });
}

textmill_status textmill_tokenizer_from_bytes(textmill_text bytes, textmill_text options,
                                              textmill_tokenizer** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Tokenizer> {
    TEXTMILL_REQUIRE(bytes);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<TokenizerOptions>(options));
    return Tokenizer::FromBytes(View(bytes), parsed);
  });
}

textmill_status textmill_tokenizer_serialize(const textmill_tokenizer* tokenizer,
                                             textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(tokenizer);
    return tokenizer->value.Serialize();
  });
}

textmill_status textmill_tokenizer_fingerprint(const textmill_tokenizer* tokenizer,
                                               textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(tokenizer);
    return tokenizer->value.Fingerprint();
  });
}

textmill_status textmill_tokenizer_info(const textmill_tokenizer* tokenizer, textmill_string* out,
                                        textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(tokenizer);
    const TokenizerInfo& info = tokenizer->value.info();
    JsonWriter json;
    json.BeginObject().Member("vocab_size", info.vocab_size);
    json.Member("pad_id", info.pad_id).Member("unk_id", info.unk_id);
    json.Member("bos_id", info.bos_id).Member("eos_id", info.eos_id);
    json.Member("prefix_tokens", info.prefix_tokens).Member("suffix_tokens", info.suffix_tokens);
    return json.Member("token_type_ids", info.token_type_ids).EndObject().Finish();
  });
}

textmill_status textmill_tokenizer_token_to_id(const textmill_tokenizer* tokenizer,
                                               textmill_text token, int32_t* out,
                                               textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<int32_t> {
    TEXTMILL_REQUIRE(tokenizer);
    TEXTMILL_REQUIRE(token);
    if (const std::optional<int32_t> id = tokenizer->value.TokenToId(View(token))) return *id;
    return absl::NotFoundError(Concat("the vocabulary has no token ", Quote(View(token))));
  });
}

textmill_status textmill_tokenizer_id_to_token(const textmill_tokenizer* tokenizer, int64_t id,
                                               textmill_text* out, textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<textmill_text> {
    TEXTMILL_REQUIRE(tokenizer);
    const std::optional<std::string_view> token = tokenizer->value.IdToToken(id);
    if (!token) return absl::NotFoundError(Concat("the vocabulary has no id ", id));
    return textmill_text{token->data(), token->size()};
  });
}

textmill_status textmill_tokenizer_decode(const textmill_tokenizer* tokenizer, const int32_t* ids,
                                          size_t count, textmill_text options, textmill_string* out,
                                          textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(tokenizer);
    TEXTMILL_ASSIGN_OR_RETURN(const std::span span, CheckedSpan(ids, count, "ids"));
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<DecodeOptions>(options));
    return tokenizer->value.Decode(span, parsed);
  });
}

void textmill_tokenizer_free(textmill_tokenizer* tokenizer) { FreeHandle(tokenizer); }
