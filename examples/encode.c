/* Encodes one query into a buffer on the stack. It links no file reader and no cleaner.
 *
 *   encode data/vocab.txt "Rain stops play"
 */
#include <inttypes.h>
#include <stdio.h>

#include <textmill/textmill.h>

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: encode TOKENIZER TEXT\n", stderr);
    return 1;
  }
  const textmill_text options = textmill_cstr("{\"max_length\": 128}");
  textmill_tokenizer* tokenizer = NULL;
  textmill_encoder* encoder = NULL;
  textmill_error error;
  int32_t ids[128];
  size_t count = 0;

  const int failed =
      textmill_tokenizer_load(textmill_cstr(argv[1]), textmill_cstr(""), &tokenizer, &error) ||
      textmill_encoder_create(tokenizer, options, &encoder, &error) ||
      textmill_encode_into(encoder, textmill_cstr(argv[2]), ids, 128, &count, &error);
  if (failed) {
    fprintf(stderr, "encode: %s\n", error.message);
  } else {
    for (size_t at = 0; at < count; ++at) printf("%s%" PRId32, at ? " " : "", ids[at]);
    putchar('\n');
  }

  textmill_encoder_free(encoder);
  textmill_tokenizer_free(tokenizer);
  return failed;
}
