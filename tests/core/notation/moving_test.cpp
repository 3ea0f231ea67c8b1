#include "notation/moving.hpp"

#include "notation/support.hpp"

using namespace serialab;

namespace {

std::string moved(std::string_view text, uint32_t from, uint32_t to, uint32_t schedule = 0) {
  return notation::moveStep(text, {from, to, schedule}).text;
}

std::vector<std::string> stepsOf(std::string_view text) {
  const Program program = notation::read(text).schedules[0];
  std::vector<std::string> steps;
  for (StatementRef ref : positions(program)) steps.push_back(notation::printStep(program, ref));
  return steps;
}

}  // namespace

TEST_CASE("a moved step keeps its spelling, and the rest of the text stays") {
  CHECK(moved("title T\nR₁[x]; W₂[x]; C₂; C₁ # end", 0, 1) == "title T\nW₂[x]; R₁[x]; C₂; C₁ # end");
  CHECK(moved("T1:R(X), T2:W(X), T1:W(X)", 2, 1) == "T1:R(X), T1:W(X), T2:W(X)");
  CHECK(moved("r1(x) # one\nw2(x) # two\n", 1, 0) == "w2(x) # two\nr1(x) # one\n");
  CHECK(moved("S1: r1(x) w2(x)\nS2: r1(x) w2(x)", 0, 1, 1) == "S1: r1(x) w2(x)\nS2: w2(x) r1(x)");
}

TEST_CASE("a step takes its locks along, and pushes its own transaction's steps") {
  CHECK(moved("rl1(x) r1(x) u1(x) wl2(y) w2(y) u2(y)", 0, 1) == "wl2(y) w2(y) u2(y) rl1(x) r1(x) u1(x)");
  CHECK(moved("r1(x) w1(x) r2(x) c1", 0, 1) == "r2(x) r1(x) w1(x) c1");
  CHECK(moved("r1(x) w1(x) r2(x) c1", 1, 0) == "r1(x) w1(x) r2(x) c1");
}

TEST_CASE("programs and tables stay whole") {
  const std::string programs = "T1: read(A); A := A + 1; write(A)\nT2: read(A)";
  CHECK(moved(programs, 2, 1) == programs + "\nschedule: r1(A) r2(A) w1(A)");
  CHECK(moved(programs + "\nschedule: T1 T2 T1", 1, 0) == programs + "\nschedule: T2 T1 T1");
  CHECK(moved("Time  T1     T2\n1     r(x)\n2            w(x)", 0, 1) ==
        "Time  T1     T2\n1            w(x)\n2     r(x)");
}

TEST_CASE("a missing commit is written when it is moved") { CHECK(moved("r1(x) w2(x)", 2, 1) == "r1(x) c1 w2(x) c2"); }

TEST_CASE("a read cannot move before the version that it names") {
  CHECK_THROWS_AS(moved("w1(x) r2(x@1)", 1, 0), InputError);
  CHECK_THROWS_AS(moved("w1(x) r2(x)", 9, 0), InputError);
}

TEST_CASE("every move in every layout gives the order of the same move in plain form") {
  for (const char* text : {
           "$r_1(x) \\rightarrow r_2(y) \\rightarrow w_1(y) \\rightarrow w_2(x) \\rightarrow c_1 \\rightarrow c_2$",
           "| T1 | T2 |\n|--|--|\n| r(x) | |\n| | r(y) |\n| w(y) | |\n| | w(x) |\n| commit | |\n| | commit |",
           "S:\nT1\tT2\nr(x)\t\n\tr(y)\nw(y)\tw(x)\ncommit\tcommit",
           "T1: R(x)       W(y)       commit\nT2:      R(y)       W(x)          commit",
           "T1: READ(x,t); t := t + 1; WRITE(y,t); commit # one\nT2: r(y) w(x) commit\nschedule: T1 T2 T1 T2 T1 T2",
           "S: T1: read(x); T2: read(y); T1: y := x; write(y); T2: write(x); T1: commit; T2: commit",
       }) {
    for (uint32_t move = 0; move < 36; ++move) {
      CAPTURE(text);
      CAPTURE(move);
      const auto [result, position] = notation::moveStep(text, {move / 6, move % 6});
      CHECK(stepsOf(result) == stepsOf(moved("r1(x) r2(y) w1(y) w2(x) c1 c2", move / 6, move % 6)));
      CHECK(stepsOf(result)[position] == stepsOf(text)[move / 6]);
    }
  }
}

TEST_CASE("the order lines are set as one") {
  CHECK(notation::withSetting("order T1 < T2\nr1(x) r2(x) r3(x)\norder T2 < T3", "order", "T3 < T1") ==
        "order T3 < T1\nr1(x) r2(x) r3(x)\n");
  CHECK(testing::normalized(notation::withSetting("r1(x) r2(x)", "order", "none")) == "order none\nr1(x) r2(x)");
}
