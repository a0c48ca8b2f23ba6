#include "tessom/fit/holding_out.h"

#include <numeric>

#include "tessom/core/random.h"
#include "tessom/fit/flow.h"
#include "tessom/measure/prediction.h"
#include "tessom/preprocess/square_matrix.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

constexpr std::size_t held_out_folds = 5;
// An accuracy is then known to about a point, so the other folds are left.
constexpr std::size_t enough_held_out = 2000;

}  // namespace

void hold_out(const Table& given, FitOptions options, Fit& fit) {
  const auto square =
      options.is_precomputed ? std::optional(with_row_names(given, options.columns)) : std::nullopt;
  const Table& table = square ? *square : given;
  Target& target = fit.map.target.value();
  options.columns.target_type = target.type();
  options.columns.classes.clear();
  for (const Feature& feature : target.preparation.features) {
    if (feature.category) options.columns.classes.push_back(*feature.category);
  }
  std::vector<std::size_t> turns(table.rows);
  std::iota(turns.begin(), turns.end(), 0);
  Random(options.training.seed).shuffle(turns);

  PredictionErrors errors;
  for (std::size_t fold = 0; fold < held_out_folds && errors.rows() < enough_held_out; ++fold) {
    std::vector<std::size_t> kept;
    std::vector<std::size_t> held;
    for (std::size_t row = 0; row < table.rows; ++row) {
      (turns[row] % held_out_folds == fold ? held : kept).push_back(row);
    }
    if (held.empty()) continue;
    try {
      const Map map = train_map(training_part(table, kept, options), options);
      const Table unseen = subset(table, std::move(held));
      errors.add(map.target.value(), unseen,
                 place(map, unseen, {.runners_up = false, .threads = options.training.threads}));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      // The map itself is sound, and must not be lost for this.
      fit.notes.push_back(std::string("no rows could be held out: ") + error.what());
      return;
    }
  }
  const HeldOut found = errors.held_out();
  if (found.rows > 0 && std::isfinite(found.score)) target.held_out = found;
}

}  // namespace tessom
