#include "tessom/model/other_tools.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/geometry/geometry.h"
#include "tessom/lattice/grid.h"
#include "tessom/table/read.h"
#include "tessom/table/write.h"

namespace tessom {
namespace {

std::size_t columns_of(const Lattice& lattice) {
  return lattice.shape().sides[0];
}

// ESOM gives rows first. The layers of a cubic lattice follow each other.
std::string esom_size(const Lattice& lattice) {
  return fmt::format("%{} {}\n", lattice.units() / columns_of(lattice), columns_of(lattice));
}

Shape shape_in_header(const Table& table, std::vector<std::string>& notes) {
  const std::vector<std::string>& words = table.format_words;
  const auto count = [&](std::size_t at) { return parse_count(words[at]).value_or(0); };
  if (words.size() >= 4) {
    const LatticeKind kind = words[1] == "hexa" ? LatticeKind::hexagonal : LatticeKind::square;
    return {kind, {count(2), count(3), 1}};
  }
  if (words.size() == 3) {
    notes.push_back(table.source + " does not say its lattice, which is taken to be square");
    return {LatticeKind::square, {count(1), count(0), 1}, count(2) == 1 ? Wrap::torus : Wrap::none};
  }
  if (words.size() != 2) fail("{} has no header that gives the size of the map", table.source);
  notes.push_back(table.source + " does not say its lattice, which is taken to be square and flat");
  return {LatticeKind::square, {count(1), count(0), 1}};
}

void write_prototypes(const Map& map, Output& output) {
  const Matrix<double> values = in_data_units(map);
  for (std::size_t unit = 0; unit < values.rows(); ++unit) {
    output.write(numbers_in_line(values.row(unit), ' ', "") + "\n");
  }
}

std::vector<std::string> notes_on_losses(const Map& map, std::string_view format,
                                         bool has_lattice) {
  std::vector<std::string> notes;
  if (map.preparation.changes_distances()) {
    notes.push_back(fmt::format(
        "a {} file holds no scaling, and this map has one: its prototypes are in the data's own "
        "units, where winners may differ; train with ⟦scale=none⟧ to keep them",
        format));
  }
  if (map.geometry->name() != name_of(Metric::euclidean)) {
    notes.push_back(
        fmt::format("a {} file cannot say that the metric is {}", format, map.geometry->name()));
  }
  if (!has_lattice || map.lattice.shape().wrap != Wrap::none) {
    notes.push_back(fmt::format("a {} file cannot say that the map is a {}", format,
                                describe(map.lattice.shape())));
  }
  return notes;
}

bool is_square(const Lattice& lattice) {
  return lattice.shape().kind == LatticeKind::square || lattice.shape().kind == LatticeKind::chain;
}

}  // namespace

Map read_codebook(File file, std::vector<std::string>& notes) {
  const Table table = read_table(std::move(file), {.decimal = Decimal::point});
  const Shape shape = shape_in_header(table, notes);
  if (checked_units(shape.sides) != table.rows) {
    fail("{} has {}, but its header says {}", table.source, counted(table.rows, "prototype"),
         size_text(shape));
  }
  Preparation preparation = {.scaling = Scaling::none, .has_names = table.has_names};
  for (const Column& column : table.columns) {
    if (column.role != Role::data) continue;
    if (column.missing > 0) fail("{} has a missing value in {}", table.source, quote(column.name));
    preparation.features.push_back({column.name});
  }
  if (preparation.features.empty()) fail("{} has no column of data", table.source);
  LocalDataset(table).learn_scaling({.constant_columns = true}, preparation, notes);
  const bool is_bubble = table.format_words.back() == "bubble";
  return {grid(shape),
          prepare(table, preparation).values,
          preparation,
          {.kernel = is_bubble ? Kernel::bubble : Kernel::gaussian}};
}

std::vector<std::string> write_cod(const Map& map, Output& output) {
  const bool is_hexagonal = map.lattice.shape().kind == LatticeKind::hexagonal;
  output.write(fmt::format("{} {} {} {} {}\n", map.preparation.features.size(),
                           is_hexagonal ? "hexa" : "rect", columns_of(map.lattice),
                           map.lattice.units() / columns_of(map.lattice),
                           map.training.kernel == Kernel::bubble ? "bubble" : "gaussian"));
  if (map.preparation.has_names) output.write(som_pak_names(map.preparation.feature_names()));
  write_prototypes(map, output);
  return notes_on_losses(map, ".cod", is_hexagonal || is_square(map.lattice));
}

std::vector<std::string> write_wts(const Map& map, Output& output) {
  const std::vector<std::string> names = map.preparation.feature_names();
  output.write(fmt::format("{}%{}\n", esom_size(map.lattice), names.size()));
  if (map.preparation.has_names) {
    output.write(fmt::format("% {}\n{}", joined(std::vector<std::string>(names.size(), "1"), "\t"),
                             esom_names(names)));
  }
  write_prototypes(map, output);
  return notes_on_losses(map, ".wts", is_square(map.lattice));
}

void write_umx(const Lattice& lattice, std::span<const double> heights, Output& output) {
  output.write(esom_size(lattice));
  for (; !heights.empty(); heights = heights.subspan(columns_of(lattice))) {
    output.write(numbers_in_line(heights.first(columns_of(lattice)), ' ', "NaN") + "\n");
  }
}

void write_bm_header(const Lattice& lattice, std::size_t placed_rows, Output& output) {
  output.write(fmt::format("{}%{}\n", esom_size(lattice), placed_rows));
}

void write_bm_rows(const Lattice& lattice, const Table& table, std::span<const Unit> winners,
                   std::size_t first_row, Output& output) {
  const Texts keys = esom_keys(table, first_row);
  for (std::size_t row = 0; row < winners.size(); ++row) {
    if (winners[row] == no_unit) continue;
    output.write(fmt::format("{} {} {}\n", keys[row], winners[row] / columns_of(lattice),
                             winners[row] % columns_of(lattice)));
  }
}

}  // namespace tessom
