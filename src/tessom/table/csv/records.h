// Lines split into fields, as RFC 4180 has it, but with padding and stray quotes allowed.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/search/byte_scan.h"
#include "tessom/table/texts.h"

namespace tessom {

inline constexpr char no_delimiter = '\0';
inline constexpr char runs_of_spaces = ' ';  // And of tabs.

inline constexpr std::size_t most_lines_of_preamble = 20'000;

// Whole lines of a file, and the number of the first.
struct Lines {
  std::string_view text;
  std::size_t first = 1;
};

struct OwnedLines {
  std::string text;
  std::size_t first = 1;

  Lines view() const { return {text, first}; }

  void append(Lines more) {
    if (text.empty()) first = more.first;
    text += more.text;
  }
};

// Without the first `count` lines.
Lines after(Lines lines, std::size_t count);

enum class Quoting : bool { none, csv };

struct Record {
  Texts fields;  // None on a blank line. At most one more than `most_columns`.
  Lines lines;

  std::size_t filled() const;
  std::string_view first_filled() const;
  bool starts_with_hash() const;
  bool is_comment() const;
};

class RecordReader {
 public:
  RecordReader(Lines lines, char delimiter, Quoting quoting = Quoting::csv)
      : delimiter_(delimiter), quoting_(quoting), rest_(lines) {}

  // Null when no whole record is left. The record is overwritten by the next call.
  Record* next();

  // What follows the last record returned. At the end it is a record whose quote is still open.
  Lines rest() const { return rest_; }

 private:
  bool ends_field(char c) const;
  std::size_t past_padding(std::size_t at) const;
  std::size_t unquote(std::size_t at, std::string_view& field);
  std::size_t take_field(std::size_t at);
  std::size_t take_plain_fields(std::size_t at);
  std::size_t split_fields();

  char delimiter_;
  Quoting quoting_;
  Lines rest_;
  Record record_;
  std::string unquoted_;
  PlainFields plain_;
  bool has_quoted_field_ = false;
};

// The first records, up to `most` besides blanks and comments. Blank ones in a row are given as
// one.
std::vector<Record> first_records(Lines lines, char delimiter, std::size_t most,
                                  Quoting quoting = Quoting::csv);

}  // namespace tessom
