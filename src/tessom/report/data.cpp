#include "tessom/report/data.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tessom/cluster/names.h"
#include "tessom/cluster/row_sample.h"
#include "tessom/cluster/terms.h"
#include "tessom/core/json.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/feature_scale.h"
#include "tessom/figure/sheet.h"
#include "tessom/measure/umatrix.h"
#include "tessom/model/imputation.h"
#include "tessom/model/typical_rows.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

constexpr std::size_t most_listed_values = 200'000;
constexpr std::size_t most_listed_text = 2'000'000;  // In bytes.
constexpr std::size_t most_plane_values = 200'000;
constexpr std::size_t most_class_layers = 6;
constexpr std::size_t listed_misfits = 500;

// Further digits would only make the file large.
Json brief(double value, int digits = 6) {
  if (!std::isfinite(value)) return nullptr;
  const double kept = parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
  const double whole = std::round(value);
  if (std::abs(whole) < 1e15 && (kept == whole || std::abs(value) >= std::pow(10, digits))) {
    return static_cast<std::int64_t>(whole);
  }
  return kept;
}

Json brief_list(const std::vector<double>& values, int digits) {
  Json list = Json::array();
  for (const double value : values) list.push_back(brief(value, digits));
  return list;
}

// Every row that the findings name, the worst misfits, each unit's nearest row, and then a sample.
std::vector<std::size_t> listed_rows(const Map& map, const Findings& findings) {
  const Placement& placement = findings.placement;
  const std::size_t rows = placement.winners.size();
  std::set<std::size_t> listed;
  const auto add = [&](std::size_t row) {
    if (row < rows && listed.size() < most_listed_rows) listed.insert(row);
  };
  for (std::size_t row = 0; rows <= most_listed_rows && row < rows; ++row) add(row);
  for (const ClusterProfile& each : findings.clusters) {
    std::ranges::for_each(each.typical_rows, add);
  }

  std::set<std::pair<double, std::size_t>> worst;
  std::vector<std::size_t> nearest(map.lattice.units(), rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (placement.winners[row] == no_unit) continue;
    std::size_t& best = nearest[placement.winners[row]];
    if (best == rows || placement.distances[row] < placement.distances[best]) best = row;
    if (worst.size() == listed_misfits && placement.misfits[row] <= worst.begin()->first) continue;
    worst.emplace(placement.misfits[row], row);
    if (worst.size() > listed_misfits) worst.erase(worst.begin());
  }
  for (const UnusualRow& each : findings.unusual) add(each.row);
  for (const auto& each : worst) add(each.second);
  if (nearest.size() <= most_listed_rows / 2) std::ranges::for_each(nearest, add);
  std::ranges::for_each(sampled_rows(placement, most_listed_rows - listed.size()), add);
  return {listed.begin(), listed.end()};
}

// In the table's order. If not all fit: those that set a cluster apart, then those that rank first.
std::vector<std::size_t> listed_columns(const Map& map, const Findings& findings,
                                        std::size_t most) {
  const std::vector<FeatureColumn> columns = feature_columns_of(map.preparation);
  std::set<std::size_t> listed;
  const auto add = [&](std::size_t column) {
    if (listed.size() < most) listed.insert(column);
  };
  for (const ClusterProfile& cluster : findings.clusters) {
    for (const Trait& trait : cluster.traits) {
      const auto at = std::ranges::upper_bound(columns, trait.feature, {}, &FeatureColumn::last);
      add(static_cast<std::size_t>(at - columns.begin()));
    }
  }
  for (const ShapingColumn& each : findings.ranking) add(each.column);
  for (std::size_t column = 0; column < columns.size(); ++column) add(column);
  return {listed.begin(), listed.end()};
}

std::size_t escaped_size(const Json& json) {
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  return text.size() + 5 * static_cast<std::size_t>(std::ranges::count(text, '<'));
}

// Labels are added while there is room for them.
void add_labels(const RowLabels& labels, const std::vector<std::size_t>& rows, Json& json,
                std::vector<std::string>& caps) {
  Json& columns = json["labels"] = Json::array();
  std::size_t bytes = 0;
  for (std::size_t column = 0; column < labels.columns().size(); ++column) {
    Json cells = Json::array();
    for (const std::size_t row : rows) cells.push_back(printable(labels.cell(row, column), 120));
    bytes += escaped_size(cells);
    if (bytes > most_listed_text) {
      caps.push_back(fmt::format("Rows show {} of their {}.", column,
                                 counted(labels.columns().size(), "label")));
      return;
    }
    columns.push_back({{"name", printable(labels.columns()[column])}, {"cells", std::move(cells)}});
  }
}

void add_values(const Map& map, const Table& table, const Findings& findings,
                const std::vector<std::size_t>& rows, Json& json, std::vector<std::string>& caps) {
  json["values"] = Json::array();
  if (map.preparation.is_relational() || map.preparation.fields) return;
  Imputation cells(map, table);
  const std::vector<std::size_t> listed =
      listed_columns(map, findings, std::min<std::size_t>(most_listed_values / rows.size(), 200));
  std::vector<Json> values(listed.size(), Json::array());
  for (const std::size_t row : rows) {
    const std::vector<Imputation::Cell> all = cells.filled(row, no_unit);
    for (std::size_t i = 0; i < listed.size(); ++i) {
      const auto* const number = std::get_if<double>(&all[listed[i]]);
      values[i].push_back(number ? brief(*number)
                                 : Json(printable(std::get<1>(all[listed[i]]), 24)));
    }
  }
  for (std::size_t i = 0; i < listed.size(); ++i) {
    json["values"].push_back(
        {{"name", printable(cells.columns()[listed[i]].name)}, {"cells", std::move(values[i])}});
  }
  if (listed.size() < cells.columns().size()) {
    caps.push_back(fmt::format("Rows show the {} most telling of their {}.", listed.size(),
                               counted_in_full(cells.columns().size(), "feature")));
  }
}

void add_row_terms(const Map& map, const Table& table, const std::vector<std::size_t>& rows,
                   Json& json) {
  const SparseRows listed = prepare(map, subset(table, rows)).sparse.value();
  Json cells = Json::array();
  for (std::size_t i = 0; i < listed.rows(); ++i) {
    cells.push_back(
        printable(joined(top_terms(map.preparation, listed.row(i), usual_top_terms)), 120));
  }
  json["labels"].push_back({{"name", "top terms"}, {"cells", std::move(cells)}});
  json["values"] = Json::array();
}

Json rows_json(const Map& map, const Table& table, const Findings& findings,
               std::vector<std::string>& caps) {
  const std::vector<std::size_t> rows = listed_rows(map, findings);
  if (rows.size() < table.rows) {
    caps.push_back(fmt::format(
        "The cap on the rows listed is {}, of the table's {}: the most typical, the most unusual "
        "and a sample. Search finds only these, while counts and colours are from all.",
        counted_in_full(most_listed_rows, "row"), counted_in_full(table.rows, "row")));
  }
  Json json = {{"all", table.rows}, {"index", rows}};
  for (const std::size_t row : rows) {
    const Unit unit = findings.placement.winners[row];
    json["name"].push_back(findings.labels.name(row));
    json["unit"].push_back(unit == no_unit ? Json() : Json(unit));
    json["misfit"].push_back(brief(findings.placement.misfits[row], 3));
  }
  add_labels(findings.labels, rows, json, caps);
  findings.has_terms ? add_row_terms(map, table, rows, json)
                     : add_values(map, table, findings, rows, json, caps);
  return json;
}

Json planes_json(const Map& map, const Findings& findings, std::vector<std::string>& caps) {
  if (map.preparation.is_relational() || map.preparation.fields) return Json::array();
  const std::size_t most = std::clamp<std::size_t>(most_plane_values / map.lattice.units(), 1,
                                                   findings.has_terms ? 200 : 1000);
  const std::vector<FeatureColumn> columns = feature_columns_of(map.preparation);
  const Matrix<double> values = in_data_units(map);
  Json planes = Json::array();
  for (const std::size_t column : listed_columns(map, findings, most)) {
    for (std::size_t k = columns[column].first; k < columns[column].last && planes.size() < most;
         ++k) {
      const Feature& feature = map.preparation.features[k];
      std::vector<double> plane(values.rows());
      for (std::size_t unit = 0; unit < plane.size(); ++unit) plane[unit] = values(unit, k);
      const auto [least, greatest] = std::ranges::minmax(plane);
      const int digits = digits_to_tell(greatest, greatest - least);
      planes.push_back({{"feature", k},
                        {"name", printable(feature.name())},
                        {"digits", digits},
                        {"values", brief_list(plane, digits + 1)}});
      if (!feature.is_curved()) continue;
      planes.back()["curve"] = {{"name", scale_name(feature)},
                                {"shares", brief_list(shares_along_scale(feature, plane), 2)}};
    }
  }
  if (planes.size() < values.columns()) {
    caps.push_back(fmt::format("The map can be coloured by {} of its {}.", planes.size(),
                               counted_in_full(values.columns(), "feature")));
  }
  return planes;
}

Json classes_json(const Map& map, const Findings& findings) {
  Json layers = Json::array();
  const std::vector<Classes>& all = findings.labels.classes();
  for (std::size_t i = 0; i < std::min(all.size(), most_class_layers); ++i) {
    const Matrix<double> shared = all[i].shared_with(findings.placement, map.lattice.units());
    Json layer = {{"name", printable(all[i].column)}};
    for (const std::string& name : all[i].names) layer["classes"].push_back(printable(name));
    for (std::size_t unit = 0; unit < shared.rows(); ++unit) {
      const std::size_t most = commonest_class(shared.row(unit));
      layer["commonest"].push_back(most == Classes::none ? Json() : Json(most));
    }
    if (i < findings.matches.size()) layer["agreement"] = findings.matches[i].agreement;
    layers.push_back(std::move(layer));
  }
  return layers;
}

Json units_json(const Map& map, const Placement& placement) {
  std::vector<std::size_t> hits(map.lattice.units());
  for (const Unit unit : placement.winners) {
    if (unit != no_unit) ++hits[unit];
  }
  const std::vector<double> heights = umatrix(map);
  std::vector<std::string> typical = typical_row_names(map);
  for (std::string& name : typical) name = printable(name);
  return {{"hits", hits},
          {"typical", typical},
          {"cluster", map.clusters},
          {"names", names_of_clusters(map)},
          {"colours", cluster_colours(map)},
          {"height", brief_list(heights, 3)},
          {"darkest", darkest_height(heights)}};
}

Json colours_json() {
  constexpr int steps = 64;
  Json json = {{"empty", empty_colour}};
  for (int step = 0; step <= steps; ++step) {
    json["heat"].push_back(heat(static_cast<double>(step) / steps));
    json["shade"].push_back(shade(static_cast<double>(step) / steps));
  }
  for (std::size_t i = 0; i < group_colour_count; ++i) json["groups"].push_back(group_colour(i));
  return json;
}

}  // namespace

ReportData report_data(const Map& map, const Table& table, const Findings& findings) {
  std::vector<std::string> caps;
  const Json json = {{"rows", rows_json(map, table, findings, caps)},
                     {"planes", planes_json(map, findings, caps)},
                     {"classes", classes_json(map, findings)},
                     {"units", units_json(map, findings.placement)},
                     {"colours", colours_json()}};
  ReportData data = {{}, joined(caps, " ")};
  // With no '<', no label can end the element or open a comment in it.
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? data.json += "\\u003c" : data.json += c;
  }
  return data;
}

}  // namespace tessom
