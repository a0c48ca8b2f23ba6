#include "tessom/api/within_memory.h"

#include <algorithm>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/dataset/chunks.h"
#include "tessom/dataset/footprint.h"
#include "tessom/geometry/geometry.h"
#include "tessom/measure/prediction.h"
#include "tessom/model/other_tools.h"
#include "tessom/model/placement_csv.h"
#include "tessom/preprocess/channels.h"
#include "tessom/preprocess/sparse_preparation.h"
#include "tessom/search/errors.h"
#include "tessom/table/fcs/fcs_writer.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

// The prototypes, and a search's forms of them.
double searching_bytes(const Map& map) {
  return 16 * static_cast<double>(map.prototypes.values().size());
}

double placed_row_bytes(const Map& map, const Table& table) {
  // Dissimilarities stay in their table, but a score holds each row's distance to every unit.
  if (map.preparation.is_relational()) return bytes_per_row(table, 2 * map.lattice.units());
  // Sparse rows are in memory already, and prepared rows share their nonzeros.
  return bytes_per_row(table, stays_sparse(table, map.preparation) ? 0 : map.prototypes.columns());
}

// Returns the first few slices' notes. One that has a count says which rows it counts.
std::vector<std::string> place_slices(
    const Map& map, const Table& table, const PlaceOptions& options, std::size_t memory,
    const std::function<void(const Table&, const Placement&, std::size_t first)>& visit) {
  constexpr std::size_t most_notes = 8;
  require_room(searching_bytes(map), memory);
  const std::size_t step =
      rows_at_a_time(placed_row_bytes(map, table), searching_bytes(map), memory);
  const std::vector<std::string> of_columns = place(map, slice(table, 0, 0), options).notes;
  std::vector<std::string> notes = of_columns;
  std::size_t unsaid = 0;
  const PoolScope helpers;
  // With no preparation named, a slice keeps the labels' text, which the output carries.
  for_each_slice(table, {}, step, [&](const Table& some, std::size_t first) {
    const Placement placement = place(map, some, options);
    visit(some, placement, first);
    for (const std::string& note : placement.notes) {
      if (std::ranges::count(of_columns, note) > 0) continue;
      if (notes.size() < most_notes) {
        notes.push_back(fmt::format("in rows {} to {}: {}", first + 1, first + some.rows, note));
      } else {
        ++unsaid;
      }
    }
  });
  if (unsaid > 0) notes.push_back(fmt::format("and {} more on later rows", unsaid));
  return notes;
}

// Whether the rows' places go there as .bm and not as a table. Throws if they can go as neither.
bool is_bm_path(const std::filesystem::path& path, bool impute) {
  const std::string format = extension_of(path);
  if (is_known_extension(format) && !is_typed_format(format) && format != ".csv" &&
      format != ".txt" && format != ".bm") {
    fail("cannot write the rows' units as {}; choose .csv, .xlsx, .parquet or .bm", quote(format));
  }
  if (format == ".bm" && impute) {
    fail("a .bm file holds only winners, so ⟦impute⟧ needs a CSV file");
  }
  return format == ".bm";
}

std::vector<AddedChannel> place_channels(const Map& map) {
  std::vector<AddedChannel> channels = {
      {"unit", static_cast<double>(map.lattice.units())},
      {"cluster", static_cast<double>(cluster_count(map.clusters))}};
  for (std::size_t axis = 0; const std::string& name : place_columns(map.lattice)) {
    double extent = 0;
    for (Unit unit = 0; unit < map.lattice.units(); ++unit) {
      extent = std::max<double>(extent, map.lattice.position(unit).at(axis));
    }
    channels.push_back({name, extent + 1});
    ++axis;
  }
  return channels;
}

// FCS has no missing values, so -1 stands for none.
Matrix<double> place_channel_values(const Map& map, const Placement& placement) {
  const std::size_t axes = map.lattice.axes();
  Matrix<double> values(placement.winners.size(), 2 + axes, -1);
  for (std::size_t row = 0; row < values.rows(); ++row) {
    const Unit unit = placement.winners[row];
    if (unit == no_unit) continue;
    values(row, 0) = unit;
    if (!map.clusters.empty()) values(row, 1) = map.clusters[unit];
    std::copy_n(&placement.places[row * axes], axes, &values(row, 2));
  }
  return values;
}

}  // namespace

bool can_hold(const Map& map, const Table& table, std::size_t memory, double extra) {
  const double row_bytes = placed_row_bytes(map, table) + extra;
  return fits(searching_bytes(map) + static_cast<double>(table.rows) * row_bytes, memory);
}

std::optional<Table> subsample(const Map& map, const Table& table, std::size_t memory) {
  const std::size_t wanted = subsample_rows(placed_row_bytes(map, table), memory);
  if (wanted >= table.rows || can_hold(map, table, memory)) return std::nullopt;
  Table sample = subset(table, spread_ranks(table.rows, wanted));
  sample.source = "a sample of " + table.source;
  return sample;
}

std::vector<std::string> place_and_export(const Map& map, const Table& table,
                                          const std::filesystem::path& path,
                                          const ExportOptions& options) {
  const bool is_bm = is_bm_path(path, options.impute);
  require_writable(extension_of(path), table.rows);
  const PlaceOptions placing = {
      .runners_up = false, .threads = options.threads, .misfits = true, .places = !is_bm};
  std::optional<Placement> whole;
  if (can_hold(map, table, options.memory)) whole = place(map, table, placing);
  const auto for_each_part = [&](const auto& visit) {
    if (!whole) return place_slices(map, table, placing, options.memory, visit);
    visit(table, *whole, 0);
    return whole->notes;
  };
  // Each thread that writes holds about 2 MB of text, and all of them get a quarter of the budget.
  const std::size_t writers =
      std::clamp<std::size_t>((options.memory == 0 ? default_memory() : options.memory) >> 23U, 1,
                              options.threads == 0 ? usable_cores() : options.threads);
  Output output(path, FileKind::results);
  if (is_bm) {
    // The header counts the rows that have a unit, which takes a pass of its own.
    std::size_t placed = 0;
    for_each_part([&](auto& some, auto& placement, auto /*first*/) {
      placed += some.rows - placement.unplaced_rows();
    });
    write_bm_header(map.lattice, placed, output);
  }
  std::unique_ptr<TableWriter> writer;  // Nothing is written unless the first rows can be placed.
  std::vector<std::string> notes =
      for_each_part([&](auto& some, auto& placement, std::size_t first) {
        if (is_bm) return write_bm_rows(map.lattice, some, placement.winners, first, output);
        if (!writer) {
          writer =
              table_writer(extension_of(path),
                           {placement_headings(map, table, options.impute), table.rows}, output);
        }
        write_placement(map, some, placement, options.impute, writers, *writer);
      });
  if (writer) writer->finish();
  output.commit();
  return notes;
}

std::vector<std::string> place_into_fcs(const Map& map, const Table& table,
                                        const std::filesystem::path& output,
                                        const ExportOptions& options) {
  if (!has_channels(table) || table.files.empty()) {
    fail("FCS files are written only as copies of FCS files");
  }
  if (options.impute) fail("an FCS file's events stay as they are, so ⟦impute⟧ needs a CSV file");
  std::vector<std::filesystem::path> sources(table.files.size());
  std::ranges::transform(table.files, sources.begin(), path_from_utf8, &FileRun::path);
  const std::vector<std::filesystem::path> copies = fcs_copies(sources, output);
  const PlaceOptions placing = {
      .runners_up = false, .threads = options.threads, .distances = false, .places = true};
  // A file that cannot be placed is refused before any is written.
  for (std::size_t first = 0; const FileRun& file : table.files) {
    prepare(map, slice(table, std::exchange(first, first + file.rows), 1), 1);
  }
  if (std::error_code error;
      copies[0] != output && !std::filesystem::create_directories(output, error) && error) {
    fail("cannot make the folder {}: {}", utf8_of(output), error.message());
  }
  const std::size_t memory = options.memory == 0 ? default_memory() : options.memory;
  std::vector<std::string> notes;
  for (std::size_t i = 0, first = 0; i < copies.size(); first += table.files[i++].rows) {
    FcsWriter writer(sources[i], place_channels(map), copies[i]);
    const auto write = [&](auto& /*some*/, auto& placement, auto /*first*/) {
      writer.write(place_channel_values(map, placement));
    };
    for (std::string& note :
         place_slices(map, slice(table, first, table.files[i].rows), placing, memory, write)) {
      if (note.starts_with("in rows")) note.insert(0, table.files[i].path + ", ");
      if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
    }
    writer.commit();
  }
  return notes;
}

Scores score_within(const Map& map, const Table& table, const ScoreOptions& options,
                    std::size_t memory) {
  const std::optional<Table> sample = subsample(map, table, memory);
  if (!sample) return score(map, table, options);
  ErrorSums sums(map.lattice.units());
  PredictionErrors predictions;
  const std::vector<Link> links = map.lattice.links();
  const std::vector<std::string> notes =
      place_slices(map, table, {.threads = options.threads}, memory,
                   [&](auto& some, auto& placement, auto /*first*/) {
                     sums.add(links, placement);
                     if (map.target) predictions.add(*map.target, some, placement);
                   });
  const Errors errors = sums.errors();
  Scores scores;
  const auto is_further = [](Measure measure) { return measure > Measure::topographic_error; };
  if (!map.geometry->has_means() || std::ranges::any_of(options.measures, is_further)) {
    scores = score(map, *sample, options);
    if (scores.values.contains(Measure::c_measure)) {  // It is a sum over pairs of rows.
      const double times = static_cast<double>(table.rows) / static_cast<double>(sample->rows);
      scores.values[Measure::c_measure] *= times * times;
    }
    if (scores.sampled_rows == 0) scores.sampled_rows = sample->rows;
    scores.notes.push_back(fmt::format(
        "the rows do not fit in ⟦memory⟧, so all but the three errors come from a sample of {}",
        sample->rows));
  }
  for (const auto& [measure, value] : predictions.scores()) scores.values[measure] = value;
  scores.values[Measure::mse] = errors.mse;
  scores.values[Measure::quantization_error] = errors.quantization_error;
  scores.values[Measure::topographic_error] = errors.topographic_error;
  scores.notes.insert(scores.notes.begin(), notes.begin(), notes.end());
  return scores;
}

}  // namespace tessom
