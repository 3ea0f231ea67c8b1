// Aria (Lu, Yu, Cao and Madden, 2020).
//
// Rule. Transactions run in batches. Every member reads the state that earlier batches left, and buffers its writes.
// Then all reserve their reads and writes, later losers too, but not one that aborted itself. A member has RAW if an
// earlier one writes what it reads, WAR if one reads what it writes, and WAW if one writes what it writes. It commits
// unless it has WAW, or both RAW and WAR. The losers go to the front of the next batch and run again.
//
// With `no-reorder`, RAW alone defeats a member. With `no-waw`, WAW is ignored, which the CV-rules paper shows to be
// safe if the value that survives is that of the last writer in the order below.
//
// Order. Batch by batch; within one, the members with RAW from last to first, then the rest from first to last
// (CV-rules paper, 5.4). The winners commit in that order.
//
// Ours. Transactions that overlap in the schedule, directly or through others, form a batch, in order of first step.

#include "protocol/mechanism/tables.hpp"
#include "protocol/mechanism/version_store.hpp"
#include "protocol/registry.hpp"

namespace serialab::protocol {
namespace {

enum class Check : uint8_t { Full, NoWaw, NoReorder };
enum class Broken : uint8_t { No, UncheckedReads, LastWins, FirstWins };

constexpr Rule awaitsBatch{"{0} has finished executing. Whether it commits is decided when batch {1} ends."};
constexpr Rule batchEnds{"Batch {1} ends, and the reads and writes of {group} are reserved."};
constexpr Rule hasWaw{"it has WAW: {1}, earlier in the batch, also writes {2}", "waw"};
constexpr Rule hasRaw{"it has RAW: {1}, earlier in the batch, writes {2}, which {0} read", "raw"};
constexpr Rule hasRawAndWar{
    "it has both RAW and WAR: earlier in the batch, {1} writes {2}, which {0} read, and {3} read {4}, which {0} writes",
    "raw-and-war"};
constexpr Rule reordered{"It has RAW, since {1} writes {2}, but no WAR, so it moves ahead of the earlier members."};

class Aria final : public Versioned {
 public:
  Aria(const Plan& plan, const Choices& choices)
      : Versioned(plan),
        reservations_(plan.itemCount()),
        members_(plan.txns.size()),
        check_{choices[0]},
        broken_{flawIn(choices)} {}
  std::unique_ptr<Protocol> clone() const override { return copyOf(*this); }
  Traits traits() const override { return {.buffersWrites = true, .retriesAtOnce = true}; }

  void begin(Simulation& sim, TxnId txn) override {
    batch_.push_back(txn);
    members_[txn] = {batchNumber_};
    ++executing_;
    hasNewcomer_ |= sim[txn].attempts == 1;
  }

  Decision validate(Simulation& sim, TxnId txn) override {
    --executing_;
    return sim.hold(txn, {awaitsBatch, batchNumber_});
  }

  void end(Simulation& sim, TxnId txn) override {
    if (broken_ < Broken::LastWins) Versioned::end(sim, txn);
    if (sim[txn].abortRequested) --executing_;
  }

  /// Losers alone do not make a batch until the schedule has no more transactions to add.
  void idle(Simulation& sim) override {
    if (executing_ == 0 && !batch_.empty() && (hasNewcomer_ || sim.allArrived())) endBatch(sim);
  }

  std::optional<Order> order(const Simulation& sim) const override { return Order::total(sim.commits()); }

  bool describe(const Simulation& sim, StateKey& key) const override {
    describeVersions(sim, key);
    key.addList(batch_);
    key.add(hasNewcomer_);
    return true;
  }
  bool mayWait(const Simulation&, OpId) const override { return false; }

  std::vector<Table> tables(const Simulation& sim) const override {
    const Names& names = sim.names();
    const auto on = [&](ItemId item) { return item == noItem ? "" : "on " + names(item); };
    Table members = txnTable(sim, {"Batch", "Read", "Wrote", "RAW", "WAR", "WAW"}, [&](TxnId txn) {
      const auto [batch, raw, war, waw] = members_[txn];
      return std::vector{cell(batch), readSet(sim, txn), writeSet(sim, txn), on(raw), on(war), on(waw)};
    });
    Table reserved{"Reservations", {"Item", "First reader", "First writer"}};
    for (ItemId item : reservations_.ids()) {
      const auto [reader, writer] = reservations_[item];
      if (reader == noTxn && writer == noTxn) continue;
      reserved.add({names(item), reader == noTxn ? "" : names(reader), writer == noTxn ? "" : names(writer)});
    }
    return {std::move(members), std::move(reserved)};
  }

 private:
  struct Reservation {
    TxnId reader = noTxn;
    TxnId writer = noTxn;
  };
  /// With an item on which it has each dependency.
  struct Member {
    uint32_t batch = 0;
    ItemId raw = noItem;
    ItemId war = noItem;
    ItemId waw = noItem;
  };

  void endBatch(Simulation& sim) {
    std::vector<TxnId> batch = std::exchange(batch_, {});
    std::erase_if(batch, [&](TxnId txn) { return sim[txn].ended(); });
    for (TxnId txn : batch) reserve(sim, txn);
    if (sim.tracing() && !batch.empty()) sim.note(noTxn, Reason{batchEnds, batchNumber_}.among(batch));

    for (auto txn = batch.rbegin(); txn != batch.rend(); ++txn) {
      const ItemId raw = members_[*txn].raw;
      if (raw == noItem || defeat(*txn)) continue;
      if (members_[*txn].war == noItem) sim.explain(*txn, reordered, reservations_[raw].writer, raw);
      sim.commit(*txn);
    }
    for (TxnId txn : batch) {
      if (members_[txn].raw == noItem && !defeat(txn)) sim.commit(txn);
    }
    if (broken_ >= Broken::LastWins) installByMember(sim, batch);
    for (TxnId txn : batch) {
      if (std::optional<Reason> reason = defeat(txn)) sim.abort(txn, std::move(*reason));
    }

    for (TxnId txn : batch) {
      for (UseId use : sim.plan()[txn].uses) reservations_[sim.plan()[use].item] = {};
    }
    ++batchNumber_;
    hasNewcomer_ = false;
  }

  /// The tempting mistake: the value that survives goes by place in the batch, and not by the order.
  void installByMember(Simulation& sim, std::vector<TxnId> batch) {
    if (broken_ == Broken::FirstWins) std::ranges::reverse(batch);
    for (TxnId txn : batch) Versioned::end(sim, txn);
  }

  /// Members reserve in their order, so any reservation by another is an earlier member's.
  void reserve(const Simulation& sim, TxnId txn) {
    Member& member = members_[txn];
    const auto byOther = [&](TxnId holder) { return holder != noTxn && holder != txn; };
    for (AccessId id : sim.plan()[txn].accesses) {
      const PlannedAccess& access = sim.plan()[id];
      auto& [reader, writer] = reservations_[access.item];
      if (sim.seen(id) != noUse) {
        if (byOther(writer)) member.raw = access.item;
        if (reader == noTxn) reader = txn;
      } else if (sim.wrote(access.use)) {
        if (byOther(reader)) member.war = access.item;
        if (byOther(writer)) member.waw = access.item;
        if (writer == noTxn) writer = txn;
      }
    }
  }

  std::optional<Reason> defeat(TxnId txn) const {
    const auto [batch, raw, war, waw] = members_[txn];
    if (waw != noItem && check_ != Check::NoWaw) return Reason{hasWaw, reservations_[waw].writer, waw};
    if (raw == noItem || broken_ == Broken::UncheckedReads) return std::nullopt;
    if (check_ == Check::NoReorder) return Reason{hasRaw, reservations_[raw].writer, raw};
    if (war == noItem) return std::nullopt;
    return Reason{hasRawAndWar, reservations_[raw].writer, raw, reservations_[war].reader, war};
  }

  IdVector<ItemId, Reservation> reservations_;
  IdVector<TxnId, Member> members_;
  std::vector<TxnId> batch_;
  uint32_t batchNumber_ = 1;
  uint32_t executing_ = 0;
  bool hasNewcomer_ = false;
  Check check_;
  Broken broken_;
};

}  // namespace

extern const ProtocolType aria{
    .id = "aria",
    .name = "Aria",
    .group = "Batches and chains",
    .rule =
        "Overlapping transactions run as a batch on one snapshot. One that has a write-write conflict with an earlier "
        "member, or both a read-write and a write-read conflict, runs again in the next batch.",
    .order = "Batch by batch: first the members with RAW, from last to first, and then the rest, from first to last.",
    .options = {{"Test", {{"full", "full"}, {"no-waw", "without the WAW test"}, {"no-reorder", "without reordering"}}}},
    .make = make<Aria>,
    .flaws = {{"unchecked-reads", "without its RAW-and-WAR test", "A member commits even if it has both RAW and WAR."},
              {"last-wins", "the last member’s write wins",
               "Of several writes of an item in a batch, that of the last member survives.", "no-waw"},
              {"first-wins", "the first member’s write wins",
               "Of several writes of an item in a batch, that of the first member survives.", "no-waw"}},
    .offersRetry = false,
};

}  // namespace serialab::protocol
