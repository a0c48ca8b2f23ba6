// Where the rows live: in memory, in chunks on a disk, or on other machines. A fit asks a dataset
// only for what adds over its rows, so each step is written once, whatever the kind.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tessom/core/principal_axes.h"
#include "tessom/core/sparse_tally.h"
#include "tessom/core/tally.h"
#include "tessom/dataset/protocol.h"
#include "tessom/search/errors.h"
#include "tessom/search/metric.h"

namespace tessom {

// Works out an answer from a job's message and a sample of the rows.
using SampleJob = std::function<Message(const Message& job, const Prepared& sample)>;

struct ScalingNeeds {
  // Unless the metric has an origin, the centre is simply a value from the middle of the data,
  // which keeps the most digits and is subtracted exactly.
  MetricFacts metric = {};

  // A start that the user gives may differ from the rows in a column that is constant.
  bool constant_columns = false;
};

class Dataset {
 public:
  virtual ~Dataset() = default;

  // The rows' count, columns and notes. It has their cells only if they are in this process.
  virtual const Table& schema() const = 0;

  Preparation select_columns(const Selection& selection, std::vector<std::string>& notes);
  Preparation select_target(const Selection& selection, std::vector<std::string>& notes);
  // Adds a note on values that are far from all others.
  virtual void learn_scaling(const ScalingNeeds& needs, Preparation& preparation,
                             std::vector<std::string>& notes);
  // For each feature, the bins of its measures if automatic scaling found that they may have
  // several modes, and otherwise none. Only the first call gets them.
  std::vector<std::vector<Bin>> take_flat_columns() { return std::move(flat_columns_); }
  std::vector<Histogram> histograms(const Preparation& preparation,
                                    const std::vector<double>& origins);
  std::uint64_t fingerprint(const Preparation& preparation);

  // What follows is about the rows as this prepares them.
  void prepare(const Recipe& recipe);
  const RowCounts& counts() const { return counts_; }

  // Whether all the prepared rows are in memory at once, as the online rule needs them.
  virtual bool is_held() const { return false; }
  virtual Samples samples() const;
  virtual Prepared& rows();

  PrincipalAxes principal_axes(std::size_t count);
  // A row of each column's least value, and a row of its greatest.
  Matrix<float> bounding_box();
  // Random rows by their weight, none twice until all are used. A RowStream draws the same.
  Matrix<float> drawn_rows(std::size_t count, std::uint64_t seed);

  // Describes a sample for tally(), which leaves the rows where they are.
  RowDraw draw(std::size_t rows, std::uint64_t seed) const { return {weights_, rows, seed}; }

  // Sets the tally afresh. By default it is of all the rows, each added to its winner.
  virtual void tally(const Prototypes& prototypes, const Counting& counting, Tally& tally) = 0;
  // The same, if the rows are sparse. It borrows the prototypes.
  virtual std::optional<SparseTally> sparse_tally(const Prototypes& /*prototypes*/,
                                                  const Counting& /*counting*/) {
    return {};
  }
  // Frees what tally() keeps from one epoch to the next.
  virtual void end_epochs() {}
  ErrorSums error_sums(const Prototypes& prototypes, const RowMetric& metric,
                       const Lattice& lattice);
  // The mean squared distance from the rows to their mean, rounded so that shards do not show.
  double spread(const RowMetric& metric);
  // Gives `job` about `wanted` rows from all over the data.
  Message on_sample(std::size_t wanted, SampleTask task, Message message, const SampleJob& job);

  // Where every process runs the training, one of them keeps the checkpoint and tells the others.
  virtual bool leads() const { return true; }
  virtual Message from_leader(Message message) { return message; }

  // Each shard's answer, in their order, and the sum of their totals.
  virtual std::vector<Answer> gather(const Request& request) = 0;
  virtual std::vector<double> sum(const SumRequest& request) = 0;

 protected:
  virtual Starts row_starts() const = 0;
  virtual void use(const Recipe& recipe) = 0;
  // The answer, if a sample's job was done nearer to the rows.
  virtual std::optional<Message> run_elsewhere(const SampleRequest& /*request*/) { return {}; }
  void count_rows();

  template <class Kind>
  std::vector<typename Kind::Answer> answers(Kind request) {
    std::vector<typename Kind::Answer> all;
    for (Answer& each : gather(std::move(request))) {
      all.push_back(std::get<typename Kind::Answer>(std::move(each)));
    }
    return all;
  }

 private:
  CellFacts cell_facts();
  std::vector<Moments> feature_moments(const Preparation& preparation);

  std::vector<std::vector<Bin>> flat_columns_;
  RowCounts counts_;
  Starts counted_;
  Starts weights_;
};

// Holds all the rows, dense or sparse as they come. It borrows them.
std::unique_ptr<Dataset> held_dataset(const Table& table, std::size_t threads);
std::unique_ptr<Dataset> held_dataset(const Prepared& rows, std::size_t threads);

// Of rows in other processes. It borrows `shares`.
std::unique_ptr<Dataset> sharded_dataset(Shares& shares);
// The other end of Shares::finish().
Message run_on_samples(const Message& request, const std::vector<Message>& samples,
                       SampleJob (*job_for)(SampleTask));

// Those in the parts that a shard touches. A part's mark does not depend on who asks.
std::vector<double> marks_near_shard(const RowDraw& draw, std::size_t shard);

void copy_totals(const std::vector<double>& totals, std::span<double> target);
// Widens a box, which begins as missing values, to hold the samples.
void widen_box(const Samples& samples, Matrix<float>& box, std::size_t threads = 1);
// The shards' rows, end to end.
Prepared joined_rows(const std::vector<Prepared>& parts);

}  // namespace tessom
