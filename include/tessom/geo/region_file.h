// Polygons from GeoJSON, WKT and shapefiles as they are published. Points, lines and heights are
// passed over, and nothing is repaired yet. Any bytes give either polygons or an Error.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tessom/core/file.h"
#include "tessom/geo/regions.h"

namespace tessom {

inline constexpr std::size_t largest_region_file = std::size_t{256} << 20U;
inline constexpr std::size_t deepest_region_nesting = 64;

struct RegionFile {
  std::vector<Polygon> polygons;
  std::string projection;  // The system that the file names, unless it is in degrees.
};

// The files beside a .shp. Each may be absent.
struct Sidecars {
  std::optional<File> shx = {};  // Where each record is.
  std::optional<File> dbf = {};  // Which records are deleted.
  std::optional<File> prj = {};
};

// These may find no polygons.
RegionFile parse_geojson(std::string_view text);
RegionFile parse_wkt(std::string_view text);
RegionFile parse_shapefile(std::string_view shp, const Sidecars& sidecars = {});

// Tells the format from the bytes. It throws if there are no polygons, or too many vertices.
RegionFile parse_region_file(std::string_view bytes, const Sidecars& sidecars = {});

// A file, or what one would hold.
using RegionSource = std::variant<std::filesystem::path, RegionFile>;

// Also reads the files beside a .shp, and refuses polygons that do not suit `coordinates`.
std::vector<Polygon> read_polygons(const RegionSource& given, Coordinates coordinates);

struct RegionFiles {
  std::vector<RegionSource> forbid = {};
  std::vector<RegionSource> within = {};
  std::optional<Coordinates> coordinates = {};  // Default: by the names of the two columns.

  bool empty() const { return forbid.empty() && within.empty(); }
  std::vector<std::filesystem::path> paths() const;
};

Regions read_regions(const RegionFiles& files, Coordinates by_default = Coordinates::planar);

}  // namespace tessom
