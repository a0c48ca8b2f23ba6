#include "tessom/table/date_format.h"

#include <algorithm>
#include <initializer_list>

namespace tessom {
namespace {

// Each call takes something off the front of the text, or returns false.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) { date_.rest = text; }

  const DateParts& date() const { return date_; }

  bool take_letter(char letter) {
    if (letter == ' ') return skip_spaces();
    return date_.rest.starts_with(letter) && skip(1);
  }

  bool take_field(char field) {
    int place = 0;
    switch (field) {
      case 'Y':
        return take_number(0, 9999, date_.year);
      case 'm':
        return take_number(1, 12, date_.month);
      case 'd':
        return take_number(1, 31, date_.day);
      case 'H':
        return take_number(0, 23, date_.hour);
      case 'I':
        return take_number(1, 12, date_.hour);
      case 'M':
        return take_number(0, 59, date_.minute);
      case 'S':
        return take_number(0, 61, date_.second);
      case 'p':
        if (!take_name({"am", "pm"}, place)) return false;
        date_.hour = date_.hour % 12 + 12 * (place - 1);
        return true;
      case 'a':
        return take_name(
            {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}, place);
      case 'b':
        return take_name({"january", "february", "march", "april", "may", "june", "july", "august",
                          "september", "october", "november", "december"},
                         date_.month);
      default:
        return field == 'z' && take_zone();
    }
  }

 private:
  bool skip(std::size_t count) {
    date_.rest.remove_prefix(std::min(count, date_.rest.size()));
    return true;
  }
  bool skip_spaces() { return skip(date_.rest.find_first_not_of(" \t\n\v\f\r")); }
  bool has_digit_at(std::size_t place) const {
    return place < date_.rest.size() && date_.rest[place] >= '0' && date_.rest[place] <= '9';
  }

  // It stops before a digit that could only make the number too large, so 20240131 needs no marks.
  bool take_number(int least, int most, int& number) {
    skip_spaces();
    if (!has_digit_at(0)) return false;
    number = 0;
    for (int room = most; room > 0 && has_digit_at(0) && 10 * number <= most; room /= 10) {
      number = 10 * number + (date_.rest[0] - '0');
      skip(1);
    }
    return number >= least && number <= most;
  }

  // A name in any case, whole or as its first three letters. Places count from 1.
  bool take_name(std::initializer_list<std::string_view> names, int& place) {
    const auto take = [&](std::string_view name) {
      const auto is_same = [](char given, char lower) { return (given | ' ') == lower; };
      return std::ranges::equal(date_.rest.substr(0, name.size()), name, is_same) &&
             skip(name.size());
    };
    place = 1;
    for (const std::string_view name : names) {
      if (take(name) || take(name.substr(0, 3))) return true;
      ++place;
    }
    return false;
  }

  // Z, +02, +0230 or -02:30.
  bool take_zone() {
    skip_spaces();
    if (take_letter('Z')) return true;
    const int sign = date_.rest.starts_with('-') ? -1 : 1;
    if (!take_letter('+') && !take_letter('-')) return false;
    int hours = 0;
    int minutes = 0;
    if (!has_digit_at(0) || !has_digit_at(1) || !take_number(0, 99, hours)) return false;
    if (has_digit_at(1)) take_letter(':');
    if (has_digit_at(0) && !(has_digit_at(1) && take_number(0, 99, minutes))) return false;
    date_.zone_minutes = sign * (60 * hours + minutes);
    return minutes < 60;
  }

  DateParts date_;
};

}  // namespace

std::optional<DateParts> parse_date(std::string_view text, std::string_view format) {
  DateScanner scanner(text);
  for (std::size_t i = 0; i < format.size(); ++i) {
    const bool fits =
        format[i] == '%' ? scanner.take_field(format[++i]) : scanner.take_letter(format[i]);
    if (!fits) return std::nullopt;
  }
  return scanner.date();
}

}  // namespace tessom
