#include "tessom/api/fit.h"

#include <algorithm>
#include <numeric>

#include "tessom/api/fit_steps.h"
#include "tessom/cluster/column_gaps.h"
#include "tessom/cluster/misfit.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/model/model_file.h"
#include "tessom/model/prototype_table.h"
#include "tessom/preprocess/scaling.h"
#include "tessom/table/read.h"
#include "tessom/train/growing.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

// A start says how large the map is, and a starting map also says what the user does not.
Lattice lattice_of_start(const Start& start, LatticeRequest request,
                         std::vector<std::string>& notes) {
  if (const auto* const map = std::get_if<Map>(&start)) {
    if (!request.kind && !request.wrap) return map->lattice;
    const Shape& shape = map->lattice.shape();
    request = {request.kind.value_or(shape.kind), parse_size(size_text(shape)),
               request.wrap.value_or(shape.wrap)};
  } else if (request.kind == LatticeKind::chain || request.kind == LatticeKind::ring) {
    request.size = {std::get<Table>(start).rows};
  } else {
    fail("a start from a table needs the --size of the map, for its {}",
         counted(std::get<Table>(start).rows, "unit"));
  }
  return requested_lattice(request, notes);
}

Preparation learn_preparation(const Table& table, const FitOptions& options,
                              std::vector<std::string>& notes) {
  Preparation preparation = select_columns(table, options.columns, notes);
  learn_scaling(table, scaling_needs(options), preparation, notes);
  note_constants(preparation, notes);
  return preparation;
}

Grown grown_map(const Samples& samples, const FitOptions& options, const Training& training) {
  const auto* const request = std::get_if<LatticeRequest>(&options.lattice);
  if (request == nullptr || options.start || request->size.size() > 1 ||
      request->kind.value_or(LatticeKind::square) != LatticeKind::square ||
      request->wrap.value_or(Wrap::none) != Wrap::none) {
    fail(
        "a growing map makes its own square lattice, so it takes no --lattice, --wrap or starting "
        "file, and its --size is one number: the most units");
  }
  const auto limit = request->size.empty() ? std::nullopt : std::optional(request->size[0]);
  return grow(samples, training, options.progress, limit);
}

Fit fit_rows(const Table& table, const FitOptions& options, Prepared& rows) {
  check(options.training);
  if (options.method) return fit_categories(table, options, rows);
  if (options.has_regions()) return fit_among_regions(table, options);
  std::vector<std::string> notes;
  Preparation preparation = learn_preparation(table, options, notes);
  rows = prepare(table, preparation, options.training.threads);

  const Stopwatch stopwatch;
  const Samples samples = rows.samples();
  if (options.training.rule == Rule::growing) {
    const Training training = with_growing_defaults(options.training, samples.rows());
    auto [lattice, prototypes] = grown_map(samples, options, training);
    return {{std::move(lattice), std::move(prototypes), std::move(preparation), training},
            std::move(notes),
            stopwatch.seconds()};
  }
  Lattice lattice = chosen_lattice(options, samples, notes);
  const Training training = chosen_training(options, lattice, samples.rows(), notes);
  std::optional<Prototypes> start;
  if (options.start) {
    start = from_data_units(start_values(*options.start, preparation), preparation);
  }
  Prototypes prototypes = train(samples, lattice, training, std::move(start), options.progress);
  return {{std::move(lattice), std::move(prototypes), std::move(preparation), training},
          std::move(notes),
          stopwatch.seconds()};
}

// What only the trained map can tell: its errors, its usual fit and its clusters.
void learn_from_places(const Table& table, const FitOptions& options, Prepared& rows, Fit& fit) {
  Map& map = fit.map;
  const PlaceOptions placing = {.threads = options.training.threads};
  if (map.geography) rows = prepare(table, map.preparation, placing.threads);
  Placement placement = map.geography ? place(map, table, placing) : place(map, rows, placing);
  fit.errors = errors_of(map.lattice, placement);
  map.usual = outlier_baseline(map, placement);
  fit.items = items_of(map, table, placement);
  for (const auto& notes : {placement.notes, set_clusters(map, rows, placement, options.clusters),
                            notes_on_missed_gaps(map, rows, placement)}) {
    fit.notes.insert(fit.notes.end(), notes.begin(), notes.end());
  }
  fit.winners = std::move(placement.winners);
}

}  // namespace

Lattice chosen_lattice(const FitOptions& options, const Samples& samples,
                       std::vector<std::string>& notes) {
  if (const auto* const lattice = std::get_if<Lattice>(&options.lattice)) return *lattice;
  const auto& request = std::get<LatticeRequest>(options.lattice);
  if (!request.size.empty()) return requested_lattice(request, notes);
  if (options.start) return lattice_of_start(*options.start, request, notes);
  return lattice_for(samples, request,
                     options.has_regions() ? most_units_among_regions : most_default_units);
}

ScalingNeeds scaling_needs(const FitOptions& options) {
  return {.for_cosine = options.training.metric == Metric::cosine,
          .constant_columns = options.start.has_value(),
          .threads = options.training.threads};
}

void note_constants(const Preparation& preparation, std::vector<std::string>& notes) {
  std::vector<std::string> constant;
  for (const Feature& feature : preparation.features) {
    if (feature.is_constant) constant.push_back(feature.name());
  }
  if (!constant.empty()) {
    notes.push_back("constant, so no part of distances: " + abridged(constant));
  }
}

Training chosen_training(const FitOptions& options, const Lattice& lattice, std::size_t rows,
                         std::vector<std::string>& notes) {
  Training training = with_defaults(options.training, lattice, rows);
  if (training.rule == Rule::batch && (training.rate || training.order != Order::random)) {
    notes.emplace_back("--rate and --order have no effect without --rule online");
  }
  if (options.start) training.init = Init::file;
  return training;
}

Matrix<double> start_values(const Start& start, const Preparation& preparation) {
  return std::visit([&](const auto& each) { return prototypes_in(each, preparation); }, start);
}

bool FitOptions::has_regions() const {
  const auto* const files = std::get_if<RegionFiles>(&regions);
  if (files == nullptr) return true;
  if (files->empty() && files->coordinates == Coordinates::lonlat) {
    fail("--coordinates lonlat needs regions, from --forbid or --within");
  }
  return !files->empty();
}

std::size_t FitOptions::units_asked_for() const {
  if (const auto* const given = std::get_if<Lattice>(&lattice)) return given->units();
  const std::vector<std::size_t>& size = std::get<LatticeRequest>(lattice).size;
  if (!size.empty())
    return std::reduce(size.begin(), size.end(), std::size_t{1}, std::multiplies());
  if (!start) return 0;
  const auto* const map = std::get_if<Map>(&*start);
  return map != nullptr ? map->lattice.units() : std::get<Table>(*start).rows;
}

Start read_start(const std::filesystem::path& path) {
  File file = File::open(path);
  std::vector<std::string> notes;
  if (is_model(file)) return load(std::move(file), notes);
  return read_table(std::move(file));
}

Map fit(const Table& table, const FitOptions& options) {
  Prepared rows;
  Fit result = fit_rows(table, options, rows);
  if (options.clusters != no_clusters) learn_from_places(table, options, rows, result);
  return std::move(result.map);
}

Fit fit_and_score(const Table& table, const FitOptions& options) {
  Prepared rows;
  Fit result = fit_rows(table, options, rows);
  learn_from_places(table, options, rows, result);
  return result;
}

}  // namespace tessom
