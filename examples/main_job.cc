// The job of main_job.c in C++:  main_job data/vocab.txt data/news.csv
#include <cstdlib>
#include <iostream>

#include <textmill/loader.h>

template <class T>
T OrExit(absl::StatusOr<T> result) {
  if (result.ok()) return *std::move(result);
  std::cerr << "main_job: " << result.status().message() << '\n';
  std::exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: main_job TOKENIZER DATASET\n";
    return EXIT_FAILURE;
  }
  const auto tokenizer = OrExit(textmill::Tokenizer::Load(argv[1]));
  const auto cleaner = OrExit(textmill::Cleaner::Create({.preset = textmill::CleanPreset::kAscii}));
  const auto dataset = OrExit(textmill::Dataset::FromPaths({argv[2]}));

  textmill::LoaderOptions options;
  options.rows.text = {"title", "body"};
  options.rows.labels.label = "topic";
  options.rows.keep_text = true;
  const auto loader = OrExit(textmill::Loader::Create(dataset, tokenizer, cleaner, options));

  const auto epoch = OrExit(loader.Start());
  while (const std::optional<textmill::Batch> batch = OrExit(epoch->Next())) {
    for (size_t row = 0; row < batch->rows(); ++row) {
      std::cout << batch->Values<int64_t>("labels")[row] << '\t' << batch->Texts()[row] << '\t';
      const auto ids = batch->Row<int64_t>("input_ids", row);
      const auto mask = batch->Row<int64_t>("attention_mask", row);
      for (size_t at = 0; at < ids.size() && mask[at]; ++at)
        std::cout << (at ? " " : "") << ids[at];
      std::cout << '\n';
    }
  }
  return std::cout.flush() ? EXIT_SUCCESS : EXIT_FAILURE;
}
