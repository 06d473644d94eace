/* Prints a sentence embedding for each line of a file, with textmill and ONNX Runtime.
 * run.sh builds it and fetches a model.
 *
 *   embed TOKENIZER MODEL.onnx FILE
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <onnxruntime_c_api.h>
#include <textmill/textmill.h>

enum { kIds, kMask, kTypes, kInputCount };

/* A batch's fields have the names of the model's inputs. */
static const char* const kInputs[kInputCount] = {"input_ids", "attention_mask", "token_type_ids"};
static const char* const kOutput = "last_hidden_state";
static const char kOptions[] = "{\"format\": \"text\", \"max_length\": 256}";

static const OrtApi* ort;
static textmill_error error;

static void fail(const char* message) {
  fprintf(stderr, "embed: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(textmill_status status) {
  if (status != TEXTMILL_OK) fail(error.message);
}

static void check_ort(OrtStatus* status) {
  if (status != NULL) fail(ort->GetErrorMessage(status));
}

/* The mean of a row's real tokens, scaled to length 1. The sum builds up in the first token. */
static void print_embedding(float* states, const int64_t* mask, size_t tokens, size_t size) {
  double squares = 0;
  for (size_t token = 1; token < tokens && mask[token]; ++token) {
    for (size_t at = 0; at < size; ++at) states[at] += states[token * size + at];
  }
  for (size_t at = 0; at < size; ++at) squares += (double)states[at] * states[at];
  for (size_t at = 0; at < size; ++at) {
    printf("%.6f%c", states[at] / sqrt(squares), at + 1 < size ? ' ' : '\n');
  }
}

static void embed(OrtSession* session, const OrtMemoryInfo* memory, const textmill_batch* batch) {
  const textmill_field* fields[kInputCount];
  OrtValue* inputs[kInputCount];
  for (int i = 0; i < kInputCount; ++i) {
    check(textmill_batch_field(batch, textmill_cstr(kInputs[i]), &fields[i], &error));
    /* The model reads the batch's own memory. */
    check_ort(ort->CreateTensorWithDataAsOrtValue(
        memory, fields[i]->data, fields[i]->size * sizeof(int64_t), fields[i]->shape,
        fields[i]->rank, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, &inputs[i]));
  }
  OrtValue* output = NULL;
  check_ort(ort->Run(session, NULL, kInputs, (const OrtValue* const*)inputs, kInputCount, &kOutput,
                     1, &output));

  float* states;
  size_t bytes;
  check_ort(ort->GetTensorMutableData(output, (void**)&states));
  check_ort(ort->GetTensorSizeInBytes(output, &bytes));
  const int64_t* mask = fields[kMask]->data;
  const size_t tokens = (size_t)fields[kMask]->shape[1];
  const size_t size = bytes / sizeof(float) / fields[kMask]->size;
  for (size_t first = 0; first < fields[kMask]->size; first += tokens) {
    print_embedding(states + first * size, mask + first, tokens, size);
  }

  ort->ReleaseValue(output);
  for (int i = 0; i < kInputCount; ++i) ort->ReleaseValue(inputs[i]);
}

int main(int argc, char** argv) {
  if (argc != 4) fail("usage: embed TOKENIZER MODEL.onnx FILE");
  ort = OrtGetApiBase()->GetApi(ORT_API_VERSION);
  if (ort == NULL) fail("this ONNX Runtime is older than its header");

  OrtEnv* environment;
  OrtSessionOptions* settings;
  OrtSession* session;
  OrtMemoryInfo* memory;
  check_ort(ort->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "embed", &environment));
  check_ort(ort->DisableTelemetryEvents(environment));
  check_ort(ort->CreateSessionOptions(&settings));
  check_ort(ort->CreateSession(environment, argv[2], settings, &session));
  check_ort(ort->CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &memory));

  const textmill_text path = textmill_cstr(argv[3]);
  textmill_tokenizer* tokenizer;
  textmill_dataset* lines;
  textmill_loader* loader;
  textmill_epoch* pass;
  check(textmill_tokenizer_load(textmill_cstr(argv[1]), textmill_cstr(""), &tokenizer, &error));
  check(textmill_dataset_from_paths(&path, 1, &lines, &error));
  check(textmill_loader_create(lines, tokenizer, NULL, textmill_cstr(kOptions), NULL, &loader,
                               &error));
  check(textmill_loader_start(loader, 0, &pass, &error));

  textmill_batch* batch;
  while (check(textmill_epoch_next(pass, NULL, &batch, &error)), batch != NULL) {
    embed(session, memory, batch);
    textmill_batch_free(batch);
  }

  textmill_epoch_free(pass);
  textmill_loader_free(loader);
  textmill_dataset_free(lines);
  textmill_tokenizer_free(tokenizer);
  ort->ReleaseMemoryInfo(memory);
  ort->ReleaseSession(session);
  ort->ReleaseSessionOptions(settings);
  ort->ReleaseEnv(environment);
  if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write the output");
  return EXIT_SUCCESS;
}
