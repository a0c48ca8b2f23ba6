// The prototypes after some epochs, in a file that a later run of the same job resumes from.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <tuple>

#include "tessom/core/matrix.h"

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

  // Replaces the file all at once, or not at all.
  void write(std::size_t epochs, const Prototypes& prototypes);

  // It is, unless writing now would take over a tenth of the time.
  bool is_due() const { return std::chrono::steady_clock::now() >= due_; }

 private:
  std::filesystem::path path_;
  std::uint64_t data_;
  std::string options_;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace tessom
