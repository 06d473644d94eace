// What the C++ snippets take as given. The test adds them, each as a function, and a main().
#include <textmill/cleaner.h>
#include <textmill/dataset.h>
#include <textmill/tokenizer.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

void Check(const char* place, const absl::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s: %s\n", place, status.ToString().c_str());
  std::exit(1);
}

void Check(const char* place, const auto& result) {
  if constexpr (requires { result.status(); }) Check(place, result.status());
}

const auto tokenizer = textmill::Tokenizer::Load("bert/").value();
const auto dataset = textmill::Dataset::FromPaths({"corpus.txt"}).value();
const std::vector<std::string> rows = {"Rain <b>stops</b> play", "Bees can count"};
const auto& documents = rows;
const auto batch = textmill::Cleaner::Create({.alignment = true})->CleanBatch(rows);
const size_t row = 0, token_begin = 5, token_end = 10;
