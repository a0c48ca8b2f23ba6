#include <algorithm>

#include "tessom/analysis/clusters.h"
#include "tessom/analysis/column_gaps.h"
#include "tessom/analysis/misfit.h"
#include "tessom/model/description.h"
#include "tessom/stream/questions.h"

namespace tessom {
namespace {

Prepared joined_samples(const std::vector<Message>& samples) {
  std::vector<AskSample::Answer> parts;
  std::size_t count = 0;
  for (const Message& sample : samples) {
    count += parts.emplace_back(unpacked<AskSample::Answer>(sample)).values.rows();
  }
  Prepared rows = {Matrix<float>(count, parts.at(0).values.columns()), {}, {}};
  for (auto next = rows.values.values().begin(); const AskSample::Answer& part : parts) {
    next = std::ranges::copy(part.values.values(), next).out;
    rows.weights.insert(rows.weights.end(), part.weights.begin(), part.weights.end());
  }
  return rows;
}

}  // namespace

Message conclusion(const Message& question, const std::vector<Message>& samples) {
  const auto ask = std::get<AskSample>(unpacked<Question>(question));
  Map map = described_map(ask.description, ask.prototypes.values());
  const Prepared rows = joined_samples(samples);
  const Placement placement = place(map, rows, {.runners_up = false, .threads = ask.threads});
  if (ask.clusters != 0) map.clusters = find_clusters(map, rows, placement, ask.clusters);
  return packed(Conclusion{map.clusters, usual_fit(map, placement, ask.hits),
                           notes_on_missed_gaps(map, rows, placement)});
}

}  // namespace tessom
