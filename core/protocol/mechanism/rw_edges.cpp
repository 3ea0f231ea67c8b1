#include "protocol/mechanism/rw_edges.hpp"

#include "protocol/mechanism/commit_order.hpp"
#include "protocol/mechanism/tables.hpp"

namespace serialab::protocol {
namespace {

/// Edges are kept, so they cost more work than a look at a table does.
constexpr uint64_t edgeCost = 32;

constexpr Rule isPivot{"it is the pivot of the rw edges {1} → {0} → {2}, and {2} has committed first", "rw-dependency"};
constexpr Rule pivotCommitted{
    "its read completes the rw edges {0} → {1} → {2}, where {2} committed first, and the pivot {1} can no longer abort",
    "rw-dependency"};
constexpr Rule wasDoomed{"it was doomed as the pivot of the rw edges {1} → {0} → {2}, where {2} committed first",
                         "rw-dependency"};
constexpr Rule nowDoomed{
    "{0} is doomed: it is the pivot of the rw edges {1} → {0} → {2}, and {2} has committed first. It will fail at its "
    "next step."};
constexpr Rule newEdge{"This adds the rw edge {1} → {2}, on {3}."};

}  // namespace

RwEdges::RwEdges(const Plan& plan) : nodes_(plan.txns.size()), readers_(plan.uses.size(), plan.uses.size()) {}

Decision RwEdges::failIfDoomed(Simulation& sim, TxnId txn) const {
  return isDoomed(txn) ? sim.abort(txn, {wasDoomed, nodes_[txn].doomedBy, nodes_[txn].out}) : Decision::Proceed;
}

void RwEdges::markRead(UseId use, UseId version) {
  if (!readers_.contains(use)) readers_.pushBack(version, use);
}

Decision RwEdges::addFromReader(Simulation& sim, TxnId reader, TxnId writer, ItemId item) {
  if (reader == writer || isDoomed(writer)) return Decision::Proceed;
  if (sim[writer].active()) {
    link(sim, reader, writer, item);
    sim.explain(reader, newEdge, reader, writer, item);
    if (isDangerous(sim, reader, writer)) doom(sim, writer, reader);
    return Decision::Proceed;
  }
  if (isDangerous(sim, reader, writer)) return sim.abort(reader, {pivotCommitted, writer, nodes_[writer].out});
  const TxnId in = addCommittedOut(sim, reader, writer);
  if (in != noTxn) return sim.abort(reader, {isPivot, in, writer});
  link(sim, reader, writer, item);
  sim.explain(reader, newEdge, reader, writer, item);
  return Decision::Proceed;
}

Decision RwEdges::addToWriter(Simulation& sim, TxnId reader, TxnId writer, ItemId item) {
  sim.spend(1);
  const bool concurrent = sim[reader].active() || sim[reader].ct > sim[writer].snapshot;
  if (reader == writer || !concurrent || isDoomed(reader)) return Decision::Proceed;
  if (isDangerous(sim, reader, writer)) return sim.abort(writer, {isPivot, reader, nodes_[writer].out});
  link(sim, reader, writer, item);
  sim.explain(writer, newEdge, reader, writer, item);
  return Decision::Proceed;
}

Decision RwEdges::replace(Simulation& sim, UseId use, UseId version) {
  const Use& write = sim.plan()[use];
  for (UseId read : readers_[version]) {
    if (addToWriter(sim, sim.plan()[read].txn, write.txn, write.item) == Decision::Stop) return Decision::Stop;
  }
  return Decision::Proceed;
}

void RwEdges::end(Simulation& sim, TxnId txn) {
  if (sim[txn].status == Status::Aborted) {
    nodes_[txn] = {};
    for (UseId use : sim.plan()[txn].uses) readers_.remove(use);
    return;
  }
  for (uint32_t at = nodes_[txn].firstIn; at != none; at = edges_[at].next) {
    const TxnId pivot = edges_[at].reader;
    if (!counts(sim, edges_[at]) || !sim[pivot].active()) continue;
    if (const TxnId in = addCommittedOut(sim, pivot, txn); in != noTxn) doom(sim, pivot, in);
  }
}

bool RwEdges::counts(const Simulation& sim, const Edge& edge) const {
  const TxnState& reader = sim[edge.reader];
  return edge.attempt == reader.attempts && reader.status != Status::Aborted && !isDoomed(edge.reader);
}

void RwEdges::link(Simulation& sim, TxnId reader, TxnId writer, ItemId item) {
  sim.spend(edgeCost);
  Node& node = nodes_[writer];
  (node.lastIn == none ? node.firstIn : edges_[node.lastIn].next) = edges_.size();
  node.lastIn = edges_.size();
  edges_.push_back({reader, sim[reader].attempts, item});
}

/// Only the Out that committed first needs testing: whatever holds of a later one holds of it.
bool RwEdges::isDangerous(const Simulation& sim, TxnId in, TxnId pivot) const {
  const TxnId out = nodes_[pivot].out;
  if (out == noTxn) return false;
  if (sim[in].active()) return true;
  return sim[out].ct <= sim[in].snapshot || (sim[out].ct <= sim[in].ct && sim.wroteAnything(in));
}

TxnId RwEdges::addCommittedOut(Simulation& sim, TxnId pivot, TxnId out) {
  Node& node = nodes_[pivot];
  if (node.out != noTxn && sim[node.out].ct <= sim[out].ct) return noTxn;
  node.out = out;
  for (uint32_t at = node.firstIn; at != none; at = edges_[at].next) {
    sim.spend(1);
    if (counts(sim, edges_[at]) && isDangerous(sim, edges_[at].reader, pivot)) return edges_[at].reader;
  }
  return noTxn;
}

void RwEdges::doom(Simulation& sim, TxnId pivot, TxnId in) {
  nodes_[pivot].doomedBy = in;
  sim.noteAfterwards(pivot, {nowDoomed, in, nodes_[pivot].out});
}

Order RwEdges::order(const Simulation& sim) const {
  // Commit k is at time 2k, and a snapshot that has k commits at 2k + 1.
  return Order::total(committedBy(sim, [&](TxnId txn) {
    if (!sim.wroteAnything(txn)) return thenBy(2 * sim[txn].snapshot + 1, sim[txn].firstEntry);
    const TxnId first = nodes_[txn].out == noTxn ? txn : nodes_[txn].out;
    return thenBy(2 * sim[first].ct, ~sim[txn].ct);
  }));
}

void RwEdges::describe(const Simulation& sim, StateKey& key) const {
  for (TxnId txn : nodes_.ids()) {
    if (sim[txn].status == Status::Aborted) continue;
    key.add(sim[txn].snapshot, sim[txn].ct, nodes_[txn].out, isDoomed(txn));
    for (uint32_t at = nodes_[txn].firstIn; at != none && sim[txn].active(); at = edges_[at].next) {
      if (counts(sim, edges_[at])) key.add(edges_[at].reader);
    }
    key.add(noTxn);
  }
  for (UseId version : sim.plan().uses.ids()) key.addList(readers_[version]);
}

std::vector<Table> RwEdges::tables(const Simulation& sim) const {
  const Names& names = sim.names();
  Table edges{"rw edges", {"Edge", "On"}};
  for (TxnId writer : nodes_.ids()) {
    ankerl::unordered_dense::set<TxnId> listed;
    for (uint32_t at = nodes_[writer].firstIn; at != none; at = edges_[at].next) {
      const Edge& edge = edges_[at];
      const bool live = edge.attempt == sim[edge.reader].attempts && sim[edge.reader].status != Status::Aborted;
      if (live && listed.insert(edge.reader).second) {
        edges.add({names(edge.reader) + " → " + names(writer), names(edge.item)});
      }
    }
  }
  Table txns = txnTable(sim, {"Commits in its snapshot", "First successor to commit", "Doomed"}, [&](TxnId txn) {
    const TxnId out = nodes_[txn].out;
    return std::vector<std::string>{cell(sim[txn].snapshot), out == noTxn ? "" : names(out),
                                    isDoomed(txn) ? "yes" : ""};
  });
  return {std::move(edges), std::move(txns)};
}

}  // namespace serialab::protocol
