#pragma once

// Each call returns its result without `ok` and `diagnostics`, or throws InputError.
#include "api/options.hpp"
#include "report/locator.hpp"
#include "report/results/catalog.hpp"
#include "report/results/script.hpp"
#include "report/results/text.hpp"
#include "report/results/verify.hpp"

namespace serialab::api {

/// The text of a call, and the notices that it has led to so far.
struct Request {
  std::string_view text;
  report::Locator locator;
  /// The text as a recorded history's reader takes it.
  std::optional<import::Text> pieces;
  std::function<void(std::string_view, bool, bool)> onVerdict;  ///< As in Arguments.
  /// Finds the place of a message. It asks the locator, unless the text is read in pieces.
  std::function<result::Diagnostic(result::Diagnostic::Severity, const std::string&, Span)> diagnostic;
  std::vector<Notice> notices;
  /// The protocol that the text defines, once that is asked for. The result refers to its words.
  std::optional<protocol::Setup> own;
};

result::CheckReport checkSchedules(Request& request, const CheckOptions& options);
result::CheckReport checkRecorded(Request& request, const RecordedOptions& options);

result::RunReport run(Request& request, const RunOptions& options);
result::CompareReport compare(Request& request, const RunOptions& options);
result::SqlReport sql(Request& request, const RunOptions& options);

// The same three, for a text that turns out to be SQL.
result::CheckReport checkScript(Request& request, const CheckOptions& options);
result::ScriptReport runScript(Request& request, const ScriptRunOptions& options);
result::CompareReport compareScript(Request& request, const RunOptions& options);

result::ExploreReport exploreInterleavings(Request& request, const ExploreOptions& options);
result::ExploreReport exploreScript(Request& request, const ExploreOptions& options);
result::VerifyReport testProtocol(Request& request, const TestOptions& options);
result::RatesReport rates(Request& request, const ChartOptions& options);
result::SolvedSchedules generate(Request& request, const ExerciseOptions& options);
result::Marking mark(Request& request, const MarkOptions& options);

result::PackedOutline outline(Request& request, const NoOptions& options);
result::EditedText withSetting(Request& request, const SettingOptions& options);
result::EditedText withChoice(Request& request, const ChoiceOptions& options);
result::EditedText withOrder(Request& request, const OrderOptions& options);
result::EditedText withComments(Request& request, const CommentOptions& options);
result::MovedStep moveStep(Request& request, const Move& options);
result::Listing listing(Request& request, const WithSchedule& options);
result::Catalog catalog(Request& request, const NoOptions& options);

// Four of those, for a text that turns out to be SQL.
result::PackedOutline outlineScript(Request& request, const NoOptions& options);
result::EditedText withSettingScript(Request& request, const SettingOptions& options);
result::EditedText withChoiceScript(Request& request, const ChoiceOptions& options);
result::MovedStep moveStepScript(Request& request, const Move& options);
/// A protocol's words, as the core spells them, with one choice changed.
std::string wordsAfter(const std::string& protocol, const ChoiceOptions& choice,
                       const std::optional<protocol::Setup>& own = std::nullopt);

}  // namespace serialab::api
