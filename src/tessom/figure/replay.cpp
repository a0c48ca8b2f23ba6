#include "tessom/figure/replay.h"

#include <algorithm>
#include <cmath>

#include "tessom/cluster/row_sample.h"
#include "tessom/core/fail.h"
#include "tessom/geo/nearest_by_path.h"
#include "tessom/train/forbidden.h"
#include "tessom/train/row_stream.h"
#include "tessom/train/start.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

// The options for the epochs or steps from `first` up to `last` of `all`. A piece of any schedule
// is a schedule of the same kind, so long as it does not span the turn of a linear-residual one.
Training piece_of(const Training& whole, std::size_t first, std::size_t last, std::size_t all) {
  Training piece = whole;
  for (std::optional<Schedule>* const schedule : {&piece.sigma, &piece.rate}) {
    if (!*schedule) continue;
    const auto at = [&](std::size_t step) {
      return value_at(**schedule, whole.decay.value(), whole.ordering_share, step, all);
    };
    *schedule = Schedule{at(first), at(last - 1)};
  }
  const auto has_zero = [](const std::optional<Schedule>& each) {
    return each && each->start != each->end && std::min(each->start, each->end) == 0;
  };
  if (whole.decay == Decay::linear_residual || has_zero(whole.sigma) || has_zero(whole.rate)) {
    piece.decay = Decay::linear;
  }
  piece.epochs = piece.steps = std::nullopt;
  (whole.rule == Rule::batch ? piece.epochs : piece.steps) = last - first;
  piece.order = Order::given;
  return piece;
}

// The first epoch or step after the turn, or `all` if there is none.
std::size_t turn_of(const Training& training, std::size_t all) {
  if (training.decay != Decay::linear_residual) return all;
  return static_cast<std::size_t>(training.ordering_share * static_cast<double>(all - 1)) + 1;
}

class Replay {
 public:
  Replay(const Map& map, const Table& table, std::size_t threads)
      : map_(map), rows_(prepare(table, map.preparation, threads)) {
    map_.training.threads = threads;
    if (!map.geography) {
      map_.prototypes =
          starting_prototypes(rows_.samples(), map.lattice, map.training.init, map.training.seed);
      return;
    }
    Geography& geography = map_.geography.value();
    places_ = places_of(table, map.preparation, geography.regions.coordinates);
    move_out_of_regions(geography.barriers, places_, threads);
    for (std::size_t row = 0; row < places_.size(); ++row) {
      if (has_missing(places_[row]))
        std::ranges::fill(rows_.values.row(row), static_cast<float>(missing_value));
    }
    Training standing_still = piece_of(map_.training, 0, 1, 1);
    standing_still.rate = Schedule{0};
    settle(
        train_forbidden(geography.barriers, places_, rows_.weights, map.lattice, standing_still));
  }

  const Map& map() const { return map_; }
  const Prepared& rows() const { return rows_; }

  void advance(const Training& piece, const Samples& all, RowStream& stream) {
    if (piece.rule == Rule::batch) {
      map_.prototypes = train(all, map_.lattice, piece, std::move(map_.prototypes));
      return;
    }
    // The piece is given just the rows that the whole training meets there, in that order.
    std::vector<std::size_t> met(piece.steps.value());
    for (std::size_t& row : met) row = stream.next();
    if (map_.geography) {
      std::vector<Place> places(met.size());
      std::ranges::transform(met, places.begin(), [&](std::size_t row) { return places_[row]; });
      settle(train_forbidden(map_.geography->barriers, places, {}, map_.lattice, piece,
                             map_.geography->prototypes));
    } else {
      const Prepared part = rows_at(rows_, met);
      map_.prototypes =
          train(Samples(part.values), map_.lattice, piece, std::move(map_.prototypes));
    }
  }

 private:
  void settle(std::vector<Place> prototypes) {
    map_.prototypes = from_data_units(as_matrix(prototypes), map_.preparation);
    map_.geography.value().prototypes = std::move(prototypes);
  }

  Map map_;
  Prepared rows_;
  std::vector<Place> places_;
};

}  // namespace

void replay(const Map& map, const Table& table, std::size_t stages, const ReplayVisit& visit,
            std::size_t threads) {
  const Training& whole = map.training;
  if (whole.rule == Rule::growing) {
    fail("a growing map changes its units, so it cannot be replayed");
  }
  if (map.categories && map.categories->method != Method::kacm1) {
    fail("{} does not train on the rows alone, so it cannot be replayed",
         name_of(map.categories->method));
  }
  if (whole.init == Init::file || !whole.rule || !whole.sigma || !whole.decay ||
      !(whole.epochs || whole.steps)) {
    fail("the model does not hold its start, which came from a file, so it cannot be replayed");
  }
  Replay state(map, table, threads);
  const Samples samples = state.rows().samples();
  RowStream stream(samples, whole.order, whole.seed);
  const std::size_t in_epoch = whole.rule == Rule::batch || whole.steps ? 1 : stream.rows_in_pass();
  const std::size_t all = whole.steps ? *whole.steps : *whole.epochs * in_epoch;
  const std::size_t turn = turn_of(whole, all);
  const std::size_t longest = std::max<std::size_t>(4'000'000 / samples.columns(), 1);

  visit(0, state.map());
  stages = std::min(stages, all);
  for (std::size_t stage = 1, done = 0; stage <= stages; ++stage) {
    while (done < all * stage / stages) {
      const std::size_t next =
          std::min({all * stage / stages, done + longest, done < turn ? turn : all});
      state.advance(piece_of(state.map().training, done, next, all), samples, stream);
      done = next;
    }
    visit(static_cast<double>(done) / static_cast<double>(in_epoch), state.map());
  }
}

}  // namespace tessom
