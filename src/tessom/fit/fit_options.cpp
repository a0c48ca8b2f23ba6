#include "tessom/fit/fit_options.h"

#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/geometry/geometry.h"
#include "tessom/model/model_file.h"
#include "tessom/table/read.h"

namespace tessom {

Start read_start(const std::filesystem::path& path) {
  File file = File::open(path);
  std::vector<std::string> notes;
  if (is_model(file)) return load(std::move(file), notes);
  return read_table(std::move(file));
}

const GeometryKind& FitOptions::geometry() const {
  return choose_geometry(regions, is_precomputed);
}

Training FitOptions::whole_training() const {
  Training whole = training;
  if (columns.layers.size() == 1) whole.metric = columns.layers[0].metric.value_or(whole.metric);
  return whole;
}

std::size_t FitOptions::units_asked_for() const {
  if (const auto* const given = std::get_if<Lattice>(&lattice)) return given->units();
  const std::vector<std::size_t>& size = std::get<LatticeRequest>(lattice).size;
  if (!size.empty()) {
    return std::reduce(size.begin(), size.end(), std::size_t{1}, std::multiplies());
  }
  if (!start) return 0;
  const auto* const map = std::get_if<Map>(&*start);
  return map != nullptr ? map->lattice.units() : std::get<Table>(*start).rows;
}

std::size_t Resources::memory_or_default() const {
  return memory == 0 ? default_memory() : memory;
}

void require_tallies(const FitOptions& options, std::string_view cannot) {
  const Training& training = options.training;
  check(training);
  if (options.is_precomputed) {
    fail("a map of dissimilarities needs its whole matrix at once, so it cannot {}", cannot);
  }
  std::string_view rule;
  if (training.rule == Rule::online || training.steps) rule = "the online rule";
  if (training.rule == Rule::growing) rule = "the growing rule";
  if (!options.geometry().has_means) rule = options.geometry().map_noun;
  if (options.method) fail("⟦method⟧ needs the whole table at once, so it cannot {}", cannot);
  if (rule.empty()) return;
  fail("{} takes the rows one at a time, so it cannot {}; only the batch rule can", rule, cannot);
}

}  // namespace tessom
