#include "report/properties.hpp"

#include <algorithm>

namespace serialab::report {
namespace {

using enum Property;

constexpr std::string_view serializability = "Serializability";
constexpr std::string_view schedulers = "Orders and schedulers";
constexpr std::string_view recovery = "Recovery";
constexpr std::string_view levels = "Isolation levels";

constexpr PropertyInfo table[] = {
    {Serializable,
     "serializable",
     "Serializable",
     "serializable",
     serializability,
     "Some serial run gives every read the same source. Final writes play no part.",
     {Mvsr, SnapshotIsolation}},
    {Csr,
     "csr",
     "Conflict serializable",
     "conflict serializable",
     serializability,
     "The precedence graph has no cycle.",
     {Vsr, Mcsr}},
    {Vsr,
     "vsr",
     "View serializable",
     "view serializable",
     serializability,
     "Some serial order gives each read the same write, and each item the same final write.",
     {Fsr, Mvsr}},
    {Fsr,
     "fsr",
     "Final-state serializable",
     "final-state serializable",
     serializability,
     "Some serial order leaves the same final state, whatever the writes compute.",
     {}},
    {Mvsr,
     "mvsr",
     "Multiversion view serializable",
     "multiversion view serializable",
     serializability,
     "Some serial order gives each read a version that exists by then.",
     {}},
    {Mcsr,
     "mcsr",
     "Multiversion conflict serializable",
     "multiversion conflict serializable",
     serializability,
     "Some serial order keeps each read before the later writes of its item.",
     {Mvsr}},
    {Serial,
     "serial",
     "Serial",
     "serial",
     schedulers,
     "Each transaction takes all its steps before the next begins.",
     {Rigorous}},
    {Ocsr,
     "ocsr",
     "Order-preserving",
     "order-preserving conflict serializable",
     schedulers,
     "Some conflict-equivalent serial order also keeps transactions that do not overlap in their order.",
     {Csr}},
    {Cocsr,
     "cocsr",
     "Commit-ordered",
     "commit-ordered",
     schedulers,
     "Conflicting transactions commit in the order of their conflicts.",
     {Ocsr}},
    {TwoPhase,
     "2pl",
     "Two-phase locking",
     "possible under two-phase locking",
     schedulers,
     "Lock steps can be added that are legal, and that no transaction takes after its first unlock.",
     {Ocsr}},
    {Timestamp,
     "to",
     "Timestamp ordering",
     "in timestamp order",
     schedulers,
     "Each conflict is ordered as the two timestamps are.",
     {Csr}},
    {Recoverable,
     "recoverable",
     "Recoverable",
     "recoverable",
     recovery,
     "A transaction commits only after those that it read from have committed.",
     {}},
    {Cascadeless,
     "cascadeless",
     "Cascadeless",
     "cascadeless",
     recovery,
     "Transactions read only committed writes, so no abort can cause another.",
     {Recoverable}},
    {Strict,
     "strict",
     "Strict",
     "strict",
     recovery,
     "Nobody reads or writes an item until its earlier writers have ended.",
     {Cascadeless}},
    {Rigorous,
     "rigorous",
     "Rigorous",
     "rigorous",
     recovery,
     "Nobody takes a step until the transactions of earlier conflicting steps have ended.",
     {Strict, TwoPhase, Cocsr}},
    {ReadCommitted,
     "read-committed",
     "Read committed",
     "allowed under read committed",
     levels,
     "Reads see committed versions, and never go back on a transaction that an earlier read saw.",
     {}},
    {ReadAtomic,
     "read-atomic",
     "Read atomic",
     "read atomic",
     levels,
     "A transaction sees all of another's writes or none, and all of its own session's.",
     {ReadCommitted}},
    {Causal,
     "causal",
     "Causal consistency",
     "causally consistent",
     levels,
     "A transaction also sees whatever was seen by those that it sees.",
     {ReadAtomic}},
    {Prefix,
     "prefix",
     "Prefix consistency",
     "prefix consistent",
     levels,
     "Each transaction reads a snapshot: a beginning of one commit order that all share.",
     {Causal}},
    {SnapshotIsolation,
     "snapshot-isolation",
     "Snapshot isolation",
     "allowed under snapshot isolation",
     levels,
     "Each transaction reads a snapshot, and two that write the same item do not overlap.",
     {Prefix}},
    {StrictSerializable,
     "strict-serializable",
     "Strictly serializable",
     "strictly serializable",
     levels,
     "Serializable in an order in which whoever ends before another begins comes first.",
     {Serializable}},
};
static_assert(std::size(table) == propertyCount);

}  // namespace

std::span<const PropertyInfo> properties() { return table; }

const PropertyInfo& infoOf(Property property) { return *std::ranges::find(table, property, &PropertyInfo::property); }

std::string_view nameOf(Verdict verdict) {
  constexpr std::string_view names[] = {"holds", "violated", "depends", "unknown", "not-applicable"};
  return names[indexOf(verdict)];
}

Json propertyCatalog() {
  Json list = Json::array();
  for (const PropertyInfo& info : table) {
    Json within = Json::array();
    for (std::optional<Property> larger : info.within) {
      if (larger) within.push_back(infoOf(*larger).id);
    }
    list.push_back({{"id", info.id},
                    {"name", info.name},
                    {"group", info.group},
                    {"definition", info.definition},
                    {"within", within}});
  }
  return list;
}

}  // namespace serialab::report
