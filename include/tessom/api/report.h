// From a map and a table to a page that explains them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tessom/cluster/movement.h"
#include "tessom/core/diagnostic.h"
#include "tessom/geo/regions.h"
#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

struct ReportOptions {
  std::vector<std::string> command = {};  // The words that repeat the report.
  std::vector<std::string> notes = {};    // To show beside those on how the table was read.
  std::size_t threads = 0;                // 0: all usable cores.
  OptionStyle style = {};  // For the options that the notes name. Default: their ids.
  Grouping grouping = {};  // For sections on the groups and on the movement.
  std::optional<std::string> title = {};  // Default: the main finding.
  std::vector<Polygon> coast = {};        // For a map of fields: land to outline,
  const Table* all_rows = nullptr;        // and the rows that the table is a sample of.
};

struct Report {
  std::string html;
  std::string headline;  // "The 342 rows form 3 stable groups"
  std::size_t stable_clusters = 0;
  double agreement =
      missing_value;               // The mean adjusted Rand index on resamples, if they were tried.
  std::vector<std::string> notes;  // On placing the rows.
  std::vector<std::string> labels;  // The columns that the page holds besides the features.
  std::string movement = {};        // With a time: how many changed cluster, in a sentence.
  bool has_features = true;         // A map of dissimilarities has none.
};

// It describes the clusters that the map has: set_clusters() gives it some.
Report make_report(const Map& map, const Table& table, const ReportOptions& options = {});

// Replaces the file all at once, or not at all.
Report write_report(const Map& map, const Table& table, const std::filesystem::path& path,
                    const ReportOptions& options = {});

// Throws if a map of so many units is beyond the limit for a report.
void check_report_size(std::size_t units);

// Throws unless the extension is .html or .htm, or there is none.
void check_report_path(const std::filesystem::path& path);

}  // namespace tessom
