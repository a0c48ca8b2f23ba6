// A table of counts, made ready for correspondence analysis.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/preprocess/set_aside.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

struct Margins {
  std::vector<double> of_rows;
  std::size_t empty_cells = 0;
  bool has_fractions = false;
  std::optional<std::size_t> row_of_totals = {};  // The first or the last.
  std::optional<std::size_t> column_of_totals = {};
};

bool is_half_of(double part, double whole) {
  return std::abs(2 * part - whole) <= 1e-9 * whole;
}

std::optional<std::size_t> row_of_totals(const RawFeatures& measures,
                                         const std::vector<double>& of_columns) {
  if (measures.rows() <= 2) return std::nullopt;
  for (const std::size_t row : {measures.rows() - 1, std::size_t{0}}) {
    const Matrix<double> counts = measures.block(row, 1);
    const auto is_total = [](double count, double all) {
      return is_half_of(std::fmax(count, 0), all);
    };
    if (std::ranges::equal(counts.values(), of_columns, is_total)) return row;
  }
  return std::nullopt;
}

Margins margins_of(const Table& table, Preparation preparation) {
  preparation.scaling = Scaling::none;
  const RawFeatures measures(table, preparation);
  Margins margins = {.of_rows = std::vector<double>(table.rows)};
  std::vector<double> of_columns(measures.width());
  std::vector<std::size_t> totals;
  if (measures.width() > 2) totals = {measures.width() - 1, 0};
  for_each_row(measures, 0, table.rows, [&](std::size_t row, std::span<const double> cells) {
    double& of_row = margins.of_rows[row];
    for (std::size_t k = 0; k < cells.size(); ++k) {
      margins.empty_cells += std::isnan(cells[k]) ? 1 : 0;
      const double count = std::fmax(cells[k], 0);
      margins.has_fractions |= count != std::floor(count);
      of_row += count;
      of_columns[k] += count;
    }
    std::erase_if(totals,
                  [&](std::size_t k) { return !is_half_of(std::fmax(cells[k], 0), of_row); });
  });
  margins.row_of_totals = row_of_totals(measures, of_columns);
  if (!totals.empty()) margins.column_of_totals = totals[0];
  return margins;
}

// Counts do not go up by one in every row, as years do.
void set_years_aside(const Table& table, Selection& selection, std::vector<std::string>& notes) {
  const Column& first = table.columns.front();
  if (!first.whole || !first.whole->counts || first.role != Role::data || table.rows < 5) {
    return;
  }
  if (columns_set_aside(table, selection)[0] || is_listed(first.name, selection.features)) return;
  selection.ids.push_back(first.name);
  notes.push_back(quote(first.name) + " goes up by one in each row, so it names the rows");
}

void drop_columns_of_zeros(Preparation& preparation, std::vector<std::string>& notes) {
  std::vector<std::string> names;
  for (const Feature& feature : preparation.features) {
    if (feature.is_constant) names.push_back(feature.column);
  }
  if (names.empty()) return;
  std::erase_if(preparation.features, [](const Feature& feature) { return feature.is_constant; });
  preparation.ignored.insert(preparation.ignored.end(), names.begin(), names.end());
  notes.push_back(
      fmt::format("set aside {} of zeros: {}", counted(names.size(), "column"), abridged(names)));
}

void note_rows_of_zeros(const Table& table, const std::vector<double>& totals,
                        std::vector<std::string>& notes) {
  const auto naming = std::ranges::find(table.columns, ColumnKind::text, &Column::kind);
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (std::size_t row = 0; row < totals.size(); ++row) {
    if (totals[row] > 0) continue;
    const bool is_named = naming != table.columns.end() && !naming->text[row].empty() &&
                          seen.insert(naming->text[row]).second;
    names.push_back(is_named ? std::string(naming->text[row]) : fmt::format("row {}", row + 1));
  }
  if (names.empty()) return;
  notes.push_back(
      fmt::format("set aside {} of zeros: {}", counted(names.size(), "row"), abridged(names)));
}

}  // namespace

Contingency prepare_for_counts(const Table& table, Selection selection,
                               std::vector<std::string>& notes) {
  selection.scaling = Scaling::chi_square;
  set_years_aside(table, selection, notes);
  Preparation preparation = select_columns(table, selection, notes);
  for (const Feature& feature : preparation.features) {
    if (!feature.category) continue;
    fail("korresp needs a table of counts, but {} holds categories; a survey takes kdisj or kacm",
         quote(feature.column));
  }
  if (preparation.weights) fail("korresp takes no weights, since the counts are the weights");
  learn_chi_square(table, preparation);
  drop_columns_of_zeros(preparation, notes);

  Margins margins = margins_of(table, preparation);
  if (margins.column_of_totals) {
    const auto totals =
        preparation.features.begin() + static_cast<std::ptrdiff_t>(*margins.column_of_totals);
    preparation.ignored.push_back(totals->column);
    preparation.features.erase(totals);
    learn_chi_square(table, preparation);
    notes.push_back("set aside the column of totals, " + quote(preparation.ignored.back()));
  }
  if (preparation.features.size() < 2) {
    const std::string& only = preparation.features[0].column;
    fail(
        "korresp needs two columns of counts or more, and {} has only {}. If it counts the "
        "categories beside it, give ⟦method=kdisj⟧ ⟦weights⟧ {}",
        table.source, quote(only), shell_word(printable(only)));
  }
  if (margins.empty_cells > 0) {
    notes.push_back(fmt::format("took {} as 0", counted(margins.empty_cells, "missing count")));
  }
  if (margins.has_fractions) {
    notes.emplace_back("some counts have fractions; korresp suits only amounts in one unit");
  }
  std::vector<double> shares = std::move(margins.of_rows);
  note_rows_of_zeros(table, shares, notes);
  if (margins.row_of_totals) {
    shares[*margins.row_of_totals] = 0;
    notes.push_back(
        fmt::format("the {} row is the total of the others, so it took no part in training",
                    *margins.row_of_totals == 0 ? "first" : "last"));
  }
  const double all = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= all;
  return {std::move(preparation), std::move(shares)};
}

}  // namespace tessom
