#include "tessom/api/regions.h"

#include "tessom/geo/region_file.h"

namespace tessom {

Regions read_regions(const RegionFiles& files, Coordinates by_default) {
  const Coordinates coordinates = files.coordinates.value_or(by_default);
  const auto polygons_in = [&](const std::vector<std::filesystem::path>& paths) {
    std::vector<Polygon> all;
    for (const std::filesystem::path& path : paths) {
      for (Polygon& polygon : read_polygons(path, coordinates)) all.push_back(std::move(polygon));
    }
    return all;
  };
  return {coordinates, polygons_in(files.forbid), polygons_in(files.within)};
}

}  // namespace tessom
