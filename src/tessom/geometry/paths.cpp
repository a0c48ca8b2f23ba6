// Places in the plane or on the globe, where a distance is the shortest path around some regions.
// Prototypes keep every digit, since rounding one could put it ashore.
#include <cmath>
#include <numbers>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/nearest_by_path.h"
#include "tessom/geometry/geometry.h"
#include "tessom/geometry/places.h"
#include "tessom/geometry/relational.h"

namespace tessom {
namespace {

// Rows that are nowhere near the regions are likely in other coordinates, or swapped.
bool are_apart(const std::vector<Place>& rows, const Regions& regions) {
  const auto add = [&](const std::vector<Place>& places, Box& box) {
    const bool is_round = regions.coordinates == Coordinates::lonlat;
    for (const Place at : places) box.add({is_round ? std::remainder(at.x, 360) : at.x, at.y});
  };
  Box data;
  Box land;
  add(rows, data);
  for (const Polygon& polygon : regions.forbid) {
    for (const Ring& ring : polygon) add(ring, land);
  }
  return !regions.forbid.empty() && data.is_apart_from(land);
}

// Places are written as x, y, x, y, which takes far less memory to parse than pairs.
Json places_json(const Matrix<double>& places) {
  return std::vector(places.values().begin(), places.values().end());
}

std::vector<Place> places_in(const Json& json) {
  const auto values = json.get<std::vector<double>>();
  if (values.size() % 2 != 0) fail("a place has no y");
  std::vector<Place> places;
  for (std::size_t i = 0; i < values.size(); i += 2) places.push_back({values[i], values[i + 1]});
  return places;
}

Json polygons_json(const std::vector<Polygon>& polygons) {
  Json json = Json::array();
  for (const Polygon& polygon : polygons) {
    Json& rings = json.emplace_back(Json::array());
    for (const Ring& ring : polygon) rings.push_back(places_json(as_matrix(ring)));
  }
  return json;
}

std::vector<Polygon> polygons_in(const Json& json) {
  std::vector<Polygon> polygons;
  for (const Json& rings : json) {
    Polygon& polygon = polygons.emplace_back();
    for (const Json& ring : rings) polygon.push_back(places_in(ring));
  }
  return polygons;
}

Setup set_up_paths(Dataset& rows, const GeometryOptions& options, std::vector<std::string>& notes);

const GeometryKind path_kind = {
    .set_up = set_up_paths,
    .noun = "regions",
    .map_noun = "a map with forbidden regions",
    .has_means = false,
    .takes_any_scaling = false,
    .most_default_units = 100,  // Each step finds a path for every unit.
    .plain_twin = {{"FRSOM",
                    {"forbid", "within", "coordinates"},
                    Scaling::none,
                    Rule::online,
                    Init::samples}}};

class Paths final : public Geometry {
 public:
  Paths(Regions regions, Preparation preparation)
      : regions_(std::move(regions)), barriers_(regions_), preparation_(std::move(preparation)) {}

  std::string_view name() const override { return "shortest path"; }

  std::string summary() const override {
    return fmt::format("{}; {}",
                       counted(regions_.forbid.size() + regions_.within.size(), "polygon"),
                       is_round() ? "longitude and latitude, errors in km" : "planar");
  }

  const GeometryKind& kind() const override { return path_kind; }

  Training with_defaults(const Training& training, const Lattice& lattice, std::size_t rows,
                         std::size_t /*columns*/) const override {
    return with_forbidden_defaults(training, lattice, rows);
  }

  void complete(const Table& table, Prepared& rows) const override {
    rows.exact = as_matrix(places_of(table, preparation_, regions_.coordinates));
  }

  Points points_at(const Matrix<double>& values, const Preparation& preparation) const override {
    return {from_data_units(values, preparation), values};
  }

  Trained train(Dataset& rows, const Lattice& lattice, const Training& training,
                std::optional<Points> start, const Observer& observer,
                std::size_t /*first_epoch*/) const override {
    std::vector<Place> places = as_places(rows.rows().exact);
    const std::size_t moved = move_out_of_regions(barriers_, places, training.threads);
    const Observer of_places = {observer.progress, observer.stages,
                                [&](double time, const Points& so_far) {
                                  observer.visit(time, points_at(so_far.exact, preparation_));
                                }};
    const std::vector<Place> prototypes =
        train_forbidden(barriers_, places, rows.rows().weights, lattice, training,
                        as_places(start.value_or(Points()).exact), of_places);
    return {points_at(as_matrix(prototypes), preparation_), doubts_on(places, moved), moved};
  }

  Placement place(PointsView prototypes, const Prepared& rows, bool /*with_runners_up*/,
                  std::size_t threads) const override {
    std::vector<Place> places = as_places(rows.exact);
    const std::size_t moved = move_out_of_regions(barriers_, places, threads);
    Placement placement = nearest_by_path(barriers_, places, as_places(prototypes.exact), threads);
    placement.weights = rows.weights;
    add_notes(places, moved, placement);
    return placement;
  }

  Matrix<double> distances(PointsView prototypes, const Prepared& rows,
                           std::size_t threads) const override {
    std::vector<Place> places = as_places(rows.exact);
    move_out_of_regions(barriers_, places, threads);
    return path_lengths(barriers_, places, as_places(prototypes.exact), threads);
  }

  std::vector<double> squares_to(PointsView prototypes, const Prepared& rows, std::size_t first,
                                 UnitLists units, std::size_t threads) const override {
    std::vector<Place> places;
    for (std::size_t row = first; row < first + units.size(); ++row) {
      places.push_back({rows.exact(row, 0), rows.exact(row, 1)});
    }
    move_out_of_regions(barriers_, places, threads);
    std::vector<double> squares =
        path_lengths(barriers_, places, as_places(prototypes.exact), units, threads);
    for (double& square : squares) square *= square;
    return squares;
  }

  std::vector<double> between(PointsView prototypes,
                              const std::vector<Link>& pairs) const override {
    return path_lengths(barriers_, as_places(prototypes.exact), pairs);
  }

  std::unique_ptr<StraightDistances> straight(PointsView prototypes, const Prepared& rows,
                                              std::size_t /*threads*/) const override {
    return dense_distances({.lonlat_origin = is_round() ? std::optional(origin()) : std::nullopt},
                           prototypes.values, rows);
  }

  bool is_on_globe() const override { return is_round(); }

  // From where the rows really are.
  std::optional<double> straight_mse(PointsView prototypes, const Prepared& rows,
                                     std::size_t threads) const override {
    const std::vector<double> least = least_straight_distances(
        as_places(rows.exact), as_places(prototypes.exact), regions_.coordinates, threads);
    double sum = 0;
    double total = 0;
    for (std::size_t row = 0; row < least.size(); ++row) {
      if (std::isnan(least[row])) continue;
      const double weight = rows.weights.empty() ? 1 : rows.weights[row];
      sum += weight * least[row] * least[row];
      total += weight;
    }
    return sum / total;
  }

  std::size_t euclidean_dimensions(std::size_t columns) const override {
    return is_round() ? 3 : columns;
  }

  // Longitude and latitude become a place on a sphere.
  void make_euclidean(std::span<double> point) const override {
    if (!is_round()) return;
    constexpr double degree = std::numbers::pi / 180;
    const double east = (point[0] + origin().x) * degree;
    const double north = (point[1] + origin().y) * degree;
    point[0] = std::cos(north) * std::cos(east);
    point[1] = std::cos(north) * std::sin(east);
    point[2] = std::sin(north);
  }

  std::size_t forbidden_among(const Matrix<double>& values) const override {
    return static_cast<std::size_t>(std::ranges::count_if(
        as_places(values), [&](Place place) { return !barriers_.allows(place); }));
  }

  const Barriers* coast() const override { return &barriers_; }

  void save(PointsView prototypes, Json& description) const override {
    Json& json = description["geography"];
    json["coordinates"] = name_of(regions_.coordinates);
    json["forbid"] = polygons_json(regions_.forbid);
    json["within"] = polygons_json(regions_.within);
    json["prototypes"] = places_json(prototypes.exact);
  }

 private:
  bool is_round() const { return regions_.coordinates == Coordinates::lonlat; }
  Place origin() const {
    return {preparation_.features[0].centre, preparation_.features[1].centre};
  }

  std::vector<std::string> doubts_on(const std::vector<Place>& rows, std::size_t moved) const {
    const std::string x = quote(preparation_.features[0].column);
    const std::string y = quote(preparation_.features[1].column);
    std::vector<std::string> notes;
    if (2 * moved > rows.size()) {
      notes.push_back(fmt::format(
          "most rows are in a forbidden place. Are the columns swapped (x is {} and y is {}), or "
          "did you mean {}?",
          x, y, regions_.within.empty() ? "⟦within⟧" : "⟦forbid⟧ in place of ⟦within⟧"));
    }
    if (are_apart(rows, regions_)) {
      notes.push_back(
          fmt::format("no forbidden region is among the rows. Are both in the same coordinates, "
                      "and is {} the x and {} the y?",
                      x, y));
    }
    return notes;
  }

  static void add_notes(const std::vector<Place>& rows, std::size_t moved, Placement& placement) {
    std::vector<std::string>& notes = placement.notes;
    if (moved > 0) {
      notes.push_back(fmt::format("moved {} out of a region, to the nearest allowed place",
                                  counted(moved, "row")));
    }
    const auto missing = static_cast<std::size_t>(std::ranges::count_if(rows, has_missing));
    if (missing > 0) {
      notes.push_back(
          fmt::format("no unit for {} with a coordinate missing", counted(missing, "row")));
    }
    if (placement.unplaced_rows() == missing) return;
    std::size_t first = 0;
    while (placement.winners[first] != no_unit || has_missing(rows[first])) ++first;
    notes.push_back(fmt::format(
        "no unit for {} that no prototype can reach; the first is row {}, at {:.7g},{:.7g}",
        counted(placement.unplaced_rows() - missing, "row"), first + 1, rows[first].x,
        rows[first].y));
  }

  Regions regions_;
  Barriers barriers_;
  Preparation preparation_;
};

Setup set_up_paths(Dataset& rows, const GeometryOptions& options, std::vector<std::string>& notes) {
  Selection selection = options.selection;
  const Scaling scaling = selection.scaling.value_or(Scaling::automatic);
  if ((scaling != Scaling::automatic && scaling != Scaling::none) || selection.has_transforms() ||
      !selection.column_weights.empty()) {
    fail(
        "regions fix the units of the two columns, so they take no ⟦scale⟧ but none, no ⟦log⟧, no "
        "⟦asinh⟧ and no ⟦column-weights⟧");
  }
  selection.scaling = Scaling::none;
  Preparation preparation = rows.select_columns(selection, notes);
  std::vector<Feature>& features = preparation.features;
  if (features.size() != 2 || features[0].category || features[1].category) {
    fail(
        "regions need exactly two numeric feature columns, x and y, and there are {}: {}; choose "
        "two with ⟦columns⟧",
        features.size(), abridged(preparation.feature_names()));
  }
  if (is_north_first(preparation)) std::swap(features[0], features[1]);
  rows.learn_scaling({.constant_columns = true}, preparation, notes);
  const auto* const files = std::get_if<RegionFiles>(&options.regions);
  Regions regions = files != nullptr ? read_regions(*files, coordinates_by_name(preparation))
                                     : std::get<Regions>(options.regions);
  return {preparation, std::make_shared<Paths>(std::move(regions), preparation)};
}

}  // namespace

const GeometryKind& choose_geometry(const std::variant<RegionFiles, Regions>& regions,
                                    bool is_precomputed) {
  const auto* const files = std::get_if<RegionFiles>(&regions);
  const bool has_regions = files == nullptr || !files->empty();
  if (has_regions && is_precomputed) fail("regions need places, and not ⟦metric=precomputed⟧");
  if (has_regions) return path_kind;
  if (files->coordinates == Coordinates::lonlat) {
    fail("⟦coordinates=lonlat⟧ needs regions, from ⟦forbid⟧ or ⟦within⟧");
  }
  return is_precomputed ? relational_kind : vector_kind;
}

std::shared_ptr<const Geometry> load_geometry(const Json& description,
                                              const Preparation& preparation, Metric metric,
                                              Points& prototypes) {
  if (preparation.is_relational()) return relational_geometry(preparation);
  if (!description.contains("geography")) return vector_geometry(metric, preparation);
  const Json& json = description.at("geography");
  Regions regions = {
      choice_named<Coordinates>(json.at("coordinates").get<std::string>(), "coordinates"),
      polygons_in(json.at("forbid")), polygons_in(json.at("within"))};
  const std::vector<Place> places = places_in(json.at("prototypes"));
  if (places.size() != prototypes.values.rows() || preparation.features.size() != 2) {
    fail("its places do not match its units and features");
  }
  check_rows(places, regions.coordinates);
  prototypes.exact = as_matrix(places);
  return std::make_shared<Paths>(std::move(regions), preparation);
}

}  // namespace tessom
