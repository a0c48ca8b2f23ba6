// From what a user asks to compare to the candidates that are run.
#include <algorithm>
#include <numeric>

#include "tessom/compare/steps.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/fit/lattice_choice.h"
#include "tessom/lattice/grid.h"
#include "tessom/lattice/sizing.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr double most_lopsided =
    1.6;  // The longest side over the shortest, for a size chosen here.

std::size_t units_in_size(const std::vector<std::size_t>& size) {
  return std::accumulate(size.begin(), size.end(), std::size_t{1}, std::multiplies());
}

// Nothing if the lattice is given already, or is to come from a start or from growth.
LatticeRequest* open_request(Candidate& candidate) {
  auto* const request = std::get_if<LatticeRequest>(&candidate.options.lattice);
  const bool is_from_start = candidate.options.start && request != nullptr && request->size.empty();
  return is_from_start || candidate.options.training.rule == Rule::growing ? nullptr : request;
}

std::vector<Candidate> on_every_lattice(const Candidate& base) {
  std::vector<Candidate> all;
  for (const LatticeKind kind :
       {LatticeKind::hexagonal, LatticeKind::square, LatticeKind::triangular, LatticeKind::cairo,
        LatticeKind::prismatic, LatticeKind::chain, LatticeKind::cubic}) {
    Candidate& each = all.emplace_back(base);
    each.name = trimmed(base.name + " " + std::string(name_of(kind)));
    std::get<LatticeRequest>(each.options.lattice).kind = kind;
  }
  return all;
}

bool makes_compact_map(const LatticeRequest& request, std::size_t units) {
  const LatticeKind kind = request.kind.value_or(LatticeKind::hexagonal);
  const Sides sides = shape_with(kind, request.wrap.value_or(Wrap::none), units).sides;
  const auto [shortest, longest] =
      std::ranges::minmax(std::span(sides).first(dimensions_of_kind(kind)));
  return checked_units(sides) == units &&
         static_cast<double>(longest) <= most_lopsided * static_cast<double>(shortest);
}

// As many units as a graph among the candidates has. Otherwise the size that `train` would choose
// or, for several kinds of lattice, the nearest number of units that suits them all.
std::vector<std::size_t> common_size(const std::vector<Candidate>& candidates,
                                     const std::vector<LatticeRequest*>& requests, Dataset& rows,
                                     std::size_t most) {
  for (const Candidate& candidate : candidates) {
    if (const auto* given = std::get_if<Lattice>(&candidate.options.lattice)) {
      return {given->units()};
    }
  }
  const LatticeRequest& first = *requests.front();
  const auto count = static_cast<std::size_t>(rows.counts().rows);
  const Lattice usual = lattice_for(rows, first, default_units(candidates[0].options, count, most));
  if (std::ranges::all_of(requests, [&](const LatticeRequest* request) {
        return request->kind == first.kind && request->wrap == first.wrap;
      })) {
    return parse_size(size_text(usual.shape()));
  }
  const std::size_t wanted = std::max<std::size_t>(usual.units(), 4);
  for (std::size_t off = 0;; ++off) {  // Ends by 4096 = 64² = 16³, or the next such number.
    for (const std::size_t units : {wanted + off, wanted - std::min(off, wanted - 4)}) {
      const auto suits = [units](auto* request) { return makes_compact_map(*request, units); };
      if (std::ranges::all_of(requests, suits)) return {units};
    }
  }
}

void settle_lattice(Candidate& candidate, LatticeRequest request, std::vector<std::string>& notes) {
  // The sides of another kind of lattice still say how many units there are.
  if (request.kind && request.size.size() != dimensions_of_kind(*request.kind)) {
    request.size = {units_in_size(request.size)};
  }
  std::vector<std::string> own;
  Lattice lattice = requested_lattice(request, own);
  const Shape& shape = lattice.shape();
  change_setting(candidate, "lattice", std::string(name_of(shape.kind)));
  change_setting(candidate, "size", size_text(shape));
  for (const std::string& note : own) {
    notes.push_back(fmt::format("{}: {}", name_of(shape.kind), note));
  }
  candidate.options.lattice = std::move(lattice);
}

// Of the lattice that its rivals are given, a growing map takes only the number of units.
void settle_growing(Candidate& candidate) {
  const auto* const request = std::get_if<LatticeRequest>(&candidate.options.lattice);
  LatticeRequest limit;
  if (request && !request->size.empty()) {
    limit.size = {units_in_size(request->size)};
    change_setting(candidate, "size", std::to_string(limit.size[0]));
  }
  candidate.options.lattice = limit;
  for (const char* option : {"lattice", "wrap"}) {
    change_setting(candidate, option, std::nullopt);
  }
}

void settle_lattices(std::vector<Candidate>& candidates, Dataset& rows, std::size_t most,
                     std::vector<std::string>& notes) {
  std::vector<LatticeRequest*> unsized;
  for (Candidate& candidate : candidates) {
    LatticeRequest* const request = open_request(candidate);
    if (request && request->size.empty()) unsized.push_back(request);
  }
  if (!unsized.empty()) {
    const std::vector<std::size_t> size = common_size(candidates, unsized, rows, most);
    for (LatticeRequest* request : unsized) request->size = size;
  }
  for (Candidate& candidate : candidates) {
    if (const LatticeRequest* request = open_request(candidate)) {
      settle_lattice(candidate, *request, notes);
    } else if (candidate.options.training.rule == Rule::growing) {
      settle_growing(candidate);
    }
  }
}

Candidate plain_twin(Candidate twin, const GeometryKind::PlainTwin& like) {
  twin.name = trimmed("SOM " + twin.name);
  twin.options.regions = {};
  for (const std::string& id : like.options_left_out) change_setting(twin, id, std::nullopt);
  twin.options.columns.scaling = like.scaling;
  change_setting(twin, "scale", std::string(name_of(like.scaling)));
  twin.options.training.refine.reset();
  change_setting(twin, "refine", std::nullopt);
  twin.options.training.rule = like.rule;
  change_setting(twin, "rule", std::string(name_of(like.rule)));
  if (!twin.options.start) {
    twin.options.training.init = like.init;
    change_setting(twin, "init", std::string(name_of(like.init)));
  }
  return twin;
}

// A growing map makes its own lattice, so a list of lattices gives only one of it.
void merge_growing(std::vector<Candidate>& candidates) {
  std::vector<Candidate> kept;
  for (Candidate& candidate : candidates) {
    const auto is_twin = [&](const Candidate& other) {
      return other.name != candidate.name && other.settings == candidate.settings;
    };
    const bool grows = candidate.options.training.rule == Rule::growing;
    if (!grows || candidate.settings.empty() || std::ranges::none_of(kept, is_twin)) {
      kept.push_back(std::move(candidate));
    }
  }
  for (Candidate& candidate : kept) {
    if (candidate.options.training.rule != Rule::growing) continue;
    std::vector<std::string> words = split(candidate.name, ' ');
    std::erase_if(words, [](const std::string& word) {
      return std::ranges::count(names(LatticeKind{}), word) > 0;
    });
    candidate.name = joined(words, " ");
  }
  candidates = std::move(kept);
}

std::string name_by_lattice(const FitOptions& options) {
  if (options.training.rule == Rule::growing) return "growing";
  const auto* const lattice = std::get_if<Lattice>(&options.lattice);
  return std::string(lattice ? name_of(lattice->shape().kind) : "continued");
}

}  // namespace

std::size_t dimensions_of_kind(LatticeKind kind) {
  if (kind == LatticeKind::graph) return 0;
  if (kind == LatticeKind::chain || kind == LatticeKind::ring) return 1;
  return kind == LatticeKind::cubic ? 3 : 2;
}

void change_setting(Candidate& candidate, const std::string& option,
                    const std::optional<std::string>& value) {
  std::erase_if(candidate.settings, [&](const Setting& each) { return each.option == option; });
  if (value) candidate.settings.push_back({option, *value});
}

std::vector<Candidate> expand_candidates(std::vector<Candidate> candidates, Dataset& rows,
                                         std::size_t most, std::vector<std::string>& notes) {
  for (Candidate& candidate : candidates) {
    if (candidate.options.training.spread) candidate.options.training.rule = Rule::growing;
  }
  if (Candidate& lone = candidates.front(); candidates.size() == 1) {
    const LatticeRequest* const request = open_request(lone);
    if (request && !request->kind && !lone.options.start && !lone.options.geometry().plain_twin) {
      candidates = on_every_lattice(lone);
    }
  }
  settle_lattices(candidates, rows, most, notes);
  merge_growing(candidates);
  if (std::ranges::any_of(candidates, [](auto& each) { return each.options.start.has_value(); })) {
    notes.emplace_back("a start that was trained on these rows has seen those that are held out");
  }

  std::vector<Candidate> all;
  for (const Candidate& candidate : candidates) {
    Candidate& own = all.emplace_back(candidate);
    if (const auto& twin = candidate.options.geometry().plain_twin) {
      own.name = trimmed(fmt::format("{} {}", twin->own_name, candidate.name));
      // The twin could not refine in the same way, and would lose for that alone.
      if (!own.options.training.refine && !own.options.training.sigma) {
        own.options.training.refine = false;
        change_setting(own, "refine", "off");
      }
      all.push_back(plain_twin(candidate, *twin));
    } else if (own.name.empty()) {
      own.name = name_by_lattice(own.options);
    }
  }
  if (all.size() == 1 && all[0].tuning) {
    all.push_back(all[0]);
    all[0].tuning.reset();
  }
  for (Candidate& candidate : all) candidate.name += candidate.tuning ? " tuned" : "";
  std::vector<std::string> unique;
  unique.reserve(all.size());
  for (const Candidate& candidate : all) unique.push_back(candidate.name);
  unique = made_unique(std::move(unique));
  for (std::size_t i = 0; i < all.size(); ++i) all[i].name = unique[i];
  return all;
}

}  // namespace tessom
