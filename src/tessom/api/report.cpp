#include "tessom/api/report.h"

#include <algorithm>

#include "tessom/cluster/clustering.h"
#include "tessom/core/fail.h"
#include "tessom/core/output.h"
#include "tessom/core/text.h"
#include "tessom/report/page.h"
#include "tessom/report/prose.h"

namespace tessom {

namespace {

// A page is shared, and a folder's name may tell of its author or of a client.
class FolderNames {
 public:
  explicit FolderNames(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      const std::size_t start =
          word.starts_with("--") ? word.find('=') + 1 : (word.starts_with("-o") ? 2 : 0);
      const std::size_t slash = word.rfind('/');
      if (slash == std::string::npos || slash <= start) continue;
      std::string folder = word.substr(start, slash + 1 - start);
      std::error_code missing;  // As for a column named km/h.
      if (std::filesystem::is_directory(folder, missing)) folders_.push_back(std::move(folder));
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

}  // namespace

void check_report_size(std::size_t units) {
  if (units <= most_reported_units) return;
  fail("the limit for a report is {} units, and the map has {}", most_reported_units, units);
}

Report make_report(const Map& map, const Table& table, const ReportOptions& options) {
  check_report_size(map.lattice.units());
  Map complete = map;
  std::vector<std::string> notes = supply_outlier_baseline(complete, table, options.threads);
  const Findings findings = findings_of(complete, table, options.threads);
  notes.insert(notes.end(), findings.placement.notes.begin(), findings.placement.notes.end());

  const Stability& stability = findings.stability;
  return {.html = report_html(complete, table, findings, context_for(table, options, notes)),
          .headline = headline_of(complete, findings),
          .stable_clusters = stability.stable_clusters(),
          .agreement = stability.resamples > 0 ? stability.agreement : missing_value,
          .notes = std::move(notes),
          .labels = findings.labels.columns()};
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
