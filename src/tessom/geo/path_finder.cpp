#include "tessom/geo/path_finder.h"

#include <algorithm>
#include <utility>

namespace tessom::geo {

PathFinder::PathFinder(Chart ground, std::optional<std::size_t> budget)
    : ground_(std::move(ground)),
      tangents_(budget ? std::make_shared<Tangents>(ground_->mesh(), nullptr, budget)
                       : ground_->any_tangents()) {}

void PathFinder::start_from(const Site& site) {
  start_ = site;
  has_started_ = false;
}

std::vector<Leg> PathFinder::sights_of(const Site& site) {
  ground_->mesh().look_around(site, view_);
  return tangents_->sights(site, view_);
}

Way PathFinder::way(Target& target, double limit) {
  const Way found = way_on_chart(target, limit);
  if (found.length > limit || found.length == endless) return {};
  ground_->vouch_for(start_.at, target.site.at, found.length);
  return found;
}

Way PathFinder::way_on_chart(Target& target, double limit) {
  const Mesh& mesh = ground_->mesh();
  if (mesh.water(start_.triangle()) != mesh.water(target.site.triangle())) return {};
  const double straight = mesh.surface().distance(start_.at, target.site.at);
  if (mesh.sees(target.site, start_)) return {straight};

  if (!std::exchange(has_started_, true)) tangents_->start(source_, start_, sights_of(start_));
  if (!target.sights) target.sights = sights_of(target.site);
  while (source_.radius() <= std::min(straight, limit)) tangents_->widen(source_);
  for (;; tangents_->widen(source_)) {
    const Way best = source_.way_by(*target.sights);
    if (best.length < source_.radius() || source_.radius() == endless) return best;
    if (source_.radius() > limit) return {};
  }
}

}  // namespace tessom::geo
