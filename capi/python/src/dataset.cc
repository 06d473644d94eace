#include "bindings.h"

namespace textmill::python {
namespace {

Dataset FromArrow(nb::handle capsule) {
  ArrowArrayStream* stream = StreamIn(capsule);
  return CallFor<Dataset>(
      [&](auto out, auto error) { return textmill_dataset_from_arrow(stream, out, error); });
}

nb::object Columns(const Dataset& dataset, const nb::bytes& options) {
  return CallForStr([&](auto out, auto error) {
    return textmill_dataset_columns(dataset.get(), View(options), out, error);
  });
}

Reader OpenReader(const Dataset& dataset, const nb::bytes& options) {
  return CallFor<Reader>([&](auto out, auto error) {
    return textmill_reader_open(dataset.get(), View(options), out, error);
  });
}

nb::object NextRows(Reader& reader) {
  return Unpack(CallFor<Batch>([&](auto out, auto error) {
    const auto lock = reader.Lock();
    return textmill_reader_next(reader.get(), out, error);
  }));
}

nb::tuple ReaderProgress(Reader& reader) {
  textmill_progress progress{};
  Call([&](auto error) {
    const auto lock = reader.Lock();
    return textmill_reader_progress(reader.get(), &progress, error);
  });
  return nb::make_tuple(progress.rows, progress.bytes, progress.total_bytes);
}

Loader CreateLoader(const Dataset& dataset, const Tokenizer* tokenizer, const Cleaner* cleaner,
                    const nb::bytes& options, nb::handle progress) {
  const Monitor monitor(progress);
  return CallFor<Loader>([&](auto out, auto error) {
    return textmill_loader_create(dataset.get(), GetIfAny(tokenizer), GetIfAny(cleaner),
                                  View(options), monitor.get(), out, error);
  });
}

nb::object LoaderInfo(const Loader& loader) {
  return CallForStr(
      [&](auto out, auto error) { return textmill_loader_info(loader.get(), out, error); });
}

Epoch Start(const Loader& loader, int64_t epoch) {
  return CallFor<Epoch>(
      [&](auto out, auto error) { return textmill_loader_start(loader.get(), epoch, out, error); });
}

Epoch Resume(const Loader& loader, const nb::bytes& state) {
  return CallFor<Epoch>([&](auto out, auto error) {
    return textmill_loader_resume(loader.get(), View(state), out, error);
  });
}

int64_t Steps(Epoch& epoch) {
  int64_t steps = 0;
  Call([&](auto error) {
    const auto lock = epoch.Lock();
    return textmill_epoch_steps(epoch.get(), &steps, error);
  });
  return steps;
}

void Seek(Epoch& epoch, int64_t step) {
  Call([&](auto error) {
    const auto lock = epoch.Lock();
    return textmill_epoch_seek(epoch.get(), step, error);
  });
}

nb::object State(Epoch& epoch) {
  return CallForStr([&](auto out, auto error) {
    const auto lock = epoch.Lock();
    return textmill_epoch_state(epoch.get(), out, error);
  });
}

nb::object NextBatch(Epoch& epoch) {
  const Monitor monitor;
  return Unpack(CallFor<Batch>([&](auto out, auto error) {
    const auto lock = epoch.Lock();
    return textmill_epoch_next(epoch.get(), monitor.get(), out, error);
  }));
}

nb::object Prepare(const Dataset& dataset, const Tokenizer& tokenizer, const Cleaner* cleaner,
                   const nb::bytes& folder, const nb::bytes& options, nb::handle progress) {
  const Monitor monitor(progress);
  return CallForStr([&](auto out, auto error) {
    return textmill_prepare(dataset.get(), tokenizer.get(), GetIfAny(cleaner), View(folder),
                            View(options), monitor.get(), out, error);
  });
}

nb::object StratifiedSplit(const Vector<int64_t>& labels, const nb::bytes& options) {
  return Unpack(CallFor<Batch>([&](auto out, auto error) {
    return textmill_stratified_split(View(labels), View(options), out, error);
  }));
}

}  // namespace

void BindDataset(nb::module_& module) {
  constexpr auto kOrNone = nb::arg().none();
  nb::class_<Dataset>(module, "Dataset")
      .def_static("from_paths", FromPaths)
      .def_static("from_bytes", FromBytes)
      .def_static("from_arrow", FromArrow)
      .def("columns", Columns);
  nb::class_<Reader>(module, "Reader")
      .def_static("open", OpenReader)
      .def("next", NextRows)
      .def("progress", ReaderProgress);
  nb::class_<Epoch>(module, "Epoch")
      .def("next", NextBatch)
      .def("steps", Steps)
      .def("seek", Seek)
      .def("state", State);
  nb::class_<Loader>(module, "Loader")
      .def_static("create", CreateLoader, nb::arg(), kOrNone, kOrNone, nb::arg(), kOrNone)
      .def("info", LoaderInfo)
      .def("start", Start)
      .def("resume", Resume);
  module.def("prepare", Prepare, nb::arg(), nb::arg(), kOrNone, nb::arg(), nb::arg(), kOrNone);
  module.def("stratified_split", StratifiedSplit);
}

}  // namespace textmill::python
