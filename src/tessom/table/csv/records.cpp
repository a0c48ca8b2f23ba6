#include "tessom/table/csv/records.h"

#include <algorithm>

#include "tessom/core/text.h"
#include "tessom/table/cell.h"
#include "tessom/table/table.h"

namespace tessom {

Lines after(Lines lines, std::size_t count) {
  for (; count > 0 && !lines.text.empty(); --count) {
    lines = {lines.text.substr(lines.text.find('\n') + 1), lines.first + 1};
  }
  return lines;
}

std::size_t Record::filled() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) count += fields[i].empty() ? 0 : 1;
  return count;
}

std::string_view Record::first_filled() const {
  std::size_t i = 0;
  while (i < fields.size() && fields[i].empty()) ++i;
  return fields[i];
}

bool Record::starts_with_hash() const {
  return trimmed(lines.text).starts_with('#');
}

// Not a row or a header that starts with #ff0000, # 1, #N/A, or a column named #.
bool Record::is_comment() const {
  if (!starts_with_hash() || read_cell(fields[0]).spelling != Spelling::word) return false;
  if (fields.size() == 1) return true;
  const std::string_view rest =
      trimmed(fields[0].substr(std::min<std::size_t>(fields[0].size(), 1)));
  const char after_first =
      trimmed(lines.text)[std::min(fields[0].size(), trimmed(lines.text).size() - 1)];
  if (after_first == ' ') return rest.empty() || !read_cell(fields[1]).is_number();
  return fields[0].find(' ') != std::string_view::npos && !read_cell(rest).is_number();
}

bool RecordReader::ends_field(char c) const {
  return c == delimiter_ || c == '\n' || (c == '\t' && delimiter_ == runs_of_spaces);
}

std::size_t RecordReader::past_padding(std::size_t at) const {
  const std::string_view text = rest_.text;
  while (at < text.size() && (text[at] == ' ' || text[at] == '\t') && !ends_field(text[at])) ++at;
  return at;
}

// Reads a field from just after its opening quote. Returns where it ends, or the end of the text if
// the quote is still open. A quote closes it only if the field could end there.
std::size_t RecordReader::unquote(std::size_t at) {
  const std::string_view text = rest_.text;
  unquoted_.clear();
  for (auto mark = text.find('"', at); mark < text.size() - 1; mark = text.find('"', at)) {
    unquoted_ += text.substr(at, mark - at);
    const std::size_t end = past_padding(mark + 1);
    if (end == text.size() || ends_field(text[end])) return end;
    unquoted_ += '"';
    at = mark + (text[mark + 1] == '"' ? 2 : 1);
  }
  return text.size();
}

// A line with no quotes and no padding needs no look at each field.
[[gnu::flatten]] bool RecordReader::split_plain(std::string_view line) {
  const bool is_long = line.size() > 16 * most_columns;  // It may have too many fields to keep.
  if (delimiter_ == runs_of_spaces || line.empty() || is_long ||
      line.find('"') != std::string_view::npos) {
    return false;
  }
  Texts& fields = record_.fields;
  fields.assign_split(line, delimiter_);
  unsigned char may_be_padded = 0;
  for (const char delimiter = delimiter_; const char c : line) {
    may_be_padded |= static_cast<signed char>(c == delimiter ? '0' : c) <= ' ' ? 1U : 0U;
  }
  bool is_plain = fields.size() <= most_columns;
  for (std::size_t i = 0; may_be_padded != 0 && is_plain && i < fields.size(); ++i) {
    is_plain = stripped(fields[i]).size() == fields[i].size();
  }
  if (!is_plain) fields.clear();
  return is_plain;
}

// Returns the place of the record's line feed, or the end of the text if the record is not whole.
std::size_t RecordReader::split_fields() {
  const std::string_view text = rest_.text;
  for (std::size_t end = 0;; ++end) {
    const bool is_first = end == 0;
    const std::size_t start = past_padding(end);
    const bool is_quoted = quoting_ == Quoting::csv && text.substr(start).starts_with('"');
    end = is_quoted ? unquote(start + 1) : start;
    while (end < text.size() && !ends_field(text[end])) ++end;
    if (end == text.size()) return end;
    if (is_quoted && delimiter_ == runs_of_spaces) std::ranges::replace(unquoted_, '\t', ' ');
    const bool is_last = text[end] == '\n';
    const bool is_field = end > start || (delimiter_ != runs_of_spaces && !(is_first && is_last));
    if (is_field && record_.fields.size() <= most_columns) {
      record_.fields.push_back(stripped(is_quoted ? unquoted_ : text.substr(start, end - start)));
    }
    if (is_last) return end;
  }
}

Record* RecordReader::next() {
  record_.fields.clear();
  std::size_t end = rest_.text.find('\n');
  if (end == std::string_view::npos) return nullptr;
  const bool is_plain = split_plain(rest_.text.substr(0, end));
  if (!is_plain) end = split_fields();
  if (end == rest_.text.size()) return nullptr;
  record_.lines = {rest_.text.substr(0, end + 1), rest_.first};
  const auto lines = is_plain ? 1 : std::ranges::count(record_.lines.text, '\n');
  rest_ = {rest_.text.substr(end + 1), rest_.first + static_cast<std::size_t>(lines)};
  return &record_;
}

std::vector<Record> first_records(Lines lines, char delimiter, std::size_t most, Quoting quoting) {
  std::vector<Record> records;
  RecordReader reader(lines, delimiter, quoting);
  bool follows_blank = false;
  for (const Record* record = reader.next();
       record && most > 0 && records.size() < most_lines_of_preamble; record = reader.next()) {
    const bool is_blank = record->filled() == 0;
    if (!is_blank || !follows_blank) records.push_back(*record);
    most -= is_blank || record->is_comment() ? 0 : 1;
    follows_blank = is_blank;
  }
  return records;
}

}  // namespace tessom
