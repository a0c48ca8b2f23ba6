#include <algorithm>

#include "tessom/cluster/clusters.h"
#include "tessom/cluster/column_gaps.h"
#include "tessom/cluster/misfit.h"
#include "tessom/dataset/protocol.h"
#include "tessom/model/description.h"

namespace tessom {
namespace {

Prepared joined_samples(const std::vector<Message>& samples) {
  std::vector<SampleRequest::Answer> parts;
  std::size_t count = 0;
  for (const Message& sample : samples) {
    count += parts.emplace_back(unpacked<SampleRequest::Answer>(sample)).values.rows();
  }
  Prepared rows = {Matrix<float>(count, parts.at(0).values.columns()), {}, {}};
  for (auto next = rows.values.values().begin(); const SampleRequest::Answer& part : parts) {
    next = std::ranges::copy(part.values.values(), next).out;
    rows.weights.insert(rows.weights.end(), part.weights.begin(), part.weights.end());
  }
  return rows;
}

}  // namespace

Message conclusion(const Message& question, const std::vector<Message>& samples) {
  const auto ask = std::get<SampleRequest>(unpacked<Question>(question));
  Map map = described_map(ask.description, ask.prototypes.values());
  const Prepared rows = joined_samples(samples);
  const Placement placement = place(map, rows, {.runners_up = false, .threads = ask.threads});
  if (ask.clusters != 0) map.clusters = find_clusters(map, rows, placement, ask.clusters);
  return packed(Conclusion{map.clusters, outlier_baseline(map, placement, ask.hits),
                           notes_on_missed_gaps(map, rows, placement)});
}

}  // namespace tessom
