// The events of an FCS file (Spidlen et al. 2010 and 2021), read where they lie.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tessom/core/file.h"
#include "tessom/table/fcs/keywords.h"

namespace tessom {

inline constexpr std::size_t fcs_header_bytes = 58;
// The header has eight digits for an offset. Larger ones are only among the keywords.
inline constexpr std::size_t largest_header_offset = 99'999'999;

// How a channel's values are stored, and how they become values on the instrument's scale.
struct ChannelCoding {
  std::size_t offset = 0;  // In an event.
  std::size_t bytes = 0;
  bool is_integer = false;
  std::uint64_t mask = UINT64_MAX;  // An integer's other bits are no part of its value.
  double range = 0;
  double decades = 0;  // Of a logarithmic amplifier, whose output starts at `least`.
  double least = 1;
  double gain = 1;
  double step = 1;  // Of the clock, in seconds.

  bool is_scaled() const { return decades > 0 || gain != 1 || step != 1; }
  double scaled(double stored) const;
};

// Of the file's first data set.
class FcsEvents {
 public:
  // Throws if the file is cut short, or contradicts itself.
  explicit FcsEvents(File file);

  const File& file() const { return file_; }
  const std::string& version() const { return version_; }
  const Keywords& keywords() const { return keywords_; }
  const std::vector<ChannelCoding>& codings() const { return codings_; }
  std::size_t count() const { return count_; }

  // Whole events from `first` on, as they are stored. Threads may call it at once.
  void read(std::size_t first, std::span<double> values) const;

 private:
  void find_data(std::size_t start_in_header, std::size_t end_in_header);

  File file_;
  std::string version_;
  Keywords keywords_;
  std::vector<ChannelCoding> codings_;
  bool is_big_endian_ = false;
  std::size_t event_bytes_ = 0;
  std::size_t start_ = 0;
  std::size_t count_ = 0;
};

}  // namespace tessom
