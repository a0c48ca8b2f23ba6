// Which character parts the fields: the one that gives even rows and the most numbers.
#include <algorithm>
#include <array>
#include <map>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/cell.h"
#include "tessom/table/csv/layout.h"

namespace tessom {
namespace {

struct DialectCandidate {
  char delimiter;
  std::string_view name;
  double prior;  // Spaces are common in text, and any file can be read as one column.
};

// The earlier wins a tie: commas in a file of semicolons are decimal, but not the other way round.
constexpr std::array<DialectCandidate, 6> candidates = {{{'\t', "tab", 1},
                                                         {';', "semicolon", 1},
                                                         {'|', "bar", 1},
                                                         {',', "comma", 0.97},
                                                         {runs_of_spaces, "space", 0.6},
                                                         {no_delimiter, "none", 0.52}}};

constexpr std::size_t records_for_delimiter = 200;

std::size_t bytes_of_numbers(const Record& record) {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    if (read_cell(record.fields[i]).is_number()) bytes += record.fields[i].size();
  }
  return bytes;
}

// A header that splits where the rows do not, or the reverse, speaks against the delimiter.
bool header_disagrees(const std::vector<Record>& records, std::size_t width) {
  const auto first = std::ranges::find_if(records, [&](const Record& record) {
    return record.fields.size() == width && (width > 1 || bytes_of_numbers(record) > 0);
  });
  if (first == records.begin() || first == records.end()) return false;
  const Record& above = *(first - 1);
  if (width == 1) return above.lines.text.find_first_of("\t;|,") != std::string_view::npos;
  return above.fields.size() < std::max<std::size_t>(width - 1, 2) &&
         bytes_of_numbers(above) == 0 && bytes_of_numbers(*first) > 0;
}

double merit(Lines head, char delimiter) {
  std::vector<Record> records = first_records(head, delimiter, records_for_delimiter);
  std::erase_if(records, [](const Record& r) { return r.filled() == 0 || r.is_comment(); });
  std::map<std::size_t, double> rows_by_width;
  double split_rows = 0;
  for (const Record& record : records) {
    if (record.fields.size() == 1 && delimiter != no_delimiter) continue;
    ++rows_by_width[record.fields.size()];
    ++split_rows;
  }
  if (rows_by_width.empty()) return 0;
  const auto usual = std::max_element(rows_by_width.rbegin(), rows_by_width.rend(),
                                      [](auto& a, auto& b) { return a.second < b.second; });

  double numeric_bytes = 0;
  double bytes = 0;
  for (const Record& record : records) {
    if (record.fields.size() != usual->first) continue;
    numeric_bytes += static_cast<double>(bytes_of_numbers(record));
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      bytes += static_cast<double>(record.fields[i].size());
    }
  }
  const double evenness = (usual->second + split_rows) / (2 * static_cast<double>(records.size()));
  return evenness * (0.1 + numeric_bytes / bytes) *
         (header_disagrees(records, usual->first) ? 0.4 : 1);
}

}  // namespace

char guess_delimiter(Lines head) {
  char best = no_delimiter;
  double best_merit = 0;
  for (const DialectCandidate& candidate : candidates) {
    const bool occurs = head.text.find(candidate.delimiter) != std::string_view::npos;
    const bool could_win = 1.1 * candidate.prior > best_merit;
    if (!could_win || (!occurs && candidate.delimiter != no_delimiter)) continue;
    if (const double each = candidate.prior * merit(head, candidate.delimiter); each > best_merit) {
      best = candidate.delimiter;
      best_merit = each;
    }
  }
  return best;
}

char parse_delimiter(std::string_view text) {
  if (text == "\\t") return '\t';
  const bool is_mark = text.size() == 1 && text.find_first_of("\"\r\n") == std::string_view::npos &&
                       static_cast<unsigned char>(text[0]) < 0x80;
  if (is_mark) return text[0];
  const auto named = std::ranges::find(candidates, folded(text), &DialectCandidate::name);
  if (named == candidates.end()) {
    fail("⟦delimiter⟧ cannot be {}; give one character, or comma, semicolon, tab, bar or space",
         quote(text));
  }
  return named->delimiter;
}

std::string delimiter_name(char delimiter) {
  const auto named = std::ranges::find(candidates, delimiter, &DialectCandidate::delimiter);
  return named == candidates.end() ? quote({&delimiter, 1}) : std::string(named->name);
}

}  // namespace tessom
