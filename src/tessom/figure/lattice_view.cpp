#include "tessom/figure/lattice_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tessom/lattice/tiling.h"

namespace tessom {
namespace {

bool is_drawn_round(const Lattice& lattice) {
  return lattice.shape().kind == LatticeKind::ring && lattice.units() > 2;
}

// In links.
struct RingBand {
  explicit RingBand(std::size_t units)
      : step(2 * std::numbers::pi / static_cast<double>(units)),
        middle(std::max(1 / step, 1.0)),
        half_width(std::max(0.5, middle / 10)) {}

  // `side` is -1 at the inner edge, and 1 at the outer.
  Pixel at(double steps, double side) const {
    const double radius = middle + side * half_width;
    return {radius * std::sin(steps * step), -radius * std::cos(steps * step)};
  }

  double step;
  double middle;
  double half_width;
};

// A third coordinate is drawn aslant.
Pixel aslant(const Point& point, const Lattice& lattice) {
  const auto [x, y, z] = point;
  return {(x + 0.45 * z) / lattice.link_length(), (y - 0.3 * z) / lattice.link_length()};
}

}  // namespace

LatticeView::LatticeView(const Lattice& lattice, Pixel corner, Pixel room, double widest_link)
    : lattice_(&lattice) {
  lay_out();
  fit(corner, room, widest_link, 0);
}

LatticeView LatticeView::with_margin(const Lattice& lattice, Pixel corner, Pixel room) {
  LatticeView view(lattice);
  view.lay_out();
  view.fit(corner, room, 96, lattice.shape().kind == LatticeKind::graph ? 0.7 : 0.5);
  return view;
}

void LatticeView::lay_out() {
  const Lattice& lattice = *lattice_;
  if (lattice.shape().kind == LatticeKind::graph) {
    lay_graph();
  } else if (is_drawn_round(lattice)) {
    lay_ring();
  } else if (lattice.shape().kind == LatticeKind::chain && lattice.units() > 24) {
    lay_folded_chain();
  } else {
    lay_tiles();
  }
}

LatticeView LatticeView::at_positions(const Lattice& lattice) {
  LatticeView view(lattice);
  if (lattice.shape().kind != LatticeKind::graph) {
    view.lay_tiles();
    return view;
  }
  view.lay_graph();
  for (Pixel& centre : view.centres_) {
    for (double& coordinate : centre) coordinate *= lattice.link_length();
  }
  view.radius_ *= lattice.link_length();
  return view;
}

void LatticeView::lay_tiles() {
  const auto [columns, rows, layers] = lattice_->shape().sides;
  const double across = std::ceil(std::sqrt(static_cast<double>(layers)));
  const auto side_by_side = [across, width = static_cast<double>(columns + 1),
                             height = static_cast<double>(rows) * 1.15 + 1](const Point& point) {
    return Pixel{point[0] + std::fmod(point[2], across) * width,
                 point[1] + std::floor(point[2] / across) * height};
  };
  for (std::size_t unit = 0; unit < lattice_->units(); ++unit) {
    centres_.push_back(side_by_side(lattice_->position(unit)));
    std::vector<Pixel>& corners = tiles_.emplace_back();
    for (const Point& point : tile(lattice_->shape(), unit)) corners.push_back(side_by_side(point));
  }
}

void LatticeView::lay_ring() {
  const RingBand band(lattice_->units());
  for (std::size_t unit = 0; unit < lattice_->units(); ++unit) {
    const auto steps = static_cast<double>(unit);
    centres_.push_back(band.at(steps, 0));
    std::vector<Pixel>& corners = tiles_.emplace_back();
    for (const double side : {1.0, -1.0}) {
      for (const double along : {-0.5, -0.25, 0.0, 0.25, 0.5}) {
        corners.push_back(band.at(steps + side * along, side));
      }
    }
  }
}

// Back and forth, with one tile at each turn, so that only neighbours touch.
void LatticeView::lay_folded_chain() {
  const auto across =
      static_cast<std::size_t>(std::sqrt(3 * static_cast<double>(lattice_->units())));
  for (std::size_t unit = 0; unit < lattice_->units(); ++unit) {
    const std::size_t row = unit / (across + 1);
    const std::size_t step = unit % (across + 1);
    const std::size_t along = std::min(step, across - 1);
    const auto x = static_cast<double>(row % 2 == 0 ? along : across - 1 - along);
    const auto y = static_cast<double>(2 * row + step - along);
    centres_.push_back({x, y});
    tiles_.push_back(
        {{x - 0.5, y - 0.5}, {x + 0.5, y - 0.5}, {x + 0.5, y + 0.5}, {x - 0.5, y + 0.5}});
  }
}

void LatticeView::lay_graph() {
  for (std::size_t unit = 0; unit < lattice_->units(); ++unit) {
    centres_.push_back(aslant(lattice_->position(unit), *lattice_));
  }
  radius_ = lattice_->axes() == 3 ? 0.22 : 0.33;
  for (std::size_t a = 0; a < centres_.size() && centres_.size() <= 2000; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double apart =
          std::hypot(centres_[a][0] - centres_[b][0], centres_[a][1] - centres_[b][1]);
      radius_ = std::min(radius_, std::max(apart / 2, 0.15));
    }
  }
}

void LatticeView::fit(Pixel corner, Pixel room, double widest_link, double margin) {
  Pixel least = centres_[0];
  Pixel greatest = centres_[0];
  const auto for_each_point = [&](const auto& visit) {
    for (Pixel& centre : centres_) visit(centre);
    for (std::vector<Pixel>& corners : tiles_) std::ranges::for_each(corners, visit);
  };
  if (tiles_.empty()) margin += radius_;
  for_each_point([&](const Pixel& point) {
    for (const std::size_t axis : {0U, 1U}) {
      least[axis] = std::min(least[axis], point[axis] - margin);
      greatest[axis] = std::max(greatest[axis], point[axis] + margin);
    }
  });
  const double scale = std::min(
      {widest_link, room[0] / (greatest[0] - least[0]), room[1] / (greatest[1] - least[1])});
  for_each_point([&](Pixel& point) {
    for (const std::size_t axis : {0U, 1U}) {
      point[axis] = corner[axis] + (point[axis] - least[axis]) * scale;
    }
  });
  radius_ *= scale;
  scale_ = scale;
  origin_ = {corner[0] - least[0] * scale, corner[1] - least[1] * scale};
  size_ = {(greatest[0] - least[0]) * scale, (greatest[1] - least[1]) * scale};
}

Pixel LatticeView::spot(std::size_t unit, const Point& place, double across) const {
  const auto moved = [&](Pixel from, Pixel links) {
    return Pixel{from[0] + scale_ * links[0], from[1] + scale_ * links[1]};
  };
  if (tiles_.empty()) return moved(origin_, aslant(place, *lattice_));
  if (is_drawn_round(*lattice_)) {
    return moved(origin_, RingBand(centres_.size()).at(place[0], 2 * across));
  }
  const Point own = lattice_->position(unit);
  if (!is_chain(lattice_->shape()) || centres_.size() == 1) {
    return moved(centres_[unit], {place[0] - own[0], place[1] - own[1]});
  }
  // A chain may fold, so the offset follows the link that it lies on.
  const double along = place[0] - own[0] + place[1] - own[1] + place[2] - own[2];
  const std::size_t from = std::min(along < 0 && unit > 0 ? unit - 1 : unit, centres_.size() - 2);
  const double x = centres_[from + 1][0] - centres_[from][0];
  const double y = centres_[from + 1][1] - centres_[from][1];
  const double length = std::hypot(x, y);
  return moved(centres_[unit],
               {(along * x - across * y) / length, (along * y + across * x) / length});
}

bool LatticeView::tile_holds(std::size_t unit, Pixel point) const {
  const std::span<const Pixel> ring = corners(unit);
  bool is_inside = false;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Pixel a = ring[i];
    const Pixel b = ring[(i + 1) % ring.size()];
    if ((a[1] > point[1]) == (b[1] > point[1])) continue;
    if (point[0] < std::lerp(a[0], b[0], (point[1] - a[1]) / (b[1] - a[1]))) is_inside = !is_inside;
  }
  return is_inside;
}

void LatticeView::draw_ground(Svg& svg) const {
  if (tiles_.empty()) {
    for (const auto& [a, b] : lattice_->links()) {
      svg.polyline(std::array{centres_[a], centres_[b]}, {.stroke = "#aaa"});
    }
  }
  const std::size_t layers = lattice_->shape().sides[2];
  for (std::size_t layer = 0; layers > 1 && layer < layers; ++layer) {
    const Pixel first = centres_[layer * (lattice_->units() / layers)];
    svg.text({first[0] - radius_, first[1] - radius_ - 4}, fmt::format("layer {}", layer), {11});
  }
}

void LatticeView::draw_borders(Svg& svg, std::span<const std::uint32_t> groups,
                               bool has_edge) const {
  if (tiles_.empty()) return;
  Strokes borders;
  for (const auto& [a, b] : lattice_->links()) {
    if (groups[a] == groups[b]) continue;
    std::vector<Pixel> side;
    for (const Pixel& own : tiles_[a]) {
      for (const Pixel& other : tiles_[b]) {
        if (std::hypot(own[0] - other[0], own[1] - other[1]) < 1e-3 * radius_) side.push_back(own);
      }
    }
    if (side.size() == 2) borders.push_back(std::move(side));
  }
  const double width = std::clamp(radius_ / 6, 1.2, 2.5);
  if (has_edge) svg.strokes({borders}, {.stroke = "#fff", .stroke_width = width + 1.4});
  svg.strokes({borders}, {.stroke = "#1c2330", .stroke_width = width});
}

void LatticeView::draw_tile(Svg& svg, std::size_t unit, Paint paint) const {
  if (tiles_.empty()) {
    paint.stroke = "#888";
    return svg.circle(centres_[unit], radius_, paint);
  }
  // Small tiles are outlined in their own colour, which hides the seams.
  paint.stroke = radius_ > 4 ? "#fff" : paint.fill;
  paint.stroke_width = 0.7;
  svg.polygon(tiles_[unit], paint);
}

}  // namespace tessom
