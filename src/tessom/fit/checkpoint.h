// The prototypes after some epochs, in a file that a later run of the same job resumes from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <tuple>

#include "tessom/core/matrix.h"
#include "tessom/train/observer.h"

namespace tessom {

struct Resumed {
  std::size_t epochs = 0;  // Done. With 0 there are no prototypes.
  Prototypes prototypes;
  auto fields() { return std::tie(epochs, prototypes); }
};

// `data` and `options` say which job it is.
struct Checkpoint {
  std::filesystem::path path;
  std::uint64_t data = 0;
  std::string options;

  // Throws if the file is there and is damaged, is not a checkpoint, or is from another job.
  Resumed read() const;

  // Has the observer write it after each of the `epochs`, unless that would take over a tenth of
  // the time. The file is replaced all at once, or not at all.
  void watch(std::size_t epochs, Observer& observer) const;
};

}  // namespace tessom
