#include "tessom/search/patch_paths.h"

#include <algorithm>
#include <type_traits>

#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/patch_paths.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "tessom/search/sized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Returns whether any path through a neighbour was shorter.
template <class Length, class Lengths>
HWY_INLINE bool relax(std::span<const std::uint32_t> neighbours, const Lengths* lengths,
                      Lengths& own) {
  constexpr hn::CappedTag<Length, most_path_starts> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t vectors = most_path_starts / lanes;
  Sized<decltype(tag)> least[vectors];
  TESSOM_UNROLL for (auto& length : least) length = hn::Set(tag, PatchPaths<Length>::too_far);
  for (const std::uint32_t neighbour : neighbours) {
    TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
      least[v] = hn::Min(least[v], hn::Load(tag, &lengths[neighbour].from_start[v * lanes]));
    }
  }
  auto changes = hn::Zero(tag);
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
    const auto before = hn::Load(tag, &own.from_start[v * lanes]);
    const auto after = hn::Min(before, hn::Add(least[v], hn::Set(tag, 1)));
    changes = hn::Or(changes, hn::Xor(before, after));
    hn::Store(after, tag, &own.from_start[v * lanes]);
  }
  return !hn::AllTrue(tag, hn::Eq(changes, hn::Zero(tag)));
}

// Sweeps the places before `end`, outwards and inwards in turn, until none changes.
template <class Length>
HWY_INLINE void settle(Subgraph& graph, typename PatchPaths<Length>::Lengths* lengths,
                       std::size_t end) {
  const std::size_t* const ends = graph.ends.data();
  const std::uint32_t* const all_neighbours = graph.neighbours.data();
  std::uint16_t* const is_stale = graph.is_stale.data();
  for (bool changed = true, outwards = true; changed; outwards = !outwards) {
    changed = false;
    for (std::size_t turn = 1; turn < end; ++turn) {
      const std::size_t place = outwards ? turn : end - turn;
      if (is_stale[place] == 0) continue;
      is_stale[place] = 0;
      const std::span neighbours(all_neighbours + ends[place - 1], all_neighbours + ends[place]);
      if (!relax<Length>(neighbours, lengths, lengths[place])) continue;
      for (const std::uint32_t neighbour : neighbours) is_stale[neighbour] = 1;
      changed = true;
    }
  }
}

}  // namespace

void settle_short(Subgraph& graph, PatchPaths<std::int16_t>::Lengths* lengths, std::size_t end) {
  settle<std::int16_t>(graph, lengths, end);
}

void settle_long(Subgraph& graph, PatchPaths<std::int32_t>::Lengths* lengths, std::size_t end) {
  settle<std::int32_t>(graph, lengths, end);
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(settle_short);
HWY_EXPORT(settle_long);

template <class Length>
PatchPaths<Length>::PatchPaths(const Lattice& lattice) : lattice_(&lattice), rings_(lattice) {}

template <class Length>
void PatchPaths<Length>::copy_links() {
  near_.ends.resize(units().size() + 1);
  for (std::size_t place = 0; const Unit unit : units()) {
    near_.ends[place + 1] = near_.ends[place] + lattice_->neighbours(unit).size();
    ++place;
  }
  near_.neighbours.resize(near_.ends.back());
  for (std::uint32_t* place = near_.neighbours.data(); const Unit unit : units()) {
    for (const Unit neighbour : lattice_->neighbours(unit)) *place++ = rings_.place_of(neighbour);
  }
}

template <class Length>
void PatchPaths<Length>::find(std::span<const Unit> starts, double reach) {
  rings_.find(starts, reach);
  copy_links();
  const std::size_t places = units().size() + 1;
  Lengths unknown = {};
  unknown.from_start.fill(too_far);
  lengths_.assign(places, unknown);
  near_.is_stale.assign(places, 1);
  for (std::size_t i = 0; i < starts.size(); ++i) lengths_[i + 1].from_start[i] = 0;

  // The nearer units are settled first, so that their mistakes are not carried far.
  for (std::size_t end = 1; end < places;) {
    end = std::min(places, 4 * std::max(end, most_path_starts));
    if constexpr (std::is_same_v<Length, std::int16_t>) {
      HWY_DYNAMIC_DISPATCH(settle_short)(near_, lengths_.data(), end);
    } else {
      HWY_DYNAMIC_DISPATCH(settle_long)(near_, lengths_.data(), end);
    }
  }
}

template class PatchPaths<std::int16_t>;
template class PatchPaths<std::int32_t>;

}  // namespace tessom
#endif
