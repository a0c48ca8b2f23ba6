// Reads GeoJSON (RFC 7946, and the older "crs" member) as a stream of events, so that memory goes
// to vertices only. GEOS's own reader refuses heights, null geometries and unclosed rings.
#include <nlohmann/json.hpp>

#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/reading.h"
#include "tessom/geo/region_file.h"

namespace tessom {
namespace {

using Json = nlohmann::json;

// The members of an object come in any order, so its coordinates are kept until its type is known.
class CoordinateArrays {
 public:
  void open() { sizes_.push_back(0); }

  void add(double number) {
    const std::size_t index = sizes_.back()++;
    if (index == 0) place_.x = number;
    if (index == 1) place_.y = number;
    if (position_depth_ == 0) position_depth_ = sizes_.size();
    is_regular_ = is_regular_ && position_depth_ == sizes_.size();
  }

  void close() {
    const std::size_t depth = sizes_.size();
    if (depth == position_depth_) {
      is_regular_ = is_regular_ && sizes_.back() != 1;
      if (sizes_.back() >= 2) ring_.push_back(place_);
      geo::check_vertices(++vertices_);
    } else if (depth + 1 == position_depth_ && !ring_.empty()) {
      polygon_.push_back(std::exchange(ring_, {}));
    } else if (depth + 2 == position_depth_ && !polygon_.empty()) {
      polygons_.push_back(std::exchange(polygon_, {}));
    }
    sizes_.pop_back();
  }

  void spoil() { is_regular_ = false; }
  bool is_open() const { return !sizes_.empty(); }
  std::size_t vertices() const { return vertices_; }

  void move_into(std::vector<Polygon>& polygons, std::string_view type) {
    const std::size_t depth = type == "polygon" ? 3 : 4;
    if (!is_regular_ || (position_depth_ != 0 && position_depth_ != depth)) {
      fail("the coordinates of a {} must be [x, y] numbers in arrays {} deep", type, depth);
    }
    std::move(polygons_.begin(), polygons_.end(), std::back_inserter(polygons));
  }

 private:
  std::vector<std::size_t> sizes_;  // The numbers so far in each open array.
  std::size_t position_depth_ = 0;
  std::size_t vertices_ = 0;
  bool is_regular_ = true;
  Place place_;
  Ring ring_;
  Polygon polygon_;
  std::vector<Polygon> polygons_;
};

class GeoJsonReader final : public nlohmann::json_sax<Json> {
 public:
  RegionFile take() { return std::move(file_); }

  bool start_object(std::size_t /*size*/) override {
    geo::check_nesting(++depth_);
    other();
    Role role = Role::geojson;
    if (!objects_.empty()) {
      const Object& parent = objects_.back();
      const bool holds_geometry =
          parent.key == "features" || parent.key == "geometry" || parent.key == "geometries";
      role = parent.role;
      if (role == Role::geojson && !holds_geometry) {
        role = parent.key == "crs" ? Role::crs : Role::foreign;
      }
    }
    objects_.push_back({role});
    return true;
  }

  bool end_object() override {
    Object& object = objects_.back();
    if (object.type == "topology") fail("it is TopoJSON; convert it to GeoJSON");
    if (object.type == "polygon" || object.type == "multipolygon") {
      geo::check_vertices(vertices_ += object.arrays.vertices());
      object.arrays.move_into(file_.polygons, object.type);
    }
    objects_.pop_back();
    --depth_;
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    geo::check_nesting(++depth_);
    if (is_at(Role::geojson, "coordinates")) objects_.back().arrays.open();
    return true;
  }

  bool end_array() override {
    if (is_at(Role::geojson, "coordinates")) objects_.back().arrays.close();
    --depth_;
    return true;
  }

  bool key(std::string& name) override {
    objects_.back().key = name;
    return true;
  }

  bool string(std::string& text) override {
    if (is_at(Role::geojson, "type")) objects_.back().type = folded(text);
    if (is_at(Role::crs, "name") || is_at(Role::crs, "code")) name_system(text);
    return other();
  }

  bool number_float(double value, const std::string& /*text*/) override { return number(value); }
  bool number_integer(std::int64_t value) override { return number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) override { return number(static_cast<double>(value)); }
  bool null() override { return other(); }
  bool boolean(bool /*value*/) override { return other(); }
  bool binary(binary_t& /*bytes*/) override { return other(); }

  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    fail("it is not valid JSON, at byte {}", byte);
  }

 private:
  enum class Role : std::uint8_t { geojson, crs, foreign };
  struct Object {
    Role role;
    std::string key = {};
    std::string type = {};
    CoordinateArrays arrays = {};
  };

  bool is_at(Role role, std::string_view name) const {
    return !objects_.empty() && objects_.back().role == role && objects_.back().key == name;
  }
  bool is_in_coordinates() const { return !objects_.empty() && objects_.back().arrays.is_open(); }

  bool number(double value) {
    if (is_in_coordinates()) objects_.back().arrays.add(value);
    if (is_at(Role::crs, "code")) name_system("EPSG:" + format_number(value));
    return true;
  }

  bool other() {
    if (is_in_coordinates()) objects_.back().arrays.spoil();
    return true;
  }

  void name_system(const std::string& name) {
    if (geo::is_projected_code(name)) file_.projection = name;
  }

  RegionFile file_;
  std::vector<Object> objects_;
  std::size_t depth_ = 0;
  std::size_t vertices_ = 0;
};

}  // namespace

RegionFile parse_geojson(std::string_view text) {
  geo::check_bytes(text.size());
  // Only ASCII matters here, and names in the properties are often not UTF-8 as JSON demands.
  std::string ascii(geo::without_preamble(text));
  for (char& byte : ascii) byte = static_cast<unsigned char>(byte) < 0x80 ? byte : '?';
  GeoJsonReader reader;
  Json::sax_parse(ascii, &reader);
  return reader.take();
}

}  // namespace tessom
