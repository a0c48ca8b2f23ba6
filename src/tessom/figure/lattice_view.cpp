#include "tessom/figure/lattice_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tessom/lattice/tiling.h"

namespace tessom {

LatticeView::LatticeView(const Lattice& lattice, Pixel corner, Pixel room, double widest_link)
    : lattice_(&lattice) {
  if (lattice.shape().kind == LatticeKind::graph) {
    lay_graph();
  } else if (lattice.shape().kind == LatticeKind::ring && lattice.units() > 2) {
    lay_ring();
  } else if (lattice.shape().kind == LatticeKind::chain && lattice.units() > 24) {
    lay_folded_chain();
  } else {
    lay_tiles();
  }
  fit(corner, room, widest_link);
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
  const double step = 2 * std::numbers::pi / static_cast<double>(lattice_->units());
  const double middle = std::max(1 / step, 1.0);
  const double half_width = std::max(0.5, middle / 10);
  const auto at = [&](double radius, double steps) {
    return Pixel{radius * std::sin(steps * step), -radius * std::cos(steps * step)};
  };
  for (std::size_t unit = 0; unit < lattice_->units(); ++unit) {
    const auto steps = static_cast<double>(unit);
    centres_.push_back(at(middle, steps));
    std::vector<Pixel>& corners = tiles_.emplace_back();
    for (const double side : {1.0, -1.0}) {
      for (const double along : {-0.5, -0.25, 0.0, 0.25, 0.5}) {
        corners.push_back(at(middle + side * half_width, steps + side * along));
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

// A third coordinate is drawn aslant.
void LatticeView::lay_graph() {
  for (std::size_t unit = 0; unit < lattice_->units(); ++unit) {
    const auto [x, y, z] = lattice_->position(unit);
    centres_.push_back(
        {(x + 0.45 * z) / lattice_->link_length(), (y - 0.3 * z) / lattice_->link_length()});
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

void LatticeView::fit(Pixel corner, Pixel room, double widest_link) {
  Pixel least = centres_[0];
  Pixel greatest = centres_[0];
  const auto for_each_point = [&](const auto& visit) {
    for (Pixel& centre : centres_) visit(centre);
    for (std::vector<Pixel>& corners : tiles_) std::ranges::for_each(corners, visit);
  };
  const double margin = tiles_.empty() ? radius_ : 0;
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
  size_ = {(greatest[0] - least[0]) * scale, (greatest[1] - least[1]) * scale};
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

void LatticeView::draw_borders(Svg& svg, std::span<const std::uint32_t> groups) const {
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
  svg.strokes({borders}, {.stroke = "#1c2330", .stroke_width = std::clamp(radius_ / 6, 1.2, 2.5)});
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
