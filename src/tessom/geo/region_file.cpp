#include "tessom/geo/region_file.h"

#include <initializer_list>
#include <system_error>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/reading.h"

namespace tessom {
namespace {

bool is_shapefile(std::string_view bytes) {
  return bytes.starts_with(std::string_view("\0\0\x27\x0a", 4));
}

std::optional<File> open_beside(std::filesystem::path path,
                                std::initializer_list<const char*> extensions) {
  for (const char* extension : extensions) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path.replace_extension(extension), ignored)) {
      return File::open(path);
    }
  }
  return {};
}

Sidecars sidecars_of(const std::filesystem::path& path) {
  return {open_beside(path, {".shx", ".SHX", ".Shx"}), open_beside(path, {".dbf", ".DBF", ".Dbf"}),
          open_beside(path, {".prj", ".PRJ", ".Prj"})};
}

void check_fit(const RegionFile& file, Coordinates coordinates) {
  constexpr std::string_view way_out =
      "convert it to longitude and latitude (ogr2ogr -t_srs EPSG:4326), or give data in the same "
      "system with ⟦coordinates=planar⟧";
  const bool wants_degrees = coordinates == Coordinates::lonlat;
  if (wants_degrees && !file.projection.empty()) {
    fail("it is projected, as {}, but the data is in degrees; {}", quote(file.projection), way_out);
  }
  for (const Polygon& polygon : file.polygons) {
    for (const Ring& ring : polygon) {
      for (const Place place : ring) {
        check(place, Coordinates::planar, "a vertex");
        if (in_range(place, coordinates)) continue;
        fail("({}, {}) is no longitude and latitude, so the file seems projected; {}", place.x,
             place.y, way_out);
      }
    }
  }
}

}  // namespace

RegionFile parse_region_file(std::string_view bytes, const Sidecars& sidecars) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\x1f\x8b")) {
    fail("it is compressed; unpack it and give the .shp, .geojson or .wkt file");
  }
  RegionFile file;
  const std::string_view text = geo::without_preamble(bytes);
  if (is_shapefile(bytes)) {
    file = parse_shapefile(bytes, sidecars);
  } else if (text.starts_with('{')) {
    file = parse_geojson(text);
  } else {
    file = parse_wkt(text);
  }
  if (vertices_in(file.polygons) == 0) {
    fail("it has no polygons; points and lines cannot be regions");
  }
  return file;
}

std::vector<std::filesystem::path> RegionFiles::paths() const {
  std::vector<std::filesystem::path> all;
  for (const auto* sources : {&forbid, &within}) {
    for (const RegionSource& each : *sources) {
      if (const auto* const path = std::get_if<std::filesystem::path>(&each)) all.push_back(*path);
    }
  }
  return all;
}

Regions read_regions(const RegionFiles& files, Coordinates by_default) {
  const Coordinates coordinates = files.coordinates.value_or(by_default);
  const auto polygons_in = [&](const std::vector<RegionSource>& sources) {
    std::vector<Polygon> all;
    for (const RegionSource& each : sources) {
      for (Polygon& polygon : read_polygons(each, coordinates)) all.push_back(std::move(polygon));
    }
    return all;
  };
  return {coordinates, polygons_in(files.forbid), polygons_in(files.within)};
}

std::vector<Polygon> read_polygons(const RegionSource& given, Coordinates coordinates) {
  if (const auto* const file = std::get_if<RegionFile>(&given)) {
    check_fit(*file, coordinates);
    return file->polygons;
  }
  const auto& path = std::get<std::filesystem::path>(given);
  const File source = File::open(path);
  try {
    geo::check_bytes(source.size());
    if (const std::string type = extension_of(path);
        type == ".shx" || type == ".dbf" || type == ".prj") {
      fail("it is a part of a shapefile; give the .shp file");
    }
    const std::string bytes = source.read_up_to(0, largest_region_file);
    RegionFile file =
        parse_region_file(bytes, is_shapefile(bytes) ? sidecars_of(path) : Sidecars{});
    check_fit(file, coordinates);
    return std::move(file.polygons);
  } catch (const Error& error) {
    fail("cannot take regions from {}: {}", source.name(), error.what());
  }
}

}  // namespace tessom
