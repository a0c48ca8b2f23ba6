// Reads well-known text: any number of geometries, each perhaps with PostGIS's "SRID=4326;".
// GEOS's own reader stops at the first geometry, and refuses unclosed rings and M values.
#include <algorithm>
#include <optional>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/reading.h"
#include "tessom/geo/region_file.h"

namespace tessom {
namespace {

class WktReader {
 public:
  explicit WktReader(std::string_view text) : rest_(text) { advance(); }

  RegionFile read() {
    while (!token_.empty()) {
      if (token_.starts_with("srid=")) {
        if (geo::is_projected_code(token_)) file_.projection = "EPSG:" + token_.substr(5);
        advance();
      }
      geometry(1);
      accept(",");
    }
    return std::move(file_);
  }

 private:
  void advance() {
    constexpr std::size_t longest_token = 400;
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n;\""), rest_.size()));
    const std::string_view ahead = rest_.substr(0, longest_token);
    const std::size_t end = std::max<std::size_t>(ahead.find_first_of(" \t\r\n;\"(),"), 1);
    token_ = folded(ahead.substr(0, end));
    rest_.remove_prefix(std::min(end, ahead.size()));
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    fail("it is not GeoJSON or a .shp file, and as WKT it has {} in place of {}",
         token_.empty() ? "its end" : quote(token_), wanted);
  }

  template <class ReadItem>
  void list(const ReadItem& read_item) {
    if (accept("empty")) return;
    if (!accept("(")) refuse("'('");
    do {
      read_item();
    } while (accept(","));
    if (!accept(")")) refuse("')'");
  }

  double number() {
    const std::optional<double> value = parse_number(token_);
    if (!value) refuse("a number");
    advance();
    return *value;
  }

  Place position() {
    geo::check_vertices(++vertices_);
    const Place place = {number(), number()};
    while (token_ != "," && token_ != ")") number();
    return place;
  }

  void polygon() {
    Polygon rings;
    list([&] {
      Ring ring;
      list([&] { ring.push_back(position()); });
      if (!ring.empty()) rings.push_back(std::move(ring));
    });
    if (!rings.empty()) file_.polygons.push_back(std::move(rings));
  }

  void skip_list(std::size_t depth) {
    geo::check_nesting(depth);
    list([&] {
      if (token_ == "(" || token_ == "empty") return skip_list(depth + 1);
      position();
    });
  }

  // The type may be followed by Z, M or ZM, with or without a blank.
  bool accept_type(const std::string& type) {
    for (const char* extra : {"z", "m", "zm"}) {
      if (accept(type + extra)) return true;
    }
    if (!accept(type)) return false;
    if (token_ == "z" || token_ == "m" || token_ == "zm") advance();
    return true;
  }

  void geometry(std::size_t depth) {
    geo::check_nesting(depth);
    if (accept_type("polygon")) return polygon();
    if (accept_type("multipolygon")) return list([&] { polygon(); });
    if (accept_type("geometrycollection")) return list([&] { geometry(depth + 1); });
    for (const char* type : {"point", "multipoint", "linestring", "multilinestring"}) {
      if (accept_type(type)) return skip_list(depth);
    }
    refuse("POLYGON or MULTIPOLYGON");
  }

  std::string_view rest_;
  std::string token_;
  RegionFile file_;
  std::size_t vertices_ = 0;
};

}  // namespace

RegionFile parse_wkt(std::string_view text) {
  geo::check_bytes(text.size());
  return WktReader(geo::without_preamble(text)).read();
}

}  // namespace tessom
