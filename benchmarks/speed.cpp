// Times one of tessom's jobs on a file of float32 rows, and prints the figures as JSON.
// scripts/benchmark.sh runs it beside the other tools.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "tessom/core/fail.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/lattice/grid.h"
#include "tessom/search/nearest.h"
#include "tessom/search/vector_math.h"
#include "tessom/train/batch.h"
#include "tessom/train/start.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

constexpr std::string_view usage =
    "usage: bench_speed start|batch|batch-dense|online|map|map-dense ROWS COLUMNS SIDE THREADS "
    "PROTOTYPES\nMapping reads the prototypes, and the other jobs write them.";

Matrix<float> read_rows(const std::string& path, std::size_t columns) {
  Matrix<float> rows(std::filesystem::file_size(path) / sizeof(float) / columns, columns);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(rows.values().data()),
            static_cast<std::streamsize>(rows.values().size_bytes()));
  return rows;
}

void write_rows(const std::string& path, const Matrix<float>& rows) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(rows.values().data()),
             static_cast<std::streamsize>(rows.values().size_bytes()));
}

// As Linux reports it, and 0 elsewhere.
std::size_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::size_t kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return 1024 * kilobytes;
}

double seconds_for(const std::function<void()>& job) {
  const auto began = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 6) fail("{}", usage);
  const std::string& name = arguments[0];
  const Matrix<float> rows = read_rows(arguments[1], std::stoul(arguments[2]));
  const Samples samples(rows);
  const Lattice lattice = square(std::stoul(arguments[3]), std::stoul(arguments[3]));
  const Search search = {.threads = std::stoul(arguments[4]),
                         .pruning = name.ends_with("-dense") ? Pruning::never : Pruning::automatic};
  Training training = {.epochs = 10, .sigma = Schedule{8, 0.7}, .threads = search.threads};

  Prototypes prototypes;
  const auto start = [&] { return starting_prototypes(samples, lattice, Init::pca, 1); };
  std::function<void()> job = [&] { prototypes = train(samples, lattice, training); };
  if (name == "start") {
    job = [&] { prototypes = start(); };
  } else if (name == "batch-dense") {
    training = with_defaults(training, lattice, samples.rows());
    job = [&] {
      LocalDataset dataset(samples, training.threads, search.pruning);
      prototypes = train_batch(dataset, lattice, training, start());
    };
  } else if (name == "online") {
    training.rule = Rule::online;
    training.epochs = 1;
    training.decay = Decay::linear;  // The only one that kohonen has.
  } else if (name == "map" || name == "map-dense") {
    prototypes = read_rows(arguments[5], samples.columns());
    job = [&] { nearest(samples, prototypes, search); };
  } else if (name != "batch") {
    fail("{}", usage);
  }

  const std::size_t bytes_before = peak_bytes();
  double least = seconds_for(job);
  const std::size_t bytes_after = peak_bytes();
  // The best of as many runs as fit in about three seconds, as for the other tools.
  for (int runs = 1; runs < 9 && runs * least < 3; ++runs) {
    least = std::min(least, seconds_for(job));
  }

  double squares = 0;
  for (const double length : distances_to(samples, prototypes, nearest(samples, prototypes))) {
    squares += length * length;
  }
  write_rows(arguments[5], prototypes);
  fmt::print(R"({{"seconds": {}, "mse": {}, "peak_bytes": {}, "extra_bytes": {}, "simd": "{}"}})",
             least, squares / static_cast<double>(samples.rows()), bytes_after,
             bytes_after - bytes_before, simd_target());
}

}  // namespace
}  // namespace tessom

int main(int count, char** arguments) try {
  tessom::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
