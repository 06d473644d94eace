/* Usage: train DATASET MODEL. Trains a char model, and prints its pieces of "win". */
#include <stdio.h>
#include <stdlib.h>
#include <textmill/sentencepiece_c.h>

static textmill_error error;

static void check(textmill_status status) {
  if (status == TEXTMILL_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const textmill_text input = textmill_cstr(argv[1]);
  const textmill_text model = textmill_cstr(argv[2]);
  const textmill_text options = textmill_cstr("{\"model_type\": \"char\", \"text\": \"body\"}");
  textmill_dataset* dataset;
  textmill_string summary;
  check(textmill_dataset_from_paths(&input, 1, &dataset, &error));
  check(textmill_sentencepiece_train(dataset, model, options, NULL, &summary, &error));

  textmill_tokenizer* tokenizer;
  textmill_encoder* encoder;
  int32_t ids[8];
  size_t count;
  check(textmill_sentencepiece_load(model, textmill_cstr(""), &tokenizer, &error));
  check(textmill_encoder_create(tokenizer, textmill_cstr(""), &encoder, &error));
  check(textmill_encode_into(encoder, textmill_cstr("win"), ids, 8, &count, &error));
  for (size_t index = 0; index < count; ++index) {
    textmill_text piece;
    check(textmill_tokenizer_id_to_token(tokenizer, ids[index], &piece, &error));
    printf("%s%.*s", index == 0 ? "" : " ", (int)piece.size, piece.data);
  }
  textmill_encoder_free(encoder);
  textmill_tokenizer_free(tokenizer);
  textmill_string_free(&summary);
  textmill_dataset_free(dataset);
  return 0;
}
