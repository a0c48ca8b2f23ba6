// The arguments and options that name a command's data and its model.
#pragma once

#include <filesystem>
#include <vector>

#include "command.h"
#include "tessom/cluster/clustering.h"
#include "tessom/core/file_kind.h"
#include "tessom/model/map.h"
#include "tessom/table/read.h"

namespace tessom::cli {

struct DataInput {
  std::filesystem::path path;
  ReadOptions options;

  std::vector<std::filesystem::path> more_paths;  // After `path`.
  std::size_t memory_given = 0;

  Option argument();

  // For a command that takes several files, and keeps within a budget.
  Option arguments();
  std::vector<std::filesystem::path> paths() const;
  bool is_several() const { return !more_paths.empty() || options.sheets.size() > 1; }
  std::size_t memory() const;

  // Unless --threads says otherwise, the processes on a machine divide its cores.
  void share_cores();

  // Prints the reader's notes. In a process group it reads this process's share, and prints
  // nothing.
  Table read() const;

  // Keeps the spelling of the columns that the map takes as text.
  Table read_for(const Map& map) const;
};

struct ModelInput {
  std::filesystem::path path;

  Option argument();
  Map read() const;
};

// For a command that may find a model's clusters anew.
struct ClusterInput {
  std::optional<ClusterCount> count;
  std::optional<std::size_t> least_rows;

  bool is_given() const { return count || least_rows; }
  // `table` is all the `rows`, or a sample of them. Returns notes.
  std::vector<std::string> find(Map& map, const Table& table, std::size_t rows,
                                std::size_t threads) const;
};

// Fails now, and not after the work, if `output` cannot be written, is of another kind, or is
// one of the inputs.
void check_output(const std::filesystem::path& output, FileKind kind,
                  const std::vector<std::filesystem::path>& inputs, bool json);

// The same for a figure, whose name must be that of SVG, PNG or PDF.
void check_figure_output(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs, bool json);

bool is_same_output(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace tessom::cli
