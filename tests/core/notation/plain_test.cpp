#include <doctest/doctest.h>

#include "notation/notation.hpp"
#include "program/as_written.hpp"

using namespace serialab;

TEST_CASE("programs run in the order of their schedule") {
  const Program program = notation::read(
                              "init A = 100\nT1: read(A); A := A - 20; write(A); commit\nT2: read(A); if A > 0 then "
                              "w(A=0); commit\nschedule: T1 T1 T2 T2 c1 c2")
                              .schedules[0];
  CHECK(notation::print(program) == "init A = 100\nr1(A) T1: A := A - 20; w1(A) r2(A) if A > 0 then w2(A=0) c1 c2");
  CHECK(asWritten(program).values[StepId{2}] == 80);
  const char* text = "r1(P) w2(insert y in P) w2(x=1) r1(x@0) c2 a1";
  CHECK(notation::print(notation::read(text).schedules[0]) == text);
}
