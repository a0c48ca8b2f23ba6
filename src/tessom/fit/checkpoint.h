// The prototypes after some epochs, in a file that a later run of the same job resumes from.
#pragma once

#include <chrono>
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

class Checkpoint {
 public:
  // `data` and `options` say which job it is.
  Checkpoint(std::filesystem::path path, std::uint64_t data, std::string options);

  // Throws if the file is there and is damaged, is not a checkpoint, or is from another job.
  Resumed read() const;

  // Has the observer write it after each of the `epochs`, unless that would take over a tenth of
  // the time. The file is replaced all at once, or not at all.
  void watch(std::size_t epochs, Observer& observer);

 private:
  void write(std::size_t epochs, const Prototypes& prototypes);

  std::filesystem::path path_;
  std::uint64_t data_;
  std::string options_;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace tessom
