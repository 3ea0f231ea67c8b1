#include "notation/conventions.hpp"

namespace serialab::notation {
namespace {

template <auto member>
constexpr Convention convention(std::string_view id, std::string_view question,
                                std::span<const ConventionValue> values) {
  return {id, question, values, [](const Conventions& all) { return static_cast<size_t>(all.*member); },
          [](Conventions& all, size_t value) {
            all.*member = static_cast<std::remove_reference_t<decltype(all.*member)>>(value);
          }};
}

constexpr ConventionValue aborted[] = {{"ignore", "They are left out"}, {"count", "They count like the others"}};
constexpr ConventionValue commits[] = {{"any", "Anywhere after the transaction’s last step"},
                                       {"end", "At the end of the schedule"},
                                       {"immediate", "Right after the transaction’s last step"}};
constexpr ConventionValue view[] = {{"step", "The same write step"}, {"writer", "The same writing transaction"}};
constexpr ConventionValue prefixes[] = {{"no", "Only the whole schedule"}, {"yes", "Each committed prefix too"}};
constexpr ConventionValue locks[] = {{"early", "At any time before it is needed"},
                                     {"on-demand", "Only when it is needed"}};
constexpr ConventionValue suffix[] = {{"auto", "A version if every write ends in its own transaction’s number"},
                                      {"version", "T1’s version of x"},
                                      {"item", "An item of its own"}};
constexpr ConventionValue timestamps[] = {{"", "Numbers for the class, arrival for the protocols"},
                                          {"number", "Its number"},
                                          {"arrival", "The place of its first step"}};

constexpr Convention all[] = {
    convention<&Conventions::aborted>("aborted", "Do aborted transactions count in the serializability classes?",
                                      aborted),
    convention<&Conventions::commits>("commits", "Where do missing commits go?", commits),
    convention<&Conventions::view>("view", "What must a read see in a view-equivalent schedule?", view),
    convention<&Conventions::prefixes>("prefixes", "What must be view-serializable?", prefixes),
    convention<&Conventions::locks>("locks", "When may two-phase locking take a lock?", locks),
    convention<&Conventions::suffix>("suffix", "What does x1 mean?", suffix),
    convention<&Conventions::timestamps>("timestamps", "What is a transaction’s timestamp?", timestamps),
};

}  // namespace

std::span<const Convention> conventions() { return all; }

}  // namespace serialab::notation
