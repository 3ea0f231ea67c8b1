#include "import/jepsen_ops.hpp"

#include <algorithm>

#include "import/forms.hpp"
#include "import/workloads.hpp"

namespace serialab::import {
namespace {

enum class Key : uint8_t { Type, Process, Value, Function, Index, Time, Register, Other };

Key keyNamed(std::string_view name) {
  if (isWord(name, "type")) return Key::Type;
  if (isWord(name, "process")) return Key::Process;
  if (isWord(name, "value")) return Key::Value;
  if (isWord(name, "f")) return Key::Function;
  if (isWord(name, "index")) return Key::Index;
  if (isWord(name, "time")) return Key::Time;
  return isWord(name, "key") ? Key::Register : Key::Other;
}

std::optional<JepsenOp::Type> typeNamed(std::string_view name) {
  using enum JepsenOp::Type;
  if (isWord(name, "invoke")) return Invoke;
  if (isWord(name, "ok")) return Ok;
  if (isWord(name, "fail")) return Fail;
  return isWord(name, "info") ? std::optional(Info) : std::nullopt;
}

/// Whether a log's line goes on with a process and a type.
bool startsOperation(std::string_view line) {
  const auto word = [&] {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    const std::string_view first = line.substr(0, line.find_first_of(" \t"));
    line.remove_prefix(first.size());
    return first;
  };
  word();
  const std::string_view type = word();
  return type.starts_with(':') && typeNamed(type.substr(1));
}

/// The next place after `from` where a logger's prefix may end: after ` - `, `[thread] name: ` or `jepsen.util `, or
/// after a time such as `[ 25 ] ` that follows one of these.
size_t prefixEndAfter(std::string_view line, size_t from) {
  for (size_t end = from; (end = line.find(' ', end)) != std::string_view::npos; ++end) {
    const std::string_view head = line.substr(0, end);
    const bool namesLogger = head.ends_with(':') && head.substr(0, head.rfind(' ') + 1).ends_with("] ");
    if (namesLogger || head.ends_with(" -") || head.ends_with("jepsen.util") || head.ends_with("jepsen.util:") ||
        (from > 0 && line[from] == '[' && head.ends_with(" ]")))
      return end + 1;
  }
  return std::string_view::npos;
}

class JepsenOps {
 public:
  JepsenOps(const Text& text, Log& log) : log_(log), forms_(text, log.format, text.start()) {
    if (log.format != Format::JepsenLog) closer_ = forms_.whole([&] { return forms_.enterSequence(); });
  }

  bool read(const std::function<void(const JepsenOp&)>& take) {
    while (readClientOp()) {
      requireTransaction();
      take(op_);
    }
    if (const std::optional<Workloads::Use> use = workloads_.firstForeign()) refuseWorkload(*use);
    if (workloads_.hasSteps()) log_.workload = Workload::Transactions;
    if (workloads_.hasSteps() && firstRegisterCommit_) refuseWorkload(*firstRegisterCommit_);
    otherLines_.report(log_, "This line of the log is not an operation, and is left out.");
    nemesisMaps_.report(log_, "This operation of the nemesis is not a transaction, and is left out.");
    namedNemesisMaps_.report(log_,
                             "This operation has no steps and its process has no number, so it is taken for a "
                             "nemesis's, and is left out.");
    return !nemesisMaps_.empty() || !namedNemesisMaps_.empty();
  }

 private:
  /// What else the map at hand has, as it is written.
  struct Fields {
    std::string_view type;
    std::string_view process;
    std::string_view function;
    /// A value that is not steps, and where it stops being so.
    std::string_view otherValue;
    uint32_t valueAt = none;
    uint32_t registerAt = none;  ///< The value of `:key`, unless that is nil.
    uint32_t badStep = none;
    bool startsAsSteps = false;
    uint32_t readWithoutResult = none;
    uint32_t keysSeen = 0;  ///< A bit for each key that has a meaning.
  };

  /// A key of the map at hand whose value is a collection, and where that is.
  struct Collection {
    std::string_view key;
    uint32_t position;
  };

  /// False after the last.
  bool readClientOp() {
    while (log_.format == Format::JepsenLog ? readLine() : forms_.whole([&] { return readMap(); })) {
      ++op_.ordinal;
      if (!isClient()) continue;
      if (op_.steps.empty()) findMisplacedSteps();
      if (!op_.steps.empty() || op_.misplaced || fields_.startsAsSteps) {
        workloads_.sawSteps(fields_.function);
      } else {
        workloads_.sawNoSteps(fields_.function, op_.position, fields_.type == "invoke" ? "" : fields_.otherValue);
      }
      return true;
    }
    return false;
  }

  void beginOp() {
    op_.position = forms_.position();
    op_.process = nil;
    op_.index.reset();
    op_.wholeTime = nil;
    op_.time = {};
    op_.hasValue = false;
    op_.isOfRegister = false;
    op_.key.reset();
    op_.misplaced.reset();
    op_.steps.clear();
    op_.elements.clear();
    fields_ = {};
    otherCollections_.clear();
  }

  bool readMap() {
    if (closer_ != '\0' ? forms_.leaves(closer_) : forms_.atEnd()) {
      if (!forms_.atEnd()) refuse(forms_.position(), "The history's brackets have closed, yet the file goes on.");
      closer_ = '\0';
      return false;
    }
    beginOp();
    if (!forms_.enterMap())
      refuse(op_.position, "Expected a map here, with the type, process and value of an operation.");
    while (!forms_.leaves('}')) {
      const std::string_view key = forms_.token();
      if (key.empty()) forms_.skip();
      const std::string_view name = Forms::nameOf(key);
      readEntry(keyNamed(name), name);
    }
    return true;
  }

  /// A line has a process, a type, a function and a value. If it ends badly, an error in any words may follow.
  bool readLine() {
    for (std::string_view line; forms_.nextLine(line);) {
      if (line.find_first_not_of(" \t") == std::string_view::npos) continue;
      const uint32_t lineEnd = forms_.position() + line.size();
      if (!startsOperation(line) && !passPrefix(line)) continue;
      forms_.peek();
      beginOp();
      for (const Key key : {Key::Process, Key::Type, Key::Function, Key::Value}) {
        if (key == Key::Function && fields_.process == "nemesis") break;
        if (forms_.atEnd())
          refuse(forms_.position() - 1, "The line ends before its function and value are both there.");
        readEntry(key, "");
      }
      const size_t rest = line.find_first_not_of(" \t", line.size() - (lineEnd - forms_.position()));
      mayGoOn_ = rest != std::string_view::npos;
      if (mayGoOn_ && fields_.process != "nemesis" && (fields_.type == "ok" || fields_.type == "invoke")) {
        refuse(lineEnd - line.size() + rest,
               "The line goes on after its value. Only :fail and :info may have an error's text there.");
      }
      return true;
    }
    return false;
  }

  /// A logger also has other things to say, and those, like an operation's error, may take several lines.
  bool passPrefix(std::string_view line) {
    std::string_view rest = line;
    for (size_t at = 0; (at = prefixEndAfter(line, at)) != std::string_view::npos;) {
      mayGoOn_ = true;
      rest = line.substr(at);
      if (!startsOperation(rest)) continue;
      forms_.goTo(forms_.position() + at);
      return true;
    }
    const bool hasPrefix = rest.size() < line.size();
    const size_t digits = rest.find_first_not_of("0123456789");
    const size_t next = rest.find_first_not_of(" \t", digits);
    const bool seemsDamaged =
        digits > 0 && next != std::string_view::npos && next > digits && (!hasPrefix || rest[next] == ':');
    if (!mayGoOn_ || seemsDamaged) {
      refuse(forms_.position(),
             "Expected an operation here: a process, a type, a function and a value, such as 0 :ok :write 5.");
    }
    otherLines_.add(forms_.position());
    return false;
  }

  void readEntry(Key key, std::string_view name) {
    forms_.peek();
    const uint32_t start = forms_.position();
    const uint32_t bit = 1U << indexOf(key);
    if (key != Key::Other && (fields_.keysSeen & bit) != 0)
      refuse(start, "This operation has " + quoted(name) + " twice.");
    fields_.keysSeen |= bit;
    if (key == Key::Value) return readValue();
    if (key == Key::Process && forms_.number(op_.process)) return;
    if (key == Key::Time && forms_.number(op_.wholeTime)) return;
    if (Atom index{}; key == Key::Index && forms_.number(index)) {
      op_.index = static_cast<uint64_t>(index);
      return;
    }
    std::string_view token = forms_.token();
    if (token.empty()) {
      token = forms_.form();
      otherCollections_.push_back({name, start});
    }
    if (Forms::isNil(token)) return;
    if (key == Key::Type) {
      fields_.type = Forms::nameOf(token);
    } else if (key == Key::Function) {
      fields_.function = Forms::nameOf(token);
    } else if (key == Key::Register) {
      fields_.registerAt = start;
    } else if (key == Key::Time) {
      op_.time = Forms::nameOf(token);
    } else if (key == Key::Index) {
      const Atom index = forms_.atomOf(Forms::nameOf(token), log_.atoms);
      if (Atoms::isNumber(index)) op_.index = static_cast<uint64_t>(index);
    } else if (key == Key::Process) {
      op_.process = forms_.atomOf(token, log_.atoms);
      fields_.process = Forms::nameOf(token);
    }
  }

  /// It may be anything, as a nemesis's is.
  void readValue() {
    const uint32_t start = forms_.position();
    const std::string_view token = forms_.peek() == '[' ? "" : forms_.token();
    fields_.valueAt = start;
    if (Forms::isNil(token)) return;
    op_.hasValue = token.empty() && readSteps();
    if (op_.hasValue) return;
    fields_.badStep = op_.steps.empty() ? start : op_.steps.back().position;
    fields_.startsAsSteps = op_.steps.size() > 1;
    op_.steps.clear();
    forms_.goTo(start);
    fields_.otherValue = forms_.form();
  }

  /// Jepsen numbers its clients. Any other process is a nemesis as long as it has only `:info` maps without steps.
  bool isClient() {
    if (op_.process == nil || Atoms::isNumber(op_.process)) return true;
    if (fields_.process == "nemesis") {
      nemesisMaps_.add(op_.position);
      return false;
    }
    if (fields_.type != "info" || !op_.steps.empty()) namedClients_.insert(op_.process);
    if (namedClients_.contains(op_.process)) return true;
    namedNemesisMaps_.add(op_.position);
    return false;
  }

  void findMisplacedSteps() {
    const uint32_t end = forms_.position();
    for (const Collection& entry : otherCollections_) {
      forms_.goTo(entry.position);
      if (readSteps() && !op_.steps.empty() && !op_.misplaced) op_.misplaced = {std::string(entry.key), entry.position};
      op_.steps.clear();
    }
    fields_.readWithoutResult = none;
    forms_.goTo(end);
  }

  void requireTransaction() {
    const std::optional<JepsenOp::Type> type = typeNamed(fields_.type);
    if (!type) refuse(op_.position, "This operation needs a type: invoke, ok, fail or info.");
    op_.type = *type;
    if (!workloads_.hasSteps() && isRegisterFunction(fields_.function)) return requireRegisterOp();
    const bool commits = op_.type == JepsenOp::Type::Ok;
    if (commits && fields_.readWithoutResult != none && op_.hasValue)
      refuse(fields_.readWithoutResult, "This read commits, but does not say what it saw.");
    if (fields_.badStep == none && (op_.hasValue || !commits)) return;
    if (workloads_.isForeign(fields_.function)) refuseWorkload({std::string(fields_.function), op_.position});
    if (fields_.badStep != none)
      refuse(fields_.badStep, "Expected a transaction's steps here, such as " + exampleSteps() + ".");
  }

  /// Only the result of a read counts. A completion that is not `:ok` may have an error for a value.
  void requireRegisterOp() {
    const bool commits = op_.type == JepsenOp::Type::Ok;
    const Workloads::Use use{std::string(fields_.function), op_.position};
    op_.hasValue = op_.isOfRegister = true;
    if (commits && !firstRegisterCommit_) firstRegisterCommit_ = use;
    const std::optional<Workload> workload = readRegisterSteps();
    const bool invokes = op_.type == JepsenOp::Type::Invoke;
    const bool isOpenRead = use.function == "read" && !commits;
    if (isOpenRead) op_.steps.clear();
    // An invocation with nil may yet turn out to be a transaction's.
    if (!commits && (!invokes || (workload != Workload::Registers && (isOpenRead || fields_.otherValue.empty())))) {
      if (log_.workload != Workload::Transactions && workload != log_.workload) op_.steps.clear();
      return;
    }
    if (workload && log_.workload == Workload::Transactions) log_.workload = *workload;
    if (workload == log_.workload) return;
    readRest();
    if (workloads_.hasSteps() || workloads_.isOfKnownWorkload(use.function)) refuseWorkload(use);
    const std::string value = use.function == "cas" ? "[old new]" : "a value that is no collection";
    refuse(use.position, workload ? "Some operations on registers name a key and some do not. Either all must, or none."
                                  : "The operation " + quoted(use.function) + " needs " + value +
                                        ", or for independent keys a pair of a key and that.");
  }

  /// Nothing, and no steps, if the value has neither shape.
  std::optional<Workload> readRegisterSteps() {
    const uint32_t end = forms_.position();
    if (Atom key{}; fields_.registerAt != none) {
      forms_.goTo(fields_.registerAt);
      if (!forms_.atom(key, log_.atoms, true)) refuse(fields_.registerAt, "Expected a register's key here.");
      op_.key = key;
    }
    std::optional<Workload> found;
    for (const bool isPair : {false, true}) {
      if (fields_.valueAt == none) break;
      forms_.goTo(fields_.valueAt);
      Atom key = op_.key.value_or(soleRegister_);
      const char closer = isPair ? forms_.enterSequence() : '\0';
      if (isPair && (closer == '\0' || !forms_.atom(key, log_.atoms, true))) break;
      if (readRegisterValue(key) && (!isPair || forms_.leaves(closer))) {
        if (isPair && op_.key.value_or(key) != key) {
          if (op_.type == JepsenOp::Type::Invoke || op_.type == JepsenOp::Type::Ok)
            refuse(fields_.valueAt, "This value names another key than the operation's “key” does.");
          op_.steps.clear();
          break;
        }
        if (isPair) op_.key = key;
        found = op_.key ? Workload::Registers : Workload::Register;
        break;
      }
      op_.steps.clear();
    }
    forms_.goTo(end);
    return found;
  }

  bool readRegisterValue(Atom key) {
    const auto readAs = [&](MicroOp::Kind kind) {
      return forms_.atom(op_.steps.emplace_back(MicroOp{kind, op_.position, key}).value, log_.atoms);
    };
    if (fields_.function != "cas")
      return readAs(fields_.function == "read" ? MicroOp::Kind::Read : MicroOp::Kind::Write);
    const char closer = forms_.enterSequence();
    return closer != '\0' && readAs(MicroOp::Kind::Read) && readAs(MicroOp::Kind::Write) && forms_.leaves(closer);
  }

  /// The rest of the file tells which workload it is.
  void readRest() {
    while (readClientOp()) {
    }
  }

  [[noreturn]] void refuseWorkload(const Workloads::Use& use) {
    readRest();
    if (!workloads_.isForeign(use.function))
      refuse(use.position, "Expected a transaction's steps in this operation's value, such as " + exampleSteps() + ".");
    refuse(use.position, workloads_.describe(use.function) + " A transaction's value lists its steps, such as " +
                             exampleSteps() + ".");
  }

  std::string exampleSteps() const {
    return log_.format == Format::JepsenJson
               ? R"([["r", "x", 1], ["w", "x", 2], ["append", "y", 3], ["r", "y", [1, 3]]])"
               : "[[:r :x 1] [:w :x 2] [:append :y 3] [:r :y [1 3]]]";
  }

  bool readSteps() {
    const char closer = forms_.enterSequence();
    if (closer == '\0') return false;
    while (!forms_.leaves(closer)) {
      if (!readStep()) return false;
    }
    return true;
  }

  bool readStep() {
    MicroOp& step = op_.steps.emplace_back(MicroOp{MicroOp::Kind::Read, forms_.position()});
    const char closer = forms_.enterSequence();
    if (closer == '\0') return false;
    const std::string_view verb = Forms::nameOf(forms_.token());
    if (!forms_.atom(step.key, log_.atoms, true)) return false;
    if (isWord(verb, "w") || isWord(verb, "write") || isWord(verb, "append")) {
      step.kind = isWord(verb, "append") ? MicroOp::Kind::Append : MicroOp::Kind::Write;
    } else if (!isWord(verb, "r") && !isWord(verb, "read")) {
      return false;
    } else if (forms_.leaves(closer)) {
      fields_.readWithoutResult = std::min(fields_.readWithoutResult, step.position);
      return true;
    } else if (const char listCloser = forms_.enterSequence()) {
      step.begin = op_.elements.size();
      for (forms_.numbers(op_.elements); !forms_.leaves(listCloser); forms_.numbers(op_.elements)) {
        if (!forms_.atom(op_.elements.emplace_back(), log_.atoms)) return false;
      }
      step.end = op_.elements.size();
      log_.readsLists = true;
      if (step.end > step.begin) step.kind = MicroOp::Kind::ReadList;
      return forms_.leaves(closer);
    }
    return forms_.atom(step.value, log_.atoms) && forms_.leaves(closer);
  }

  Log& log_;
  Forms forms_;
  char closer_ = '\0';
  Atom soleRegister_ = log_.atoms.of("x");
  std::optional<Workloads::Use> firstRegisterCommit_;
  /// In a log: whether the last line ended in free text.
  bool mayGoOn_ = false;
  RepeatedNotice otherLines_;
  JepsenOp op_{};
  Fields fields_;
  std::vector<Collection> otherCollections_;
  ankerl::unordered_dense::set<Atom> namedClients_;
  Workloads workloads_;
  RepeatedNotice nemesisMaps_;
  RepeatedNotice namedNemesisMaps_;
};

}  // namespace

std::vector<std::string> tellingEntriesAt(const Text& text, Format format, uint32_t position) {
  Forms forms(text, format, position);
  return forms.whole([&] {
    std::vector<std::string> entries;
    for (forms.enterMap(); !forms.leaves('}');) {
      const std::string_view name = forms.form();
      const std::string_view value = forms.form();
      const Key key = keyNamed(Forms::nameOf(name));
      const bool tells = key != Key::Other && key != Key::Time && key != Key::Index;
      entries.push_back(tells ? std::string(name).append(format == Format::JepsenJson ? ": " : " ").append(value) : "");
    }
    return entries;
  });
}

bool readJepsenOps(const Text& text, Log& log, const std::function<void(const JepsenOp&)>& take) {
  return JepsenOps(text, log).read(take);
}

}  // namespace serialab::import
