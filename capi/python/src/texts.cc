#include "texts.h"

#include "utf8.h"

namespace textmill::python {
namespace {

[[noreturn]] void Refuse(const std::string& name, const char* wanted, nb::handle given) {
  Raise(TEXTMILL_INVALID_ARGUMENT, name + " must be " + wanted + ", not " +
                                       (given.is_none() ? "None" : Py_TYPE(given.ptr())->tp_name));
}

std::string ItemName(const char* name, size_t row) {
  return std::string(name) + "[" + std::to_string(row) + "]";
}

textmill_text AsciiView(PyObject* text) {
  return {static_cast<const char*>(PyUnicode_DATA(text)),
          static_cast<size_t>(PyUnicode_GET_LENGTH(text))};
}

textmill_text Converted(PyObject* text, char* room) {
  return {room, static_cast<size_t>(WriteUtf8(text, room) - room)};
}

std::string SurrogateIn(PyObject* text, const std::string& name) {
  for (Py_ssize_t at = 0; at < PyUnicode_GET_LENGTH(text); ++at) {
    const Py_UCS4 code = PyUnicode_READ_CHAR(text, at);
    if (!Py_UNICODE_IS_SURROGATE(code)) continue;
    return nb::str("{} has the lone surrogate U+{:04X} at character {}")
        .format(name.c_str(), code, at)
        .c_str();
  }
  return "";
}

template <class T>
T* Inside(nb::handle capsule, const char* name) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return static_cast<T*>(pointer);
}

// pandas offers Arrow for a column of Python objects too, by a slow copy that needs pyarrow.
bool HoldsPythonStrings(nb::handle column) {
  const nb::object dtype = nb::getattr(column, "dtype", nb::none());
  return nb::getattr(dtype, "char", nb::none()).equal(nb::str("O")) ||
         nb::getattr(dtype, "storage", nb::none()).equal(nb::str("python"));
}

}  // namespace

Text::Text(nb::handle text, const char* name) : source_(text), name_(name) {
  if (!PyUnicode_Check(text.ptr())) Refuse(name, "a str", text);
  if (PyUnicode_IS_ASCII(text.ptr())) {
    text_ = AsciiView(text.ptr());
    return;
  }
  const size_t room = Utf8Room(text.ptr());
  if (room > sizeof(short_text_)) long_text_ = std::make_unique_for_overwrite<char[]>(room);
  text_ = Converted(text.ptr(), long_text_ ? long_text_.get() : short_text_);
}

std::string Text::DescribeSurrogate() const { return SurrogateIn(source_.ptr(), name_); }

Texts::Texts(nb::handle texts, const char* name) : name_(name) {
  if (!PyList_CheckExact(texts.ptr()) && TakeArrow(texts)) return;
  TakeStrings(texts);
}

bool Texts::TakeArrow(nb::handle texts) {
  if (nb::hasattr(texts, "__arrow_c_array__")) {
    capsules_ = texts.attr("__arrow_c_array__")();
    texts_.schema = Inside<ArrowSchema>(capsules_[0], "arrow_schema");
    texts_.array = Inside<ArrowArray>(capsules_[1], "arrow_array");
  } else if (nb::hasattr(texts, "__arrow_c_stream__") && !HoldsPythonStrings(texts)) {
    capsules_ = texts.attr("__arrow_c_stream__")();
    texts_.stream = StreamIn(capsules_);
  }
  return capsules_.is_valid();
}

void Texts::TakeStrings(nb::handle texts) {
  PyObject* given = texts.ptr();
  // A str or a dict would pass for its characters or keys, and a set has no order.
  if (PyUnicode_Check(given) || PyBytes_Check(given) || PyDict_Check(given) ||
      PyAnySet_Check(given) || (Py_TYPE(given)->tp_iter == nullptr && !PySequence_Check(given))) {
    Refuse(name_, "a list of str or an Arrow column", texts);
  }
  strings_ = Steal(PySequence_Tuple(given));
  const size_t rows = PyTuple_GET_SIZE(strings_.ptr());
  refs_ = std::make_unique_for_overwrite<textmill_text[]>(rows);
  size_t room = 0;
  for (size_t row = 0; row < rows; ++row) {
    PyObject* text = PyTuple_GET_ITEM(strings_.ptr(), row);
    if (!PyUnicode_Check(text)) Refuse(ItemName(name_, row), "a str", text);
    if (PyUnicode_IS_ASCII(text)) {
      refs_[row] = AsciiView(text);
    } else {
      rows_to_convert_.push_back(row);
      room += Utf8Room(text);
    }
  }
  converted_ = std::make_unique_for_overwrite<char[]>(room);
  texts_.rows = rows;
  texts_.refs = refs_.get();
}

const textmill_texts* Texts::Convert() {
  char* room = converted_.get();
  for (const size_t row : rows_to_convert_) {
    refs_[row] = Converted(PyTuple_GET_ITEM(strings_.ptr(), row), room);
    room += refs_[row].size;
  }
  return &texts_;
}

std::string Texts::DescribeSurrogate() const {
  for (const size_t row : rows_to_convert_) {
    std::string place = SurrogateIn(PyTuple_GET_ITEM(strings_.ptr(), row), ItemName(name_, row));
    if (!place.empty()) return place;
  }
  return "";
}

ArrowArrayStream* StreamIn(nb::handle capsule) {
  return Inside<ArrowArrayStream>(capsule, "arrow_array_stream");
}

}  // namespace textmill::python
