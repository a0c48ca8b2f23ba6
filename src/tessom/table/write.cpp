#include "tessom/table/write.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/output.h"
#include "tessom/core/text.h"
#include "tessom/table/formats/npy.h"
#include "tessom/table/names.h"
#include "tessom/table/table_writer.h"

namespace tessom {
namespace {

// The columns of data, and the others.
struct Parts {
  std::vector<const Column*> numeric;
  std::vector<std::string> numeric_names;
  std::vector<const Column*> others;
  std::vector<std::string> other_names;
};

Parts parts_of(const Table& table) {
  Parts parts;
  for (const Column& column : table.columns) {
    const bool is_data = column.is_numeric() && column.role == Role::data;
    if (is_data) require_numbers(table, column);
    (is_data ? parts.numeric : parts.others).push_back(&column);
    (is_data ? parts.numeric_names : parts.other_names).push_back(column.name);
  }
  return parts;
}

template <class Visit>
void for_each_data_row(const Table& table, const Parts& parts, const Visit& visit) {
  if (parts.numeric.empty()) {
    fail("{} has no numeric column, which this format needs", table.source);
  }
  std::vector<double> values(parts.numeric.size());
  for_each_row(*table.numbers, 0, table.rows, [&](std::size_t row, std::span<const double> all) {
    std::ranges::transform(parts.numeric, values.begin(), [&](const Column* column) {
      return column->slot ? all[*column->slot] : missing_value;
    });
    visit(row, std::span<const double>(values));
  });
}

// A column's largest number shows three digits, and one below 1000 has a decimal.
void choose_decimals(const Table& table, std::vector<Heading>& headings) {
  std::vector<double> peaks(table.numbers->width());
  const auto add_row = [&](std::size_t /*row*/, std::span<const double> all) {
    for (std::size_t k = 0; k < all.size(); ++k) peaks[k] = std::fmax(peaks[k], std::abs(all[k]));
  };
  for_each_row(*table.numbers, 0, table.rows, add_row);
  for (std::size_t k = 0; k < headings.size(); ++k) {
    const std::optional<std::size_t> slot = table.columns[k].slot;
    if (!slot || peaks[*slot] == 0 || peaks[*slot] >= 1e15) continue;
    const int decimals = 2 - static_cast<int>(std::floor(std::log10(peaks[*slot])));
    if (decimals > most_shown_decimals) continue;
    headings[k].decimals = decimals < 0 ? 0 : std::max(decimals, 1);
  }
}

void write_columns(const Table& table, std::string_view format, FileKind kind, Output& output) {
  TableToWrite shape = {.headings = {}, .rows = table.rows, .kind = kind};
  std::size_t row_bytes = 0;
  for (const Column& column : table.columns) {
    shape.headings.push_back({column.name, cell_type_of(column, column.role)});
    row_bytes += 16 + column.text.bytes() / std::max<std::size_t>(table.rows, 1);
  }
  if (kind == FileKind::results && format == ".xlsx") choose_decimals(table, shape.headings);
  const std::unique_ptr<TableWriter> writer = table_writer(format, shape, output);
  writer->write(table.rows, row_bytes, 1, [&](std::size_t first, std::size_t last, RowWriter& out) {
    for_each_row(*table.numbers, first, last, [&](std::size_t row, std::span<const double> all) {
      for (const Column& column : table.columns) {
        const bool is_number = column.slot && column.text.empty();
        is_number ? out.number(all[*column.slot]) : out.text(column.text[row]);
      }
      out.end_row();
    });
  });
  writer->finish();
}

void write_array(const Table& table, const Parts& parts, Output& output) {
  write_npy_header(table.rows, parts.numeric.size(), output);
  for_each_data_row(table, parts, [&](std::size_t /*row*/, std::span<const double> values) {
    output.write(std::as_bytes(values));
  });
}

void write_dat(const Table& table, const Parts& parts, Output& output) {
  std::vector<Texts> labels;
  labels.reserve(parts.others.size());
  for (const Column* column : parts.others) labels.push_back(text_of(table, *column));
  output.write(fmt::format("{}\n{}", parts.numeric.size(), som_pak_names(parts.numeric_names)));
  for_each_data_row(table, parts, [&](std::size_t row, std::span<const double> values) {
    output.write(numbers_in_line(values, ' ', "x"));
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (labels[i][row].empty()) continue;
      std::string word = as_one_word(labels[i][row]);
      std::ranges::replace(word, '=', '_');  // Or it could be taken for a weight.
      output.write((parts.others[i]->role == Role::weight ? " weight=" : " ") + word);
    }
    output.write("\n");
  });
}

void write_lrn(const Table& table, const Parts& parts, Output& output) {
  const Texts keys = esom_keys(table, 1);
  std::vector<std::string> names = parts.numeric_names;
  names.emplace_back("key");
  names = made_unique(names);
  std::rotate(names.begin(), names.end() - 1, names.end());
  output.write(fmt::format("% {}\n% {}\n% 9\t{}\n{}", table.rows, names.size(),
                           joined(std::vector<std::string>(parts.numeric.size(), "1"), "\t"),
                           esom_names(names)));
  for_each_data_row(table, parts, [&](std::size_t row, std::span<const double> values) {
    output.write(fmt::format("{}\t{}\n", keys[row], numbers_in_line(values, '\t', "NaN")));
  });
}

std::string names_in_line(std::vector<std::string> names, std::string_view separator) {
  for (std::string& name : names) name = as_one_word(name);
  return joined(names, separator);
}

}  // namespace

std::vector<std::string> write_table(const Table& table, const std::filesystem::path& path,
                                     FileKind kind) {
  const std::string format = extension_of(path);
  Parts parts = parts_of(table);
  Output output(path, kind);
  if (format == ".csv" || format.empty() || is_typed_format(format)) {
    write_columns(table, format, kind, output);
  } else if (format == ".npy") {
    write_array(table, parts, output);
  } else if (format == ".dat") {
    write_dat(table, parts, output);
  } else if (format == ".lrn") {
    write_lrn(table, parts, output);
  } else {
    fail("cannot write a table as {}; choose .csv, .xlsx, .parquet, .npy, .dat or .lrn",
         quote(format));
  }
  output.commit();
  const auto key = std::ranges::find_if(table.columns, &Column::is_key);
  if (format == ".lrn" && key != table.columns.end()) std::erase(parts.other_names, key->name);
  if (parts.other_names.empty() || (format != ".npy" && format != ".lrn")) return {};
  return {fmt::format("a {} file holds only the features, and not {}", format,
                      abridged(parts.other_names))};
}

std::string as_one_word(std::string_view text) {
  std::string word(text);
  std::ranges::replace_if(
      word, [](char c) { return c == '"' || static_cast<unsigned char>(c) <= ' '; }, '_');
  return word;
}

std::string numbers_in_line(std::span<const double> values, char separator,
                            std::string_view missing_text) {
  std::string line;
  for (const double value : values) {
    if (!line.empty()) line += separator;
    line += std::isnan(value) ? missing_text : format_number(value);
  }
  return line;
}

Texts esom_keys(const Table& table, std::size_t first) {
  const auto key = std::ranges::find_if(table.columns, &Column::is_key);
  const Texts own = key == table.columns.end() ? Texts() : text_of(table, *key);
  Texts keys;
  for (std::size_t row = 0; row < table.rows; ++row) {
    keys.push_back(own[row].empty() ? std::to_string(first + row) : as_one_word(own[row]));
  }
  return keys;
}

std::string som_pak_names(const std::vector<std::string>& names) {
  return fmt::format("#n {}\n", names_in_line(names, " "));
}

std::string esom_names(const std::vector<std::string>& names) {
  return fmt::format("% {}\n", names_in_line(names, "\t"));
}

}  // namespace tessom
