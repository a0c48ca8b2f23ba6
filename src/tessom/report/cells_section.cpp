#include "tessom/report/cells_section.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/cluster/medians.h"
#include "tessom/cluster/names.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/tree_figure.h"
#include "tessom/geometry/geometry.h"
#include "tessom/preprocess/channels.h"
#include "tessom/report/groups.h"
#include "tessom/report/prose.h"

namespace tessom {
namespace {

constexpr std::size_t most_tabled_samples = 40;
constexpr std::size_t most_tabled_markers = 60;

// Each population's cells in each sample.
class PopulationTable {
 public:
  // With no levels, all the rows are one sample.
  PopulationTable(const Map& map, const Table& table, const Placement& placement,
                  const Levels& samples, std::size_t threads)
      : map_(map),
        populations_(std::min(cluster_count(map.clusters), most_listed_clusters)),
        markers_(std::min(map.preparation.features.size(), most_tabled_markers)),
        totals_(std::clamp<std::size_t>(samples.names.size(), 1, most_tabled_samples)),
        cells_(populations_ * totals_.size()),
        weights_(cells_.size()) {
    std::vector<std::size_t> set_of_row(table.rows, cells_.size());
    for (std::size_t row = 0; row < table.rows; ++row) {
      const std::size_t sample = samples.of_row.empty() ? 0 : samples.of_row[row];
      if (sample >= totals_.size() || !placement.counts(row)) continue;
      totals_[sample] += placement.weight(row);
      const Cluster population = map.clusters[placement.winners[row]];
      if (population >= populations_) continue;
      ++cells_[set_of_row[row] = population * totals_.size() + sample];
      weights_[set_of_row[row]] += placement.weight(row);
    }
    medians_ = medians_of_sets(map, table, placement, set_of_row, cells_.size(), threads);
    const Matrix<double> prototypes = in_data_units(map);
    for (std::size_t k = 0; k < markers_; ++k) {
      std::vector<double> plane(prototypes.rows());
      for (std::size_t unit = 0; unit < plane.size(); ++unit) plane[unit] = prototypes(unit, k);
      map.preparation.features[k].measure(plane);
      ranges_.push_back(std::ranges::minmax(plane));
    }
  }

  std::size_t populations() const { return populations_; }
  std::size_t samples() const { return totals_.size(); }

  double percentage(std::size_t population, std::size_t sample) const {
    return 100 * share_along(weights_[population * samples() + sample], 0, totals_[sample]);
  }

  std::string around(std::string_view heading, const std::string& rows) const {
    std::string html = fmt::format(
        R"(<div class="scrolled"><table class="markers"><thead><tr><th>{}</th><th>Cells</th><th>Share</th>)",
        heading);
    for (std::size_t k = 0; k < markers_; ++k) {
      html += "<th>" + users_text(map_.preparation.features[k].name()) + "</th>";
    }
    return html + "</tr></thead><tbody>" + rows + "</tbody></table></div>";
  }

  std::string row(std::string_view heading, std::size_t population, std::size_t sample) const {
    const std::size_t set = population * samples() + sample;
    std::string html =
        fmt::format(R"(<tr><th scope="row">{}</th><td>{}</td><td>{:.2f}%</td>)", heading,
                    short_number(static_cast<double>(cells_[set])), percentage(population, sample));
    for (std::size_t k = 0; k < markers_; ++k) html += median_cell(medians_(set, k), k);
    return html + "</tr>";
  }

 private:
  std::string median_cell(double median, std::size_t k) const {
    if (std::isnan(median)) return "<td>–</td>";
    const double along =
        share_along(map_.preparation.features[k].measure(median), ranges_[k].min, ranges_[k].max);
    const double depth = std::fmin(std::fmax(along, 0), 1);
    return fmt::format(R"(<td style="background:{}{}">{}</td>)", shade(depth * depth),
                       depth > 0.75 ? ";color:#fff" : "", short_number(median));
  }

  const Map& map_;
  std::size_t populations_;
  std::size_t markers_;
  std::vector<double> totals_;
  std::vector<std::size_t> cells_;
  std::vector<double> weights_;
  Matrix<double> medians_;
  std::vector<std::ranges::minmax_result<double>> ranges_;  // Of the prototypes' measures.
};

bool is_map_of_cells(const Map& map) {
  return has_channels(map.preparation) && map.geometry->has_means() && !map.clusters.empty() &&
         cluster_count(map.clusters) <= most_tree_nodes / 2;
}

}  // namespace

std::string populations_html(const Map& map, const Table& table, const Placement& placement,
                             std::size_t threads) {
  if (!is_map_of_cells(map)) return "";
  const PopulationTable all(map, table, placement, {}, threads);
  const std::vector<std::string> tags = cluster_tags(map);
  std::string rows;
  for (std::size_t i = 0; i < all.populations(); ++i) rows += all.row(tags[i], i, 0);
  const std::string tree = tree_svg(map, table, placement, threads);
  return fmt::format(
      R"(<section id="populations"><h2>The populations</h2><p class="quiet">Each marker's median, on the )"
      R"(instrument's scale. A darker cell is higher, for that marker.</p>{}<figure>{}</figure></section>)"
      "\n",
      all.around("Cluster", rows), tree.substr(tree.find("<svg")));
}

std::string samples_html(const Map& map, const Table& table, const Placement& placement,
                         const Levels& samples, std::size_t threads) {
  if (!is_map_of_cells(map) || samples.names.empty()) return "";
  const PopulationTable all(map, table, placement, samples, threads);
  const std::vector<std::string> tags = cluster_tags(map);
  const std::vector<std::string> names = samples.short_names();
  std::string html = fmt::format(R"(<section id="samples"><h2>Each population by {}</h2>)",
                                 users_text(samples.column));
  if (all.samples() < names.size()) {
    html += fmt::format(
        R"(<p class="quiet">These are the first {} of {}. <code>tessom summarize</code> gives all.</p>)",
        all.samples(), names.size());
  }
  for (std::size_t i = 0; i < all.populations(); ++i) {
    std::string rows;
    std::vector<double> shares;
    for (std::size_t sample = 0; sample < all.samples(); ++sample) {
      rows += all.row(users_text(names[sample]), i, sample);
      shares.push_back(all.percentage(i, sample));
    }
    html += fmt::format(
        R"(<details{}><summary>{} <span class="quiet">· {:.2f}% to {:.2f}%</span></summary>{}</details>)",
        i == 0 ? " open" : "", tags[i], std::ranges::min(shares), std::ranges::max(shares),
        all.around(users_text(samples.column), rows));
  }
  return html + "</section>\n";
}

}  // namespace tessom
