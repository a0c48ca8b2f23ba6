// The headers of SOM_PAK's files (.dat, .cod) and of ESOM's (.lrn, .wts, .bm, .umx).
#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/text.h"
#include "tessom/table/csv/layout.h"

namespace tessom {
namespace {

constexpr std::size_t records_for_format = 1000;

using LineWords = std::vector<std::string>;

LineWords words_of(const Record& record, std::size_t first = 0) {
  LineWords words;
  for (std::size_t i = first; i < record.fields.size(); ++i) words.emplace_back(record.fields[i]);
  return words;
}

bool is_esom_header(const Record& record) {
  return trimmed(record.lines.text).starts_with('%');
}

// What follows the % that starts the line.
LineWords esom_words(const Record& record, bool by_tabs) {
  std::string rest(trimmed(trimmed(record.lines.text).substr(1)));
  if (!by_tabs) std::ranges::replace(rest, '\t', ' ');
  LineWords words = split(rest, by_tabs ? '\t' : ' ');
  std::erase(words, "");
  return words;
}

std::optional<std::size_t> count_in(std::string_view word) {
  const std::optional<std::size_t> count = parse_count(word);
  return count && *count < (std::size_t{1} << 31U) ? count : std::nullopt;
}

// The numbers, then one label made of any other words, then the weight.
void rewrite_som_pak_row(Record& record, std::size_t dimension) {
  if (record.fields.empty() || record.starts_with_hash()) return record.fields.clear();
  if (record.fields.size() < dimension) {
    fail("line {} has {}, but the header says that there are {}", record.lines.first,
         counted(record.fields.size(), "value"), dimension);
  }
  Texts fields;
  for (std::size_t i = 0; i < dimension; ++i) {
    fields.push_back(record.fields[i] == "x" ? "NaN" : record.fields[i]);
  }
  LineWords labels;
  std::string weight;
  for (const std::string& word : words_of(record, dimension)) {
    if (word.starts_with("weight=")) {
      weight = word.substr(word.find('=') + 1);
    } else if (!word.starts_with("fixed=")) {
      labels.push_back(word);
    }
  }
  fields.push_back(joined(labels, " "));
  fields.push_back(weight);
  record.fields = std::move(fields);
}

void take_lrn_header(const std::vector<const Record*>& header, Layout& layout) {
  if (header.size() < 3) return;
  for (const std::string& type : esom_words(*header[2], false)) {
    const Role other = type == "9" ? Role::id : Role::label;
    layout.roles.push_back(type == "1" ? Role::data : other);
  }
  if (header.size() < 4) return;
  // Names may hold spaces where tabs part them.
  for (const bool by_tabs : {false, true}) {
    const LineWords names = esom_words(*header[3], by_tabs);
    if (names.size() == layout.roles.size()) layout.names = names;
  }
}

}  // namespace

std::optional<Layout> som_pak_layout(Lines head, std::string_view file_name) {
  std::vector<Record> records =
      first_records(head, runs_of_spaces, records_for_format, Quoting::none);
  const auto named =
      std::ranges::find_if(records, [](const Record& record) { return record.fields[0] == "#n"; });
  const LineWords names = named == records.end() ? LineWords() : words_of(*named, 1);
  std::erase_if(records, [](const Record& r) { return r.fields.empty() || r.starts_with_hash(); });
  if (records.size() < 2) return std::nullopt;

  const Record& header = records[0];
  const std::size_t dimension = count_in(header.fields[0]).value_or(0);
  const bool has_lattice = header.fields[1] == "hexa" || header.fields[1] == "rect";
  // A lone number may instead be a count of rows, a year, or the first row of a column.
  const bool is_lone =
      header.fields.size() == 1 && records[1].fields.size() >= dimension &&
      (dimension > 1 || unpacked_extension_of(path_from_utf8(file_name)) == ".dat");
  if (dimension == 0 || (!has_lattice && !is_lone)) return std::nullopt;
  if (dimension > most_columns - 2) fail("the limit is {} columns", most_columns - 2);

  Layout layout;
  layout.delimiter = runs_of_spaces;
  layout.first_line = header.lines.first + 1;
  layout.names = names;
  layout.names.resize(dimension);
  layout.names.insert(layout.names.end(), {"label", "weight"});
  layout.roles.assign(dimension, Role::data);
  layout.roles.insert(layout.roles.end(), {Role::label, Role::weight});
  layout.added_columns = 2;
  layout.guesses = {{"format", "SOM_PAK"}};
  layout.quoting = Quoting::none;
  layout.format_words = words_of(header);
  layout.rewrite = [dimension](Record& record) { rewrite_som_pak_row(record, dimension); };
  return layout;
}

std::optional<Layout> esom_layout(Lines head, std::string_view file_name) {
  std::vector<Record> records =
      first_records(head, runs_of_spaces, records_for_format, Quoting::none);
  std::erase_if(records, [](const Record& r) { return r.fields.empty() || r.starts_with_hash(); });
  std::vector<const Record*> header;
  while (header.size() < records.size() && is_esom_header(records[header.size()])) {
    header.push_back(&records[header.size()]);
  }
  if (header.empty() || header.size() == records.size()) return std::nullopt;
  const LineWords sizes = esom_words(*header[0], false);
  // Rows, and perhaps columns and 1 for a torus.
  if (sizes.empty() || sizes.size() > 3 ||
      !std::ranges::all_of(sizes, [](auto& word) { return count_in(word).has_value(); })) {
    return std::nullopt;
  }

  const Record& first_row = records[header.size()];
  Layout layout;
  layout.first_line = first_row.lines.first;
  layout.guesses = {{"format", "ESOM"}};
  layout.format_words = sizes;
  layout.rewrite = [](Record& record) {
    if (record.starts_with_hash()) record.fields.clear();
  };
  take_lrn_header(header, layout);
  // Tabs alone part the fields where that gives as many as there are types: a label has spaces.
  const auto tabs = std::ranges::count(first_row.lines.text, '\t');
  const bool by_tabs = tabs > 0 && static_cast<std::size_t>(tabs) + 1 == layout.roles.size();
  layout.delimiter = by_tabs ? '\t' : runs_of_spaces;
  layout.names.resize(layout.roles.empty() ? first_row.fields.size() : layout.roles.size());

  const std::size_t rows = count_in(sizes[0]).value();
  if (sizes.size() == 1 || header.size() == 1) {  // .lrn, .umx
    layout.declared_rows = rows;
  } else if (unpacked_extension_of(path_from_utf8(file_name)) == ".bm") {
    layout.names = {"key", "row", "column"};
    layout.roles = {Role::id, Role::data, Role::data};
  } else {
    layout.declared_rows = rows * count_in(sizes[1]).value();
    const std::size_t columns = count_in(joined(esom_words(*header[1], false))).value_or(0);
    layout.names.resize(std::min(columns, most_columns + 1));
  }
  return layout;
}

}  // namespace tessom
