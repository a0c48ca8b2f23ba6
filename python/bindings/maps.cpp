// A trained map: what it holds, its files, and placing and scoring rows on it. Python never changes
// one, so threads may share it.
#include "bindings.h"
#include "tessom/api/export.h"
#include "tessom/api/score.h"
#include "tessom/api/within_memory.h"
#include "tessom/cluster/clustering.h"
#include "tessom/cluster/items.h"
#include "tessom/cluster/terms.h"
#include "tessom/core/fail.h"
#include "tessom/measure/umatrix.h"
#include "tessom/model/description.h"
#include "tessom/model/imputation.h"
#include "tessom/model/model_file.h"
#include "tessom/model/placement.h"
#include "tessom/model/typical_rows.h"

namespace tessom::python {
namespace {

Map loaded(const std::filesystem::path& path) {
  std::vector<std::string> notes;
  Map map = without_gil([&] { return load(File::open(path), notes); });
  warn(notes);
  return map;
}

using MapState = std::pair<std::string, Rows<float>>;

nb::tuple state_of(const Map& map) {
  return nb::make_tuple(description_of(map), to_array(map.prototypes));
}

void restore(Map& map, const MapState& state) {
  new (&map) Map(described_map(state.first, {state.second.data(), state.second.size()}));
}

nb::object positions_of(const Map& map) {
  Matrix<double> positions(map.lattice.units(), map.lattice.axes());
  for (std::size_t unit = 0; unit < positions.rows(); ++unit) {
    std::copy_n(map.lattice.position(unit).begin(), positions.columns(),
                positions.row(unit).begin());
  }
  return to_array(std::move(positions));
}

nb::object links_of(const Map& map) {
  const std::vector<Link> links = map.lattice.links();
  Matrix<std::int64_t> ends(links.size(), 2);
  for (std::size_t i = 0; i < links.size(); ++i) std::ranges::copy(links[i], ends.row(i).begin());
  return to_array(std::move(ends));
}

std::vector<std::string> columns_used(const Map& map) {
  std::vector<std::string> names;
  for (const FeatureColumn& column : feature_columns_of(map.preparation)) {
    names.push_back(column.name);
  }
  return names;
}

// Of the table's columns that stand for the map's.
std::vector<std::size_t> places_in(const Map& map, const Table& table) {
  const RawFeatures measures(table, map.preparation);
  std::vector<std::size_t> places;
  for (const FeatureColumn& column : feature_columns_of(map.preparation)) {
    places.push_back(
        static_cast<std::size_t>(&measures.column(column.first) - table.columns.data()));
  }
  return places;
}

nb::object winners_of(const Map& map, const Table& table, std::size_t threads) {
  const Placement placement = without_gil([&] {
    return place(map, table, {.runners_up = false, .threads = threads, .distances = false});
  });
  warn(placement.notes);
  return to_indices(placement.winners);
}

nb::object places_array(const Map& map, std::vector<double> places) {
  const std::size_t axes = map.lattice.axes();
  const std::size_t rows = places.size() / axes;
  return owning_array(std::move(places), [](auto& held) { return held.data(); }, {rows, axes});
}

nb::object embedded(const Map& map, const Table& table, std::size_t threads) {
  Placement placement = without_gil([&] {
    return place(map, table,
                 {.runners_up = false, .threads = threads, .distances = false, .places = true});
  });
  warn(placement.notes);
  return places_array(map, std::move(placement.places));
}

nb::tuple placed(Map map, const Table& table, bool with_places, std::size_t threads) {
  warn(without_gil([&] { return supply_outlier_baseline(map, table, threads); }));
  Placement placement = without_gil([&] {
    return place(map, table,
                 {.runners_up = false, .threads = threads, .misfits = true, .places = with_places});
  });
  warn(placement.notes);
  placement.misfits.resize(table.rows, missing_value);
  return nb::make_tuple(to_indices(placement.winners), to_array(std::move(placement.distances)),
                        to_array(std::move(placement.misfits)),
                        places_array(map, std::move(placement.places)));
}

nb::list items_on(const Map& map, const Table* table, std::size_t threads) {
  if (!map.categories) fail("only a map by a --method has items");
  const std::vector<Item> items = without_gil([&] {
    if (!table) return items_of(map);
    return items_of(map, *table, place(map, *table, {.runners_up = false, .threads = threads}));
  });
  nb::list list;
  for (const Item& item : items) {
    list.append(nb::make_tuple(name_of(item.kind), item.name, to_index(item.unit)));
  }
  return list;
}

nb::object distances_of(const Map& map, const Table& table, std::size_t threads) {
  std::vector<std::string> notes;
  Matrix<double> distances = without_gil([&] { return all_distances(map, table, notes, threads); });
  warn(notes);
  return to_array(std::move(distances));
}

// An array for each column of numbers, and a list for each of categories.
nb::list imputed(const Map& map, const Table& table, std::size_t threads) {
  const Placement placement =
      without_gil([&] { return place(map, table, {.runners_up = false, .threads = threads}); });
  warn(placement.notes);
  Imputation imputation(map, table);
  std::vector<std::vector<double>> numbers(imputation.columns().size());
  std::vector<nb::list> categories(numbers.size());
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (std::size_t k = 0; const auto& cell : imputation.filled(row, placement.winners[row])) {
      const auto* const number = std::get_if<double>(&cell);
      number ? numbers[k].push_back(*number) : categories[k].append(std::get<1>(cell));
      ++k;
    }
  }
  nb::list columns;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    columns.append(numbers[k].empty() ? nb::object(categories[k])
                                      : to_array(std::move(numbers[k])));
  }
  return columns;
}

nb::dict scored(const Map& map, const Table& table, const Settings& settings,
                std::optional<std::string> label, std::size_t threads) {
  ScoreOptions options = {.label = std::move(label), .threads = threads};
  take(settings, {options::measures_group(options), {"", {options::seed_option(options.seed)}}});
  check(options);
  const Scores scores = without_gil([&] { return score(map, table, options); });
  warn(scores.notes);
  nb::dict values;
  for (const auto& entry : scores.values) values[nb::cast(name_of(entry.first))] = entry.second;
  if (scores.euclidean_mse) values["euclidean_mse"] = *scores.euclidean_mse;
  return values;
}

Map clustered(Map map, const Table& table, std::string_view count,
              std::optional<std::size_t> least_rows, std::size_t threads) {
  warn(without_gil(
      [&] { return set_clusters(map, table, parse_clusters(count), threads, least_rows); }));
  return map;
}

auto terms_of(const Map& map, const Table& table, std::size_t most, std::size_t threads) {
  return without_gil(
      [&] { return top_terms(map, table, place(map, table, {.threads = threads}).winners, most); });
}

Map weighted_by(Map map, std::optional<std::string> column) {
  map.preparation.weights = std::move(column);
  return map;
}

Map carrying(Map map, std::string label) {
  map.preparation.labels.push_back(std::move(label));
  return map;
}

// The target's columns, its classes if it has any, and each unit's predictions.
nb::object target_of(const Map& map) {
  if (!map.target) return nb::none();
  std::vector<std::string> classes;
  for (const Feature& feature : map.target->preparation.features) {
    if (feature.category) classes.push_back(*feature.category);
  }
  return nb::make_tuple(map.target->columns(), classes, to_array(map.target->predictions));
}

}  // namespace

void bind_maps(nb::module_& module) {
  using Path = const std::filesystem::path&;
  nb::class_<Map>(module, "Map")
      .def("__getstate__", state_of)
      .def("__setstate__", restore)
      .def("description", description_of)
      .def("has_names", [](const Map& map) { return map.preparation.has_names; })
      .def("feature_names", [](const Map& map) { return map.preparation.feature_names(); })
      .def("feature_columns", columns_used)
      .def("labels", [](const Map& map) { return map.preparation.labels; })
      .def("ignored", [](const Map& map) { return map.preparation.ignored; })
      .def("softened", [](const Map& map) { return map.preparation.softened_columns(); })
      .def("columns_to_place",
           [](const Map& map) { return columns_to_place(map.preparation).named; })
      .def("spelled", [](const Map& map) { return map.preparation.spelled(); })
      .def("prototypes", [](const Map& map) { return to_array(in_data_units(map)); })
      .def("typical_rows", [](const Map& map) { return typical_rows(map); })
      .def("positions", positions_of)
      .def("links", links_of)
      .def("clusters", [](const Map& map) { return to_indices(map.clusters); })
      .def("umatrix",
           [](const Map& map) { return to_array(without_gil([&] { return umatrix(map); })); })
      .def("save", [](const Map& map, Path path) { without_gil([&] { save(map, path); }); })
      .def("export", [](const Map& map,
                        Path path) { warn(without_gil([&] { return export_map(map, path); })); })
      .def("places_in", places_in)
      .def("winners", winners_of)
      .def("place", placed)
      .def("write_fcs",
           [](const Map& map, const Table& table, const std::filesystem::path& output,
              std::size_t threads) {
             warn(without_gil(
                 [&] { return place_into_fcs(map, table, output, {.threads = threads}); }));
           })
      .def("embed", embedded)
      .def("items", items_on, nb::arg().none(), nb::arg())
      .def("distances", distances_of)
      .def("top_terms", terms_of)
      .def("impute", imputed)
      .def("score", scored, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("target", target_of)
      .def("clustered", clustered, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("weighted_by", weighted_by, nb::arg().none())
      .def("carrying", carrying);
  module.def("load", loaded);
}

}  // namespace tessom::python
