#include "protocol/engine/engine.hpp"

namespace serialab::protocol {

Engine::Engine(const Plan& plan) : Versioned(plan), schema(std::make_shared<Schema>(plan.program)) {
  if (schema->predicates.empty()) return;
  for (const PlannedAccess& access : plan.accesses) scanned_.add(Plan::initialVersion(access.item));
}

UseId Engine::read(Simulation& sim, AccessId access) {
  const bool isMembership = sim.names().items[sim.plan()[access].item].kind == ItemKind::Membership;
  return isMembership ? scanned_[access] : readRow(sim, access);
}

bool Engine::isScan(const Simulation& sim, OpId op) {
  return sim.names().items[sim.plan().statement(op).item].kind == ItemKind::Predicate;
}

bool Engine::changesIndex(const Simulation& sim, OpId op) const {
  const Statement& statement = sim.plan().statement(op);
  if (statement.membership == noItem) return false;
  return isMember(sim, versions.newest(statement.membership)) != (statement.kind == StatementKind::Insert);
}

UseId Engine::membershipAsOf(const Simulation& sim, const Row& row, uint32_t commits) const {
  if (row.access != noAccess && sim.wrote(sim.plan()[row.access].use)) return sim.plan()[row.access].use;
  return versions.since(sim, row.membership, commits).front();
}

void Engine::settle(const Row& row, UseId version) {
  if (row.access != noAccess) scanned_[row.access] = version;
}

}  // namespace serialab::protocol
