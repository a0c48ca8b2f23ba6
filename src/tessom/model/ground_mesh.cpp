#include "tessom/model/ground_mesh.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"
#include "tessom/geometry/places.h"
#include "tessom/model/typical_rows.h"

namespace tessom {
namespace {

std::string position_text(Place place) {
  return fmt::format("[{},{}]", format_number(place.x), format_number(place.y));
}

std::string geojson_feature(std::string_view properties, std::string_view type,
                            std::string_view coordinates) {
  return fmt::format(
      R"({{"type":"Feature","properties":{{{}}},"geometry":{{"type":"{}","coordinates":{}}}}})",
      properties, type, coordinates);
}

std::string path_feature(std::string_view properties, const Path& path, Coordinates coordinates) {
  std::vector<std::string> lines;
  for (const std::vector<Place>& places : split_at_antimeridian(path, coordinates)) {
    std::vector<std::string> positions(places.size());
    std::ranges::transform(places, positions.begin(), position_text);
    lines.push_back(fmt::format("[{}]", joined(positions, ",")));
  }
  const std::string all = fmt::format(R"({}"length":{})", properties, format_number(path.length));
  if (lines.size() == 1) return geojson_feature(all, "LineString", lines[0]);
  return geojson_feature(all, "MultiLineString", fmt::format("[{}]", joined(lines, ",")));
}

void write_collection(const std::vector<std::string>& features, Output& output) {
  output.write(fmt::format("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n",
                           joined(features, ",\n")));
}

}  // namespace

GroundMesh ground_mesh(const Map& map, std::string_view job) {
  require_features(map, job);
  const std::vector<Feature>& features = map.preparation.features;
  if (features.size() != 2 || features[0].category || features[1].category) {
    fail("{} needs a map of two numeric features, and this one has {}", job,
         abridged(map.preparation.feature_names()));
  }
  GroundMesh mesh = {.is_swapped = is_north_first(map.preparation),
                     .prototypes = as_places(in_data_units(map))};
  if (mesh.is_swapped) {
    for (Place& place : mesh.prototypes) std::swap(place.x, place.y);
  }
  std::optional<Router> router;
  if (const Barriers* const coast = map.geometry->coast()) {
    mesh.coordinates = coast->coordinates();
    router.emplace(*coast);
  }
  for (const Link& link : map.lattice.links()) {
    const Place from = mesh.prototypes[link[0]];
    const Place to = mesh.prototypes[link[1]];
    const std::optional<Path> path =
        router ? router->route(from, to)
               : Path{straight_distance(from, to, Coordinates::planar), {from, to}};
    if (path) mesh.ways.push_back({link, *path});
  }
  return mesh;
}

void write_geojson(const Map& map, Output& output) {
  const GroundMesh mesh = ground_mesh(map, "GeoJSON");
  std::vector<std::string> features;
  for (std::size_t unit = 0; unit < mesh.prototypes.size(); ++unit) {
    const Point at = map.lattice.position(unit);
    std::string properties =
        fmt::format(R"("unit":{},"grid_x":{},"grid_y":{})", unit, at[0], at[1]);
    if (map.lattice.axes() == 3) properties += fmt::format(R"(,"grid_z":{})", at[2]);
    features.push_back(geojson_feature(properties, "Point", position_text(mesh.prototypes[unit])));
  }
  for (const auto& [link, path] : mesh.ways) {
    features.push_back(path_feature(fmt::format(R"("from":{},"to":{},)", link[0], link[1]), path,
                                    mesh.coordinates));
  }
  write_collection(features, output);
}

void write_geojson(const std::optional<Path>& path, Coordinates coordinates, Output& output) {
  std::vector<std::string> features;
  if (path) features.push_back(path_feature("", *path, coordinates));
  write_collection(features, output);
}

}  // namespace tessom
