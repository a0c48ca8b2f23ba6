#include "tessom/search/prototype_tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/prototype_tree.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

constexpr std::size_t leaf_units = 24;
constexpr std::size_t branches = 3;
constexpr std::size_t most_units_over_leaves = 64;  // Such a node has only leaves for children.
constexpr std::size_t sampled_units = 64;

// Finds the shape of groups of points, whose rows are padded with zeros to whole vectors.
class Surveyor {
 public:
  explicit Surveyor(const Matrix<float>& points)
      : points_(points),
        width_(points.columns()),
        frame_(tile_width, width_),
        sample_(sampled_units, width_) {}

  // Sorts a group roughly along its longest axis, and returns the size of the first part at the cut
  // that leaves the least variance. That cut falls in a gap, if there is one.
  std::size_t cut(std::span<Unit> group) {
    find_frame(group, 1);
    along_.resize(group.size());
    for (std::size_t i = 0; i < group.size(); ++i) {
      Floats sum = hn::Zero(floats);
      for (std::size_t k = 0; k < width_; k += lanes) {
        sum = hn::MulAdd(offset(group[i], k), load(axis(0) + k), sum);
      }
      along_[i] = sum_of(sum);
    }
    sort_roughly(group);

    const std::size_t size = group.size();
    const double mean = std::reduce(along_.begin(), along_.end(), 0.0) / static_cast<double>(size);
    std::size_t best = size / 2 / tile_width * tile_width;
    double best_gain = 0;
    double sum = 0;
    for (std::size_t at = tile_width; at < size - size / 8; at += tile_width) {
      sum += std::reduce(&along_[at - tile_width], &along_[at]) - tile_width * mean;
      const double gain = sum * sum / static_cast<double>(at * (size - at));
      if (at >= size / 8 && gain > best_gain) {
        best = at;
        best_gain = gain;
      }
    }
    return best;
  }

  // The frame comes from a sample, but the slab holds every point, with room for rounding.
  Slab enclose(std::span<const Unit> group, std::span<float> tile) {
    find_frame(group, slab_axes);
    const std::size_t columns = tile.size() / tile_width;
    for (std::size_t i = 0; i < tile.size(); ++i) tile[i] = frame_(i % tile_width, i / tile_width);

    const float rounding = slab_rounding(columns);
    Slab slab = {};
    float furthest = 0;
    for (const Unit unit : group) {
      Floats squares = hn::Zero(floats);
      Floats products[slab_axes] = {squares, squares, squares};
      for (std::size_t k = 0; k < width_; k += lanes) {
        const Floats y = offset(unit, k);
        squares = hn::MulAdd(y, y, squares);
        TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
          products[a] = hn::MulAdd(y, load(axis(a) + k), products[a]);
        }
      }
      float across = sum_of(squares);
      furthest = std::max(furthest, across);
      TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
        const float along = sum_of(products[a]);
        slab.low[a] = std::min(slab.low[a], along);
        slab.high[a] = std::max(slab.high[a], along);
        across -= along * along;
      }
      slab.thickness = std::max(slab.thickness, across);
    }
    furthest += least_square;
    slab.thickness = std::sqrt(slab.thickness + rounding * furthest);
    for (float& low : slab.low) low -= rounding * std::sqrt(furthest);
    for (float& high : slab.high) high += rounding * std::sqrt(furthest);
    return slab;
  }

 private:
  static HWY_INLINE Floats load(const float* from) { return hn::LoadU(floats, from); }
  float* origin() { return frame_.values().data(); }
  float* axis(std::size_t index) { return origin() + (index + 1) * width_; }
  const float* point(Unit unit) const { return points_.values().data() + unit * width_; }
  float* sampled(std::size_t index) { return sample_.values().data() + index * width_; }
  HWY_INLINE Floats offset(Unit unit, std::size_t k) {
    return hn::Sub(load(point(unit) + k), load(origin() + k));
  }

  HWY_INLINE float dot(const float* a, const float* b) const {
    Floats sum = hn::Zero(floats);
    for (std::size_t k = 0; k < width_; k += lanes) sum = hn::MulAdd(load(a + k), load(b + k), sum);
    return sum_of(sum);
  }

  HWY_INLINE void add_to(float* sum, float factor, const float* term) const {
    for (std::size_t k = 0; k < width_; k += lanes) {
      hn::StoreU(hn::MulAdd(hn::Set(floats, factor), load(term + k), load(sum + k)), floats,
                 sum + k);
    }
  }

  // Sets `sum` to the sample's points, each times its weight.
  HWY_INLINE void combine(const float* weights, std::size_t count, float* sum) {
    for (std::size_t k = 0; k < width_; k += lanes) {
      Floats total = hn::Zero(floats);
      for (std::size_t i = 0; i < count; ++i) {
        total = hn::MulAdd(hn::Set(floats, weights[i]), load(sampled(i) + k), total);
      }
      hn::StoreU(total, floats, sum + k);
    }
  }

  // Makes an axis a unit vector at right angles to those before it, or else 0. A bound holds for
  // any such axes, however badly they fit.
  void make_orthonormal(std::size_t index) {
    float* const vector = axis(index);
    const float before = dot(vector, vector);
    for (std::size_t turn = 0; turn < 2 * index; ++turn) {
      add_to(vector, -dot(vector, axis(turn % index)), axis(turn % index));
    }
    const float square = dot(vector, vector);
    const bool sound = square > least_square && square > 1e-4F * before;
    const Floats scale = hn::Set(floats, sound ? 1 / std::sqrt(square) : 0);
    for (std::size_t k = 0; k < width_; k += lanes) {
      hn::StoreU(hn::Mul(load(vector + k), scale), floats, vector + k);
    }
  }

  // Each axis is one step of power iteration from the point that those before it explain least.
  void find_frame(std::span<const Unit> group, std::size_t axes) {
    const std::size_t count = std::min(group.size(), sampled_units);
    float weights[sampled_units];
    float unexplained[sampled_units];
    const std::size_t step = (group.size() << 16U) / count;
    for (std::size_t i = 0; i < count; ++i) {
      const float* const from = point(group[(i * step + step / 2) >> 16U]);
      for (std::size_t k = 0; k < width_; k += lanes) {
        hn::StoreU(load(from + k), floats, sampled(i) + k);
      }
      weights[i] = 1 / static_cast<float>(count);
    }
    combine(weights, count, origin());
    for (std::size_t i = 0; i < count; ++i) {
      add_to(sampled(i), -1, origin());
      unexplained[i] = dot(sampled(i), sampled(i));
    }
    for (std::size_t a = 0; a < axes; ++a) {
      const auto far = static_cast<std::size_t>(std::max_element(unexplained, unexplained + count) -
                                                unexplained);
      const float scale = 1 / (unexplained[far] + least_square);
      for (std::size_t i = 0; i < count; ++i) weights[i] = scale * dot(sampled(i), sampled(far));
      combine(weights, count, axis(a));
      make_orthonormal(a);
      for (std::size_t i = 0; i < count && a + 1 < axes; ++i) {
        add_to(sampled(i), -dot(sampled(i), axis(a)), axis(a));
        unexplained[i] = dot(sampled(i), sampled(i));
      }
    }
  }

  // Sorts the group and `along_` into as many equal bins as there are points.
  void sort_roughly(std::span<Unit> group) {
    float least = infinity;
    float greatest = -infinity;
    for (const float along : along_) {
      least = std::min(least, along);
      greatest = std::max(greatest, along);
    }
    const auto last_bin = static_cast<float>(group.size() - 1);
    const float scale = last_bin / (greatest - least + least_square);
    starts_.assign(group.size() + 1, 0);
    unsorted_.resize(group.size());
    for (std::size_t i = 0; i < group.size(); ++i) {
      const float place = std::max(0.0F, (along_[i] - least) * scale);
      unsorted_[i] = {group[i], along_[i], static_cast<std::uint32_t>(std::min(last_bin, place))};
      ++starts_[unsorted_[i].bin + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Binned& entry : unsorted_) {
      const std::uint32_t place = starts_[entry.bin]++;
      group[place] = entry.unit;
      along_[place] = entry.along;
    }
  }

  struct Binned {
    Unit unit;
    float along;
    std::uint32_t bin;
  };

  const Matrix<float>& points_;
  std::size_t width_;
  Matrix<float> frame_;
  Matrix<float> sample_;
  std::vector<float> along_;
  std::vector<Binned> unsorted_;
  std::vector<std::uint32_t> starts_;
};

// The children of a node, from cutting its largest part again and again.
std::vector<TreeNode> children_of(const TreeNode& node, std::span<Unit> units, Surveyor& surveyor) {
  const auto size = [](const TreeNode& part) { return part.last - part.first; };
  if (size(node) <= leaf_units) return {};
  std::vector<TreeNode> parts = {{node.first, node.last}};
  while (parts.size() < branches || size(node) <= most_units_over_leaves) {
    const auto largest = std::ranges::max_element(parts, {}, size);
    if (size(*largest) <= leaf_units) break;
    const auto middle = static_cast<std::uint32_t>(
        largest->first + surveyor.cut(units.subspan(largest->first, size(*largest))));
    const TreeNode second = {middle, std::exchange(largest->last, middle)};
    parts.insert(largest + 1, second);
  }
  return parts;
}

}  // namespace

// Sets the nodes and their frames, a level at a time, and orders the units.
void grow_tree(const Prototypes& prototypes, std::size_t threads, PrototypeTree& tree) {
  Matrix<float> points(prototypes.rows(), divide_up(prototypes.columns(), lanes) * lanes);
  for (std::size_t unit = 0; unit < points.rows(); ++unit) {
    std::ranges::copy(prototypes.row(unit), points.row(unit).begin());
  }
  const std::size_t tile_size = tile_width * prototypes.columns();
  std::vector<float> frames;
  tree.nodes = {{0, static_cast<std::uint32_t>(points.rows())}};
  for (std::size_t done = 0; done < tree.nodes.size();) {
    std::vector<std::vector<TreeNode>> children(tree.nodes.size() - done);
    frames.resize(tree.nodes.size() * tile_size);
    const std::size_t grain = divide_up(children.size(), 16);
    parallel_for(children.size(), grain, threads, [&](std::size_t first, std::size_t last) {
      Surveyor surveyor(points);
      for (std::size_t index = done + first; index < done + last; ++index) {
        TreeNode& node = tree.nodes[index];
        children[index - done] = children_of(node, tree.units, surveyor);
        if (index == 0 || tree.metric != Metric::euclidean) continue;
        node.slab = surveyor.enclose(std::span(tree.units).first(node.last).subspan(node.first),
                                     std::span(frames).subspan(index * tile_size, tile_size));
      }
    });
    for (const std::vector<TreeNode>& family : children) {
      tree.nodes[done].first_child = static_cast<std::uint32_t>(tree.nodes.size());
      tree.nodes[done].children = static_cast<std::uint32_t>(family.size());
      for (const TreeNode& child : family) {
        tree.nodes.push_back({child.first, child.last, static_cast<std::uint32_t>(done)});
      }
      ++done;
    }
  }
  tree.frames = Matrix<float>(tree.nodes.size(), tile_size);
  std::ranges::copy(frames, tree.frames.values().begin());
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(grow_tree);

namespace {

// The last tile is filled up with the unit `most_units`, which is infinitely far from every row.
Matrix<float> tiles_of(const Prototypes& prototypes, std::span<const Unit> units) {
  Matrix<float> tiles(divide_up(units.size(), tile_width), tile_width * (1 + prototypes.columns()));
  for (std::size_t index = 0; index < tiles.rows(); ++index) {
    std::array<Unit, tile_width> members;
    for (std::size_t place = index * tile_width; Unit & member : members) {
      member = place < units.size() ? units[place++] : most_units;
    }
    std::ranges::sort(members);
    for (float* first = tiles.row(index).data(); const Unit member : members) {
      *first = static_cast<float>(member);
      for (std::size_t k = 0; k < prototypes.columns(); ++k) {
        first[(k + 1) * tile_width] = member == most_units ? HUGE_VALF : prototypes(member, k);
      }
      ++first;
    }
  }
  return tiles;
}

// Children come after their parent, so going backwards finds each one's box before it is needed.
void set_boxes(const Prototypes& prototypes, PrototypeTree& tree) {
  const std::size_t columns = prototypes.columns();
  tree.lows = Matrix<float>(tree.nodes.size(), columns, HUGE_VALF);
  tree.highs = Matrix<float>(tree.nodes.size(), columns, -HUGE_VALF);
  tree.squared_reaches = Matrix<float>(tree.nodes.size(), columns);
  const auto widen = [&](std::size_t node, const float* low, const float* high) {
    float* const lows = tree.lows.row(node).data();
    float* const highs = tree.highs.row(node).data();
    for (std::size_t k = 0; k < columns; ++k) lows[k] = std::min(lows[k], low[k]);
    for (std::size_t k = 0; k < columns; ++k) highs[k] = std::max(highs[k], high[k]);
  };
  for (std::size_t index = tree.nodes.size() - 1; index > 0; --index) {
    const TreeNode& node = tree.nodes[index];
    for (std::uint32_t place = node.first; node.children == 0 && place < node.last; ++place) {
      const float* const point = prototypes.row(tree.units[place]).data();
      widen(index, point, point);
    }
    widen(node.parent, tree.lows.row(index).data(), tree.highs.row(index).data());
    for (std::size_t k = 0; k < columns; ++k) {
      const float origin = tree.frames(index, k * tile_width);
      const float reach = std::max(tree.highs(index, k) - origin, origin - tree.lows(index, k));
      tree.squared_reaches(index, k) = reach * reach * (1 + slab_rounding(columns));
    }
  }
}

}  // namespace

PrototypeTree prototype_tree(const Prototypes& prototypes, Metric metric, std::size_t threads) {
  PrototypeTree tree;
  tree.metric = metric;
  tree.units.resize(prototypes.rows());
  std::iota(tree.units.begin(), tree.units.end(), 0);
  HWY_DYNAMIC_DISPATCH(grow_tree)(prototypes, threads, tree);

  std::vector<Unit> landmarks;
  tree.leaf_of.resize(prototypes.rows());
  for (std::uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const TreeNode& node = tree.nodes[index];
    if (node.children > 0) continue;
    for (std::uint32_t place = node.first; place < node.last; ++place) {
      tree.leaf_of[tree.units[place]] = index;
    }
    landmarks.push_back(tree.units[(node.first + node.last) / 2]);
  }
  set_boxes(prototypes, tree);
  tree.tiles = tiles_of(prototypes, tree.units);
  tree.landmarks = tiles_of(prototypes, landmarks);
  return tree;
}

}  // namespace tessom
#endif
