#include "tessom/model/description.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "tessom/core/fail.h"
#include "tessom/core/json.h"
#include "tessom/core/machine.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"
#include "tessom/lattice/graph.h"
#include "tessom/lattice/grid.h"
#include "tessom/preprocess/field_scaling.h"
#include "tessom/preprocess/ordination.h"
#include "tessom/preprocess/sparse_preparation.h"
#include "tessom/table/fields_json.h"

namespace tessom {
namespace {

// Each list of fields below is written once, and is walked by a Writer or by a Reader.
struct Writer {
  Json& json;

  template <class Value>
  void operator()(const char* key, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      json[key] = name_of(value);
    } else if constexpr (std::is_same_v<Value, Schedule>) {
      json[key] = schedule_text(value);
    } else if constexpr (std::is_same_v<Value, Logicle>) {
      json[key] = {{"top", value.top}, {"width", value.width}};
    } else {
      json[key] = value;
    }
  }

  // A field that is left out while it is false or empty, as it always is in version 1.
  template <class Value>
  void unless_unset(const char* key, const Value& value) {
    if (value != Value()) (*this)(key, value);
  }

  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) {
    if (value) (*this)(key, *value);
  }
};

struct Reader {
  const Json& json;

  template <class Value>
  void operator()(const char* key, Value& value) {
    const Json& entry = json.at(key);
    if constexpr (std::is_enum_v<Value>) {
      value = choice_named<Value>(entry.get<std::string>(), key);
    } else if constexpr (std::is_same_v<Value, Schedule>) {
      value = parse_schedule(entry.get<std::string>(), key);
    } else if constexpr (std::is_same_v<Value, Logicle>) {
      value = {entry.at("top").get<double>(), entry.at("width").get<double>()};
      if (!value.is_valid()) fail("its logicle scale makes no sense");
    } else if constexpr (std::is_same_v<Value, std::size_t>) {
      if (!entry.is_number_unsigned()) fail("{} is not a count", key);
      entry.get_to(value);
    } else {
      entry.get_to(value);
    }
  }

  template <class Value>
  void unless_unset(const char* key, Value& value) {
    if (json.contains(key)) (*this)(key, value);
  }

  template <class Value>
  void operator()(const char* key, std::optional<Value>& value) {
    if (json.contains(key)) (*this)(key, value.emplace());
  }
};

void shape_fields(auto field, auto& shape) {
  field("kind", shape.kind);
  field("columns", shape.sides[0]);
  field("rows", shape.sides[1]);
  field("layers", shape.sides[2]);
  field("wrap", shape.wrap);
}

// The number of threads is left out, since it changes nothing.
void training_fields(auto field, auto& training) {
  field("rule", training.rule);
  field("epochs", training.epochs);
  field("steps", training.steps);
  field("order", training.order);
  field("sigma", training.sigma);
  field("rate", training.rate);
  field("decay", training.decay);
  field("ordering_share", training.ordering_share);
  field("kernel", training.kernel);
  field("init", training.init);
  field("metric", training.metric);
  field("seed", training.seed);
  field("spread", training.spread);
  field("refine", training.refine);
  field("quick", training.quick);
}

void preparation_fields(auto field, auto& preparation) {
  field("scaling", preparation.scaling);
  field("ids", preparation.ids);
  field("labels", preparation.labels);
  field("ignored", preparation.ignored);
  field("weights", preparation.weights);
  field("has_names", preparation.has_names);
  field.unless_unset("for_cosine", preparation.for_cosine);
  field.unless_unset("named_labels", preparation.named_labels);
  field.unless_unset("named_features", preparation.has_named_features);
  field.unless_unset("sparse_columns", preparation.sparse_columns);
  field("first_index", preparation.first_index);
}

void feature_fields(auto field, auto& feature) {
  field("column", feature.column);
  field("category", feature.category);
  field("log_shift", feature.log_shift);
  field("centre", feature.centre);
  field("divisor", feature.divisor);
  field("weight", feature.weight);
  field("constant", feature.is_constant);
  field.unless_unset("spelled", feature.is_spelled);
  field("cofactor", feature.cofactor);
  field("soft_centre", feature.soft_centre);
  field("soft_width", feature.soft_width);
  field("low_limit", feature.low_limit);
  field("high_limit", feature.high_limit);
  field.unless_unset("count", feature.is_count);
  field.unless_unset("presence", feature.is_presence);
  field("logicle", feature.logicle);
  field.unless_unset("channel", feature.channel);
  field.unless_unset("compensation", feature.compensation);
}

void layer_fields(auto field, auto& layer) {
  field("name", layer.name);
  field("features", layer.features);
  field("metric", layer.metric);
  field("weight", layer.weight);
  field("factor", layer.factor);
}

void target_fields(auto field, auto& target) {
  field("smoothing", target.smoothing);
  field("shaped", target.has_shaped);
}

void held_out_fields(auto field, auto& held_out) {
  field("rows", held_out.rows);
  field("score", held_out.score);
  field("beside", held_out.beside);
}

// Plain cells are kept as lists of numbers, since so many objects would be slow to write and read.
bool write_cells(const Preparation& preparation, Json& json) {
  if (!preparation.fields) return false;
  const std::vector<std::size_t> cells = cells_of_features(preparation);
  const auto is_plain = [](const Feature& each) {
    return each == Feature{each.column, {}, {}, each.centre, each.divisor, each.weight};
  };
  if (std::ranges::count(cells, no_cell) > 0 ||
      !std::ranges::all_of(preparation.features, is_plain)) {
    return false;
  }
  std::vector<double> scales;
  for (const Feature& each : preparation.features) {
    scales.insert(scales.end(), {each.centre, each.divisor, each.weight});
  }
  json["features"] = Json::array();
  json["cells"] = cells;
  json["cell_scales"] = scales;
  return true;
}

void read_fields(const Json& json, Preparation& preparation) {
  preparation.fields = fields_from_json(json.at("fields").dump());
  if (!json.contains("cells")) return;
  const std::vector<std::string> names = cell_names(*preparation.fields);
  const auto scales = json.at("cell_scales").get<std::vector<double>>();
  if (scales.size() != 3 * json.at("cells").size()) fail("its cells make no sense");
  preparation.features.reserve(scales.size() / 3);
  for (auto scale = scales.begin(); const Json& cell : json.at("cells")) {
    if (!cell.is_number_unsigned() || cell >= names.size() || !(scale[1] > 0 && scale[2] > 0)) {
      fail("its cells make no sense");
    }
    const std::string& name = names[cell.get<std::size_t>()];
    if (!preparation.features.empty() && preparation.features.back().column == name) {
      fail("its cells make no sense");
    }
    preparation.features.push_back({name, {}, {}, scale[0], scale[1], scale[2]});
    scale += 3;
  }
}

void write_preparation(const Preparation& preparation, Json& json) {
  preparation_fields(Writer{json}, preparation);
  if (!write_cells(preparation, json)) {
    for (const Feature& feature : preparation.features) {
      feature_fields(Writer{json["features"].emplace_back()}, feature);
    }
  }
  if (preparation.fields) json["fields"] = parse_json(fields_json(*preparation.fields));
  for (const Layer& layer : preparation.layers) {
    layer_fields(Writer{json["layers"].emplace_back()}, layer);
  }
}

// A unit has few of the classes, so only the totals that are not 0 are kept, with their places.
void write_target(const Target& target, Json& json) {
  write_preparation(target.preparation, json["preparation"]);
  target_fields(Writer{json}, target);
  if (target.held_out) held_out_fields(Writer{json["held_out"]}, *target.held_out);
  for (std::size_t at = 0; const double total : target.totals.values()) {
    if (total != 0) json["totals"].push_back({at, total});
    ++at;
  }
}

void read_layers(const Json& json, Preparation& preparation) {
  std::size_t left = preparation.features.size();
  for (const Json& entry : json) {
    Layer& layer = preparation.layers.emplace_back();
    layer_fields(Reader{entry}, layer);
    if (layer.features > left || !(layer.weight > 0 && layer.factor > 0)) {
      fail("the layer {} makes no sense", quote(layer.name));
    }
    left -= layer.features;
  }
  const RowMetric metric = preparation.row_metric(Metric::euclidean);
  if (left > 0 || std::ranges::count(metric.layers, 0, &LayerMetric::columns) > 0) {
    fail("its layers do not match its features");
  }
}

void write_lattice(const Lattice& lattice, Json& json) {
  shape_fields(Writer{json}, lattice.shape());
  if (lattice.shape().kind != LatticeKind::graph) return;
  json["edges"] = lattice.links();
  json["uses_paths"] = lattice.uses_paths();
  for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
    json["positions"].push_back(lattice.position(unit));
  }
}

Lattice read_lattice(const Json& json, const Shape& shape) {
  if (shape.kind != LatticeKind::graph) return grid(shape);
  std::vector<Link> links;
  for (const auto& [a, b] : json.at("edges").get<std::vector<std::array<double, 2>>>()) {
    links.push_back({unit_numbered(a), unit_numbered(b)});
  }
  const auto positions = json.at("positions").get<std::vector<Point>>();
  if (positions.size() != checked_units(shape.sides)) fail("the graph has the wrong size");
  return json.at("uses_paths").get<bool>() ? laid_out_graph(links, positions)
                                           : graph(links, positions);
}

Matrix<double> read_burt_table(const Json& json, const Preparation& preparation) {
  const auto counts = json.get<std::vector<double>>();
  const std::size_t side = preparation.features.size();
  const auto is_category = [](const Feature& each) { return each.category && !each.is_constant; };
  if (counts.size() != side * side || !std::ranges::all_of(preparation.features, is_category) ||
      std::ranges::any_of(counts, [](double count) { return count < 0; })) {
    fail("its Burt table does not match its categories");
  }
  Matrix<double> burt(side, side);
  std::ranges::copy(counts, burt.values().begin());
  return burt;
}

Preparation read_preparation(const Json& json) {
  Preparation preparation;
  preparation_fields(Reader{json}, preparation);
  for (const Json& entry : json.at("features")) {
    Feature feature;
    feature_fields(Reader{entry}, feature);
    const Feature* const last =
        preparation.features.empty() ? nullptr : &preparation.features.back();
    const bool repeats_column = last != nullptr && last->column == feature.column;
    if (!(feature.divisor > 0 && feature.weight > 0 && feature.log_shift.value_or(0) >= 0 &&
          feature.cofactor.value_or(1) > 0 && feature.soft_width.value_or(1) > 0 &&
          feature.low_limit.value_or(-HUGE_VAL) <= feature.high_limit.value_or(HUGE_VAL)) ||
        (repeats_column && !(last->category && feature.category))) {
      fail("the feature {} makes no sense", quote(feature.name()));
    }
    preparation.features.push_back(std::move(feature));
  }
  if (json.contains("fields")) read_fields(json, preparation);
  if (preparation.is_sparse()) require_zeros_kept(preparation);
  if (json.contains("burt")) preparation.burt = read_burt_table(json.at("burt"), preparation);
  if (json.contains("layers")) read_layers(json.at("layers"), preparation);
  if (json.contains("ordination")) {
    preparation.ordination = std::make_shared<Ordination>(
        read_ordination(json.at("ordination"), preparation.dimensions()));
    const auto is_row = [](const Feature& each) { return each == Feature{each.column}; };
    if (!std::ranges::all_of(preparation.features, is_row) || preparation.burt.rows() > 0) {
      fail("its training rows make no sense");
    }
  }
  return preparation;
}

Target read_target(const Json& json, const Lattice& lattice) {
  Target target = {read_preparation(json.at("preparation"))};
  target_fields(Reader{json}, target);
  if (json.contains("held_out")) {
    held_out_fields(Reader{json.at("held_out")}, target.held_out.emplace());
  }
  const std::vector<Feature>& features = target.preparation.features;
  const auto is_like_first = [&](const Feature& each) {
    return each.category.has_value() == features[0].category.has_value();
  };
  if (features.empty() || !std::ranges::all_of(features, is_like_first) ||
      !(target.smoothing >= 0 && target.smoothing <= 1e6)) {
    fail("its target makes no sense");
  }
  require_memory(32.0 * static_cast<double>(lattice.units() * features.size()), "its target");
  Matrix<double> totals(lattice.units(), features.size() + 1);
  for (const Json& entry : json.at("totals")) {
    const Json& at = entry.at(0);
    if (!at.is_number_unsigned() || at >= totals.values().size()) {
      fail("its target's totals do not match its units");
    }
    entry.at(1).get_to(totals.values()[at.get<std::size_t>()]);
  }
  target.set_totals(std::move(totals), lattice);
  return target;
}

std::vector<Unit> numbers_below(const Json& json, std::size_t limit, std::string_view what) {
  if (!json.is_array()) fail("{} are not a list", what);
  std::vector<Unit> numbers;
  for (const Json& entry : json) {
    if (!entry.is_number_unsigned() || entry.get<std::size_t>() >= limit) {
      fail("{} must be counts below {}", what, limit);
    }
    numbers.push_back(entry.get<Unit>());
  }
  return numbers;
}

std::vector<Cluster> read_clusters(const Json& json, std::size_t units) {
  std::vector<Cluster> clusters = numbers_below(json, units, "its clusters");
  if (clusters.size() != units) fail("it has clusters for {} of {} units", clusters.size(), units);
  std::vector<bool> is_used(cluster_count(clusters));
  for (const Cluster cluster : clusters) is_used[cluster] = true;
  if (std::find(is_used.begin(), is_used.end(), false) != is_used.end()) {
    fail("one of its clusters has no unit");
  }
  return clusters;
}

OutlierBaseline read_outlier_baseline(const Json& json, std::size_t units) {
  OutlierBaseline usual = {json.at("distance").get<double>(),
                           numbers_below(json.at("units"), units, "its usual units"),
                           json.value("remoteness", std::vector<double>())};
  const bool fits = usual.remoteness.empty() || (usual.remoteness.size() == usual.units.size() &&
                                                 std::ranges::min(usual.remoteness) >= 0);
  if (!fits || !(usual.distance > 0 && std::isnormal(usual.distance)) || usual.units.empty() ||
      std::ranges::adjacent_find(usual.units, std::greater_equal<>()) != usual.units.end()) {
    fail("its usual fit makes no sense");
  }
  return usual;
}

Categories read_categories(const Json& json, const Map& map) {
  Categories categories = {
      .units = numbers_below(json.at("units"), map.lattice.units(), "its categories' units")};
  Reader{json}("method", categories.method);
  if (categories.units.size() != map.preparation.features.size()) {
    fail("it places {} of its {}", categories.units.size(),
         counted(map.preparation.features.size(), "feature"));
  }
  return categories;
}

Map read_map(const Json& json, std::span<const float> values) {
  Shape shape;
  shape_fields(Reader{json.at("lattice")}, shape);
  Preparation preparation = read_preparation(json.at("preparation"));
  Training training;
  Json settings = json.at("training");
  if (preparation.is_relational()) settings["metric"] = name_of(training.metric);
  training_fields(Reader{settings}, training);
  check(training);

  const std::size_t units = checked_units(shape.sides);
  const std::size_t columns = (preparation.is_relational() ? 2 : 1) * preparation.dimensions();
  if (values.empty() || values.size() != units * columns) {
    fail("it has {} numbers for {} units of {} features", values.size(), units,
         preparation.dimensions());
  }
  Prototypes prototypes(units, columns);
  std::ranges::copy(values, prototypes.values().begin());
  if (Samples(prototypes).has_missing()) fail("a prototype has a missing value");
  Points points = {std::move(prototypes)};
  auto geometry = load_geometry(json, preparation, training.metric, points);
  Map map = {read_lattice(json.at("lattice"), shape),
             std::move(points.values),
             std::move(preparation),
             training,
             std::move(geometry),
             std::move(points.exact)};
  if (json.contains("clusters")) map.clusters = read_clusters(json.at("clusters"), units);
  if (json.contains("usual")) map.usual = read_outlier_baseline(json.at("usual"), units);
  if (json.contains("categories")) map.categories = read_categories(json.at("categories"), map);
  if (json.contains("target")) map.target = read_target(json.at("target"), map.lattice);
  return map;
}

}  // namespace

std::string description_of(const Map& map) {
  Json json;
  write_lattice(map.lattice, json["lattice"]);
  training_fields(Writer{json["training"]}, map.training);
  write_preparation(map.preparation, json["preparation"]);
  if (map.target) write_target(*map.target, json["target"]);
  map.geometry->save(map.points(), json);
  if (!map.clusters.empty()) json["clusters"] = map.clusters;
  if (map.usual) {
    json["usual"] = {{"distance", map.usual->distance}, {"units", map.usual->units}};
    if (!map.usual->remoteness.empty()) json["usual"]["remoteness"] = map.usual->remoteness;
  }
  if (const auto burt = map.preparation.burt.values(); !burt.empty()) {
    json["preparation"]["burt"] = std::vector(burt.begin(), burt.end());
  }
  if (map.categories) {
    json["categories"] = {{"method", name_of(map.categories->method)},
                          {"units", map.categories->units}};
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Map described_map(std::string_view description, std::span<const float> prototypes) {
  try {
    return read_map(parse_json(description), prototypes);
  } catch (const Json::exception& error) {
    fail("its description is damaged: {}", printable(error.what(), 200));
  }
}

}  // namespace tessom
