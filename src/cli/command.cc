#include "cli/command.h"

#include <algorithm>
#include <csignal>
#include <exception>
#include <new>

#include "cli/help.h"
#include "cli/parser.h"
#include "cli/subcommand.h"
#include "core/short_format.h"
#include "core/status.h"
#include "textmill/version.h"

namespace textmill::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kMisused = 2;

struct Entry {
  const char* name;  // One word, or that of a group and then its own.
  const char* purpose;
  std::unique_ptr<Subcommand> (*make)();
};

constexpr Entry kSubcommands[] = {
    {"prepare", "Clean, tokenize and split a dataset into a folder of NumPy files.", MakePrepare},
    {"batches", "Show the padded batches of a dataset or a prepared folder.", MakeBatches},
    {"profile", "Report what is in a dataset, and what a tokenizer would do to it.", MakeProfile},
    {"clean", "Clean each line.", MakeClean},
    {"encode", "Turn each line into token ids.", MakeEncode},
    {"decode", "Turn each line of token ids into text.", MakeDecode},
    {"chunk", "Cut documents into chunks that fit a token budget.", MakeChunk},
    {"score", "Score a file of predictions against the true labels.", MakeScore},
    {"train", "Train a SentencePiece model.", MakeTrain},
    {"diacritics encode", "Turn Arabic lines into a diacritizer's arrays.", MakeDiacriticsEncode},
    {"diacritics strip", "Take the marks off Arabic lines.", MakeDiacriticsStrip},
    {"diacritics restore", "Put predicted marks on Arabic lines.", MakeDiacriticsRestore},
    {"diacritics score", "Give the DER, WER and SER of predicted marks.", MakeDiacriticsScore},
    {"ner validate", "Check the tags of a corpus, line by line.", MakeNerValidate},
    {"ner convert", "Write a corpus in another format or scheme of tags.", MakeNerConvert},
    {"ner merge", "Merge the entities that several taggers found.", MakeNerMerge},
    {"ner spans", "List the entities of a corpus.", MakeNerSpans},
    {"ner score", "Give the precision, recall and F1 of predicted tags.", MakeNerScore},
    {"ner vocab", "Build a tagger's vocabulary, or take one from a .pt file.", MakeNerVocab},
    {"ner batches", "Show a tagger's batches.", MakeNerBatches},
    {"options", "List every option of the library.", MakeOptions},
};

bool IsInGroup(const Entry& entry, std::string_view group) {
  return std::string_view(entry.name).starts_with(group);
}

// `group` is empty, or a word and a space.
std::string Overview(std::string_view group) {
  std::string text = "Turns text datasets into model-ready tensors.\n\nUsage: textmill COMMAND\n\n";
  for (const Entry& entry : kSubcommands) {
    if (!IsInGroup(entry, group)) continue;
    text += ShortFormat("  %-20s%s\n", entry.name, entry.purpose);
  }
  return text + "\nSee also: textmill COMMAND --help, textmill --version\n";
}

int ExitStatus(const absl::Status& status) {
  if (status.ok()) return 0;
  Report(MessageOf(status));
  return kFailed;
}

int Misuse(std::string_view message, std::string_view command) {
  Report(Concat(message, "; see ", command, " --help"));
  return kMisused;
}

int Run(const Strings& arguments) {
  if (arguments.empty()) return Misuse("name a command", "textmill");
  const bool grouped = std::ranges::any_of(
      kSubcommands, [&](const Entry& entry) { return IsInGroup(entry, arguments[0] + ' '); });
  const std::string group = grouped ? arguments[0] + ' ' : "";
  const std::string parent = grouped ? "textmill " + arguments[0] : "textmill";
  if (grouped && arguments.size() == 1) return Misuse("name a command", parent);
  const std::string& word = arguments[grouped];
  const std::string name = group + word;
  if (word == "--help" || word == "-h") return ExitStatus(Print(Overview(group)));
  if (name == "--version") return ExitStatus(Print(Concat("textmill ", Version(), '\n')));
  const Entry* entry = std::ranges::find(kSubcommands, name, &Entry::name);
  if (entry == std::end(kSubcommands)) return Misuse("unknown command " + Quote(name), parent);

  const std::unique_ptr<Subcommand> subcommand = entry->make();
  Flags flags;
  subcommand->Declare(flags);
  const std::string command = "textmill " + name;
  const absl::StatusOr<Request> request = Parse(flags, std::span(arguments).subspan(1 + grouped));
  if (!request.ok()) return Misuse(MessageOf(request.status()), command);
  if (*request == Request::kHelp) return ExitStatus(Print(Help(command, entry->purpose, flags)));
  return ExitStatus(subcommand->Run());
}

}  // namespace

int RunCommand(int argc, const char* const* argv) {
  // A closed pipe ends a filter quietly, and a limit on file size is an error like a full disk.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return Run(Strings(argv + std::min(argc, 1), argv + argc));
  } catch (const std::bad_alloc&) {
    Report("out of memory");
  } catch (const std::exception& exception) {
    Report(exception.what());
  }
  return kFailed;
}

}  // namespace textmill::cli
