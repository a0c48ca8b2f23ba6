#include "tessom/fit/finish.h"

#include "tessom/cluster/misfit.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/dataset/footprint.h"
#include "tessom/model/description.h"

namespace tessom {
namespace {

struct FinishJob {
  std::string description;
  Prototypes prototypes;
  std::vector<double> hits;
  ClusterOptions clusters;
  std::size_t rows = 0;  // That the sample stands for.
  auto fields() {
    return std::tie(description, prototypes, hits, clusters.count, clusters.least_rows,
                    clusters.threads, rows);
  }
};

struct Finished {
  std::vector<Cluster> clusters;
  OutlierBaseline usual;
  std::vector<std::string> notes;
  auto fields() { return std::tie(clusters, usual.distance, usual.units, usual.remoteness, notes); }
};

std::vector<std::string> finish_on_all(Dataset& rows, const FitOptions& options, Fit& fit) {
  Map& map = fit.map;
  Placement placement = place(map, rows.rows(), {.threads = options.training.threads});
  fit.errors = errors_of(map.lattice, placement);
  fit.hits = placement.hits(map.lattice.units());
  fit.items = items_of(map, rows.schema(), placement);
  fit.notes.insert(fit.notes.end(), placement.notes.begin(), placement.notes.end());
  std::vector<std::string> notes =
      finish_map(map, rows.rows(), placement, fit.hits, options.clustering());
  fit.winners = std::move(placement.winners);
  return notes;
}

std::vector<std::string> finish_on_some(Dataset& rows, const FitOptions& options,
                                        std::size_t memory, Fit& fit) {
  Map& map = fit.map;
  const ErrorSums sums = rows.error_sums(map.prototypes, map.row_metric(), map.lattice);
  fit.errors = sums.errors();
  fit.hits = sums.hits();
  const std::size_t wanted = subsample_rows(bytes_per_row(map.prototypes.columns()), memory);
  const auto used = static_cast<std::size_t>(rows.counts().rows);
  const FinishJob job = {description_of(map), map.prototypes, fit.hits, options.clustering(), used};
  auto found =
      unpacked<Finished>(rows.on_sample(wanted, SampleTask::finish, packed(job), finish_on_sample));
  map.clusters = std::move(found.clusters);
  map.usual = std::move(found.usual);

  if (used < rows.schema().rows) {
    fit.notes.push_back(fmt::format("left out {} with {} or no weight",
                                    counted(rows.schema().rows - used, "row"),
                                    map.preparation.why_no_unit()));
  }
  if (wanted < used && !map.clusters.empty()) {
    fit.notes.push_back(fmt::format("the clusters come from a sample of {} rows", wanted));
  }
  return std::move(found.notes);
}

}  // namespace

void finish(Dataset& rows, const FitOptions& options, const Resources& resources, Fit& fit) {
  const PoolScope helpers;
  const std::vector<std::string> notes =
      rows.is_held() ? finish_on_all(rows, options, fit)
                     : finish_on_some(rows, options, resources.memory_or_default(), fit);
  fit.notes.insert(fit.notes.end(), notes.begin(), notes.end());
}

std::vector<std::string> finish_map(Map& map, const Prepared& rows, const Placement& placement,
                                    const std::vector<double>& hits,
                                    const ClusterOptions& clusters) {
  map.usual = outlier_baseline(map, placement, hits, clusters.threads);
  return set_clusters(map, rows, placement, clusters);
}

Message finish_on_sample(const Message& message, const Prepared& sample) {
  auto job = unpacked<FinishJob>(message);
  job.clusters = job.clusters.for_sample(sample.values.rows(), job.rows);
  Map map = described_map(job.description, job.prototypes.values());
  const Placement placement =
      place(map, sample, {.runners_up = false, .threads = job.clusters.threads});
  std::vector<std::string> notes = finish_map(map, sample, placement, job.hits, job.clusters);
  return packed(Finished{map.clusters, map.usual.value(), std::move(notes)});
}

}  // namespace tessom
