#include "tessom/dataset/sharded_dataset.h"

#include "tessom/dataset/local_dataset.h"
#include "tessom/table/several.h"

namespace tessom {
namespace {

template <class Kind>
Kind opened(const Message& message, LocalDataset& rows) {
  auto envelope = unpacked<Envelope<Kind>>(message);
  if (envelope.recipe) rows.use(*envelope.recipe);
  return std::move(envelope.request);
}

}  // namespace

Shard::Shard(const Table& table, const ShardOptions& options)
    : rows_(std::make_shared<LocalDataset>(table, options)) {}

Message Shard::answer(const Message& request) {
  return packed(rows_->gather(opened<Request>(request, *rows_))[0]);
}

std::vector<double> Shard::totals(const Message& request) {
  return rows_->sum(opened<SumRequest>(request, *rows_));
}

ShardedDataset::ShardedDataset(Shares& shares) : shares_(&shares) {
  const std::vector<Table> parts = answers(SchemaRequest{});
  schema_ = parts.size() == 1 ? parts[0] : joint_schema(parts);
  for (const Table& part : parts) {
    row_starts_.push_back(row_starts_.back() + static_cast<double>(part.rows));
  }
  if (schema_.rows == 0) fail("there are no rows of data");
}

void ShardedDataset::tally(const Prototypes& prototypes, Metric metric, Tally& tally) {
  copy_totals(sum(TallyRequest{prototypes, metric, tally.has_missing()}), tally.totals().values());
}

std::vector<Answer> ShardedDataset::gather(const Request& request) {
  std::vector<Answer> all;
  for (const Message& answer : shares_->gather(packed(Envelope<Request>{recipe_, request}))) {
    all.push_back(unpacked<Answer>(answer));
  }
  return all;
}

std::vector<double> ShardedDataset::sum(const SumRequest& request) {
  return shares_->sum(packed(Envelope<SumRequest>{recipe_, request}));
}

std::optional<Message> ShardedDataset::run_elsewhere(const SampleRequest& request) {
  return shares_->finish(packed(Envelope<Request>{recipe_, request}));
}

Message run_on_samples(const Message& request, const std::vector<Message>& samples,
                       const SampleJob& job) {
  std::vector<Prepared> parts;
  parts.reserve(samples.size());
  for (const Message& sample : samples) {
    parts.push_back(std::get<Prepared>(unpacked<Answer>(sample)));
  }
  return job(std::get<SampleRequest>(unpacked<Envelope<Request>>(request).request).job,
             joined_rows(parts));
}

}  // namespace tessom
