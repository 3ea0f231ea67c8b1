#include <emscripten/bind.h>

#include "api/api.hpp"

namespace {

std::string call(const std::string& name, const std::string& input, const std::string& options,
                 const emscripten::val& onProgress) {
  serialab::Progress progress;
  if (!onProgress.isUndefined()) progress = [&](double done) { return onProgress(done).isTrue(); };
  return serialab::api::call(name, input, options, progress);
}

}  // namespace

EMSCRIPTEN_BINDINGS(serialab) { emscripten::function("call", &call); }
