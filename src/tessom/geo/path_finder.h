// Exact shortest paths between sites that stay where they are.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "tessom/geo/ground.h"
#include "tessom/geo/tangents.h"

namespace tessom::geo {

// A site that paths lead to. It looks round for corners once, if it has to.
struct Target {
  Site site;
  std::optional<std::vector<Leg>> sights = {};
};

// For one thread. It searches outwards from one site at a time, only as far as is needed.
class PathFinder {
 public:
  // `budget` is that of Tangents.
  explicit PathFinder(Chart ground, std::optional<std::size_t> budget = {});

  const Ground& ground() const { return *ground_; }

  void start_from(const Site& site);

  // A way that is longer than `limit` is given as endless. It may throw OffChart.
  Way way(Target& target, double limit = endless);

  // The vertices at which a way bends, from its target back to the start.
  std::vector<Index> bends(const Way& way) const { return tangents_->bends(source_, way); }

 private:
  std::vector<Leg> sights_of(const Site& site);
  Way way_on_chart(Target& target, double limit);

  Chart ground_;
  std::shared_ptr<Tangents> tangents_;
  Site start_;
  bool has_started_ = false;
  Source source_;
  View view_;
};

}  // namespace tessom::geo
