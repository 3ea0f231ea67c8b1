#include "api/json.hpp"

namespace serialab::api {

[[gnu::weak]] std::span<const Call> firstCalls() {
  static constexpr Call calls[] = {
      {"check", serve<checkSchedules>},  {"outline", serve<outline>},     {"withSetting", serve<withSetting>},
      {"withChoice", serve<withChoice>}, {"withOrder", serve<withOrder>}, {"run", serve<run>},
  };
  return calls;
}

[[gnu::weak]] std::span<const Call> databaseCalls() {
  static constexpr Call calls[] = {
      {"compare", serve<compare>},
      {"sql", serve<sql>},
      {"checkScript", serve<checkScript>},
      {"runScript", serve<runScript>},
      {"compareScript", serve<compareScript>},
      {"outlineScript", serve<outlineScript>},
      {"withSettingScript", serve<withSettingScript>},
      {"withChoiceScript", serve<withChoiceScript>},
  };
  return calls;
}

}  // namespace serialab::api
