#include "charlm/pickle.h"

#include <algorithm>
#include <string>

#include "core/short_format.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

enum class NameUse { kDict, kSet, kOpaque, kStorage };

struct KnownName {
  std::string_view name;
  NameUse use;
  size_t element_bytes = 0;
};

// All that a file may name.
constexpr KnownName kKnownNames[] = {
    {"collections.OrderedDict", NameUse::kDict},
    {"__builtin__.set", NameUse::kSet},
    {"builtins.set", NameUse::kSet},
    {"torch._utils._rebuild_tensor_v2", NameUse::kOpaque},
    {"torch._utils._rebuild_parameter", NameUse::kOpaque},
    {"torch.device", NameUse::kOpaque},
    {"torch.DoubleStorage", NameUse::kStorage, 8},
    {"torch.FloatStorage", NameUse::kStorage, 4},
    {"torch.HalfStorage", NameUse::kStorage, 2},
    {"torch.BFloat16Storage", NameUse::kStorage, 2},
    {"torch.LongStorage", NameUse::kStorage, 8},
    {"torch.IntStorage", NameUse::kStorage, 4},
    {"torch.ShortStorage", NameUse::kStorage, 2},
    {"torch.CharStorage", NameUse::kStorage, 1},
    {"torch.ByteStorage", NameUse::kStorage, 1},
    {"torch.BoolStorage", NameUse::kStorage, 1},
};

// Those that protocols 2 to 5 write for such data, by Python's names.
enum Opcode : uint8_t {
  kMark = '(',
  kEmptyTuple = ')',
  kStop = '.',
  kBinFloat = 'G',
  kBinInt = 'J',
  kBinInt1 = 'K',
  kBinInt2 = 'M',
  kNoneOp = 'N',
  kBinPersId = 'Q',
  kReduce = 'R',
  kBinUnicode = 'X',
  kEmptyList = ']',
  kAppend = 'a',
  kBuild = 'b',
  kGlobal = 'c',
  kAppends = 'e',
  kBinGet = 'h',
  kLongBinGet = 'j',
  kBinPut = 'q',
  kLongBinPut = 'r',
  kSetItem = 's',
  kTuple = 't',
  kSetItems = 'u',
  kEmptyDict = '}',
  kProto = 0x80,
  kTuple1 = 0x85,
  kTuple2 = 0x86,
  kTuple3 = 0x87,
  kNewTrue = 0x88,
  kNewFalse = 0x89,
  kLong1 = 0x8A,
  kShortBinUnicode = 0x8C,
  kEmptySet = 0x8F,
  kAddItems = 0x90,
  kStackGlobal = 0x93,
  kMemoize = 0x94,
  kFrame = 0x95,
};

absl::Status Malformed() { return absl::DataLossError("the pickle is malformed"); }

absl::Status OverLimit(std::string_view what, uint64_t limit) {
  return InvalidArgument("the pickle is over the limit of ", limit, ' ', what);
}

}  // namespace

class Unpickler {
 public:
  using Ref = Pickle::Ref;

  explicit Unpickler(ByteCursor& cursor) : cursor_(cursor), start_(cursor.offset()) {}

  absl::StatusOr<Pickle> Run() {
    while (true) {
      const uint64_t offset = cursor_.offset();
      TEXTMILL_ASSIGN_OR_RETURN(const uint64_t opcode, cursor_.TakeNumber(1));
      if (opcode == kStop && stack_.size() == 1 && marks_.empty()) break;
      absl::Status status = Step(opcode);
      if (status.ok()) status = CheckLimits(0);
      if (!status.ok()) return At(Concat("byte ", offset), status);
    }
    pickle_.root_ = stack_.back();
    pickle_.size_ = cursor_.offset() - start_;
    return std::move(pickle_);
  }

 private:
  absl::Status CheckLimits(uint64_t coming_bytes) const {
    if (cursor_.offset() - start_ + coming_bytes > Pickle::kMostBytes) {
      return OverLimit("bytes", Pickle::kMostBytes);
    }
    if (pickle_.values_.size() > Pickle::kMostValues)
      return OverLimit("values", Pickle::kMostValues);
    if (references_ > Pickle::kMostReferences) {
      return OverLimit("references", Pickle::kMostReferences);
    }
    if (marks_.size() > Pickle::kMostDepth || too_deep_) {
      return OverLimit("levels of nesting", Pickle::kMostDepth);
    }
    return absl::OkStatus();
  }

  absl::Status Step(uint8_t opcode) {
    switch (opcode) {
      case kProto:
        return cursor_.Skip(1);
      case kFrame:
        return cursor_.Skip(8);
      case kMark:
        marks_.push_back(stack_.size());
        return absl::OkStatus();
      case kNoneOp:
        return Push({Pickle::kNone});
      case kNewTrue:
      case kNewFalse:
        return Push({.kind = Pickle::kBool, .payload = opcode == kNewTrue});
      case kBinInt1:
      case kBinInt2:
      case kBinInt:
        return PushInteger(opcode == kBinInt1 ? 1 : opcode == kBinInt2 ? 2 : 4, opcode == kBinInt);
      case kLong1: {
        TEXTMILL_ASSIGN_OR_RETURN(const uint64_t width, cursor_.TakeNumber(1));
        return PushInteger(width, /*is_signed=*/true);
      }
      case kBinFloat:
        TEXTMILL_RETURN_IF_ERROR(cursor_.Skip(8));
        return Push({Pickle::kOpaque});
      case kBinUnicode:
      case kShortBinUnicode:
        return PushString(opcode == kBinUnicode ? 4 : 1);
      case kEmptyTuple:
      case kEmptyList:
      case kEmptySet:
        return PushContainer(Pickle::kList);
      case kEmptyDict:
        return PushContainer(Pickle::kDict);
      case kTuple1:
      case kTuple2:
      case kTuple3:
        return MakeTuple(opcode - kTuple1 + 1);
      case kTuple:
        return MakeTuple(CloseMark());
      case kAppend:
        return Extend(Pickle::kList, 1);
      case kAppends:
      case kAddItems:
        return Extend(Pickle::kList, CloseMark());
      case kSetItem:
        return Extend(Pickle::kDict, 2);
      case kSetItems:
        return Extend(Pickle::kDict, CloseMark());
      case kBinPut:
      case kLongBinPut: {
        TEXTMILL_ASSIGN_OR_RETURN(const uint64_t index,
                                  cursor_.TakeNumber(opcode == kBinPut ? 1 : 4));
        return Remember(index);
      }
      case kMemoize:
        return Remember(memo_.size());
      case kBinGet:
      case kLongBinGet: {
        TEXTMILL_ASSIGN_OR_RETURN(const uint64_t index,
                                  cursor_.TakeNumber(opcode == kBinGet ? 1 : 4));
        if (index >= memo_.size()) return Malformed();
        ++references_;
        stack_.push_back(memo_[index]);
        return absl::OkStatus();
      }
      case kGlobal: {
        TEXTMILL_ASSIGN_OR_RETURN(const std::string module, TakeLine());
        TEXTMILL_ASSIGN_OR_RETURN(const std::string name, TakeLine());
        return PushName(module, name);
      }
      case kStackGlobal: {
        if (!Has(2)) return Malformed();
        const Ref name = Pop();
        return PushName(pickle_.Text(Pop()), pickle_.Text(name));
      }
      case kReduce:
        return Reduce();
      case kBuild:  // The attributes of a state dict, which are not needed.
        if (!Has(2)) return Malformed();
        Pop();
        return pickle_.KindOf(stack_.back()) == Pickle::kDict ? absl::OkStatus() : Malformed();
      case kBinPersId:
        return PushStorage();
      case kStop:
        return Malformed();
      default:
        return InvalidArgument(ShortFormat("the pickle has the unexpected opcode 0x%02X", opcode));
    }
  }

  bool Has(size_t count) const {
    return stack_.size() - (marks_.empty() ? 0 : marks_.back()) >= count;
  }

  Ref Pop() {
    const Ref top = stack_.back();
    stack_.pop_back();
    return top;
  }

  // How many values lie above the last mark. With no mark, more than any stack has.
  size_t CloseMark() {
    if (marks_.empty()) return SIZE_MAX / 2;
    const size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return count;
  }

  absl::Status Push(Pickle::Value value) {
    stack_.push_back(pickle_.values_.size());
    pickle_.values_.push_back(value);
    return absl::OkStatus();
  }

  absl::Status PushInteger(uint64_t width, bool is_signed) {
    TEXTMILL_ASSIGN_OR_RETURN(uint64_t bits, cursor_.TakeNumber(width));
    if (is_signed && width > 0 && width < 8 && bits >> (8 * width - 1)) {
      bits |= ~uint64_t{0} << (8 * width);
    }
    return Push({.kind = Pickle::kInteger, .payload = static_cast<int64_t>(bits)});
  }

  absl::Status PushString(uint64_t width) {
    TEXTMILL_ASSIGN_OR_RETURN(const uint64_t size, cursor_.TakeNumber(width));
    TEXTMILL_RETURN_IF_ERROR(CheckLimits(size));
    TEXTMILL_ASSIGN_OR_RETURN(const std::string_view text, cursor_.Take(size));
    const auto start = static_cast<int64_t>(pickle_.strings_.size());
    pickle_.strings_.append(text);
    return Push({.kind = Pickle::kString, .size = static_cast<uint32_t>(size), .payload = start});
  }

  absl::Status PushContainer(Pickle::Kind kind) {
    pickle_.containers_.emplace_back();
    return Push({.kind = kind, .depth = 1, .payload = std::ssize(pickle_.containers_) - 1});
  }

  absl::Status MakeTuple(size_t count) {
    if (!Has(count)) return Malformed();
    TEXTMILL_RETURN_IF_ERROR(PushContainer(Pickle::kList));
    std::rotate(stack_.end() - count - 1, stack_.end() - 1, stack_.end());
    return Extend(Pickle::kList, count);
  }

  // Moves `count` values into the container below them.
  absl::Status Extend(Pickle::Kind kind, size_t count) {
    if (!Has(count + 1) || (kind == Pickle::kDict && count % 2 != 0)) return Malformed();
    const auto first = stack_.end() - count;
    Pickle::Value& container = pickle_.values_[first[-1]];
    if (container.kind != kind) return Malformed();
    for (auto item = first; item != stack_.end() && !too_deep_; ++item) {
      container.depth = std::max<int>(container.depth, pickle_.values_[*item].depth + 1);
      too_deep_ = container.depth > Pickle::kMostDepth;
    }
    std::vector<Ref>& items = pickle_.containers_[container.payload];
    items.insert(items.end(), first, stack_.end());
    stack_.erase(first, stack_.end());
    return absl::OkStatus();
  }

  absl::Status Remember(size_t index) {
    if (!Has(1) || index > memo_.size()) return Malformed();
    ++references_;
    if (index == memo_.size()) memo_.emplace_back();
    memo_[index] = stack_.back();
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> TakeLine() {
    for (std::string line; line.size() < 256;) {
      TEXTMILL_ASSIGN_OR_RETURN(const std::string_view byte, cursor_.Take(1));
      if (byte == "\n") return line;
      line += byte;
    }
    return Malformed();
  }

  absl::Status PushName(std::string_view module, std::string_view member) {
    const std::string name = Concat(module.substr(0, 256), '.', member.substr(0, 256));
    const KnownName* known = std::ranges::find(kKnownNames, name, &KnownName::name);
    if (known == std::end(kKnownNames)) {
      return InvalidArgument("the file names ", Quote(name),
                             ", which a vocabulary has no need of, so it is refused");
    }
    return Push({.kind = Pickle::kName, .payload = known - kKnownNames});
  }

  const KnownName* NameAt(Ref value) const {
    return pickle_.KindOf(value) == Pickle::kName ? &kKnownNames[pickle_.Number(value)] : nullptr;
  }

  absl::Status Reduce() {
    if (!Has(2)) return Malformed();
    const std::span<const Ref> arguments = pickle_.Items(Pop());
    const KnownName* name = NameAt(Pop());
    if (name == nullptr) return Malformed();
    if (name->use == NameUse::kOpaque) return Push({Pickle::kOpaque});
    if (name->use == NameUse::kDict && arguments.empty()) return PushContainer(Pickle::kDict);
    if (name->use != NameUse::kSet) return Malformed();
    if (arguments.empty()) return PushContainer(Pickle::kList);
    if (pickle_.KindOf(arguments[0]) != Pickle::kList) return Malformed();
    stack_.push_back(arguments[0]);
    return absl::OkStatus();
  }

  // ("storage", type, key, device, count, ...)
  absl::Status PushStorage() {
    if (!Has(1)) return Malformed();
    const std::span<const Ref> id = pickle_.Items(Pop());
    const KnownName* type =
        id.size() >= 5 && pickle_.Text(id[0]) == "storage" ? NameAt(id[1]) : nullptr;
    if (type == nullptr || type->use != NameUse::kStorage || pickle_.Text(id[2]).size() > 64) {
      return InvalidArgument("the pickle refers to something other than a tensor's storage");
    }
    pickle_.storages_.push_back({id[2], type->element_bytes});
    return Push({Pickle::kOpaque});
  }

  ByteCursor& cursor_;
  uint64_t start_;
  Pickle pickle_;
  std::vector<Ref> stack_;
  std::vector<size_t> marks_;
  std::vector<Ref> memo_;
  size_t references_ = 0;
  bool too_deep_ = false;
};

absl::StatusOr<Pickle> Pickle::Read(ByteCursor& cursor) { return Unpickler(cursor).Run(); }

std::string_view Pickle::Text(Ref value) const {
  if (KindOf(value) != kString) return {};
  return {strings_.data() + values_[value].payload, values_[value].size};
}

std::span<const Pickle::Ref> Pickle::Items(Ref value) const {
  if (KindOf(value) != kList && KindOf(value) != kDict) return {};
  return containers_[values_[value].payload];
}

std::optional<Pickle::Ref> Pickle::Find(Ref dict, std::string_view key) const {
  if (KindOf(dict) != kDict) return std::nullopt;
  const std::span<const Ref> items = Items(dict);
  for (size_t end = items.size(); end != 0; end -= 2) {
    if (Text(items[end - 2]) == key) return items[end - 1];
  }
  return std::nullopt;
}

}  // namespace textmill::charlm
