#include "api/calls.hpp"

#include "report/properties.hpp"

namespace serialab::api {

std::span<const Call> calls() {
  static constexpr Call all[] = {
      {"check", check},           {"run", run},         {"compare", compare},         {"sql", sql},
      {"outline", outline},       {"catalog", catalog}, {"withSetting", withSetting}, {"explore", explore},
      {"verify", verifyProtocol}, {"rates", rates},     {"generate", generate},       {"moveStep", moveStep},
      {"listing", listing},
  };
  return all;
}

Json catalog(Request& /*request*/) {
  return {{"properties", report::propertyCatalog()},
          {"protocols", protocolCatalog()},
          {"conventions", conventionCatalog()}};
}

}  // namespace serialab::api
