#include "tessom/table/csv/records.h"

#include <algorithm>
#include <span>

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
std::size_t RecordReader::unquote(std::size_t at, std::string_view& field) {
  const std::string_view text = rest_.text;
  unquoted_.clear();
  has_quoted_field_ = true;
  for (auto mark = text.find('"', at); mark < text.size() - 1; mark = text.find('"', at)) {
    field = {&text[at], mark - at};
    const std::size_t end = past_padding(mark + 1);
    if (end == text.size() || ends_field(text[end])) {
      if (!unquoted_.empty()) field = unquoted_ += field;
      return end;
    }
    unquoted_.append(field).push_back('"');
    at = mark + (text[mark + 1] == '"' ? 2 : 1);
  }
  return text.size();
}

// Returns the place of the delimiter or line feed after the field, or the end of the text.
std::size_t RecordReader::take_field(std::size_t at) {
  const std::string_view text = rest_.text;
  const std::size_t start = past_padding(at);
  const bool is_quoted = quoting_ == Quoting::csv && text.substr(start).starts_with('"');
  std::string_view field;
  std::size_t end = is_quoted ? unquote(start + 1, field) : start;
  while (end < text.size() && !ends_field(text[end])) ++end;
  if (end == text.size()) return end;
  if (!is_quoted) field = {&text[start], end - start};
  if (is_quoted && delimiter_ == runs_of_spaces) {
    std::ranges::replace(unquoted_ = std::string(field), '\t', ' ');
    field = unquoted_;
  }
  const bool is_blank_line = at == 0 && text[end] == '\n';
  const bool is_field = end > start || (delimiter_ != runs_of_spaces && !is_blank_line);
  if (is_field && record_.fields.size() <= most_columns) {
    record_.fields.push_back(is_bare(field) ? field : stripped(field));
  }
  return end;
}

// The same for all the fields before the next quote, or for the next field if it has the quote.
std::size_t RecordReader::take_plain_fields(std::size_t at) {
  const std::string_view text = rest_.text.substr(at);
  if (delimiter_ == runs_of_spaces || text.starts_with('"')) return take_field(at);
  find_plain_fields(text, delimiter_, plain_);
  const bool may_be_blank_line =
      at == 0 && plain_.ends_line && plain_.count == 1 && (plain_.may_be_padded || text[0] == '\n');
  if (plain_.count == 0 || may_be_blank_line) return take_field(at);

  Texts& fields = record_.fields;
  const auto ends =
      std::span(plain_.ends).first(std::min(plain_.count, most_columns + 1 - fields.size()));
  const auto for_each_field = [&](const auto& visit) {
    for (std::size_t start = 0; const std::size_t end : ends) {
      visit(std::string_view(&text[start], end - start));
      start = end + 1;
    }
  };
  bool is_padded = false;
  if (plain_.may_be_padded) {
    for_each_field([&](std::string_view field) {
      if (!is_bare(field)) is_padded |= stripped(field).size() < field.size();
    });
  }
  if (is_padded) {
    for_each_field([&](std::string_view field) { fields.push_back(stripped(field)); });
  } else {
    fields.append_parts(text.data(), ends);
  }
  return at + plain_.ends[plain_.count - 1];
}

[[gnu::flatten]] Record* RecordReader::next() {
  record_.fields.clear();
  has_quoted_field_ = false;
  const std::string_view text = rest_.text;
  std::size_t end = 0;
  for (std::size_t at = 0;; at = end + 1) {
    end = take_plain_fields(at);
    if (end == text.size() || text[end] == '\n') break;
  }
  if (end == text.size()) return nullptr;
  record_.lines = {text.substr(0, end + 1), rest_.first};
  const bool has_line_break = has_quoted_field_ && text.find('\n') < end;
  const std::size_t lines = has_line_break ? summarise(record_.lines.text).line_feeds : 1;
  rest_ = {text.substr(end + 1), rest_.first + lines};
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
