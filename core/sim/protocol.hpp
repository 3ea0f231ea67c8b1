#pragma once

#include <memory>

#include "model/state_key.hpp"
#include "sim/trace.hpp"

namespace serialab::sim {

/// To stop a step, a protocol returns what `Simulation::wait`, `hold` or `abort` returns.
enum class Decision : uint8_t { Proceed, Stop };

/// The order of the committed transactions that a protocol's mechanism yields.
struct Order {
  static Order total(std::vector<TxnId> txns);

  /// For a broken protocol, whose `linear` may go against its pairs: puts that right, or else fills in `cycle`.
  void linearize(uint32_t txnCount);

  /// The order is the transitive closure of these.
  std::vector<TxnPair> pairs;
  /// One of its linear extensions.
  std::vector<TxnId> linear;
  /// If the pairs make no order at all.
  std::vector<TxnId> cycle;
  /// In a small run with a trace, it may have a sentence on the numbers that it goes by, after a space.
  std::string keys;
};

/// For each item, its committed versions after the initial one, oldest first.
using VersionOrder = IdVector<ItemId, std::vector<UseId>>;

/// A concurrency-control protocol in the middle of a run: a copyable, deterministic value.
///
/// A step has two phases. First it is admitted, which may take several tries with waits between them. Then all of
/// its reads and writes happen at once. So a protocol decides in `admit` and `validate`, and acts in the others.
class Protocol {
 public:
  enum class KeptLocks : uint8_t { Untold, Exclusive, All };
  struct Traits {
    /// Writes stay private until the commit, and take effect there.
    bool buffersWrites = false;
    /// A transaction that the protocol aborts runs again at once, whether or not the user asked for retries.
    bool retriesAtOnce = false;
    /// A new attempt has the timestamp of the first.
    bool keepsTimestamp = false;
    /// Every step happens as it arrives, a read sees the latest write, and a commit changes nothing.
    bool passive = false;
    /// A start mark is a BEGIN, which leaves the snapshot to the first step.
    bool beginsAtFirstStep = false;
    /// Its decisions compare timestamps, so the table of requests shows them.
    bool comparesTimestamps = false;
    /// If told, it waits for nothing but the plan's `needs` and lock steps, each in turn, and keeps these to the end.
    /// With lock steps or a hierarchy, lock_outlook.hpp then stands in for `mayWaitFor` and `keepsLock`.
    KeptLocks keptLocks = KeptLocks::Untold;
    /// By design, transactions that overlap can leave an item in a state in which the next to touch it aborts.
    bool spoilsItems = false;
  };

  virtual ~Protocol() = default;
  virtual std::unique_ptr<Protocol> clone() const = 0;
  virtual Traits traits() const { return {}; }

  /// An attempt comes to its start mark or else its first step, which may yet be skipped.
  virtual void begin(Simulation&, TxnId) {}
  /// A typed lock request or unlock, for a protocol that takes lock steps. After a wait it is tried again.
  virtual Decision lockStep(Simulation&, ControlId) { return Decision::Proceed; }
  /// A validation step, for a protocol that takes those. If it passes, the transaction's writes are no longer buffered.
  virtual Decision validationStep(Simulation&, TxnId) { return Decision::Proceed; }
  /// By default this admits the step's accesses one by one. After a wait it goes on with the one that waited.
  virtual Decision admitStep(Simulation& sim, OpId op);
  virtual Decision admit(Simulation&, AccessId) { return Decision::Proceed; }
  /// The version that a read sees, when its transaction has not written the item.
  virtual UseId read(Simulation& sim, AccessId access) = 0;
  /// The version that it sees otherwise.
  virtual UseId readAfterWrite(Simulation& sim, AccessId access);
  /// The entry of the log that it then sees, given the last write of that version. `none` is the initial state.
  virtual uint32_t writeSeen(Simulation&, AccessId, uint32_t lastWrite) { return lastWrite; }
  /// False if the step that has just been admitted finds no row for its item. A write then only reads that absence.
  virtual bool findsRow() const { return true; }
  /// Whether the write of a membership, which follows that of its item, is left out because it changes nothing.
  virtual bool omits(const Simulation&, OpId) const { return false; }
  /// `Simulation::wrote` does not count this write yet.
  virtual void write(Simulation&, AccessId, Value) {}
  /// A read or write has been taken or skipped.
  virtual void stepDone(Simulation&, OpId) {}
  /// Whether the transaction may commit now.
  virtual Decision validate(Simulation&, TxnId) { return Decision::Proceed; }
  /// The transaction has committed or aborted.
  virtual void end(Simulation& sim, TxnId txn) = 0;
  /// Nothing more can run until the next step arrives, if one is still to come.
  virtual void idle(Simulation&) {}

  /// These two are asked when every transaction has ended.
  virtual std::optional<Order> order(const Simulation&) const { return std::nullopt; }
  virtual VersionOrder versionOrder(const Simulation& sim) const = 0;

  /// Adds to the key whatever else its decisions depend on, between two arrivals. The scheduler has added each
  /// transaction's status, step and values. False means that this state must not be merged with any other.
  virtual bool describe(const Simulation&, StateKey&) const { return false; }
  /// False only if the step is sure never to wait for that other transaction, which lets more states merge.
  virtual bool mayWaitFor(const Plan&, OpId, TxnId) const { return true; }
  /// True only if the transaction is sure to have the lock of this access from the moment that the step is woken until
  /// its next step. The access is an earlier one or the step's first. That too lets more states merge.
  virtual bool keepsLock(const Plan&, AccessId, OpId) const { return false; }

  /// Of one whose steps may take any amount of work: how much that has been so far, in this copy and all others.
  virtual uint64_t ownWork() const { return 0; }
  /// Of one whose state may have any size: about how much memory this copy takes.
  virtual uint64_t ownBytes() const { return 0; }

  /// Its own tables, as they stand.
  virtual void draw(const Simulation& sim, Drawing& drawing) const = 0;
  /// Those that a transaction waits for, if it is waiting or is a deadlock's victim: its edges in the waits-for graph.
  virtual std::vector<Blocker> blockersOf(const Simulation&, TxnId) const { return {}; }
  /// An item's cell in the table of requests, such as its locks or timestamps. With no such cell there is no table.
  virtual std::string stateOf(const Simulation&, ItemId) const { return {}; }
};

template <class Self>
std::unique_ptr<Protocol> copyOf(const Self& protocol) {
  return std::make_unique<Self>(protocol);
}

}  // namespace serialab::sim
