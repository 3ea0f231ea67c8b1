#include <emscripten/bind.h>

#include "api/api.hpp"

EMSCRIPTEN_BINDINGS(serialab) { emscripten::function("call", &serialab::api::call); }
