// Every kind of dataset against sums written out by hand.

#include <cmath>
#include <sstream>

#include "support/checks.h"
#include "tessom/core/random.h"
#include "tessom/dataset/dataset.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/fit/flow.h"
#include "tessom/geometry/geometry.h"
#include "tessom/table/read.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

class SeveralShards final : public Shares {
 public:
  SeveralShards(const Table& table, std::size_t cut)
      : tables_{slice(table, 0, cut), slice(table, cut, table.rows - cut)},
        shards_{Shard(tables_[0], {.index = 0}), Shard(tables_[1], {.index = 1})} {}

  std::vector<Message> gather(const Message& request) override {
    return {shards_[0].answer(request), shards_[1].answer(request)};
  }

  std::vector<double> sum(const Message& request) override {
    std::vector<double> totals = shards_[0].totals(request);
    std::ranges::transform(totals, shards_[1].totals(request), totals.begin(), std::plus());
    return totals;
  }

 private:
  std::vector<Table> tables_;
  std::vector<Shard> shards_;
};

using Pairs = std::vector<std::array<double, 2>>;

Table table_of_pairs(const Pairs& pairs, const test::Folder& folder) {
  std::ostringstream text;
  text << "a,b\n";
  for (const auto& pair : pairs) text << pair[0] << ',' << pair[1] << '\n';
  return read_table(folder.write("rows.csv", text.str()));
}

// The rows as z-scores, less the centres that the preparation subtracts.
Pairs scaled_by_hand(Pairs pairs, const Preparation& preparation) {
  const auto count = static_cast<double>(pairs.size());
  for (std::size_t k = 0; k < 2; ++k) {
    double mean = 0;
    double variance = 0;
    for (const auto& pair : pairs) mean += pair[k] / count;
    for (const auto& pair : pairs) variance += std::pow(pair[k] - mean, 2) / count;
    for (auto& pair : pairs) {
      pair[k] = (pair[k] - preparation.features[k].centre) / std::sqrt(variance);
    }
  }
  return pairs;
}

void expect_sums_of(const Pairs& raw, Dataset& rows) {
  std::vector<std::string> notes;
  const Setup setup = set_up(rows, {.columns = {.scaling = Scaling::standard}}, notes);
  rows.prepare({setup.preparation, 0});
  const Pairs pairs = scaled_by_hand(raw, setup.preparation);

  const Matrix<float> box = rows.bounding_box();
  EXPECT_NEAR(box.row(0)[0], std::ranges::min(pairs)[0], 1e-5);
  EXPECT_NEAR(box.row(1)[0], std::ranges::max(pairs)[0], 1e-5);

  // The border between these two is where the first column is 0.001.
  Prototypes prototypes(2, 2);
  std::ranges::copy(std::array{-0.999F, 0.0F, 1.001F, 0.0F}, prototypes.values().begin());
  Tally tally(2, 2, false);
  rows.tally(prototypes, {}, tally);
  double hits = 0;
  double sum = 0;
  for (const auto& pair : pairs) {
    hits += pair[0] > 0.001 ? 1 : 0;
    sum += pair[0] > 0.001 ? pair[1] : 0;
  }
  EXPECT_EQ(tally.weight(1, 0), hits);
  EXPECT_NEAR(tally.sum(1, 1), sum, 1e-3);
}

TEST(Dataset, OfEveryKindGivesTheSameSumsAndRows) {
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    Random random(seed);
    Pairs pairs(30 + random.below(5000));
    for (auto& pair : pairs) {
      pair = {static_cast<double>(random.below(90)), static_cast<double>(random.below(7000))};
    }
    const test::Folder folder;
    const Table table = table_of_pairs(pairs, folder);
    LocalDataset held(table);
    LocalDataset streamed(table, ShardOptions{.memory = 64 << 10});
    SeveralShards shards(table, 1 + random.below(pairs.size() - 1));
    const auto owner = sharded_dataset(shards);
    Dataset& sharded = *owner;
    for (Dataset* const rows : std::array<Dataset*, 3>{&held, &streamed, &sharded}) {
      EXPECT_EQ(rows->schema().rows, pairs.size());
      expect_sums_of(pairs, *rows);
      const Matrix<float> drawn = rows->drawn_rows(5, seed);
      const Matrix<float> usual = held.drawn_rows(5, seed);
      for (std::size_t i = 0; i < 10; ++i) EXPECT_NEAR(drawn.values()[i], usual.values()[i], 1e-5);
    }
  }
}

}  // namespace
}  // namespace tessom
