// Rows in other processes, which are reached by messages.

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

class ShardedDataset final : public Dataset {
 public:
  explicit ShardedDataset(Shares& shares) : shares_(&shares) {
    const std::vector<Table> parts = answers(SchemaRequest{});
    schema_ = parts.size() == 1 ? parts[0] : joint_schema(parts);
    for (const Table& part : parts) {
      row_starts_.push_back(row_starts_.back() + static_cast<double>(part.rows));
    }
    if (schema_.rows == 0) fail("there are no rows of data");
  }

  const Table& schema() const override { return schema_; }
  bool leads() const override { return shares_->leads(); }
  Message from_leader(Message message) override { return shares_->from_leader(std::move(message)); }

  void tally(const Prototypes& prototypes, const Counting& counting, Tally& tally) override {
    copy_totals(sum(TallyRequest{prototypes, counting, tally.has_missing()}),
                tally.totals().values());
  }

  std::vector<Answer> gather(const Request& request) override {
    std::vector<Answer> all;
    for (const Message& answer : shares_->gather(packed(Envelope<Request>{recipe_, request}))) {
      all.push_back(unpacked<Answer>(answer));
    }
    return all;
  }

  std::vector<double> sum(const SumRequest& request) override {
    return shares_->sum(packed(Envelope<SumRequest>{recipe_, request}));
  }

 private:
  Starts row_starts() const override { return row_starts_; }
  void use(const Recipe& recipe) override { recipe_ = recipe; }

  std::optional<Message> run_elsewhere(const SampleRequest& request) override {
    return shares_->finish(packed(Envelope<Request>{recipe_, request}));
  }

  Shares* shares_;
  Table schema_;
  Starts row_starts_ = {0};
  std::optional<Recipe> recipe_;
};

}  // namespace

Shard::Shard(const Table& table, const ShardOptions& options)
    : rows_(std::make_shared<LocalDataset>(table, options)) {}

Message Shard::answer(const Message& request) {
  return packed(rows_->gather(opened<Request>(request, *rows_))[0]);
}

std::vector<double> Shard::totals(const Message& request) {
  return rows_->sum(opened<SumRequest>(request, *rows_));
}

std::unique_ptr<Dataset> sharded_dataset(Shares& shares) {
  return std::make_unique<ShardedDataset>(shares);
}

Message run_on_samples(const Message& request, const std::vector<Message>& samples,
                       SampleJob (*job_for)(SampleTask)) {
  std::vector<Prepared> parts;
  parts.reserve(samples.size());
  for (const Message& sample : samples) {
    parts.push_back(std::get<Prepared>(unpacked<Answer>(sample)));
  }
  const auto asked = std::get<SampleRequest>(unpacked<Envelope<Request>>(request).request);
  return job_for(asked.task)(asked.job, joined_rows(parts));
}

}  // namespace tessom
