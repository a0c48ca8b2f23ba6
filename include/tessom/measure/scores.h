// The measures by name, and any choice of them taken at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/measure/quality.h"

namespace tessom {

enum class Measure : std::uint8_t {
  mse,
  quantization_error,
  topographic_error,
  mean_tied_rank,
  silhouette,
  trustworthiness,
  continuity,
  topographic_product,
  topographic_function,
  kaski_lagus,
  c_measure,
  distortion,
  explained_variance,
  purity,
  // These come unasked with a target.
  accuracy,
  r_squared,
  rmse
};
TESSOM_NAMES(Measure, "mse", "quantization_error", "topographic_error", "mean_tied_rank",
             "silhouette", "trustworthiness", "continuity", "topographic_product",
             "topographic_function", "kaski_lagus", "c_measure", "distortion", "explained_variance",
             "purity", "accuracy", "r_squared", "rmse")

// From "all", or names with commas between them.
std::set<Measure> parse_measures(std::string_view list);

struct ScoreOptions {
  std::set<Measure> measures = {};  // Besides the three errors.
  std::size_t neighbours = 5;       // For trustworthiness and continuity.
  std::size_t sample = 5000;        // The most rows, or units, that a measure of pairs takes.
  std::uint64_t seed = 1;
  std::optional<std::string> label = {};  // For purity. Default: the first label with classes.
  std::size_t threads = 0;
};

void check(const ScoreOptions& options);

struct Scores {
  std::map<Measure, double> values;   // NaN where one is undefined, and a note says why.
  TopographicFunction function = {};  // Its value above is Φ(0).
  std::size_t sampled_rows = 0;       // 0 unless a measure took a sample of the rows.
  std::vector<std::string> notes = {};

  // For a forbidden-region map: the MSE by straight distance, from where the rows really are.
  std::optional<double> euclidean_mse = {};
};

// Purity is left out if there are no `labels`. `bystanders` are further neighbours for
// trustworthiness and continuity.
Scores scores_of(const Mapped& mapped, const ScoreOptions& asked, const Texts& labels = {},
                 const RowSample& bystanders = {});

}  // namespace tessom
