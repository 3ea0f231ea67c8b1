#include "notation/support.hpp"

using namespace serialab;
using notation::outline;
using notation::withSetting;

namespace {

std::string tokens(std::string_view text) {
  std::string list;
  for (const auto& [kind, span] : outline(text).tokens) {
    list += std::string(1, "KRWCALTINX#"[indexOf(kind)]) + ":" +
            std::string(text.substr(span.begin, span.end - span.begin)) + " ";
  }
  return list;
}

}  // namespace

TEST_CASE("tokens, with errors too") {
  CHECK(tokens("title No. #1\ninit x = 5 // five\n𝑟₁(x) c1") ==
        "K:title X:No. #1 K:init I:x N:5 #:// five R:𝑟 T:₁ I:x C:c T:1 ");
  CHECK(tokens("r1(x oops w2(y)\nprotocol\na2") == "R:r T:1 I:x W:w T:2 I:y K:protocol A:a T:2 ");
}

TEST_CASE("plain text is offered no rewrite") {
  for (const char* text : {
           "r1(x=50)  w1(x = x + 1)\r\n\r\nr2(x@1) r2(P) w2(insert y in P) c1 a2 [x@0 << x@1] # done",
           "title T\ninit A = 1\nT1: read(A); A := A - 20; write(A); if A > 0 then abort; commit\nT2: r(A) show "
           "A\nschedule: T1 T2 w1(A) T1 c1",
           "S1: rl1(x) r1(x) for update update1(x = x + 1)\nH = r1(x)",
           "R1(x) oops",
       }) {
    CAPTURE(text);
    CHECK(!outline(text).plain);
  }
}

TEST_CASE("a rewrite loses nothing") {
  CHECK(outline("title Café — #2\nprotocol 2pl // locks\n# programs\nT1: R(x), W(x)\nT2: W[X]\ninvariant x ≥ 0\n"
                "S₁ = T1, T2, T1 # first\nS₂: W2[x] R1[x] W1[x]")
            .plain ==
        "title Café — #2\nprotocol 2pl # locks\n# programs\nT1: r1(x) w1(x)\nT2: w2(x)\ninvariant x >= 0\n"
        "S1: T1 T2 T1 # first\nS2: w2(x) r1(x) w1(x)");
}

TEST_CASE("a setting changes one line") {
  CHECK(withSetting("r1(x)", "protocol", "ssn") == "protocol ssn\nr1(x)");
  CHECK(withSetting("\uFEFFT1\tT2\r\nr(x)\t\r\n", "view", "writer") ==
        "\uFEFFconvention view writer\r\nT1\tT2\r\nr(x)\t\r\n");
  CHECK(withSetting("title A # b\n\nr1(x\n", "protocol", "si") == "title A # b\nprotocol si\n\nr1(x\n");
  CHECK(withSetting("r1(x)\r\n Protocol  2pl strict # why\r\n", "protocol", "si") ==
        "r1(x)\r\n Protocol  si # why\r\n");
  CHECK(withSetting("protocol\nprotocol a\nr1(x)", "protocol", "si") == "protocol si\nr1(x)");
  CHECK(withSetting("convention view wrong\nr1(x)", "view", "step") == "convention view step\nr1(x)");
  CHECK(withSetting("r1(x)\r\nconvention view step\r\nc1", "view", "") == "r1(x)\r\nc1");
  CHECK(withSetting("protocol si # why\nr1(x)", "protocol", "") == "# why\nr1(x)");
  CHECK_THROWS_AS(withSetting("r1(x)", "view", "sideways"), InputError);
  CHECK_THROWS_AS(withSetting("r1(x)", "colour", ""), InputError);
  CHECK_THROWS_AS(withSetting("r1(x)", "protocol", "si\nw1(x)"), InputError);
}
