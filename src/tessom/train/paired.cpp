#include "tessom/train/paired.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/machine.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"
#include "tessom/core/text.h"
#include "tessom/search/nearest.h"
#include "tessom/train/online.h"
#include "tessom/train/row_stream.h"
#include "tessom/train/start.h"

namespace tessom {
namespace {

// The items are the rows and then the columns.
class PairedSpace final : public Space {
 public:
  PairedSpace(const Samples& rows, const Pairing& pairing, const Prototypes& row_start,
              const Prototypes& column_start)
      : rows_(rows),
        pairing_(&pairing),
        row_part_(row_start, Metric::euclidean),
        column_part_(column_start, Metric::euclidean) {}

  Unit winner(std::size_t item) override {
    return item < rows_.rows() ? row_part_.winner(rows_.row(item))
                               : column_part_.winner(pairing_->columns.row(item - rows_.rows()));
  }

  void move(std::size_t item, std::size_t first_unit, std::span<const double> fractions) override {
    if (item < rows_.rows()) {
      row_part_.move(rows_.row(item), first_unit, fractions);
      column_part_.move(partner_of_row(item), first_unit, fractions);
      return;
    }
    const std::size_t column = item - rows_.rows();
    weakened_.assign(fractions.begin(), fractions.end());
    for (double& fraction : weakened_) fraction *= pairing_->column_pull;
    column_part_.move(pairing_->columns.row(column), first_unit, weakened_);
    if (pairing_->partner_of_column.empty()) return;
    row_part_.move(rows_.row(pairing_->partner_of_column[column]), first_unit, weakened_);
  }

  Prototypes row_part() const { return row_part_.prototypes(); }
  Prototypes column_part() const { return column_part_.prototypes(); }

 private:
  std::span<const float> partner_of_row(std::size_t row) {
    const Matrix<float>& columns = pairing_->columns;
    if (!pairing_->partner_of_row.empty()) return columns.row(pairing_->partner_of_row[row]);
    mean_.assign(columns.columns(), 0);
    float total = 0;
    for (std::size_t j = 0; j < columns.rows(); ++j) {
      const float entry = rows_.row(row)[j];
      if (!(entry > 0)) continue;
      total += entry;
      for (std::size_t k = 0; k < mean_.size(); ++k) mean_[k] += entry * columns(j, k);
    }
    for (float& value : mean_) value /= total;
    return mean_;
  }

  Samples rows_;
  const Pairing* pairing_;
  MovingPrototypes row_part_;
  MovingPrototypes column_part_;
  std::vector<float> mean_;
  std::vector<double> weakened_;
};

// A float keeps more of the differences between points that lie about the origin.
Matrix<float> about_their_mean(Matrix<float> points) {
  const Samples samples(points);
  const std::vector<double> mean = mean_of(samples, spread_rows(samples, points.rows()));
  for (std::size_t i = 0; float& value : points.values()) {
    value -= static_cast<float>(mean[i++ % mean.size()]);
  }
  return points;
}

// As in correspondence analysis, a unit leans towards the columns that it has more of than the
// mean row has. So both parts start out the same way up.
Prototypes start_among_columns(const Prototypes& row_start, const Matrix<float>& columns) {
  const Samples units(row_start);
  const std::vector<double> mean = mean_of(units, spread_rows(units, units.rows()));
  Prototypes start(row_start.rows(), columns.columns());
  for (std::size_t unit = 0; unit < start.rows(); ++unit) {
    double length = 0;
    for (std::size_t j = 0; j < mean.size(); ++j) length += std::abs(row_start(unit, j) - mean[j]);
    for (std::size_t j = 0; length > 0 && j < mean.size(); ++j) {
      const auto lean = static_cast<float>((row_start(unit, j) - mean[j]) / length);
      for (std::size_t k = 0; k < start.columns(); ++k) start(unit, k) += lean * columns(j, k);
    }
  }
  return start;
}

}  // namespace

Pairing korresp_pairing(const Samples& profiles, std::span<const double> row_shares,
                        std::span<const double> column_shares) {
  const std::size_t rows = profiles.rows();
  const std::size_t columns = profiles.columns();
  require_memory(24.0 * static_cast<double>(columns * std::min(rows, 2 * columns)),
                 "korresp on " + counted(columns, "column"));
  const bool is_tall = rows > 2 * columns;
  Pairing pairing = {Matrix<float>(is_tall ? 0 : columns, rows), std::vector<std::size_t>(rows),
                     std::vector<std::size_t>(columns)};
  Matrix<double> products(is_tall ? columns : 0, columns);
  std::vector<double> entries(columns);  // The row's, in each column's centred profile.
  std::vector<double> largest(columns, -1);
  for (std::size_t i = 0; i < rows; ++i) {
    if (row_shares[i] == 0) continue;
    const double row_root = std::sqrt(row_shares[i]);
    double own_largest = -1;
    for (std::size_t j = 0; j < columns; ++j) {
      const double column_root = std::sqrt(column_shares[j]);
      entries[j] = profiles.row(i)[j] * row_root / column_root;
      if (profiles.row(i)[j] + column_root > own_largest) {
        own_largest = profiles.row(i)[j] + column_root;
        pairing.partner_of_row[i] = j;
      }
      if (entries[j] + row_root > largest[j]) {
        largest[j] = entries[j] + row_root;
        pairing.partner_of_column[j] = i;
      }
      if (is_tall) {
        for (std::size_t k = 0; k <= j; ++k) products(j, k) += entries[j] * entries[k];
      } else {
        pairing.columns(j, i) = static_cast<float>(entries[j]);
      }
    }
  }
  pairing.columns = about_their_mean(is_tall ? points_with_products(std::move(products))
                                             : std::move(pairing.columns));
  return pairing;
}

Pairing kdisj_pairing(Matrix<double> products) {
  return {.columns = about_their_mean(points_with_products(std::move(products))),
          .column_pull = 0.05};
}

Pairing strict_kdisj_pairing(const Samples& answers, Matrix<double> products, std::uint64_t seed) {
  std::vector<std::size_t> rarest(answers.rows());
  Random random(seed);
  for (std::size_t row = 0; row < answers.rows(); ++row) {
    float largest = 0;  // The rarer a category, the larger its entries.
    std::size_t ties = 0;
    for (std::size_t k = 0; k < answers.columns(); ++k) {
      const float entry = answers.row(row)[k];
      if (!(entry > 0 && entry >= largest)) continue;
      ties = entry > largest ? 1 : ties + 1;
      largest = entry;
      if (ties == 1 || random.below(ties) == 0) rarest[row] = k;
    }
  }
  return {about_their_mean(points_with_products(std::move(products))), std::move(rarest)};
}

PairedMap train_paired(const Samples& rows, const Pairing& pairing, const Lattice& lattice,
                       const Training& training, const Progress& progress) {
  const Samples columns(pairing.columns);
  require_memory(16.0 * static_cast<double>(lattice.units() * (rows.columns() + columns.columns())),
                 fmt::format("a map of {} units and {} columns", lattice.units(), rows.columns()));
  RowStream row_stream(rows, training.order, training.seed);
  RowStream column_stream(columns, training.order, training.seed + 1);
  const Prototypes start = starting_prototypes(rows, lattice, training.init, training.seed);
  PairedSpace space(rows, pairing, start, start_among_columns(start, pairing.columns));

  const std::size_t in_epoch = 2 * std::max(row_stream.rows_in_pass(), columns.rows());
  const auto item_at = [&](std::size_t step) {
    return step % 2 == 0 ? row_stream.next() : rows.rows() + column_stream.next();
  };
  train_online(training.steps ? *training.steps : training.epochs.value() * in_epoch, item_at,
               lattice, training, space, progress);
  report(progress, 1);
  return {space.row_part(), nearest(columns, space.column_part(), {.threads = training.threads})};
}

}  // namespace tessom
