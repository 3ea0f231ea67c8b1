#pragma once

#include <span>

#include "sim/simulation.hpp"

namespace serialab::protocol {

using namespace sim;

struct Choice {
  std::string_view word;
  std::string_view name;
};

/// Alternatives, of which the first is the default.
struct Option {
  std::string_view name;
  std::vector<Choice> choices;
  /// Whether the default's word is written out. It is always understood.
  bool spellsDefault = false;
};

/// For each of a protocol's options, the index of the choice made.
using Choices = std::vector<uint8_t>;

/// What a real server reports for an abort with this reason.
struct ServerError {
  std::string_view reason;
  std::string_view sqlstate;
  std::string_view message;
};

enum class Dialect : uint8_t { None, Postgres, MySql };

/// All that menus, help and docs know about a protocol, and the way to make one.
struct ProtocolType {
  std::string_view id;
  std::string_view name;
  std::string_view group;
  std::string_view rule;
  /// How its mechanism yields an order; empty if it has none.
  std::string_view order;
  std::vector<Option> options;
  std::unique_ptr<Protocol> (*make)(const Plan&, const Choices&);
  bool offersRetry = true;
  Dialect dialect = Dialect::None;
  std::vector<ServerError> errors;

  /// Null if the real server reports nothing for an abort by this rule, or there is no real server.
  const ServerError* errorFor(const Rule& rule) const;
};

/// The `make` of a protocol that is constructed from the plan and, if it has options, the choices.
template <class Self>
std::unique_ptr<Protocol> make(const Plan& plan, [[maybe_unused]] const Choices& choices) {
  if constexpr (std::is_constructible_v<Self, const Plan&, const Choices&>) {
    return std::make_unique<Self>(plan, choices);
  } else {
    return std::make_unique<Self>(plan);
  }
}

/// The first is `none`.
std::span<const ProtocolType* const> protocolTypes();

/// A protocol with its options chosen.
struct Setup {
  explicit Setup(const ProtocolType& type) : type(&type), choices(type.options.size()) {}

  /// Such as "2pl strict wound-wait".
  std::string words() const;
  /// Such as "Two-phase locking (strict, wound-wait)".
  std::string name() const;
  /// Whether this is `none`, whose reads see the versions and values that the schedule states.
  bool runsAsWritten() const { return type == protocolTypes().front(); }
  Plan plan(const Program& program) const { return {program, type->dialect != Dialect::None}; }
  Simulation start(const Plan& plan, Trace* trace = nullptr) const {
    return {plan, type->make(plan, choices), retry, trace};
  }

  const ProtocolType* type;
  Choices choices;
  bool retry = false;
};

/// Reads an id and its option words; no words at all mean `none`. Throws InputError at `span`.
Setup parseSetup(std::string_view words, Span span = {});

/// Each protocol as it is by default, and with each other choice on its own.
std::vector<Setup> mainSetups();

}  // namespace serialab::protocol
