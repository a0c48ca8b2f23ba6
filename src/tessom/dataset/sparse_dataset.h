// Sparse rows in this process. No answer makes more than a few of them dense.
#pragma once

#include <optional>

#include "tessom/dataset/local_dataset.h"

namespace tessom {

class SparseDataset final : public Dataset {
 public:
  // Borrows the table.
  SparseDataset(const Table& table, std::size_t threads);
  // These are prepared already.
  SparseDataset(Prepared rows, std::size_t threads);

  const Table& schema() const override { return *table_; }
  void learn_scaling(const ScalingNeeds& needs, Preparation& preparation,
                     std::vector<std::string>& notes) override;
  bool is_held() const override { return true; }
  Samples samples() const override { return rows_.samples(); }
  Prepared& rows() override { return rows_; }
  void tally(const Prototypes& prototypes, const Counting& counting, Tally& tally) override;
  std::optional<SparseTally> sparse_tally(const Prototypes& prototypes,
                                          const Counting& counting) override;
  std::vector<Answer> gather(const Request& request) override;
  std::vector<double> sum(const SumRequest& request) override;

 private:
  struct Replies;

  Starts row_starts() const override { return {0, static_cast<double>(table_->rows)}; }
  void use(const Recipe& recipe) override;
  void hold(Prepared rows);
  SparseRows rows_at_marks(std::span<const double> marks) const;

  Table no_table_;
  const Table* table_;
  std::size_t threads_;
  std::optional<Preparation> preparation_;
  Prepared rows_;
  std::vector<std::size_t> counted_rows_;  // Those with some weight and a place on a map.
};

}  // namespace tessom
