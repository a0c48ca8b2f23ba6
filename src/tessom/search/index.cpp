#include "tessom/search/index.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/search/tree_search.h"

namespace tessom {
namespace {

// Below these, building a tree or a screen costs more than it saves.
constexpr std::size_t fewest_rows_to_walk = 1000;
constexpr std::size_t fewest_units_to_walk = 128;
// With a guess for each row, a smaller map pays too if its rows are not very short.
constexpr std::size_t fewest_units_to_walk_again = 64;
constexpr double least_work_to_walk_again = 3000;
constexpr std::size_t fewest_rows_to_screen = 256;

// For longer rows a screen is faster than a tree.
constexpr std::size_t most_columns_to_walk = 128;

// So few rows do not repay arranging the prototypes for a block.
constexpr std::size_t most_lone_rows = 4;

// A shorter vector cannot be scaled to length 1 in floats.
bool has_direction(std::span<const float> vector) {
  return std::ranges::any_of(vector, [](float x) { return std::abs(x) > 1e-15F; });
}

bool all_have_directions(const Prototypes& prototypes) {
  for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
    if (!has_direction(prototypes.row(unit))) return false;
  }
  return true;
}

}  // namespace

struct SearchIndex::Kinds {
  RowList whole;
  RowList with_missing;  // Rows with nothing known are in no list.
  RowList unbounded;     // No bound serves these.
};

SearchIndex::SearchIndex(const Prototypes& prototypes, const Search& search,
                         const Workload& workload)
    : prototypes_(prototypes),
      metric_(search.metric.metric),
      is_angle_(facts_of(metric_).is_angle),
      rows_(workload.rows),
      ranks_(workload.ranks) {
  const std::size_t units = prototypes.rows();
  const std::size_t columns = prototypes.columns();
  if (units == 0 || units > most_units) {
    fail("a search needs from 1 to {} prototypes, not {}", most_units, units);
  }
  if (columns != workload.like.columns()) {
    fail("the rows have {} columns but the prototypes have {}", workload.like.columns(), columns);
  }
  if (search.metric.is_mixed()) {
    layers_.emplace(prototypes, search.metric);
    return;
  }
  if (is_angle_) {
    if (!all_have_directions(prototypes)) return;
    directions_ = directions_of(prototypes);
  }
  if (search.pruning == Pruning::never || rows_ < fewest_rows_to_screen) return;

  // Between vectors of length 1, the nearest is at the least angle.
  const Metric bounded = is_angle_ ? Metric::euclidean : metric_;
  const bool is_large = units >= fewest_units_to_walk ||
                        (workload.has_guesses && units >= fewest_units_to_walk_again &&
                         dense_work(workload.like.has_missing()) >= least_work_to_walk_again);
  const bool is_short = columns <= most_columns_to_walk;
  if (workload.may_walk && (is_short || bounded != Metric::euclidean) &&
      rows_ >= fewest_rows_to_walk && is_large && can_walk(bounded)) {
    tree_ = prototype_tree(points(), bounded, search.threads);
  }
  if (bounded == Metric::euclidean) {
    const double by_tree = tree_ ? workload.tree_work : HUGE_VAL;
    screen_ = screen_for({points(), is_angle_, workload.like, rows_, ranks_,
                          std::min(dense_work(false), by_tree), std::min(dense_work(true), by_tree),
                          search.threads, workload.kept});
  }
}

std::span<const Unit> SearchIndex::order() const {
  if (tree_) return tree_->units;
  if (screen_) return screen_->units;
  return {};
}

double SearchIndex::dense_work(bool has_missing) const {
  const auto columns = static_cast<double>(prototypes_.columns());
  const bool is_product = metric_ == Metric::euclidean || is_angle_;
  double for_unit = is_product && ranks_ == 1 ? columns + 4 : 1.25 * columns + 8;
  if (!is_product) for_unit = 1.75 * columns + 4;
  if (has_missing) for_unit = 2.25 * columns + 4;
  return for_unit * static_cast<double>(prototypes_.rows());
}

double SearchIndex::work_without_tree(bool has_missing) const {
  return screens(has_missing) ? screen_.value().work : dense_work(has_missing);
}

SearchIndex::Kinds SearchIndex::kinds_of(const Samples& samples, RowList rows) const {
  Kinds kinds;
  if (samples.has_missing() || is_angle_) {
    std::erase_if(rows, [&](std::size_t row) {
      const std::span<const float> values = samples.row(row);
      const std::size_t known = samples.has_missing() ? known_columns(values) : values.size();
      const bool has_bound = !is_angle_ || (directions_.rows() > 0 && has_direction(values));
      if (known == values.size() && has_bound) return false;
      if (known > 0) (is_angle_ ? kinds.unbounded : kinds.with_missing).push_back(row);
      return true;
    });
  }
  kinds.whole = std::move(rows);
  return kinds;
}

void SearchIndex::guess(const Samples& samples, RowList rows, std::span<Unit> winners) const {
  const Kinds kinds = kinds_of(samples, std::move(rows));
  guess_winners({samples, tree_.value(), false, is_angle_, winners, {}}, kinds.whole);
  guess_winners({samples, tree_.value(), true, is_angle_, winners, {}}, kinds.with_missing);
}

double SearchIndex::search(const Samples& samples, RowList rows, std::span<Unit> winners,
                           std::span<Unit> runners_up) const {
  Kinds kinds = kinds_of(samples, std::move(rows));
  double work = static_cast<double>(kinds.unbounded.size()) * dense_work(true);
  search_by_differences(samples, kinds.unbounded, true, prototypes_, metric_, winners, runners_up);
  for (const bool has_missing : {false, true}) {
    RowList& some = has_missing ? kinds.with_missing : kinds.whole;
    if (tree_) {
      work += search_by_tree({samples, *tree_, has_missing, is_angle_, winners, runners_up},
                             work_without_tree(has_missing), some);
    }
    if (!some.empty()) work += scan(samples, std::move(some), has_missing, winners, runners_up);
  }
  return work;
}

// Meets every unit.
double SearchIndex::scan(const Samples& samples, RowList rows, bool has_missing,
                         std::span<Unit> winners, std::span<Unit> runners_up) const {
  if (screens(has_missing)) {
    return search_by_screen(screen_.value(), points(), samples, rows, winners, runners_up);
  }
  const double work = static_cast<double>(rows.size()) * dense_work(has_missing);
  if (layers_) {
    layers_->search(samples, rows, winners, runners_up);
    return work;
  }
  if (runners_up.empty() && !has_missing) {
    if (metric_ == Metric::euclidean && rows_ <= most_lone_rows) {
      rows = search_lone_rows(samples, rows, prototypes_, winners);
    } else {
      std::call_once(formed_, [&] { form_ = product_form(points(), metric_); });
      if (form_) rows = search_by_products(samples, rows, *form_, winners);
    }
  }
  search_by_differences(samples, rows, has_missing, points(), metric_, winners, runners_up);
  return work;
}

}  // namespace tessom
