#include "tessom/preprocess/layers.h"

#include <algorithm>
#include <map>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::string_view layer_form = "NAME=COLUMN,...[:METRIC[:WEIGHT]]";

// Takes what follows the last colon off `text`.
std::optional<std::string> take_suffix(std::string& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos) return std::nullopt;
  std::string suffix(trimmed(std::string_view(text).substr(colon + 1)));
  text.resize(colon);
  return suffix;
}

std::optional<Metric> metric_named(const std::string& name) {
  if (std::ranges::count(metric_names, folded(name)) == 0) return std::nullopt;
  return choice_named<Metric>(name, "⟦layer⟧");
}

// What parse_layer() did not know as a metric, it left as part of a column's name.
void refuse_unknown_metric(const ColumnFinder& finder, const LayerRequest& layer) {
  const std::string last = split(layer.columns, ',').back();
  const std::size_t colon = last.find(':');
  if (colon == std::string::npos || finder.find(last) || finder.find(layer.columns)) return;
  fail("the layer {} ends in {}, which is no metric and weight; give {}, where METRIC is one of {}",
       quote(layer.name), quote(last.substr(colon)), layer_form,
       joined({metric_names.begin(), metric_names.end()}));
}

}  // namespace

LayerRequest parse_layer(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trimmed(text.substr(0, equals)).empty()) {
    fail("⟦layer⟧ cannot be {}; give {}", quote(text), layer_form);
  }
  LayerRequest layer = {std::string(trimmed(text.substr(0, equals))),
                        std::string(text.substr(equals + 1))};
  std::string rest = layer.columns;
  const std::optional<std::string> last = take_suffix(rest);
  if (!last) return layer;
  if (const std::optional<Metric> metric = metric_named(*last)) return {layer.name, rest, metric};
  const std::optional<double> weight = parse_number(*last);
  const std::optional<std::string> name = take_suffix(rest);
  if (!weight || !name || !(name->empty() || metric_named(*name))) return layer;
  return {layer.name, rest, metric_named(*name), *weight};
}

std::vector<std::vector<std::size_t>> columns_of_layers(const Table& table,
                                                        const std::vector<LayerRequest>& layers) {
  std::vector<std::vector<std::size_t>> all;
  if (layers.empty()) return all;
  const ColumnFinder finder(table);
  std::set<std::string> names;
  std::map<std::size_t, std::string> owners;
  for (const LayerRequest& layer : layers) {
    if (!names.insert(layer.name).second) fail("two layers are named {}", quote(layer.name));
    if (!(layer.weight >= 1e-6 && layer.weight <= 1e6)) {
      fail("the layer {} cannot have the weight {}; it must be from 1e-6 to 1e6", quote(layer.name),
           layer.weight);
    }
    if (trimmed(layer.columns).empty()) fail("the layer {} has no column", quote(layer.name));
    refuse_unknown_metric(finder, layer);
    for (const std::size_t column : all.emplace_back(finder.find_all({layer.columns}, "⟦layer⟧"))) {
      const std::string& owner = owners.emplace(column, layer.name).first->second;
      if (owner == layer.name) continue;
      fail("the column {} is in two layers, {} and {}; it may be in only one",
           quote(table.columns[column].name), quote(owner), quote(layer.name));
    }
  }
  return all;
}

std::vector<Layer> layers_of(const Table& table, const std::vector<LayerRequest>& layers,
                             const std::vector<Feature>& features) {
  std::vector<Layer> found;
  std::size_t next = 0;
  for (const std::vector<std::size_t>& columns : columns_of_layers(table, layers)) {
    std::set<std::string_view> names;
    for (const std::size_t column : columns) names.insert(table.columns[column].name);
    const LayerRequest& request = layers[found.size()];
    Layer& layer = found.emplace_back(Layer{.name = request.name, .weight = request.weight});
    for (; next < features.size() && names.contains(features[next].column); ++next) {
      ++layer.features;
    }
    if (layer.features == 0) fail("the layer {} has no column with values", quote(layer.name));
  }
  if (!layers.empty() && next < features.size()) {
    fail("the feature {} is in no ⟦layer⟧; with layers, every feature must be in one",
         quote(features[next].column));
  }
  if (found.size() == 1) found.clear();  // That is a plain map.
  return found;
}

std::string describe(const std::vector<Layer>& layers) {
  std::vector<std::string> parts;
  parts.reserve(layers.size());
  for (const Layer& layer : layers) {
    parts.push_back(fmt::format("{} ({}, {}, weight {})", printable(layer.name),
                                counted(layer.features, "feature"), name_of(layer.metric),
                                format_number(layer.weight)));
  }
  return joined(parts);
}

}  // namespace tessom
