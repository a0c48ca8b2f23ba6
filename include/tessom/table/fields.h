// The grids whose cells are a table's columns: fields such as pressure, or pictures.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/table/calendar.h"
#include "tessom/table/table.h"

namespace tessom {

enum class AxisKind : std::uint8_t { other, latitude, longitude };
TESSOM_NAMES(AxisKind, "other", "latitude", "longitude")

struct GridAxis {
  std::string name;
  std::size_t size = 1;
  std::vector<double> values = {};  // Empty if the cells are only numbered.
  std::string units = {};
  AxisKind kind = AxisKind::other;

  double at(std::size_t index) const {
    return values.empty() ? static_cast<double>(index) : values[index];
  }
  // "52.5N", "15W" or "level=500". A longitude reads the same however it is counted.
  std::string label(std::size_t index) const;
};

// One variable. Its cells are in the order of its axes, of which the last changes fastest.
struct Field {
  std::string name;  // As ReadOptions::variables would ask for it.
  std::string long_name = {};
  std::string standard_name = {};
  std::string units = {};
  std::vector<GridAxis> axes = {};  // Any levels, then the rows of a plane, then its columns.
  // For each cell of a plane, where its two axes are not the latitude and the longitude.
  std::vector<double> latitudes = {};
  std::vector<double> longitudes = {};

  std::size_t cells() const;
  std::size_t width() const { return axes.empty() ? 1 : axes.back().size; }
  std::size_t height() const { return axes.size() < 2 ? 1 : axes[axes.size() - 2].size; }
  std::size_t plane_cells() const { return width() * height(); }
  // Its name, and the labels of that plane's levels.
  std::string plane_name(std::size_t plane) const;
};

struct Fields {
  std::vector<Field> variables;
  std::string time = {};  // The column that has each row's time. Pictures have none.
  Calendar calendar = Calendar::none;

  bool are_pictures() const { return time.empty(); }
  std::size_t cells() const;
  std::vector<std::string> names() const;
};

std::shared_ptr<const Fields> pictures_of(std::size_t height, std::size_t width);

// The columns' names, such as "msl 52.5N 15W". Those of pictures are x0, x1, ...
std::vector<std::string> cell_names(const Fields& fields);

// "11 x 13 cells, 30N to 55N, 15W to 15E"
std::string describe_grid(const Field& field);

// Throws, and names the difference, unless `given` has each variable of `wanted` in the same units
// on the same cells. Those may be in another order. `other` is what `wanted` belongs to.
void require_same_grids(const Fields& given, const std::string& source, const Fields& wanted,
                        std::string_view other);

// For a further file along the time. Throws unless its grids are the same.
void add_fields_of(const Table& part, Table& whole);

// Null unless the table has fields with a time.
const Column* time_column(const Table& table);

// For each of these rising times, whether it comes much later than is usual after the one before.
std::vector<bool> gaps_before(const std::vector<std::string>& times, Calendar calendar);

// From 0 for December to February.
inline std::size_t season_of(const CalendarDate& date) {
  return static_cast<std::size_t>(date.month % 12 / 3);
}
inline constexpr std::array<std::string_view, 4> season_names = {"DJF", "MAM", "JJA", "SON"};

// Adds the label "season", "month" or "year", if `name` is one and the table has fields with dates.
void add_calendar_column(Table& table, std::string_view name);

}  // namespace tessom
