// How `train` gets through its rows: in memory, streamed, or shared among a process group.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "inputs.h"
#include "tessom/api/fit_shares.h"

namespace tessom::cli {

class TrainingJob {
 public:
  Option checkpoint_option();

  // Refuses what it can before the data is read.
  void check(const FitOptions& options, const std::vector<std::filesystem::path>& inputs,
             const std::filesystem::path& model, const std::filesystem::path& report) const;

  // In a process group the table describes the rows of all, and has no cells.
  const Table& read(const DataInput& data);

  Fit fit(const FitOptions& options);

  // All the rows, or a sample if they do not fit.
  const Table& rows_to_report(const Map& map, std::vector<std::string>& notes);

 private:
  Resources resources_;
  Table own_;
  std::optional<Table> other_;
  std::unique_ptr<Shares> shares_;
};

}  // namespace tessom::cli
