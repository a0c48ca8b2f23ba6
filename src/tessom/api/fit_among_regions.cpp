// From a table of places to a forbidden-region map.
#include <cmath>

#include "tessom/api/fit_steps.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/nearest_by_path.h"
#include "tessom/preprocess/scaling.h"
#include "tessom/train/forbidden.h"

namespace tessom {
namespace {

Preparation place_preparation(const Table& table, Selection selection,
                              std::vector<std::string>& notes) {
  const Scaling scaling = selection.scaling.value_or(Scaling::automatic);
  if ((scaling != Scaling::automatic && scaling != Scaling::none) || selection.has_transforms() ||
      !selection.column_weights.empty()) {
    fail(
        "regions fix the units of the two columns, so they take no --scale but none, no --log, "
        "no --asinh and no --column-weights");
  }
  selection.scaling = Scaling::none;
  Preparation preparation = select_columns(table, selection, notes);
  std::vector<Feature>& features = preparation.features;
  if (features.size() != 2 || features[0].category || features[1].category) {
    fail(
        "regions need exactly two numeric feature columns, x and y, and there are {}: {}; choose "
        "two with --columns",
        features.size(), abridged(preparation.feature_names()));
  }
  if (is_north_first(preparation)) std::swap(features[0], features[1]);
  learn_scaling(table, {.constant_columns = true}, preparation, notes);
  return preparation;
}

Regions regions_for(const FitOptions& options, const Preparation& preparation) {
  if (const auto* const regions = std::get_if<Regions>(&options.regions)) return *regions;
  return read_regions(std::get<RegionFiles>(options.regions), coordinates_by_name(preparation));
}

std::string advice_on_moving(const Regions& regions, const Preparation& preparation) {
  return fmt::format(
      "most rows are in a forbidden place. Are the columns swapped (x is {} and y is {}), or did "
      "you mean {}?",
      quote(preparation.features[0].column), quote(preparation.features[1].column),
      regions.within.empty() ? "--within" : "--forbid in place of --within");
}

// Rows that are nowhere near the regions are likely in other coordinates, or swapped.
bool are_apart(const std::vector<Place>& rows, const Regions& regions) {
  struct Extent {
    Place least = {missing_value, missing_value};
    Place greatest = {missing_value, missing_value};

    void add(const std::vector<Place>& places, bool is_round) {
      for (const Place place : places) {
        const double x = is_round ? std::remainder(place.x, 360) : place.x;
        least = {std::fmin(least.x, x), std::fmin(least.y, place.y)};
        greatest = {std::fmax(greatest.x, x), std::fmax(greatest.y, place.y)};
      }
    }
  };
  const bool is_round = regions.coordinates == Coordinates::lonlat;
  Extent data;
  Extent land;
  data.add(rows, is_round);
  for (const Polygon& polygon : regions.forbid) {
    for (const Ring& ring : polygon) land.add(ring, is_round);
  }
  return data.greatest.x < land.least.x || land.greatest.x < data.least.x ||
         data.greatest.y < land.least.y || land.greatest.y < data.least.y;
}

}  // namespace

Fit fit_among_regions(const Table& table, const FitOptions& options) {
  std::vector<std::string> notes;
  Preparation preparation = place_preparation(table, options.columns, notes);
  Geography geography = {regions_for(options, preparation)};
  std::vector<Place> rows = places_of(table, preparation, geography.regions.coordinates);
  const Prepared prepared = prepare(table, preparation, options.training.threads);

  const Stopwatch stopwatch;
  Lattice lattice = chosen_lattice(options, prepared.samples(), notes);
  Training training = with_forbidden_defaults(options.training, lattice, table.rows);
  const std::size_t moved = move_out_of_regions(geography.barriers, rows, training.threads);
  if (2 * moved > table.rows) notes.push_back(advice_on_moving(geography.regions, preparation));
  if (are_apart(rows, geography.regions)) {
    notes.push_back(fmt::format(
        "no forbidden region is among the rows. Are both in the same coordinates, and is "
        "{} the x and {} the y?",
        quote(preparation.features[0].column), quote(preparation.features[1].column)));
  }
  std::vector<Place> start;
  if (options.start) {
    training.init = Init::file;
    start = as_places(start_values(*options.start, preparation));
  }
  geography.prototypes = train_forbidden(geography.barriers, rows, prepared.weights, lattice,
                                         training, start, options.progress);
  Prototypes rounded = from_data_units(as_matrix(geography.prototypes), preparation);
  return {.map = {std::move(lattice), std::move(rounded), std::move(preparation), training,
                  std::move(geography)},
          .notes = std::move(notes),
          .train_seconds = stopwatch.seconds(),
          .moved_rows = moved};
}

}  // namespace tessom
