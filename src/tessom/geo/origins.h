// Exact shortest paths from a fixed set of sites to points that keep moving among them. What
// depends only on a site is worked out ahead of time, on all cores, and kept while memory allows.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tessom/geo/beams.h"
#include "tessom/geo/ground.h"
#include "tessom/geo/horizon.h"
#include "tessom/geo/tangents.h"

namespace tessom::geo {

// A path may need a corner that was left out.
struct OutOfReach : std::exception {};

// The number of threads never changes a result.
class Origins {
 public:
  // The paths from one of the sites.
  class Paths {
   public:
    const Site& site() const { return source_.site(); }

   private:
    friend class Origins;
    Source source_;
    const Horizon* horizon_ = nullptr;
    std::vector<Beams::Candidate> scratch_;
  };

  // The points must start at some of the sites, and move only along paths to others. Corners are
  // left out if they are more than `reach` times as far out as the sites. `budget` is the bytes for
  // each kind of cache.
  Origins(Chart ground, std::vector<Site> sites, double reach, std::size_t threads,
          std::optional<std::size_t> budget = {});
  Origins(const Origins&) = delete;
  Origins& operator=(const Origins&) = delete;
  ~Origins() = default;

  std::size_t corners() const { return tangents_->corners(); }

  // Until the next call, these are the origins that may be loaded.
  void prepare(std::span<const Index> origins);

  // Makes later ways from near the traveller quicker to find.
  void refine(const Traveller& traveller) {
    if (beams_) beams_->refine(traveller);
  }

  // Threads may share the rest.

  void load(Index origin, Paths& paths);

  // Sets each one's shortest way by the corners that there are. It is endless if there is none.
  // There may be up to Beams::most_travellers.
  void find_ways(Paths& paths, std::span<Traveller* const> travellers) const;

  // Throws OutOfReach or OffChart, unless nothing that was left out can matter to a path from a to
  // b of this length.
  void vouch_for(const Vec& a, const Vec& b, double length) const {
    if (!reach_.holds_paths(ground_->surface(), a, b, length)) throw OutOfReach();
    ground_->vouch_for(a, b, length);
  }

  // Finds the travellers' ways, vouches for them, and moves each that has one by its fraction.
  void move(Paths& paths, std::span<Traveller* const> travellers,
            std::span<const double> fractions) const;

 private:
  // What is in sight of a site, and its search.
  struct Outlook {
    Horizon horizon;
    std::vector<Leg> sights;
    std::optional<Record> record = {};
    bool is_kept = false;  // Its record may not be.

    std::size_t bytes() const { return Horizon::bytes + std::span(sights).size_bytes(); }
  };

  std::shared_ptr<Tangents> corners_within(double reach, std::optional<std::size_t> budget);
  std::vector<Turn> keep_hull(std::optional<std::size_t> budget);
  std::unique_ptr<Outlook> outlook_of(const Site& site, View& view) const;
  bool claim(std::size_t bytes);
  void search(Index origin, Source& source);
  Way way_by_looking(const Source& source, const Site& end) const;

  Chart ground_;
  std::vector<Site> sites_;
  std::size_t threads_;
  Disc reach_;
  std::shared_ptr<Tangents> tangents_;
  std::optional<Beams> beams_;
  std::vector<std::unique_ptr<Outlook>> outlooks_;
  std::size_t bytes_left_;
  std::vector<Index> unkept_;  // The prepared origins whose records there is no room for.
};

}  // namespace tessom::geo
