// The one list of the kinds of options, for the schemas and the reference page.
#ifndef TEXTMILL_CAPI_OPTION_KINDS_H_
#define TEXTMILL_CAPI_OPTION_KINDS_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "textmill/options.h"

namespace textmill::capi {

struct OptionKind {
  std::string_view name;
  std::string_view purpose;
  const OptionSet& defaults;
};

void ForEachOptionKind(absl::FunctionRef<void(const OptionKind&)> visit);

// What textmill_option_schemas() gives.
std::string OptionSchemas();

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_OPTION_KINDS_H_
