// Converts a value to another type: for a cast, for a column, or because an operator needs it.
#include <fmt/format.h>

#include "model/characters.hpp"
#include "sql/values/operations.hpp"

namespace serialab::sql::values {
namespace {

Wide largestOf(const Type& integer) { return (Wide{1} << (8 * integer.bytes - !integer.isUnsigned)) - 1; }
Wide smallestOf(const Type& integer) { return integer.isUnsigned ? 0 : -largestOf(integer) - 1; }

/// With the places that the type keeps of a second. PostgreSQL counts from 2000, and rounds a half away from then.
Datum momentOfType(int64_t micros, const Type& type, Dialect dialect) {
  constexpr int64_t startOf2000 = 946'684'800 * microsPerSecond;
  if (type.kind == Kind::Date) return momentAt(Kind::Date, micros);
  const int64_t origin = dialect == Dialect::Postgres ? startOf2000 : -100 * startOf2000;
  const int dropped = 6 - type.scale.value_or(6);
  return momentAt(Kind::Timestamp, origin + digitsAt(Datum::integer(micros - origin), -dropped) * powerOfTen(dropped));
}

struct Conversion {
  const Datum& value;
  const Type& from;
  const Type& to;
  Form form;
  Environment& environment;
  std::string_view column;

  bool isText() const { return value.kind == Kind::Text; }
  std::string text() const { return clientText(value, from, environment.dialect); }
  Wide nearestWhole(const Datum& number) const {
    const Wide whole = digitsAt(number, 0);
    if (from.variety != Variety::Floating || whole % 2 == 0) return whole;
    // In floating point, a half goes to the even side.
    const bool isHalf = number.scale == 1 && magnitude(digitsOf(number)) % 10 == 5;
    return isHalf ? digitsAt(number, 0, Rounding::TowardZero) : whole;
  }
  bool keepsLimits() const { return form == Form::Cast || form == Form::Store; }
};

struct PostgresConversion : Conversion {
  [[noreturn]] void invalid(std::string_view sqlstate = "22P02") const {
    const std::string_view name = to.kind == Kind::Timestamp && !to.hasZone ? "timestamp" : typeName(to);
    throw ServerError{sqlstate, 0, fmt::format("invalid input syntax for type {}: \"{}\"", name, text())};
  }

  Datum number() const {
    if (!isText()) return value;
    const std::string written = inCase(trimmed(text()), false);
    const LeadingNumber read = leadingNumber(written);
    if (read.isAll && (to.kind == Kind::Decimal || read.number->kind == Kind::Integer)) return *read.number;
    Scanner in{written};
    in.takeSign();
    const bool isSpecial = to.kind == Kind::Decimal && (in.rest == "nan" || in.rest == "inf" || in.rest == "infinity");
    const bool hasBase = in.take('0') && in.takeAny("xob").size() == 1;
    if (isSpecial || hasBase || (read.number && written.find('_') != std::string::npos)) {
      notSimulated(fmt::format("The number '{}'", text()), "Write it in plain digits.");
    }
    invalid();
  }

  Datum toInteger() const {
    const Wide whole = nearestWhole(number());
    if (fits(whole, to)) return wideInteger(whole);
    if (!isText()) integerOutOfRange(to);
    throw ServerError{"22003", 0, fmt::format("value \"{}\" is out of range for type {}", text(), typeName(to))};
  }

  Datum toDecimal() const {
    Datum exact = number();
    if (from.variety == Variety::Floating && digitCount(digitsOf(exact)) > 15) {
      // PostgreSQL keeps 15 digits of a double.
      const int scale = exact.scale + 15 - digitCount(digitsOf(exact));
      exact = shortestDecimal(doubleOf(decimal(digitsAt(exact, scale), scale)));
    }
    if (to.variety == Variety::Floating) return shortestDecimal(doubleOf(exact));
    if (!keepsLimits() || !to.length) return decimal(digitsOf(exact), exact.scale);
    const Wide digits = digitsAt(exact, *to.scale);
    if (std::cmp_greater(digitCount(digits), *to.length)) throw ServerError{"22003", 0, "numeric field overflow"};
    return decimal(digits, *to.scale);
  }

  Datum toBoolean() const {
    if (!isText()) return truth(value.low != 0, Dialect::Postgres);
    const std::string word = inCase(trimmed(text()), false);
    bool meaning = true;
    for (const std::string_view known : {"true", "false", "yes", "no", "on", "off", "1", "0"}) {
      if (!word.empty() && word != "o" && known.starts_with(word)) return truth(meaning, Dialect::Postgres);
      meaning = !meaning;
    }
    invalid();
  }

  Datum toUuid() const {
    const std::string written = inCase(text(), false);
    Scanner in{written};
    const bool hasBraces = in.take('{');
    std::string uuid;
    for (int group = 0; group < 8; ++group) {
      if (group > 0) in.take('-');
      if (Scanner{in.rest}.takeAny("0123456789abcdef").size() < 4) invalid();
      if (group >= 2 && group <= 5) uuid += '-';
      uuid += in.rest.substr(0, 4);
      in.rest.remove_prefix(4);
    }
    if (in.rest != (hasBraces ? "}" : "")) invalid();
    return textDatum(uuid, environment);
  }

  Datum toText() const {
    if (to.variety == Variety::Uuid) return toUuid();
    if (to.variety == Variety::Enum && placeOf(*value.text, to.collation) == to.collation.labels->size()) {
      throw ServerError{"22P02", 0, fmt::format("invalid input value for enum {}: \"{}\"", typeName(to), text())};
    }
    std::string bytes = value.kind != Kind::Boolean ? text() : value.low != 0 ? "true" : "false";
    if (from.variety == Variety::Fixed && to.variety != Variety::Fixed) bytes.resize(withoutPadding(bytes).size());
    if (keepsLimits() && to.length) {
      const size_t kept = firstCharacters(bytes, *to.length).size();
      if (form == Form::Store && withoutPadding(bytes).size() > kept) {
        throw ServerError{"22001", 0, fmt::format("value too long for type {}({})", typeName(to), *to.length)};
      }
      bytes.resize(kept);
      if (to.variety == Variety::Fixed) bytes.append(*to.length - characterCount(bytes), ' ');
    }
    return textDatum(bytes, environment);
  }

  int64_t micros() const {
    if (!isText()) return microsOf(value);
    const WrittenMoment moment = readMoment(text(), Dialect::Postgres);
    if (moment.fault == WrittenMoment::Fault::Syntax) invalid("22007");
    if (moment.fault == WrittenMoment::Fault::Range) {
      throw ServerError{"22008", 0, fmt::format("date/time field value out of range: \"{}\"", text())};
    }
    if (to.kind == Kind::Date) return moment.midnight;
    return moment.micros - (to.hasZone ? moment.zone.value_or(0) : 0);
  }

  Datum run() const {
    const bool wouldRound = form == Form::Coerce && from.kind == Kind::Decimal && to.kind == Kind::Integer;
    if (wouldRound || !converts(from, to, form)) {
      if (form == Form::Compare) throw ServerError{"42883", 0, noSuchOperator(&to, "=", from)};
      if (form == Form::Coerce) {
        notSimulated(fmt::format("A variable of type {} in place of {}", typeName(from), typeName(to)), "Add a CAST.");
      }
      if (form == Form::Cast) {
        throw ServerError{"42846", 0, fmt::format("cannot cast type {} to {}", typeName(from), typeName(to))};
      }
      throw ServerError{"42804", 0,
                        fmt::format("column \"{}\" is of type {} but expression is of type {}", column, typeName(to),
                                    typeName(from))};
    }
    if (form == Form::Compare && !isText()) return value;
    switch (to.kind) {
      case Kind::Boolean:
        return toBoolean();
      case Kind::Integer:
        return toInteger();
      case Kind::Decimal:
        return toDecimal();
      case Kind::Text:
        return toText();
      case Kind::Interval:
        return isText() ? readInterval(text()) : value;
      default:
        return momentOfType(micros(), keepsLimits() ? to : Type{to.kind}, Dialect::Postgres);
    }
  }
};

struct MySqlConversion : Conversion {
  void warnOfColumn(std::string_view sqlstate, uint32_t code, std::string_view what) const {
    warn(environment, sqlstate, code, fmt::format("{} for column '{}' at row {}", what, column, environment.rowNumber));
  }
  void warnOfRange() const { warnOfColumn("22003", 1264, "Out of range value"); }

  Datum number() const {
    if (!isText() || !keepsLimits()) return asNumber(value, environment);
    const bool isInteger = to.kind == Kind::Integer;
    const std::string written = text();
    const size_t end = form == Form::Cast && isInteger ? written.find_first_of(".eE") : std::string::npos;
    const LeadingNumber read = leadingNumber(written.substr(0, end));
    if (read.isAll && end == std::string::npos) return *read.number;
    if (form == Form::Cast) {
      warn(environment, "22007", 1292,
           fmt::format("Truncated incorrect {} value: '{}'", isInteger ? "INTEGER" : "DECIMAL", written));
    } else if (read.number && isInteger) {
      if (fits(digitsAt(*read.number, 0), to)) warnOfColumn("01000", 1265, "Data truncated");
    } else {
      warnOfColumn("HY000", 1366, fmt::format("Incorrect {} value: '{}'", isInteger ? "integer" : "decimal", written));
    }
    return read.number.value_or(Datum::integer(0));
  }

  Datum toInteger() const {
    const Datum exact = number();
    const Wide whole = nearestWhole(exact);
    const bool isBelowZero = form == Form::Store && to.isUnsigned && value.kind == Kind::Decimal && exact.high < 0;
    if (form == Form::Coerce || (fits(whole, to) && !isBelowZero)) return wideInteger(whole);
    if (form == Form::Store) {
      warnOfRange();
      return wideInteger(std::clamp(whole, smallestOf(to), largestOf(to)));
    }
    if (value.kind != Kind::Integer) notSimulated("A cast of a number that 64 bits cannot hold");
    return to.isUnsigned ? wideInteger(static_cast<uint64_t>(whole)) : Datum::integer(static_cast<int64_t>(whole));
  }

  Datum toDecimal() const {
    const Datum exact = number();
    if (to.variety == Variety::Floating) return shortestDecimal(doubleOf(exact));
    if (!keepsLimits()) {
      // The operands of COALESCE or the like all show as many places as any has.
      return decimalSum(exact, decimal(0, to.scale.value_or(0)));
    }
    Wide digits = digitsAt(exact, *to.scale);
    if (to.isUnsigned && exact.high < 0) {
      warnOfRange();
      digits = 0;
    } else if (std::cmp_greater(digitCount(digits), *to.length)) {
      warnOfRange();
      digits = (powerOfTen(*to.length) - 1) * (digits < 0 ? -1 : 1);
    }
    return decimal(digits, *to.scale);
  }

  /// A number counts the labels from 1, and so do digits that are no label.
  Datum toLabel() const {
    const Labels& labels = *to.collation.labels;
    const std::string written(withoutPadding(text()));
    size_t place = isText() ? placeOf(environment.texts.intern(written), to.collation) : labels.size();
    const LeadingNumber read = place == labels.size() ? leadingNumber(written) : LeadingNumber{};
    if (read.isAll) {
      const Wide number = digitsOf(*read.number);
      if (read.number->kind != Kind::Integer || (isText() && number == 0)) notSimulated("This number for an ENUM");
      if (number >= 1 && number <= labels.size()) place = number - 1;
    }
    if (place < labels.size()) return Datum::of(*labels[place]);
    warnOfColumn("01000", 1265, "Data truncated");
    notSimulated("The empty value that an ENUM takes in place of a wrong one");
  }

  Datum toText() const {
    if (form == Form::Store && to.variety == Variety::Enum) return toLabel();
    if (isText()) checkCharacters(value.text->bytes, to.collation);
    if (form == Form::Compare && isNumber(value.kind)) {
      notSimulated("Comparing text with a variable that holds a number", "Write CAST(@name AS CHAR).");
    }
    std::string bytes = form == Form::Store && value.hidden > 0 ? numberText(value) : text();
    if (keepsLimits() && to.length) {
      size_t kept = firstCharacters(bytes, *to.length).size();
      if (to.variety == Variety::Large && kept > *to.length) {
        for (kept = *to.length; !startsCharacter(bytes[kept]);) --kept;
      }
      if (form == Form::Cast && bytes.size() > kept) {
        warn(environment, "22007", 1292, fmt::format("Truncated incorrect CHAR({}) value: '{}'", *to.length, bytes));
      } else if (withoutPadding(bytes).size() > kept) {
        warnOfColumn("22001", 1406, "Data too long");
      }
      bytes.resize(kept);
    }
    return textDatum(form == Form::Store && to.variety == Variety::Fixed ? withoutPadding(bytes) : bytes, environment);
  }

  Datum notAMoment() const {
    const bool isDate = to.kind == Kind::Date;
    if (form == Form::Compare && !environment.isStrict) {
      throw ServerError{"HY000", 1525,
                        fmt::format("Incorrect {} value: '{}'",
                                    isDate       ? "DATE"
                                    : to.hasZone ? "TIMESTAMP"
                                                 : "DATETIME",
                                    text())};
    }
    if (form == Form::Compare) {
      warn(environment, "22007", 1292,
           fmt::format("Truncated incorrect {} value: '{}'", isDate ? "date" : "datetime", text()));
    }
    const std::string what =
        fmt::format("Incorrect {} value: '{}'", isDate && !column.empty() ? "date" : "datetime", text());
    column.empty() ? warn(environment, "22007", 1292, what) : warnOfColumn("22007", 1292, what);
    if (form == Form::Store) notSimulated("The date 0000-00-00");
    return {};
  }

  Datum toMoment() const {
    WrittenMoment moment{.hasTime = value.kind == Kind::Timestamp};
    if (isMoment(value.kind)) {
      moment.micros = microsOf(value);
    } else {
      moment = readMoment(text(), Dialect::MySql);
      if (moment.fault != WrittenMoment::Fault::None) return notAMoment();
      if (moment.endsWithZ && environment.isStrict) return notAMoment();
      moment.micros -= moment.zone.value_or(0);
    }
    if (!keepsLimits()) return momentAt(moment.hasTime || to.scale ? Kind::Timestamp : Kind::Date, moment.micros);
    if (to.kind == Kind::Date && form == Form::Store) moment.micros += microsPerSecond / 2;
    const Datum result = momentOfType(moment.micros, to, Dialect::MySql);
    const bool isIn32Bits = result.low >= microsPerSecond && result.low / microsPerSecond <= INT32_MAX;
    return to.hasZone && !isIn32Bits ? notAMoment() : result;
  }

  Datum run() const {
    if (isMoment(to.kind)) return toMoment();
    if (to.kind == Kind::Text) return toText();
    if (form == Form::Compare) return asNumber(value, environment);
    return to.kind == Kind::Integer ? toInteger() : toDecimal();
  }
};

}  // namespace

void warn(const Environment& environment, std::string_view sqlstate, uint32_t code, std::string message) {
  if (environment.isStrict) throw ServerError{sqlstate, code, std::move(message)};
}

bool fits(Wide number, const Type& integer) { return number >= smallestOf(integer) && number <= largestOf(integer); }

void integerOutOfRange(const Type& integer) {
  throw ServerError{"22003", 0, fmt::format("{} out of range", typeName(integer))};
}

bool converts(const Type& from, const Type& to, Form form) {
  if (from.kind == Kind::Null || from.variety == Variety::Literal) return true;
  // These are refused later, and the server may well take them.
  if (from.variety == Variety::Opaque || to.variety == Variety::Opaque) return true;
  if ((isNumber(from.kind) && isNumber(to.kind)) || (isMoment(from.kind) && isMoment(to.kind))) return true;
  if (from.kind == to.kind && isString(from) == isString(to) && from.name == to.name) return true;
  if (form != Form::Cast) return form == Form::Store && isString(to);
  const auto isInt = [](const Type& type) { return type.kind == Kind::Integer && type.bytes == 4; };
  return isString(from) || isString(to) || (isInt(from) && to.kind == Kind::Boolean) ||
         (from.kind == Kind::Boolean && isInt(to));
}

Datum convert(const Datum& value, const Type& from, const Type& to, Form form, Environment& environment,
              std::string_view column) {
  if (value.kind == Kind::Integer && to.kind == Kind::Integer && (form == Form::Compare || fits(digitsOf(value), to))) {
    return value;
  }
  const Type actual = typeOf(value, from, environment.dialect);
  if (to.variety == Variety::Opaque) return textDatum(opaqueText(value, actual, to, environment.dialect), environment);
  const Conversion conversion{value, actual, to, form, environment, column};
  return isMySql(environment) ? MySqlConversion{conversion}.run() : PostgresConversion{conversion}.run();
}

Datum asNumber(const Datum& value, Environment& environment) {
  if (isNumber(value.kind)) return value;
  if (value.kind != Kind::Text) notSimulated("Using a date as a number", "Use DATE_ADD() or DATEDIFF().");
  const LeadingNumber read = leadingNumber(value.text->bytes);
  if (!read.isAll && !trimmed(value.text->bytes).empty()) {
    warn(environment, "22007", 1292, fmt::format("Truncated incorrect DOUBLE value: '{}'", value.text->bytes));
  }
  return read.number.value_or(Datum::integer(0));
}

}  // namespace serialab::sql::values
