// With these in place of the lists of calls in core/api, the link keeps only what a recorded history needs.
#include "api/json.hpp"

namespace serialab::api {

std::span<const Call> firstCalls() { return {}; }

std::span<const Call> laterCalls() {
  static constexpr Call calls[] = {{"checkRecorded", serve<checkRecorded>}};
  return calls;
}

}  // namespace serialab::api
