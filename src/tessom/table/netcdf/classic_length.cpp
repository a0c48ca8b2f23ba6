#include "tessom/table/netcdf/classic_length.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "tessom/core/fail.h"

namespace tessom::netcdf {
namespace {

// Sizes are doubles, whose products cannot wrap round.
double padded(double bytes) {
  return 4 * std::ceil(bytes / 4);
}

struct StoredVariable {
  double start = 0;
  double bytes = 0;  // In each record, if it has records.
  bool has_records = false;
};

class ClassicHeader {
 public:
  explicit ClassicHeader(const File& file) : file_(file), size_(static_cast<double>(file.size())) {
    const auto version = static_cast<unsigned>(number(4)) & 0xFFU;
    count_size_ = version == 5 ? 8 : 4;
    records = number(count_size_);
    std::vector<double> dimensions(list_length());
    for (double& length : dimensions) {
      skip_name();
      length = number(count_size_);
    }
    skip_attributes();
    for (std::size_t left = list_length(); left > 0; --left) {
      skip_name();
      StoredVariable variable = {.bytes = 1};
      for (std::size_t rank = count(1024); rank > 0; --rank) {
        const double length = dimensions[count(static_cast<double>(dimensions.size()) - 1)];
        variable.has_records |= length == 0;
        variable.bytes *= std::max(length, 1.0);
      }
      skip_attributes();
      variable.bytes *= item_size();
      number(count_size_);
      variable.start = number(version == 1 ? 4 : 8);
      variables.push_back(variable);
    }
  }

  double records = 0;
  std::vector<StoredVariable> variables;

 private:
  [[noreturn]] static void refuse() { fail("its NetCDF header is damaged or cut short"); }

  double number(std::size_t bytes) {
    if (at_ + static_cast<double>(bytes) > size_) refuse();
    double value = 0;
    for (const char byte : file_.read_up_to(static_cast<std::uint64_t>(at_), bytes)) {
      value = 256 * value + static_cast<unsigned char>(byte);
    }
    at_ += static_cast<double>(bytes);
    return value;
  }

  std::size_t count(double most) {
    const double value = number(count_size_);
    if (value > most) refuse();
    return static_cast<std::size_t>(value);
  }

  std::size_t list_length() {
    number(4);
    return count(std::min(size_ / 8, 1e6));
  }

  double item_size() {
    constexpr std::array sizes = {1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const double type = number(4);
    if (type < 1 || type > (count_size_ == 8 ? 11 : 6)) refuse();
    return sizes.at(static_cast<std::size_t>(type) - 1);
  }

  void skip_name() {
    const auto length = static_cast<double>(count(256));
    at_ += padded(length);
  }

  void skip_attributes() {
    for (std::size_t left = list_length(); left > 0; --left) {
      skip_name();
      const double size = item_size();
      const double items = number(count_size_);
      at_ += padded(size * items);
    }
  }

  const File& file_;
  double size_;
  double at_ = 0;
  std::size_t count_size_ = 4;
};

}  // namespace

void require_classic_length(const File& file) {
  const ClassicHeader header(file);
  // A record of only one variable is not padded.
  const bool pads = std::ranges::count(header.variables, true, &StoredVariable::has_records) > 1;
  double record_bytes = 0;
  for (const StoredVariable& each : header.variables) {
    if (each.has_records) record_bytes += pads ? padded(each.bytes) : each.bytes;
  }
  double end = 0;
  for (const StoredVariable& each : header.variables) {
    if (each.has_records && header.records == 0) continue;
    const double earlier = each.has_records ? (header.records - 1) * record_bytes : 0;
    end = std::max(end, each.start + earlier + each.bytes);
  }
  if (!(end <= static_cast<double>(file.size()))) {
    fail("it is cut short or damaged: its header promises {:.0f} bytes, and it has {}", end,
         file.size());
  }
}

}  // namespace tessom::netcdf
