#pragma once

#include <functional>

namespace serialab {

/// Is told, now and then, what share of a long call is done. It returns false to cancel the call. It may be empty.
using Progress = std::function<bool(double)>;

}  // namespace serialab
