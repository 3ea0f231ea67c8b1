// These replace the weak symbols that lead to the reader and the interpreter of definitions, so the link drops both.
#include <stdexcept>

#include "interpreter/defined.hpp"
#include "notation/definition/definition.hpp"

namespace serialab {

void notation::readDefinition(Cursor) { throw std::logic_error("This module reads no definitions."); }

protocol::Setup interpreter::setupOf(std::shared_ptr<const definition::Definition>) {
  throw std::logic_error("This module runs no definitions.");
}

}  // namespace serialab
