#include "tessom/table/csv/records.h"

#include <algorithm>
#include <new>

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

RecordReader::RecordReader(Lines lines, char delimiter, Quoting quoting)
    : delimiter_(delimiter), rest_(lines) {
  csv_init(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  if (quoting == Quoting::none) csv_set_quote(&parser_, '\0');  // No text has that byte.
}

RecordReader::~RecordReader() {
  csv_free(&parser_);
}

// libcsv takes a byte at a time, which a line with no quotes and no padding does not need.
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

void RecordReader::feed(std::string_view line) {
  const auto on_field = [](void* text, std::size_t size, void* self) {
    auto& reader = *static_cast<RecordReader*>(self);
    if (!text && reader.delimiter_ == runs_of_spaces) return;
    if (reader.record_.fields.size() > most_columns) return;
    try {
      reader.record_.fields.push_back(stripped({static_cast<const char*>(text), size}));
    } catch (const std::bad_alloc&) {  // It must not pass through C.
      reader.out_of_memory_ = true;
    }
  };
  const auto on_end = [](int /*terminator*/, void* self) {
    static_cast<RecordReader*>(self)->record_ended_ = true;
  };
  std::string spaced;
  if (delimiter_ == runs_of_spaces && line.find('\t') != std::string_view::npos) {
    spaced = line;
    std::ranges::replace(spaced, '\t', ' ');
    line = spaced;
  }
  // libcsv grows its buffer by a fixed step, which would make a long field quadratic.
  csv_set_blk_size(&parser_, std::max(csv_get_buffer_size(&parser_), line.size()));
  const std::size_t taken = csv_parse(&parser_, line.data(), line.size(), on_field, on_end, this);
  if (taken < line.size() || out_of_memory_) throw std::bad_alloc();
}

Record* RecordReader::next() {
  record_.fields.clear();
  record_ended_ = false;
  std::size_t end = 0;
  std::size_t lines = 0;
  for (; !record_ended_; ++lines) {
    const std::size_t feed_at = rest_.text.find('\n', end);
    if (feed_at == std::string_view::npos) return nullptr;
    record_ended_ = end == 0 && split_plain(rest_.text.substr(0, feed_at));
    if (!record_ended_) feed(rest_.text.substr(end, feed_at + 1 - end));
    end = feed_at + 1;
  }
  record_.lines = {rest_.text.substr(0, end), rest_.first};
  rest_ = {rest_.text.substr(end), rest_.first + lines};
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
