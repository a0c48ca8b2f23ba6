// Writes a copy of an FCS file, with further channels.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/output.h"
#include "tessom/table/fcs/events.h"

namespace tessom {

struct AddedChannel {
  std::string name;
  double range;
};

// The copy has the source's keywords and stored values. Those are floats, or doubles where a float
// would lose digits, since readers of FCS 3.1 need one type for all channels.
class FcsWriter {
 public:
  FcsWriter(const std::filesystem::path& source, const std::vector<AddedChannel>& added,
            const std::filesystem::path& path);

  // The next events, with a row of `added` for each.
  void write(const Matrix<double>& added);
  void commit();

 private:
  FcsEvents events_;
  bool needs_doubles_;
  Output output_;
  std::size_t written_ = 0;
};

// The copy of each source. `output` is a folder, or an .fcs file for a single source. Throws if two
// would have one name, or if one would replace a file that is not such a copy.
std::vector<std::filesystem::path> fcs_copies(const std::vector<std::filesystem::path>& sources,
                                              const std::filesystem::path& output);

}  // namespace tessom
