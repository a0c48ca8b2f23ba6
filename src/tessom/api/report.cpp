#include "tessom/api/report.h"

#include <algorithm>
#include <iterator>

#include "tessom/cluster/clustering.h"
#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/os/file.h"
#include "tessom/core/output.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/channels.h"
#include "tessom/report/cells_section.h"
#include "tessom/report/groups.h"
#include "tessom/report/page.h"
#include "tessom/report/prose.h"
#include "tessom/table/fields.h"
#include "tessom/table/names.h"
#include "tessom/table/several.h"

namespace tessom {

namespace {

// A page is shared, and a folder's name may tell of its author or of a client.
class FolderNames {
 public:
  explicit FolderNames(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      const std::size_t start =
          word.starts_with("--") ? word.find('=') + 1 : (word.starts_with("-o") ? 2 : 0);
      const std::size_t slash = word.find_last_of(os::path_separators);
      if (slash == std::string::npos || slash <= start) continue;
      std::string folder = word.substr(start, slash + 1 - start);
      std::error_code missing;  // As for a column named km/h.
      if (std::filesystem::is_directory(path_from_utf8(folder), missing)) {
        folders_.push_back(std::move(folder));
      }
    }
    std::ranges::sort(folders_, std::greater(), [](auto& folder) { return folder.size(); });
  }

  std::string removed_from(std::string text) const {
    for (const std::string& folder : folders_) replace_all(text, folder, "");
    return text;
  }

 private:
  std::vector<std::string> folders_;
};

ReportContext context_for(const Table& table, const ReportOptions& options,
                          const std::vector<std::string>& further_notes) {
  std::vector<std::string> paths = split(table.source, ',');
  paths.push_back(table.source);
  paths.insert(paths.end(), options.command.begin(), options.command.end());
  const FolderNames folders(paths);
  ReportContext context = {.source = folders.removed_from(table.source)};
  for (const std::string& word : options.command) {
    context.command +=
        (context.command.empty() ? "" : " ") + shell_word(folders.removed_from(word));
  }
  for (const auto& notes : {options.notes, further_notes}) {
    for (const std::string& note : notes) {
      context.notes.push_back(styled(folders.removed_from(note), options.style));
    }
  }
  return context;
}

// A column that an option names may be shown.
void carry_named_columns(const Table& table, const Grouping& grouping, Preparation& preparation) {
  const ColumnFinder finder(table);
  std::vector<std::size_t> columns = finder.find_all({grouping.by}, "⟦by⟧");
  std::ranges::copy(finder.find_all(grouping.time, "⟦time⟧"), std::back_inserter(columns));
  std::ranges::copy(finder.find_all(grouping.id, "⟦id⟧"), std::back_inserter(columns));
  for (const std::size_t column : columns) {
    const std::string& name = table.columns[column].name;
    if (std::ranges::count(preparation.features, name, &Feature::column) > 0) continue;
    if (std::ranges::count(preparation.labels, name) == 0) preparation.labels.push_back(name);
    preparation.named_labels.push_back(name);
  }
}

// Subjects that were found by a column which the page must not hold go by numbers.
void hide_private_subjects(const RowLabels& labels, Levels& subjects) {
  if (std::ranges::count(labels.columns(), subjects.column) > 0) return;
  for (std::size_t i = 0; i < subjects.names.size(); ++i) {
    subjects.names[i] = fmt::format("subject {}", i + 1);
  }
}

// Subjects that are seen at a few times are also compared by time.
std::string sections_of(const Map& map, const Table& table, const Findings& findings,
                        const std::optional<Tracks>& tracks, const ReportOptions& options) {
  const Placement& placement = findings.placement;
  constexpr std::size_t most_compared_times = 40;
  std::string by = options.grouping.by;
  if (by.empty() && has_channels(table) && ColumnFinder(table).find(file_column)) by = file_column;
  std::string html = tracks ? movement_html(map, table, findings, *tracks, options.threads) : "";
  html += populations_html(map, table, placement, options.threads);
  if (map.preparation.fields && !map.preparation.fields->are_pictures()) return html;
  if (!by.empty()) {
    const Levels groups = sorted_levels(table, grouping_column(table, by));
    html += groups_html(map, placement, groups) +
            samples_html(map, table, placement, groups, options.threads);
  } else if (tracks && tracks->rows.size() > 1 &&
             tracks->times.names.size() <= most_compared_times) {
    html += groups_html(map, placement, tracks->times);
  }
  return html;
}

std::optional<FieldSections> fields_of_report(const Map& map, const Table& table,
                                              const ReportOptions& options,
                                              std::vector<std::string>& notes) {
  if (map.preparation.fields) {
    return field_sections(map, options.all_rows ? *options.all_rows : table,
                          {options.coast, options.grouping.by, options.threads}, notes);
  }
  if (!options.coast.empty()) fail("⟦coast⟧ is for a map of fields");
  return std::nullopt;
}

}  // namespace

void check_report_size(std::size_t units) {
  if (units <= most_reported_units) return;
  fail("the limit for a report is {} units, and the map has {}", most_reported_units, units);
}

Report make_report(const Map& map, const Table& table, const ReportOptions& options) {
  check_report_size(map.lattice.units());
  const Grouping& grouping = options.grouping;
  if (!grouping.id.empty() && grouping.time.empty()) fail("⟦id⟧ needs ⟦time⟧");
  std::optional<Tracks> tracks;
  // The report of fields follows their own time in any case.
  const Column* const own_time = map.preparation.fields ? time_column(table) : nullptr;
  const bool is_own_time = own_time != nullptr && grouping.time == std::vector{own_time->name};
  if (!grouping.time.empty() && !is_own_time) tracks = tracks_of(map, table, grouping);
  Map complete = map;
  carry_named_columns(table, grouping, complete.preparation);
  std::vector<std::string> notes = supply_outlier_baseline(complete, table, options.threads);
  const std::optional<FieldSections> fields = fields_of_report(map, table, options, notes);
  Findings findings = findings_of(complete, table, options.threads);
  notes.insert(notes.end(), findings.placement.notes.begin(), findings.placement.notes.end());
  if (tracks) {
    notes.insert(notes.end(), tracks->notes.begin(), tracks->notes.end());
    if (grouping.id.empty()) hide_private_subjects(findings.labels, tracks->subjects);
    if (!tracks->subjects.names.empty()) findings.labels.add_times(tracks->times);
  }
  ReportContext context = context_for(table, options, notes);
  context.title = options.title;
  context.fields = fields;
  context.sections = sections_of(complete, table, findings, tracks, options);
  if (tracks) context.movement = movement_headline(complete, findings, *tracks);

  const Stability& stability = findings.stability;
  return {.html = report_html(complete, table, findings, context),
          .headline = fields ? fields->headline : headline_of(complete, findings),
          .stable_clusters = stability.stable_clusters(),
          .agreement = stability.resamples > 0 ? stability.agreement : missing_value,
          .notes = std::move(notes),
          .labels = findings.labels.columns(),
          .movement = context.movement,
          .has_features = !map.preparation.is_relational()};
}

Report write_report(const Map& map, const Table& table, const std::filesystem::path& path,
                    const ReportOptions& options) {
  check_report_path(path);
  Output output(path, FileKind::report);
  Report made = make_report(map, table, options);
  output.write(made.html);
  output.commit();
  return made;
}

void check_report_path(const std::filesystem::path& path) {
  const std::string format = extension_of(path);
  if (format != ".html" && format != ".htm" && !format.empty()) {
    fail("a report is written as .html, and not as {}", quote(format));
  }
}

}  // namespace tessom
