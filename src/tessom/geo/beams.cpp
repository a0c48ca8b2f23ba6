#include "tessom/geo/beams.h"
#include "tessom/core/prefetch.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <utility>

namespace tessom::geo {
namespace {

// A cell is halved only if a half has at most this share of its beams, on average.
constexpr double least_gain = 0.94;

// Those of the cone's two rays, the sharper first.
std::array<Turns, 2> turns_of_rays(const Mesh& mesh, const Compass& wall, const Cone& cone) {
  const auto turns_along = [&](Index ray) {
    const Vec heading = mesh.point(ray & ~Cone::away) - wall.eye;
    return turns_of(wall, (ray & Cone::away) == 0 ? heading : -1 * heading);
  };
  const Turns right = turns_along(cone.right);
  const Turns left = turns_along(cone.left);
  return {{{std::min(right.least, left.least), std::min(right.most, left.most)},
           {std::max(right.least, left.least), std::max(right.most, left.most)}}};
}

Turns overlap(Turns a, Turns b) {
  return {std::max(a.least, b.least), std::min(a.most, b.most)};
}

// Appends the beams in which a path from the source can be taut, and returns the new end.
Beams::Candidate* append_taut(const Source& source, std::span<const Beam> beams,
                              Beams::Candidate* end) {
  while (!beams.empty()) {
    const std::span<const Beam> block = beams.first(std::min<std::size_t>(beams.size(), 64));
    beams = beams.subspan(block.size());
    std::uint64_t slack = 0;
    for (const Beam& beam : block) {
      slack += slack + static_cast<std::uint64_t>(source.turn_at(beam.passage) < beam.turns.least);
    }
    for (std::uint64_t taut = ~slack << (64 - block.size()); taut != 0; taut &= taut - 1) {
      end++->beam = &block[static_cast<std::size_t>(63 - std::countr_zero(taut))];
    }
  }
  return end;
}

}  // namespace

Beams::Beams(const Tangents& tangents, const Disc& extent)
    : tangents_(&tangents), extent_(extent), cells_(tangents.mesh().edges() / 3) {
  for (Passage passage = 0; passage < 2 * tangents.corners(); ++passage) {
    walls_.push_back(tangents.compass(passage));
  }
}

std::optional<Beams> Beams::of(Tangents& tangents, std::span<const Turn> widest, const Disc& extent,
                               std::size_t budget, std::size_t threads) {
  std::vector<std::vector<std::pair<Index, Beam>>> fans(widest.size());
  std::atomic<std::size_t> bytes = 0;
  tangents.prepare_all(threads, [&](Passage passage, const View& view) {
    if (bytes > budget) return;
    const Compass wall = tangents.compass(passage);
    for (const auto& [triangle, cone] : view.patches) {
      const auto [sharp, wide] = turns_of_rays(tangents.mesh(), wall, cone);
      const Turns turns = overlap({sharp.least, wide.most}, {1, widest[passage]});
      if (turns.least <= turns.most) fans[passage].push_back({triangle, {passage, turns, cone}});
    }
    fans[passage].shrink_to_fit();
    bytes += fans[passage].size() * sizeof(Beam);
  });
  if (bytes > budget || !tangents.is_complete()) return {};

  Beams all(tangents, extent);
  all.bytes_left_ = budget - bytes;
  std::vector<Index> counts(all.cells_.size());
  for (const auto& fan : fans) {
    for (const auto& [triangle, beam] : fan) ++counts[triangle];
  }
  for (std::size_t i = 0; i < counts.size(); ++i) all.cells_[i].beams.reserve(counts[i]);
  for (const auto& fan : fans) {
    for (const auto& [triangle, beam] : fan) all.cells_[triangle].beams.push_back(beam);
  }
  return all;
}

void Beams::find_cell(Traveller& traveller) const {
  const Index triangle = traveller.site.triangle();
  const Index frame = cells_[triangle].frame;
  if (frame == none) {
    traveller.cell = triangle;
    traveller.triangle = none;
    return;
  }
  const std::array<double, 2> at = frames_[frame].flat(traveller.site.at);
  auto& [least, most] = traveller.bounds;
  if (triangle != traveller.triangle ||
      std::min({at[0] - least[0], at[1] - least[1], most[0] - at[0], most[1] - at[1]}) <= 0) {
    traveller.triangle = traveller.cell = triangle;
    traveller.bounds = frames_[frame].bounds;
  }
  while (cells_[traveller.cell].halves != 0) {
    const Cell& cell = cells_[traveller.cell];
    const bool is_upper = at[cell.axis] > cell.cut;
    (is_upper ? least : most)[cell.axis] = cell.cut;
    traveller.cell = cell.halves + static_cast<Index>(is_upper);
  }
}

Way Beams::way_by(const Source& source, const Beam& beam, const Vec& at) const {
  const Mesh& mesh = tangents_->mesh();
  const Index corner = beam.passage / 2;
  const Vec& eye = tangents_->point(corner);
  const bool is_lit = beam.cone.right == none || (mesh.side_of(eye, beam.cone.right, at) >= 0 &&
                                                  mesh.side_of(eye, beam.cone.left, at) <= 0);
  return is_lit ? Way{source.length_to(corner) + mesh.surface().distance(eye, at), corner} : Way{};
}

// Sets the bounds. They are compared as integers, with a candidate's number in the last digits.
Beams::Ranking Beams::rank(const Source& source, std::span<Candidate> candidates,
                           const Vec at) const {
  const Surface surface = tangents_->mesh().surface();
  const std::uint64_t digits = std::bit_ceil(candidates.size()) - 1;
  auto first = std::bit_cast<std::uint64_t>(endless);
  std::uint64_t second = first;
  for (std::uint64_t i = 0; i < candidates.size(); ++i) {
    const Index corner = candidates[i].beam->passage / 2;
    candidates[i].bound =
        source.length_to(corner) + surface.least_distance(norm(tangents_->point(corner) - at));
    const std::uint64_t key = (std::bit_cast<std::uint64_t>(candidates[i].bound) & ~digits) | i;
    second = std::min(second, std::max(first, key));
    first = std::min(first, key);
  }
  return {first & digits, std::bit_cast<double>(second & ~digits)};
}

Way Beams::shortest(const Source& source, std::span<Candidate> candidates, Ranking ranking,
                    const Vec& at) const {
  if (candidates.empty()) return {};
  Way best = way_by(source, *candidates[ranking.likeliest].beam, at);
  if (best.length <= ranking.bound_on_others) return best;
  candidates[ranking.likeliest].bound = endless;
  for (const Candidate& candidate : candidates) {
    if (candidate.bound >= best.length) continue;
    const Way way = way_by(source, *candidate.beam, at);
    if (way.length < best.length) best = way;
  }
  return best;
}

// Each stage is done for all the travellers, and with few branches, since none could be predicted.
[[gnu::flatten]] void Beams::find_ways(const Source& source, std::span<Traveller* const> travellers,
                                       std::vector<Candidate>& scratch) const {
  std::array<std::span<const Beam>, most_travellers> beams;
  std::size_t count = 0;
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    find_cell(*travellers[i]);
    beams[i] = cells_[travellers[i]->cell].beams;
    count += beams[i].size();
    hwy::Prefetch(beams[i].data());
  }
  if (scratch.size() <= count) scratch.resize(2 * count + 1);

  std::array<std::span<Candidate>, most_travellers> candidates;
  Candidate* end = scratch.data();
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    Candidate* const first = std::exchange(end, append_taut(source, beams[i], end));
    candidates[i] = {first, end};
  }
  std::array<Ranking, most_travellers> rankings;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    rankings[i] = rank(source, candidates[i], travellers[i]->site.at);
  }
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    travellers[i]->way = shortest(source, candidates[i], rankings[i], travellers[i]->site.at);
  }
}

// There is none for a triangle that spans too much of the globe.
std::optional<Beams::Frame> Beams::frame_of(Index triangle) const {
  const Mesh& mesh = tangents_->mesh();
  const bool is_round = mesh.surface().round();
  const auto side_of = [&](Index edge) {
    return mesh.point(mesh.end(edge)) - mesh.point(mesh.start(edge));
  };
  const std::array edges = {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
  const Index longest = std::ranges::max(edges, {}, [&](Index at) { return square(side_of(at)); });
  Vec sum;
  for (const Index edge : edges) sum = sum + mesh.point(mesh.start(edge));
  const Vec eye = is_round ? mesh.surface().onto(sum) : extent_.centre;
  Frame frame = {Compass(mesh.surface(), eye, side_of(longest)),
                 is_round ? eye : Vec{0, 0, 1},
                 {{endless, endless}, {-endless, -endless}}};
  auto& [least, most] = frame.bounds;
  // In the plane a triangle may reach out to the largest coordinates.
  const double limit = is_round ? 10 : extent_.radius;
  const double padding = 1e-9 * (is_round ? 1 : extent_.radius + norm(eye));
  for (const Index edge : edges) {
    const Vec& vertex = mesh.point(mesh.start(edge));
    if (!(dot(vertex, frame.up) > 0.1)) return {};
    for (std::size_t axis = 0; const double value : frame.flat(vertex)) {
      const double error = 1e-15 * norm(vertex - eye);
      least[axis] = std::min(least[axis], std::max(value - error, -limit) - padding);
      most[axis] = std::max(most[axis], std::min(value + error, limit) + padding);
      ++axis;
    }
  }
  return frame;
}

std::vector<Beam> Beams::beams_in(std::span<const Beam> beams, const Frame& frame,
                                  const Rectangle& bounds) const {
  std::array<Vec, 4> points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double x = (i % 2 == 0 ? bounds.least : bounds.most)[0];
    const double y = (i / 2 == 0 ? bounds.least : bounds.most)[1];
    points[i] = frame.compass.eye + x * frame.compass.ahead + y * frame.compass.left;
  }
  std::vector<Beam> inside;
  inside.reserve(beams.size());
  for (Beam beam : beams) {
    const Compass& wall = walls_[beam.passage];
    const Turns turns = turns_over(wall, points);
    if (beam.cone.right != none && turns.least >= beam.turns.least &&
        turns.most <= beam.turns.most) {
      const auto [sharp, wide] = turns_of_rays(tangents_->mesh(), wall, beam.cone);
      if (turns.least > sharp.most && turns.most < wide.least) beam.cone = {none, none};
    }
    beam.turns = overlap(beam.turns, turns);
    if (beam.turns.least <= beam.turns.most) inside.push_back(beam);
  }
  inside.shrink_to_fit();
  return inside;
}

void Beams::refine(Traveller traveller) {
  const Index triangle = traveller.site.triangle();
  if (cells_[triangle].is_final) return;
  if (cells_[triangle].frame == none) {
    const std::optional<Frame> frame = frame_of(triangle);
    cells_[triangle].is_final = !frame;
    if (!frame) return;
    cells_[triangle].frame = static_cast<Index>(frames_.size());
    frames_.push_back(*frame);
  }
  find_cell(traveller);
  Cell& cell = cells_[traveller.cell];
  if (cell.is_final) return;

  const auto& [least, most] = traveller.bounds;
  cell.axis = most[0] - least[0] > most[1] - least[1] ? 0 : 1;
  cell.cut = (least[cell.axis] + most[cell.axis]) / 2;
  std::array<Rectangle, 2> halves = {traveller.bounds, traveller.bounds};
  halves[0].most[cell.axis] = halves[1].least[cell.axis] = cell.cut;
  const Frame& frame = frames_[cells_[triangle].frame];
  std::vector<Beam> lower = beams_in(cell.beams, frame, halves[0]);
  std::vector<Beam> upper = beams_in(cell.beams, frame, halves[1]);
  const std::size_t count = lower.size() + upper.size();
  const std::size_t bytes =
      2 * sizeof(Cell) + (count - std::min(count, cell.beams.size())) * sizeof(Beam);
  cell.is_final =
      bytes > bytes_left_ ||
      static_cast<double>(count) >= 2 * least_gain * static_cast<double>(cell.beams.size());
  if (cell.is_final) return;
  bytes_left_ -= bytes;
  cell.beams = std::vector<Beam>();
  cell.halves = static_cast<Index>(cells_.size());
  cells_.push_back({std::move(lower)});
  cells_.push_back({std::move(upper)});
}

}  // namespace tessom::geo
