#include "tessom/table/formats/sparse_text.h"

#include "tessom/core/file.h"
#include "tessom/core/text.h"
#include "tessom/table/csv/text_table.h"

namespace tessom {
namespace {

// One on each line. 10x Genomics gives a gene's code, and then its name after a tab.
std::vector<std::string> names_in(const std::filesystem::path& path, const std::string& encoding) {
  const File file = File::open(path);
  TextStream stream(file, encoding);
  std::vector<std::string> names;
  for (std::string text; !(text = stream.next(1U << 20U)).empty();) {
    for (std::string_view rest = text; !rest.empty();) {
      const std::vector<std::string> fields = split(take_line(rest), '\t');
      const bool has_name = fields.size() > 1 && !fields[1].empty() && !parse_number(fields[1]);
      names.emplace_back(fields.empty() ? "" : trimmed(fields[has_name ? 1 : 0]));
    }
  }
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names;
}

void require_count(const std::filesystem::path& path, std::size_t names, std::size_t wanted,
                   std::string_view noun) {
  if (names == wanted) return;
  fail("it has {}, and {} has {}", counted(wanted, noun), utf8_of(path), counted(names, "name"));
}

}  // namespace

void refuse_sparse_options(const ReadOptions& options) {
  if (options.transpose || options.first_index || !options.column_names.empty() ||
      !options.row_names.empty()) {
    fail(
        "⟦column-names⟧, ⟦row-names⟧, ⟦transpose⟧ and ⟦first-index⟧ are for Matrix Market and "
        "svmlight files");
  }
}

TextReader text_reader_for(const std::string& name, std::string_view start,
                           const ReadOptions& options) {
  const std::string extension = unpacked_extension_of(path_from_utf8(name));
  if (start.starts_with("\uFEFF")) start.remove_prefix(3);
  const bool is_matrix = extension == ".mtx" || folded(start).starts_with("%%matrixmarket");
  const bool has_table_options = options.delimiter || options.decimal || options.skip ||
                                 options.header || !options.missing.empty();
  const bool is_svmlight =
      !is_matrix &&
      (extension == ".svm" || extension == ".libsvm" || extension == ".svmlight" ||
       (!has_table_options && starts_as_svmlight(start, options.first_index.has_value())));
  if (!is_matrix && !is_svmlight) {
    refuse_sparse_options(options);
    return read_text_table;
  }
  if (options.transpose && !is_matrix) fail("⟦transpose⟧ is for Matrix Market files");
  if (options.first_index && !is_svmlight) fail("⟦first-index⟧ is for svmlight files");
  if (options.bytes) fail("sparse rows cannot be split among processes; one uses all its cores");
  if (has_table_options) {
    fail("a sparse file takes no ⟦delimiter⟧, ⟦decimal⟧, ⟦skip⟧, ⟦header⟧ or ⟦missing⟧");
  }
  return is_matrix ? read_matrix_market : read_svmlight;
}

Table named_sparse_table(SparseRows rows, Table others, const std::string& encoding,
                         const ReadOptions& options, std::optional<SvmlightIndices> indices) {
  others.rows = rows.rows();
  std::vector<std::string> names;
  if (!options.column_names.empty()) {
    names = names_in(options.column_names, encoding);
    if (indices) rows.widen(names.size());
    require_count(options.column_names, names.size(), rows.columns(), "column");
  }
  if (!options.row_names.empty()) {
    Column column = {.name = "name", .kind = ColumnKind::text, .role = Role::id};
    for (const std::string& name : names_in(options.row_names, encoding)) {
      column.text.push_back(name);
    }
    require_count(options.row_names, column.text.size(), rows.rows(), "row");
    others.columns.push_back(std::move(column));
  }
  return sparse_table(std::move(rows), std::move(names), std::move(others), indices);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view take_word(std::string_view& text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  const char* const end = text.data() + text.size();
  const char* first = text.data();
  while (first != end && is_space(*first)) ++first;
  const char* last = first;
  while (last != end && !is_space(*last)) ++last;
  text = {last, end};
  return {first, last};
}

float sparse_value_in(std::string_view word) {
  const std::optional<double> value = parse_number(word);
  if (!value) fail("{}", word.empty() ? "a value is missing" : quote(word) + " is not a number");
  return sparse_value(*value);
}

}  // namespace tessom
