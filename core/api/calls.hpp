#pragma once

#include "model/progress.hpp"
#include "model/property.hpp"
#include "program/as_written.hpp"
#include "report/json.hpp"
#include "report/locator.hpp"

namespace serialab::api {

/// A call returns its result without `ok` and `diagnostics`, or throws InputError.
struct Request {
  std::string_view text;
  Json options;
  report::Locator locator;
  std::vector<Notice> notices;
  Progress progress;
};

using Call = std::pair<std::string_view, Json (*)(Request&)>;

/// The calls that this build has, by name.
std::span<const Call> calls();

Json check(Request& request);
Json run(Request& request);
Json compare(Request& request);
Json sql(Request& request);
Json explore(Request& request);
Json verifyProtocol(Request& request);
Json rates(Request& request);
Json generate(Request& request);
Json outline(Request& request);
Json withSetting(Request& request);
Json moveStep(Request& request);
Json listing(Request& request);
Json catalog(Request& request);

/// The catalog's parts.
Json protocolCatalog();
Json conventionCatalog();

/// Throws InputError, with a suggestion, if there is none.
Property propertyNamed(const std::string& id);

/// Throws InputError if the program's `protocol` line names no protocol.
void requireKnownProtocol(const Program& program);

/// The `check` result of a history that a protocol made from `program`. Its order, if it has one, is certified.
Json checkRun(const Request& request, const Program& program, const Execution& execution,
              const std::optional<std::vector<TxnPair>>& protocolOrder);

}  // namespace serialab::api
