#include "tessom/table/arrow/arrow_table.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/arrow/arrow_cells.h"
#include "tessom/table/arrow/pandas_types.h"
#include "tessom/table/arrow/partitions.h"
#include "tessom/table/column_stats.h"
#include "tessom/table/formats/module.h"
#include "tessom/table/formats/rewritten.h"
#include "tessom/table/names.h"
#include "tessom/table/roles.h"

namespace tessom {
namespace {

bool is_number_kind(ArrowKind kind) {
  return kind == ArrowKind::whole || kind == ArrowKind::real;
}

class ArrowTable {
 public:
  ArrowTable(const ArrowFile& file, const ReadOptions& options)
      : contents_(file.contents()),
        options_(options),
        rows_{file, 0, contents_.group_starts.back()},
        index_(pandas_index(contents_.pandas)),
        types_(pandas_types(contents_.pandas)),
        named_(options.in_use.named),
        ignored_(options.in_use.ignored) {
    for (ArrowField& field : contents_.fields) {
      field.has_categories |= types_.categorical.contains(field.name);
      if (field.kind != ArrowKind::whole) types_.periods.erase(field.name);
      if (types_.periods.contains(field.name)) field.kind = ArrowKind::text;
    }
  }

  Table read(const File& file, const std::string& format) {
    if (contents_.fields.size() > most_columns) fail("the limit is {} columns", most_columns);
    if (rows_.last == 0 && !options_.may_be_empty) fail("there are no rows of data");
    table_ = {.source = file.name(), .guesses = {{"format", format}}};
    if (options_.bytes) take_share(*options_.bytes, file.size());
    table_.rows = rows_.last - rows_.first;
    if (table_.rows == 0) return table_;

    name_columns();
    read_numbers();
    read_text(fields_where([](const ArrowField& field) { return !is_number_kind(field.kind); }));
    file.require_unchanged();
    std::vector<int> places = arrange_columns();
    add_column_stats(table_, true, options_.threads);
    keep_long_digits(places);
    add_partition_columns(table_, options_.memory / 4);
    return std::move(table_);
  }

 private:
  // The same share of the rows as `bytes` are of the file.
  void take_share(ByteRange bytes, std::uint64_t size) {
    const auto row_at = [&, rows = static_cast<double>(rows_.last)](std::uint64_t offset) {
      return static_cast<std::size_t>(static_cast<double>(offset) / static_cast<double>(size) *
                                      rows);
    };
    rows_.first = row_at(bytes.from);
    rows_.last = row_at(bytes.to);
    table_.origin = [source = table_.source, first = rows_.first](std::size_t row) {
      return place_of({.source = source}, first + row);
    };
  }

  bool is_index(const ArrowField& field) const {
    return std::ranges::count(index_.fields, field.name) > 0;
  }

  void name_columns() {
    std::vector<std::string> names;
    for (const ArrowField& field : contents_.fields) {
      std::string& name = names.emplace_back(stripped(field.name));
      if (is_index(field) && name.starts_with("__index_level_")) name = "index";
      if (name.empty()) name = numbered_name(names.size() - 1);
    }
    names = made_unique(std::move(names));
    for (std::size_t k = 0; k < names.size(); ++k) {
      const ArrowField& field = contents_.fields[k];
      Column& column = table_.columns.emplace_back(Column{.name = std::move(names[k])});
      if ((field.has_categories && is_number_kind(field.kind)) ||
          types_.periods.contains(field.name)) {
        column.role = Role::label;
      }
      if (is_index(field) && is_number_kind(field.kind)) column.role = Role::id;
      is_read_.push_back(field.kind != ArrowKind::null && field.kind != ArrowKind::nested &&
                         is_in_use(column, field.kind));
      // One that is not read is empty, but a model still records its name as a label's.
      if (is_read_.back()) continue;
      column.missing = table_.rows;
      if (!is_number_kind(field.kind) && field.kind != ArrowKind::null) column.role = Role::label;
    }
  }

  bool is_in_use(const Column& column, ArrowKind kind) const {
    const ColumnsInUse& use = options_.in_use;
    if (named_.has(column.name) || is_listed(column.name, options_.spelled)) return true;
    if (ignored_.has(column.name)) return false;
    if (use.others == ColumnsInUse::Others::all) return true;
    if (is_number_kind(kind) && is_named_as_id_or_label(column.name)) return true;
    return use.others == ColumnsInUse::Others::labels &&
           (kind != ArrowKind::real || column.role != Role::data);
  }

  template <class Test>
  std::vector<int> fields_where(const Test& test) const {
    std::vector<int> fields;
    for (std::size_t k = 0; k < is_read_.size(); ++k) {
      if (is_read_[k] && test(contents_.fields[k])) fields.push_back(static_cast<int>(k));
    }
    return fields;
  }

  void read_numbers() {
    const ArrowNumbers decoded = decode_numbers(
        rows_, fields_where([](const ArrowField& field) { return is_number_kind(field.kind); }),
        options_);
    table_.numbers = decoded.numbers;
    for (std::size_t slot = 0; const int field : decoded.fields) {
      Column& column = table_.columns[static_cast<std::size_t>(field)];
      column.kind = ColumnKind::number;
      column.slot = slot++;
    }
  }

  void read_text(const std::vector<int>& fields) {
    std::vector<Texts> texts = decode_text(rows_, fields, options_);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const auto k = static_cast<std::size_t>(fields[i]);
      const ArrowKind kind = contents_.fields[k].kind;
      Column& column = table_.columns[k];
      column.text = std::move(texts[i]);
      if (const auto period = types_.periods.find(contents_.fields[k].name);
          period != types_.periods.end()) {
        column.text = rewritten(column.text, options_.memory / 2 / fields.size(),
                                [&](std::string& cell) { spell_period(period->second, cell); });
      }
      for (std::size_t row = 0; row < table_.rows; ++row) {
        column.missing += column.text[row].empty() ? 1 : 0;
      }
      column.kind = kind == ArrowKind::boolean ? ColumnKind::boolean : ColumnKind::text;
      if (kind == ArrowKind::date || kind == ArrowKind::timestamp) column.kind = ColumnKind::date;
      if (column.missing == table_.rows) column.kind = ColumnKind::empty;
    }
  }

  Column column_of_range() const {
    std::vector<Texts> cells(1);
    TextAllowance allowance(options_.memory / 4);
    for (std::size_t row = rows_.first; row < rows_.last; ++row) {
      cells[0].push_back(format_number(index_.start + index_.step * static_cast<double>(row)));
      allowance.keep(cells);
    }
    return {.name = index_.range_name,
            .kind = ColumnKind::text,
            .role = Role::id,
            .text = std::move(cells[0])};
  }

  // The index comes first, as in pandas' CSV, and nested columns go. Returns each one's field.
  std::vector<int> arrange_columns() {
    std::vector<Column> all = std::exchange(table_.columns, {});
    std::vector<int> places;
    if (!index_.range_name.empty() &&
        std::ranges::count(all, index_.range_name, &Column::name) == 0) {
      table_.columns.push_back(column_of_range());
      places.push_back(-1);
    }
    std::vector<std::string> nested;
    for (const bool of_index : {true, false}) {
      for (std::size_t k = 0; k < all.size(); ++k) {
        if (is_index(contents_.fields[k]) != of_index) continue;
        if (contents_.fields[k].kind == ArrowKind::nested) {
          nested.push_back(quote(all[k].name));
        } else {
          table_.columns.push_back(std::move(all[k]));
          places.push_back(static_cast<int>(k));
        }
      }
    }
    note_nested(nested);
    return places;
  }

  void note_nested(const std::vector<std::string>& names) {
    if (names.empty() && table_.columns.empty()) fail("it has no columns");
    if (names.empty()) return;
    const std::string note = fmt::format(
        "left out for holding nested values, such as lists or structs: {}; to use them, save each "
        "part as a column of its own",
        abridged(names));
    if (table_.columns.empty()) throw Error(note);
    table_.notes.push_back(note);
  }

  // A double cannot hold every whole number of 16 digits, so long ids keep their text too.
  void keep_long_digits(const std::vector<int>& places) {
    for (std::size_t i = 0; i < places.size(); ++i) {
      Column& column = table_.columns[i];
      if (!column.whole || std::max(-column.whole->least, column.whole->greatest) < 1e15 ||
          contents_.fields[static_cast<std::size_t>(places[i])].kind != ArrowKind::whole) {
        continue;
      }
      ReadOptions options = options_;
      options.memory /= places.size();
      column.text = std::move(decode_text(rows_, {places[i]}, options)[0]);
    }
  }

  ArrowContents contents_;  // With pandas' word on the types.
  const ReadOptions& options_;
  ArrowRows rows_;
  PandasIndex index_;
  PandasTypes types_;
  ListedNames named_;
  ListedNames ignored_;
  std::vector<bool> is_read_;  // For each field.
  Table table_;
};

}  // namespace

const ArrowModule& arrow_module() {
  static const auto* const module = static_cast<const ArrowModule*>(load_module(
      "arrow",
      "this tessom cannot read or write Parquet and Feather; use CSV, or the wheel for Linux, or "
      "install Apache Arrow (the pyarrow package will do) and build it again"));
  return *module;
}

// NOLINTBEGIN(performance-unnecessary-value-param): every format's reader takes the file.
Table read_parquet(File file, const ReadOptions& options) {
  return ArrowTable(*arrow_module().open_parquet(file.descriptor()), options).read(file, "Parquet");
}

Table read_feather(File file, const ReadOptions& options) {
  return ArrowTable(*arrow_module().open_feather(file.descriptor()), options).read(file, "Feather");
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace tessom
