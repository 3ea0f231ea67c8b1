// The starter is the part of the core that a page needs for its first result: reading and checking a schedule. This
// file takes the place of the rest, so that none of it is linked in.
#include "api/calls.hpp"
#include "api/recorded.hpp"

namespace serialab::api {

std::span<const Call> calls() {
  static constexpr Call some[] = {{"check", check}, {"outline", outline}};
  return some;
}

/// The page sends a text that names a protocol to the whole core.
void requireKnownProtocol(const Program& /*program*/) {}

Json checkRecorded(Request& /*request*/, const std::string& /*format*/,
                   const std::optional<std::vector<Property>>& /*only*/) {
  throw InputError{"The starter reads schedules only."};
}

}  // namespace serialab::api
