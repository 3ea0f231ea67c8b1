#pragma once

// A recorded history says only which values its clients saw. `read` finds the write behind each:
//
//     w(7,5,0,1)      key 7, value 5, session 0, T1     w1(7)
//     r(7,5,1,2)      only T1 writes 5                  r2(7@1)
//     r(7,0,2,3)      0 is Plume's initial value        r3(7@0)
//
// plume.cpp, dbcop.cpp or jepsen.cpp makes an UnlinkedLog, whose reads have only values. Read link.cpp next.
#include <ankerl/unordered_dense.h>

#include <span>
#include <string_view>

#include "import/text.hpp"
#include "model/diagnostic.hpp"
#include "model/history.hpp"

namespace serialab::import {

enum class Format : uint8_t { Plume, JepsenEdn, JepsenJson, JepsenLog, DbcopJson };

inline bool isJson(Format format) { return format == Format::JepsenJson || format == Format::DbcopJson; }

inline constexpr size_t mostSteps = 20'000'000;

/// A key, a value or a process, as one number. Most are small whole numbers, which stand for themselves.
enum class Atom : uint64_t {};
inline constexpr Atom nil{UINT64_MAX};

/// Lets a table of strings be searched for a view.
struct WordHash : ankerl::unordered_dense::hash<std::string_view> {
  using is_transparent = void;
};
using WordSet = ankerl::unordered_dense::set<std::string, WordHash, std::equal_to<>>;

class Atoms {
 public:
  static constexpr size_t mostPlainDigits = 18;

  Atom of(std::string_view token);
  std::string text(Atom atom) const;
  /// Whether it is a whole number that stands for itself.
  static bool isNumber(Atom atom) { return static_cast<uint64_t>(atom) < firstOther; }

 private:
  static constexpr uint64_t firstOther = uint64_t{1} << 62;

  WordSet others_;
};

/// Why no write explains a read. Its source is then a stand-in, by a transaction that aborts.
struct ReadFlaw {
  enum class Kind : uint8_t {
    Unwritten,     ///< Nobody writes `value`.
    Repeated,      ///< The list has `value` twice.
    Diverging,     ///< The list has `value` where the one read at `other` has another committed append.
    OutOfOrder,    ///< The list has `value`, appended at `other`, without its transaction's append before that.
    MissesAppend,  ///< The list does not end in the reader's own appends, of which the last is `value`.
  };
  Kind kind;
  uint32_t read;  ///< The position of the read.
  Atom value = nil;
  uint32_t other = none;  ///< The position of another step that shows the flaw.
};

/// Why a transaction of unknown outcome is taken to have aborted.
struct Rollback {
  TxnId txn;
  /// The position of a read that has one of its appends.
  uint32_t seenAt;
  /// That of a read with another append in that place. If `none`, the first read lacks its append before that one.
  uint32_t missingAt;
  /// Who made the other append, if that outcome is unknown too, so that either may be the one.
  TxnId rival;
};

/// What a history's operations are.
enum class Workload : uint8_t {
  Transactions,
  Register,   ///< Reads, writes and compare-and-sets of one register.
  Registers,  ///< The same, each on one of several independent keys.
};

/// A compare-and-set of unknown outcome either saw its old value, or did nothing. A History has no transaction that
/// may be left out, so one that did nothing is made to happen where nobody can tell, after a made-up write of its old
/// value. Each such write has a transaction of its own, which also writes a made-up item. Every committed read that
/// could see the compare-and-set reads the initial state of that item, and so comes before.
struct Epilogue {
  std::vector<TxnId> txns;  ///< Ascending, without a gap.
  ItemId item = noItem;

  bool has(TxnId txn) const { return !txns.empty() && txn >= txns.front() && txn <= txns.back(); }
  bool has(const Step& step) const { return has(step.txn) || (!step.isEnd() && step.item == item); }
};

/// A file, as a history and what it takes to speak of that in the file's own terms.
///
/// A step's position is its offset in the file. Transactions have their ids in the order in which they most likely ran.
/// Those that abort are left out, but for the writes that somebody reads.
struct Log {
  Format format;
  History history;
  IdVector<StepId, Atom> values;
  Atoms atoms;
  Atom initialValue = nil;  ///< Of every register.
  bool readsLists = false;  ///< Even an empty one, which is otherwise taken for nil.
  /// What the file calls each of the history's sessions. Empty for dbcop's, which have no names.
  std::vector<Atom> sessionNames;
  /// The same for whoever made a write that aborts, by the write's position.
  ankerl::unordered_dense::map<uint32_t, Atom> abortedBy;
  std::vector<ReadFlaw> flaws;
  std::vector<Rollback> rollbacks;
  std::vector<Notice> notices;
  Workload workload = Workload::Transactions;
  Epilogue epilogue;
  uint32_t committed = 0;
  uint32_t aborted = 0;  ///< Plume text does not say.
  /// Transactions whose outcome is unknown and whose writes nobody reads.
  uint32_t dropped = 0;
};

/// Throws InputError. The result keeps none of the text. `initial` is what every register starts with, as the file
/// would spell it.
Log read(const Text& text, Format format, const std::optional<std::string>& initial = {});
inline Log read(std::string_view text, Format format) { return read(Text(text), format); }

/// The read or write at a position, as the file has it. Of a register operation, it is the whole operation.
std::string stepAt(const Text& text, Format format, uint32_t position);

/// The entries of the Jepsen map at a position, as the file has them. Those that do not say which operation it is, such
/// as its time or error, are empty.
std::vector<std::string> tellingEntriesAt(const Text& text, Format format, uint32_t position);

/// Whether the keys of such a history can be said to start with any value.
bool takesInitialValue(const Log& log);

/// The format in which `write` writes: EDN for all of Jepsen's, and otherwise the log's own.
Format writtenFormat(const Log& log);

/// Some of a log's steps as a file of their own, which reads back with the same verdicts. The steps are ascending,
/// include the sources of their reads, and have no flaw.
std::string write(const Log& log, std::span<const StepId> steps);

}  // namespace serialab::import
