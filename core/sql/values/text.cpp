#include "sql/values/text.hpp"

#include <algorithm>
#include <utility>

#include "model/characters.hpp"
#include "sql/values/decimal.hpp"

namespace serialab::sql::values {
namespace {

/// ASCII as Unicode's collation orders it. A folded text has each character's place in here, from 1.
constexpr std::string_view unicodeOrder =
    "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr char foldedSpace = unicodeOrder.find(' ') + 1;

/// The letters from U+00C0 and from U+1E00 without their accents. A digit stands for a pair, and a dot for none.
constexpr std::string_view baseLetters =
    "AAAAAA0CEEEEIIIIDNOOOOO.OUUUUY.1AAAAAA0CEEEEIIIIDNOOOOO.OUUUUY.Y"
    "AAAAAACCCCCCCCDDDDEEEEEEEEEEGGGGGGGGHHHHIIIIIIIII.22JJKK.LLLLLLL"
    "LLLNNNNNN...OOOOOO33RRRRRRSSSSSSSSTTTT..UUUUUUUUUUUUWWYYYZZZZZZS"
    "................................OO.............UU..............."
    "....444555666AAIIOOUUUUUUUUUU.AAAA00..GGKKOOOO..J444GG..NNAA00OO"
    "AAAAEEEEIIIIOOOORRRRUUUUSSTT..HH......AAEEOOOOOOOOYY";
constexpr std::string_view moreBaseLetters =
    "AABBBBBBCCDDDDDDDDDDEEEEEEEEEEFFGGHHHHHHHHHHIIIIKKKKKKLLLLLLLLMM"
    "MMMMNNNNNNNNOOOOOOOOPPPPRRRRRRRRSSSSSSSSSSTTTTTTTTUUUUUUUUUUVVVV"
    "WWWWWWWWWWXXXXYYZZZZZZHTWY.S..1.AAAAAAAAAAAAAAAAAAAAAAAAEEEEEEEE"
    "EEEEEEEEIIIIOOOOOOOOOOOOOOOOOOOOOOOOUUUUUUUUUUUUUUYYYYYYYY";
constexpr std::string_view letterPairs = "AESSIJOEDZLJNJ";

char baseLetterOf(char32_t code) {
  if (code - 0xC0 < baseLetters.size()) return baseLetters[code - 0xC0];
  return code - 0x1E00 < moreBaseLetters.size() ? moreBaseLetters[code - 0x1E00] : '.';
}

std::string_view takeCharacter(std::string_view& text) {
  const std::string_view character = firstCharacters(text, 1);
  text.remove_prefix(character.size());
  return character;
}

/// The code of a character of up to three bytes, and else 0.
char32_t shortCode(std::string_view character) {
  if (character.size() == 3) return (character[0] & 0x0F) << 12 | (character[1] & 0x3F) << 6 | (character[2] & 0x3F);
  if (character.size() == 2) return (character[0] & 0x1F) << 6 | (character[1] & 0x3F);
  return character.size() == 1 ? character[0] & 0x7F : 0;
}

/// For the Latin, Greek and Cyrillic alphabets.
char32_t codeInCase(char32_t code, bool upper) {
  struct Capitals {
    uint16_t first, last;
    int16_t toSmall;
  };
  static constexpr Capitals ranges[] = {
      {'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},     {0x100, 0x12E, 1},  {0x132, 0x136, 1},
      {0x139, 0x147, 1},  {0x14A, 0x176, 1},  {0x178, 0x178, -121}, {0x179, 0x17D, 1},  {0x386, 0x386, 38},
      {0x388, 0x38A, 37}, {0x38C, 0x38C, 64}, {0x38E, 0x38F, 63},   {0x391, 0x3A1, 32}, {0x3A3, 0x3AB, 32},
      {0x400, 0x40F, 80}, {0x410, 0x42F, 32}, {0x490, 0x4BE, 1},    {0x1A0, 0x1A4, 1},  {0x1AF, 0x1AF, 1},
      {0x1CD, 0x1DB, 1},  {0x1DE, 0x1EE, 1},  {0x1F8, 0x21E, 1},    {0x222, 0x232, 1},  {0x1E00, 0x1E94, 1},
      {0x1EA0, 0x1EF8, 1}};
  if (upper && code == U'ς') return U'Σ';
  for (const auto [first, last, toSmall] : ranges) {
    const char32_t capital = upper ? code - toSmall : code;
    if (capital < first || capital > last || (toSmall == 1 && (capital - first) % 2 == 1)) continue;
    return upper ? capital : capital + toSmall;
  }
  return code;
}

std::string foldedText(std::string_view text) {
  std::string key;
  const auto add = [&](char ascii) { key += static_cast<char>(unicodeOrder.find(ascii) + 1); };
  const std::string capitals = inCase(text, true, Dialect::MySql);
  for (std::string_view rest = capitals; !rest.empty();) {
    const std::string_view character = takeCharacter(rest);
    const char32_t code = shortCode(character);
    const char base = baseLetterOf(code);
    if (character.size() == 1) {
      if (unicodeOrder.find(character) != std::string_view::npos) add(character[0]);
    } else if (base >= 'A') {
      add(base);
    } else if (base != '.') {
      for (const char letter : letterPairs.substr(2 * (base - '0'), 2)) add(letter);
    } else if (code < 0x300 || code > 0x362) {  // Those are accents on their own.
      // Symbols come before digits and letters.
      const bool isSymbol =
          (code > 0 && code < 0x100 && code != U'Þ') || character[0] == '\xE2' || character.starts_with("\xF0\x9F");
      if (isSymbol) add('$');
      constexpr std::string_view accented = "ΆΈΉΊΌΎΏΪΫΐΰЀЁЃЇЌЍЎҐ";
      constexpr std::string_view plain = "ΑΕΗΙΟΥΩΙΥΙΥЕЕГІКИУГ";
      const size_t at = accented.find(character);
      key += at == std::string_view::npos ? character : plain.substr(at, 2);
    }
  }
  return key;
}

std::string_view foldedOf(const Text& text) {
  if (text.folded.empty()) text.folded = foldedText(text.bytes);
  return text.folded;
}

bool foldAlike(std::string_view a, std::string_view b) {
  if (a.size() > 1 || b.size() > 1) return foldedText(a) == foldedText(b);
  const char small = a[0] | ' ';
  return small >= 'a' && small <= 'z' && small == (b[0] | ' ');
}

}  // namespace

bool Scanner::take(char wanted) {
  if (!rest.starts_with(wanted)) return false;
  rest.remove_prefix(1);
  return true;
}

std::string_view Scanner::takeAny(std::string_view characters) {
  const std::string_view taken = rest.substr(0, rest.find_first_not_of(characters));
  rest.remove_prefix(taken.size());
  return taken;
}

std::optional<int64_t> Scanner::number(size_t longest) {
  const std::string_view taken = digits();
  if (taken.empty() || taken.size() > longest) return std::nullopt;
  int64_t value = 0;
  for (const char digit : taken) value = value * 10 + (digit - '0');
  return value;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\n\v\f\r";
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  return text.empty() ? text : text.substr(text.find_first_not_of(blanks));
}

std::string_view withoutPadding(std::string_view text) { return text.substr(0, text.find_last_not_of(' ') + 1); }

size_t characterCount(std::string_view text) { return std::ranges::count_if(text, startsCharacter); }

std::string_view firstCharacters(std::string_view text, int64_t count) {
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count) {
    for (++end; end < text.size() && !startsCharacter(text[end]);) ++end;
  }
  return text.substr(0, end);
}

std::string inCase(std::string_view text, bool upper, Dialect dialect) {
  std::string changed;
  while (!text.empty()) {
    const std::string_view character = takeCharacter(text);
    const char32_t code = codeInCase(shortCode(character), upper);
    if (code == shortCode(character) || (code >= 0x80 && dialect == Dialect::Postgres)) {
      changed += character;
    } else if (code < 0x80) {
      changed += static_cast<char>(code);
    } else if (code >= 0x800) {
      changed.append(character.substr(0, 2)) += static_cast<char>(0x80 | (code & 0x3F));
    } else {
      changed += {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
    }
  }
  return changed;
}

std::weak_ordering compareTexts(const Text& a, const Text& b, Collation collation) {
  if (&a == &b) return std::weak_ordering::equivalent;
  if (collation.labels != nullptr) {
    if (const auto order = placeOf(a, collation) <=> placeOf(b, collation); std::is_neq(order)) return order;
  }
  const auto keyOf = [&](const Text& text) {
    const std::string_view key = collation.folds ? foldedOf(text) : text.bytes;
    return collation.pads ? key.substr(0, key.find_last_not_of(collation.folds ? foldedSpace : ' ') + 1) : key;
  };
  const std::string_view x = keyOf(a);
  const std::string_view y = keyOf(b);
  if (collation.isGeneral) {
    const auto [inX, inY] = std::ranges::mismatch(x, y);
    const auto code = [](uint8_t place) -> uint8_t {
      return place - 1U < unicodeOrder.size() ? unicodeOrder[place - 1] : place;
    };
    if (inX != x.end() && inY != y.end()) return code(*inX) <=> code(*inY);
  }
  return x <=> y;
}

size_t placeOf(const Text& text, Collation collation) {
  const Labels& labels = *std::exchange(collation.labels, nullptr);
  auto found = std::ranges::find(labels, &text);
  if (found == labels.end()) {
    found = std::ranges::find_if(labels,
                                 [&](const Text* label) { return std::is_eq(compareTexts(*label, text, collation)); });
  }
  return found - labels.begin();
}

void checkCharacters(std::string_view text, Collation collation) {
  while (collation.widest < 4 && !text.empty()) {
    const std::string character(takeCharacter(text));
    if (character.size() <= collation.widest) continue;
    notSimulated("The character " + character + " in " + (collation.widest == 1 ? "latin1 or ascii" : "utf8mb3"),
                 "Use the character set utf8mb4.");
  }
}

bool matchesLike(std::string_view text, std::string_view pattern, std::string_view escape, bool folds,
                 Dialect dialect) {
  // Only the last % ever has to take more, since it can take whatever an earlier one could.
  std::optional<std::string_view> afterPercent;
  std::string_view untaken;
  for (size_t stepsLeft = 100'000 + 16 * text.size(); !text.empty(); --stepsLeft) {
    if (stepsLeft == 0) notSimulated("A LIKE whose pattern nearly matches in so many places");
    if (!pattern.empty()) {
      std::string_view wanted = takeCharacter(pattern);
      const bool isEscaped = wanted == escape;
      if (isEscaped && !pattern.empty()) {
        wanted = takeCharacter(pattern);
      } else if (isEscaped && dialect == Dialect::Postgres) {
        throw ServerError{"22025", 0, "LIKE pattern must not end with escape character"};
      }
      if (!isEscaped && wanted == "%") {
        afterPercent = pattern;
        untaken = text;
        continue;
      }
      const std::string_view found = takeCharacter(text);
      if (found == wanted || (!isEscaped && wanted == "_") || (folds && foldAlike(found, wanted))) continue;
    }
    if (!afterPercent) return false;
    takeCharacter(untaken);
    text = untaken;
    pattern = *afterPercent;
  }
  return pattern.empty() || (escape != "%" && pattern.find_first_not_of('%') == std::string_view::npos);
}

}  // namespace serialab::sql::values

const serialab::sql::Text& serialab::sql::Texts::intern(std::string_view bytes) {
  if (const auto known = byBytes_.find(bytes); known != byBytes_.end()) return *known->second;
  if (size_ + bytes.size() > 100'000'000) values::notSimulated("A script whose texts come to more than 100 MB in all");
  size_ += bytes.size();
  texts_.push_back({std::string(bytes), static_cast<uint32_t>(texts_.size())});
  byBytes_.emplace(texts_.back().bytes, &texts_.back());
  return texts_.back();
}
