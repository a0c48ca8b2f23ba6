#include "tessom/figure/field_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "tessom/figure/sheet.h"

namespace tessom {
namespace {

double span_of(const AxisLayout& axis) {
  return axis.places.back() - axis.places.front();
}

double share_on(const AxisLayout& axis, double place) {
  return share_along(place, axis.places.front(), axis.places.back());
}

// The two cells that a pixel lies between, and its share of the way to the second.
struct Between {
  std::size_t first = 0;
  std::size_t second = 0;
  double share = 0;
};

std::vector<Between> cells_of_pixels(const AxisLayout& axis, std::size_t pixels) {
  std::vector<Between> all;
  const std::size_t last = axis.places.size() - 1;
  for (std::size_t pixel = 0, cell = 0; pixel < pixels; ++pixel) {
    const double place = axis.places[0] + span_of(axis) * (static_cast<double>(pixel) + 0.5) /
                                              static_cast<double>(pixels);
    while (cell + 1 < last && axis.places[cell + 1] < place) ++cell;
    const std::size_t next = std::min(cell + 1, last);
    all.push_back({axis.order[cell], axis.order[next],
                   share_along(place, axis.places[cell], axis.places[next])});
  }
  return all;
}

// Beside a masked cell, the nearer of the two is taken.
double blended(double first, double second, double share) {
  const double value = first + share * (second - first);
  return std::isnan(value) ? (share < 0.5 ? first : second) : value;
}

// Joins the parts of edges that lie within a panel into lines, without detail finer than a pixel.
class ClippedLines {
 public:
  explicit ClippedLines(Pixel size) : size_(size) {}

  void add(Pixel from, Pixel to) {
    double start = 0;
    double end = 1;
    for (const std::size_t axis : {0U, 1U}) {
      const double step = to[axis] - from[axis];
      if (step == 0 && (from[axis] < 0 || from[axis] > size_[axis])) return;
      if (step == 0) continue;
      const double a = -from[axis] / step;
      const double b = (size_[axis] - from[axis]) / step;
      start = std::max(start, std::min(a, b));
      end = std::min(end, std::max(a, b));
    }
    if (!(start < end)) return;
    const auto at = [&](double share) {
      return Pixel{std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)};
    };
    if (lines_.empty() || at(start) != last_) lines_.push_back({at(start)});
    last_ = at(end);
    const Pixel kept = lines_.back().back();
    if (std::hypot(last_[0] - kept[0], last_[1] - kept[1]) > 1.2) lines_.back().push_back(last_);
  }

  Strokes lines() && {
    std::erase_if(lines_, [](const std::vector<Pixel>& line) { return line.size() < 2; });
    return std::move(lines_);
  }

 private:
  Pixel size_;
  Pixel last_ = {};
  Strokes lines_;
};

// Polygons of land are cut at the date line and at the pole, where there is no coast.
bool is_seam(Place a, Place b) {
  return (std::abs(a.x) > 179.999 && a.x == b.x) || (std::abs(a.y) > 89.99 && a.y == b.y);
}

template <class Locate>
void add_edges(const std::vector<Polygon>& land, const Locate& pixel_of, ClippedLines& lines) {
  for (const Polygon& polygon : land) {
    for (const Ring& ring : polygon) {
      if (ring.empty()) continue;
      Place before = ring.back();
      std::optional<Pixel> from = pixel_of(before);
      for (const Place& place : ring) {
        const std::optional<Pixel> to = pixel_of(place);
        if (from && to && !is_seam(before, place)) lines.add(*from, *to);
        from = to;
        before = place;
      }
    }
  }
}

struct DegreeMark {
  double share;
  std::string text;
};

std::vector<DegreeMark> degree_marks(const AxisLayout& axis, double most, std::string_view sides) {
  std::vector<DegreeMark> marks;
  for (const double step : {0.1, 0.2, 0.5, 1., 2., 5., 10., 20., 30., 60., 90., 180.}) {
    if (span_of(axis) / step > most) continue;
    for (double k = std::ceil(axis.places.front() / step); k * step <= axis.places.back(); ++k) {
      const double degrees = std::remainder(k * step, 360);
      const bool has_side = degrees != 0 && std::abs(degrees) != 180;
      marks.push_back({share_on(axis, k * step),
                       fmt::format("{:g}°{}", std::abs(degrees),
                                   has_side ? sides.substr(degrees < 0 ? 1 : 0, 1) : "")});
      if (k + 1 == k) break;
    }
    break;
  }
  return marks;
}

}  // namespace

FieldView::FieldView(const Field& field)
    : field_(&field),
      across_(layout_of({"", field.width()})),
      up_(layout_of({"", field.height()})) {
  if (!field.latitudes.empty()) {
    const std::size_t middle = field.width() / 2;
    if (field.latitudes[middle] > field.latitudes[field.plane_cells() - 1 - middle]) {
      std::ranges::reverse(up_.order);
    }
    return;
  }
  if (!field.axes.empty()) across_ = layout_of(field.axes.back());
  if (field.axes.size() > 1) up_ = layout_of(field.axes.end()[-2]);
}

bool FieldView::has_degrees() const {
  return field_->axes.size() > 1 && field_->axes.back().kind == AxisKind::longitude &&
         field_->axes.end()[-2].kind == AxisKind::latitude && span_of(across_) > 0 &&
         span_of(up_) > 0;
}

double FieldView::aspect() const {
  double ratio = static_cast<double>(field_->height()) / static_cast<double>(field_->width());
  if (has_degrees()) {
    const double middle = (up_.places.front() + up_.places.back()) / 2;
    ratio = span_of(up_) / span_of(across_) / std::cos(middle * std::numbers::pi / 180);
  }
  return std::clamp(std::abs(ratio), 0.2, 2.5);
}

Matrix<float> FieldView::resampled(std::span<const double> plane, std::size_t width,
                                   std::size_t height) const {
  const std::vector<Between> columns = cells_of_pixels(across_, width);
  auto pixels = Matrix<float>::unfilled(height, width);
  std::vector<double> line(field_->width());
  for (std::size_t y = height; const Between& row : cells_of_pixels(up_, height)) {
    for (std::size_t k = 0; k < line.size(); ++k) {
      line[k] = blended(plane[row.first * line.size() + k], plane[row.second * line.size() + k],
                        row.share);
    }
    std::ranges::transform(columns, pixels.row(--y).begin(), [&](const Between& column) {
      return static_cast<float>(blended(line[column.first], line[column.second], column.share));
    });
  }
  return pixels;
}

Strokes FieldView::coast_in(const std::vector<Polygon>& land, Pixel size) const {
  ClippedLines lines(size);
  if (has_degrees()) {
    for (const double turn : {-360, 0, 360, 720}) {
      const auto pixel_of = [&](Place place) {
        return Pixel{size[0] * share_on(across_, place.x + turn),
                     size[1] * (1 - share_on(up_, place.y))};
      };
      add_edges(land, pixel_of, lines);
    }
  } else if (!field_->latitudes.empty()) {
    const CurvedGrid grid(*field_);
    const auto pixel_of = [&](Place place) -> std::optional<Pixel> {
      const auto cell = grid.locate(place.x, place.y);
      if (!cell) return std::nullopt;
      const double share = share_on(up_, (*cell)[1]);
      return Pixel{size[0] * share_on(across_, (*cell)[0]),
                   size[1] * (up_.order[0] == 0 ? 1 - share : share)};
    };
    add_edges(land, pixel_of, lines);
  }
  return std::move(lines).lines();
}

void FieldView::draw_latitudes(Svg& svg, Pixel corner, Pixel size) const {
  for (const auto& [share, text] : degree_marks(up_, size[1] / 36, "NS")) {
    const double y = corner[1] + size[1] * (1 - share);
    svg.rectangle({corner[0] - 3, y - 0.4}, {3, 0.8}, {"#555"});
    svg.text({corner[0] - 5, y + 3.5}, text, {.size = 10, .anchor = "end", .colour = "#555"});
  }
}

void FieldView::draw_longitudes(Svg& svg, Pixel corner, Pixel size) const {
  for (const auto& [share, text] : degree_marks(across_, size[0] / 46, "EW")) {
    const double x = corner[0] + size[0] * share;
    if (std::min(share, 1 - share) * size[0] < 12) continue;  // It would meet the next panel's.
    svg.rectangle({x - 0.4, corner[1] + size[1]}, {0.8, 3}, {"#555"});
    svg.text({x, corner[1] + size[1] + 14}, text,
             {.size = 10, .anchor = "middle", .colour = "#555"});
  }
}

}  // namespace tessom
