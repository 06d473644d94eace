// Has pyarrow do what textmill::arrow does for other languages, so that the wheel needs no Arrow
// libraries. The C ABI has no such hooks, so this file alone reaches below it.
#include <nanobind/stl/string.h>

#include "arrow/parquet_folder.h"
#include "bindings.h"
#include "capi/boundary.h"
#include "capi/handles.h"
#include "core/replace_file.h"
#include "dataset/parts.h"

namespace textmill::python {
namespace {

// Runs `body` with the GIL. An exception that is no error, such as Ctrl-C's, stays set for Call().
template <class Body>
absl::Status InPython(std::string_view place, absl::StatusCode code, std::string_view failure,
                      const Body& body) {
  const nb::gil_scoped_acquire gil;
  if (PyErr_Occurred() != nullptr) return Interrupted();
  try {
    body();
    return absl::OkStatus();
  } catch (nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) {
      error.restore();
      return Interrupted();
    }
    const std::string message = nb::str(error.value()).c_str();
    if (error.matches(PyExc_ImportError)) {
      return At(place, absl::UnimplementedError(Concat(message, "; run: pip install pyarrow")));
    }
    return At(place,
              {code, Concat(failure, ": ", Printable(message.substr(0, message.find('\n'))))});
  }
}

// An object of textmill._arrow_files, which any thread may let go of.
class Helper {
 public:
  Helper() = default;
  Helper(const Helper&) = delete;
  ~Helper() {
    const nb::gil_scoped_acquire gil;
    object_.reset();
  }

  template <class... Arguments>
  void Create(const char* type, Arguments&&... arguments) {
    object_ = nb::module_::import_("textmill._arrow_files")
                  .attr(type)(std::forward<Arguments>(arguments)...);
  }
  bool exists() const { return object_.is_valid(); }
  const nb::object* operator->() const { return &object_; }

 private:
  nb::object object_;
};

template <class Struct>
ArrowOwner<Struct> TakeFrom(nb::handle capsule, const char* name) {
  void* const pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return ArrowOwner<Struct>(static_cast<Struct*>(pointer));
}

class PyarrowChunks final : public ArrowChunks {
 public:
  PyarrowChunks(std::string name, Format format) : name_(std::move(name)), format_(format) {}

  absl::Status Open(const StoredBytes& stored) {
    return Run([&] {
      const auto& content = stored.content();
      file_.Create(format_ == Format::kParquet ? "ParquetFile" : "IpcFile",
                   content ? nb::object(nb::bytes(content->data(), content->size()))
                           : nb::int_(stored.file()->descriptor()));
      TakeSchema();
    });
  }

  std::string name() const override { return name_; }
  std::optional<int64_t> bytes_read() const override { return bytes_read_; }
  const ArrowSchema& schema() const override { return *schema_; }

  absl::StatusOr<bool> KeepOnly(std::span<const size_t> children) override {
    TEXTMILL_RETURN_IF_ERROR(Run([&] {
      nb::list numbers;
      for (const size_t child : children) numbers.append(child);
      file_->attr("keep_only")(numbers);
      TakeSchema();
    }));
    return true;
  }

  absl::StatusOr<std::optional<ArrowOwner<ArrowArray>>> Next() override {
    std::optional<ArrowOwner<ArrowArray>> array;
    TEXTMILL_RETURN_IF_ERROR(Run([&] {
      const nb::object capsule = file_->attr("next")();
      if (!capsule.is_none()) array = TakeFrom<ArrowArray>(capsule, "arrow_array");
      bytes_read_ = nb::cast<int64_t>(file_->attr("bytes_read"));
    }));
    return array;
  }

 private:
  template <class Body>
  absl::Status Run(const Body& body) const {
    return InPython(name_, absl::StatusCode::kDataLoss, DamagedArrowFile(format_), body);
  }

  void TakeSchema() { schema_ = TakeFrom<ArrowSchema>(file_->attr("schema")(), "arrow_schema"); }

  std::string name_;
  Format format_;
  Helper file_;
  ArrowOwner<ArrowSchema> schema_;
  int64_t bytes_read_ = 0;
};

absl::StatusOr<std::shared_ptr<ArrowChunks>> OpenWithPyarrow(std::unique_ptr<StoredBytes> stored,
                                                             Format format) {
  auto chunks = std::make_shared<PyarrowChunks>(stored->name(), format);
  TEXTMILL_RETURN_IF_ERROR(chunks->Open(*stored));
  return chunks;
}

nb::bytes BytesOf(const Field& field) {
  return nb::bytes(field.data.get(), field.size() * SizeOf(field.dtype));
}

class PyarrowWriter final : public ParquetWriter {
 public:
  explicit PyarrowWriter(std::string place) : place_(std::move(place)) {}

  absl::Status Load() {
    return Run([&] { writer_.Create("ParquetWriter"); });
  }

  absl::Status Write(const std::string& path, size_t rows,
                     std::span<const ParquetColumn> columns) override {
    return Run([&] {
      nb::list parts;
      for (const auto& [values, offsets] : columns) {
        parts.append(nb::make_tuple(values->name, static_cast<int>(values->dtype), BytesOf(*values),
                                    values->rank == 2 ? values->shape[1] : 0,
                                    offsets ? nb::object(BytesOf(*offsets)) : nb::none()));
      }
      writer_->attr("write")(nb::bytes(path.data(), path.size()), rows, parts);
    });
  }

  absl::Status Close(const std::string& key, const std::string& value) override {
    return Run([&] { writer_->attr("close")(key, value); });
  }

 private:
  template <class Body>
  absl::Status Run(const Body& body) const {
    return InPython(place_, absl::StatusCode::kUnavailable, kNotWritten, body);
  }

  std::string place_;
  Helper writer_;
};

std::string StringOf(const nb::bytes& bytes) { return std::string(capi::View(View(bytes))); }

void CheckParquet(const Dataset& source, const nb::bytes& prepared, const nb::bytes& out) {
  Call([&](textmill_error* error) {
    return capi::Guard(error, [&]() -> absl::Status {
      TEXTMILL_RETURN_IF_ERROR(CheckIsNoInput(StringOf(out), source.get()->value.paths()));
      TEXTMILL_RETURN_IF_ERROR(PyarrowWriter(StringOf(out)).Load());
      return CheckParquetFolder(StringOf(prepared), StringOf(out));
    });
  });
}

void WriteParquet(const nb::bytes& prepared, const nb::bytes& out, nb::handle progress) {
  const Monitor monitor(progress);
  Call([&](textmill_error* error) {
    return capi::Guard(error, [&]() -> absl::Status {
      TEXTMILL_ASSIGN_OR_RETURN(const auto watch, capi::MonitorOf(monitor.get()));
      PyarrowWriter writer(StringOf(out));
      TEXTMILL_RETURN_IF_ERROR(writer.Load());
      return WriteParquetFolder(StringOf(prepared), StringOf(out), writer, watch);
    });
  });
}

}  // namespace

Dataset FromPaths(const nb::tuple& given) {
  Strings paths;
  for (const nb::handle path : given) paths.push_back(StringOf(nb::cast<nb::bytes>(path)));
  return CallFor<Dataset>([&](auto out, auto error) {
    return capi::GiveHandle(out, error,
                            [&] { return DatasetAccess::FromPaths(paths, OpenWithPyarrow); });
  });
}

Dataset FromBytes(const nb::bytes& bytes, const nb::bytes& name) {
  return CallFor<Dataset>([&](auto out, auto error) {
    return capi::GiveHandle(out, error, [&]() -> absl::StatusOr<textmill::Dataset> {
      return DatasetAccess::FromBytes(StringOf(bytes), StringOf(name), OpenWithPyarrow);
    });
  });
}

void BindParquet(nb::module_& module) {
  module.def("check_parquet", CheckParquet);
  module.def("write_parquet", WriteParquet, nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace textmill::python
