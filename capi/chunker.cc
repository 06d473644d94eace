#include "textmill/chunker.h"

#include "batch.h"
#include "boundary.h"
#include "handles.h"
#include "texts.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_chunker : HandleOf<HandleKind::kChunker> {
  Chunker value;
};

textmill_status textmill_chunker_create(const textmill_tokenizer* tokenizer, textmill_text options,
                                        textmill_chunker** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Chunker> {
    TEXTMILL_REQUIRE(tokenizer);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<ChunkOptions>(options));
    return Chunker::Create(tokenizer->value, parsed);
  });
}

textmill_status textmill_chunk_batch(const textmill_chunker* chunker, const textmill_texts* texts,
                                     const textmill_monitor* monitor, textmill_batch** out,
                                     textmill_error* error) {
  const StreamReleaser releaser(texts);
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(chunker);
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts checked, CheckTexts(texts, "texts"));
    return chunker->value.ChunkBatch(checked.column, watch);
  });
}

void textmill_chunker_free(textmill_chunker* chunker) { FreeHandle(chunker); }
