#include "tessom/geometry/places.h"

#include <algorithm>
#include <initializer_list>

#include "tessom/core/text.h"
#include "tessom/preprocess/raw_features.h"

namespace tessom {
namespace {

// Finds "lon" in "lon_dd", "StartLon" and "LONDEC", but not in "colony".
bool has_word(const Feature& feature, std::initializer_list<std::string_view> words) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const std::string& name = feature.column;
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && is_upper(name[i]) && (is_lower(name[i - 1]) || is_lower(name[i + 1]))) {
      spaced += ' ';
    }
    spaced += is_lower(name[i]) || is_upper(name[i]) ? name[i] : ' ';
  }
  std::vector<std::string> parts = split(folded(spaced), ' ');
  for (std::string& part : parts) {
    for (const std::string_view unit : {"dd", "dec", "deg", "coord"}) {
      if (part.ends_with(unit)) part.resize(part.size() - unit.size());
      if (part.starts_with(unit)) part.erase(0, unit.size());
    }
  }
  return std::ranges::find_first_of(parts, words) != parts.end();
}

bool is_longitude(const Feature& feature) {
  return has_word(feature, {"lon", "long", "lng"}) ||
         folded(feature.column).find("longitud") != std::string::npos;
}

bool is_latitude(const Feature& feature) {
  return has_word(feature, {"lat"}) || folded(feature.column).find("latitud") != std::string::npos;
}

}  // namespace

Coordinates coordinates_by_name(const Preparation& preparation) {
  const std::vector<Feature>& features = preparation.features;
  const bool is_named = features.size() == 2 &&
                        std::ranges::count_if(features, is_longitude) == 1 &&
                        std::ranges::count_if(features, is_latitude) == 1;
  return is_named ? Coordinates::lonlat : Coordinates::planar;
}

bool is_north_first(const Preparation& preparation) {
  const Feature& first = preparation.features.at(0);
  const Feature& second = preparation.features.at(1);
  return (is_latitude(first) && is_longitude(second)) ||
         (has_word(first, {"y", "northing"}) && has_word(second, {"x", "easting"}));
}

std::vector<Place> places_of(const Table& table, const Preparation& preparation,
                             Coordinates coordinates) {
  const RawFeatures measures(table, preparation);
  std::vector<Place> places;
  places.reserve(table.rows);
  while (places.size() < table.rows) {
    const std::size_t count = std::min(measures.block_rows(), table.rows - places.size());
    for (const Place place : as_places(measures.block(places.size(), count))) {
      if (!has_missing(place) && !in_range(place, coordinates)) {
        const std::size_t feature = in_range({place.x, 0}, coordinates) ? 1 : 0;
        check(place, coordinates, measures.place(places.size(), feature));
      }
      places.push_back(place);
    }
  }
  return places;
}

}  // namespace tessom
