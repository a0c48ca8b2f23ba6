#include "tessom/table/fcs/events.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "tessom/core/fail.h"
#include "tessom/core/matrix.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr std::size_t most_channels = 10'000;

// The header's offsets are the first and last bytes of TEXT, and then those of DATA.
std::size_t offset_in_header(std::string_view header, std::size_t index) {
  const std::string_view digits = trimmed(header.substr(10 + 8 * index, 8));
  const std::optional<std::size_t> offset = digits.empty() ? 0 : parse_count(digits);
  if (!offset) fail("its header is damaged: {} is not an offset", quote(digits));
  return offset.value_or(0);
}

std::string fcs_text_between(const File& file, std::size_t first, std::size_t last) {
  if (first < fcs_header_bytes || last < first || last - first > largest_header_offset) {
    fail("it is damaged: its keywords cannot lie from byte {} to byte {}", first, last);
  }
  if (last >= file.size()) {
    fail("it is cut short: its keywords end at byte {}, and it has {} bytes", last, file.size());
  }
  return file.read_up_to(first, last - first + 1);
}

Keywords keywords_of_fcs(const File& file, std::string_view header) {
  Keywords keywords;
  const std::size_t start = offset_in_header(header, 0);
  const std::string primary = fcs_text_between(file, start, offset_in_header(header, 1));
  keywords.add_segment(primary);
  const std::size_t first = keywords.count("$BEGINSTEXT").value_or(0);
  const std::size_t last = keywords.count("$ENDSTEXT").value_or(0);
  if (first == 0 || first == start || last <= first) return keywords;
  // Some instruments keep their settings there, in a format of their own.
  const std::string supplement = fcs_text_between(file, first, last);
  if (supplement.starts_with(primary.front())) keywords.add_segment(supplement);
  return keywords;
}

std::string required_keyword(const Keywords& keywords, std::string_view key) {
  std::string value = keywords.text(key);
  if (value.empty()) fail("it lacks the keyword {}, which an FCS file must have", key);
  return value;
}

bool has_big_endian_events(const Keywords& keywords) {
  const std::string order = required_keyword(keywords, "$BYTEORD");
  std::string digits = order;
  std::erase_if(digits, [](char c) { return c == ',' || c == ' '; });
  if (!digits.empty() && std::string_view("12345678").starts_with(digits)) return false;
  if (!digits.empty() && std::string_view("87654321").ends_with(digits)) return true;
  fail("its $BYTEORD is {}, and only 1,2,3,4 and 4,3,2,1 can be read", quote(order));
}

void read_amplifier(const Keywords& keywords, std::size_t channel, ChannelCoding& coding) {
  if (folded(keywords.text(channel_key(channel, "N"))) == "time") {
    // Its gain, if it has one, only repeats the step.
    coding.step = keywords.number("$TIMESTEP").value_or(1);
  } else if (const double gain = keywords.number(channel_key(channel, "G")).value_or(0);
             gain != 0) {
    coding.gain = gain;
  }
  const std::string key = channel_key(channel, "E");
  const std::string text = keywords.text(key);
  if (text.empty()) return;
  const std::vector<std::string> parts = split(text, ',');
  coding.decades = parse_number(parts.front()).value_or(-1);
  coding.least = parse_number(parts.back()).value_or(-1);
  if (parts.size() != 2 || !(coding.decades >= 0 && coding.decades <= 30 && coding.least >= 0)) {
    fail("its {} is {}, and not an amplifier's decades and least value", key, quote(text));
  }
  if (coding.least == 0) coding.least = 1;  // As the standard says to read older files.
}

ChannelCoding coding_of_channel(const Keywords& keywords, std::size_t channel) {
  std::string type = folded(keywords.text(channel_key(channel, "DATATYPE")));
  if (type.empty()) type = folded(required_keyword(keywords, "$DATATYPE"));
  if (type != "i" && type != "f" && type != "d") {
    fail("its data type is {}, and only integers, floats and doubles (I, F, D) can be read",
         quote(type));
  }
  const std::string key = channel_key(channel, "B");
  const std::string width = required_keyword(keywords, key);
  const std::size_t bits = parse_count(width).value_or(0);
  ChannelCoding coding = {.bytes = bits / 8, .is_integer = type == "i"};
  if (coding.is_integer && (bits == 0 || bits > 64 || bits % 8 != 0)) {
    fail("its {} is {}, and only integers of 1 to 8 whole bytes can be read", key, quote(width));
  }
  if (const std::size_t wanted = type == "f" ? 32 : 64; !coding.is_integer && bits != wanted) {
    fail("it is inconsistent: its {} is {}, but its data type has {} bits", key, quote(width),
         wanted);
  }
  read_amplifier(keywords, channel, coding);
  coding.range = keywords.number(channel_key(channel, "R")).value_or(0);
  if ((coding.is_integer || coding.decades > 0) && coding.range < 1) {
    fail("its {} must give the channel's range", channel_key(channel, "R"));
  }
  if (coding.is_integer && coding.range < 0x1p63) {
    coding.mask = std::bit_ceil(static_cast<std::uint64_t>(std::ceil(coding.range))) - 1;
  }
  return coding;
}

// The end of DATA is often given one byte late, in one place or in both.
std::size_t agreed_offset(std::size_t in_header, const Keywords& keywords, std::string_view key,
                          std::size_t slack) {
  const std::size_t in_text = keywords.count(key).value_or(0);
  if (in_text == 0) return in_header;
  if (in_header == 0 || in_text > largest_header_offset) return in_text;
  if (std::max(in_header, in_text) - std::min(in_header, in_text) > slack) {
    fail("it is inconsistent: its {} is {}, but its header says {}", key, in_text, in_header);
  }
  return std::max(in_header, in_text);
}

// Compilers make one load of this where the size is a constant.
template <bool is_big_endian>
std::uint64_t bits_of_value(const std::byte* bytes, std::size_t size) {
  std::uint64_t bits = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < size; ++i) {
    bits |= std::to_integer<std::uint64_t>(bytes[i]) << 8 * (is_big_endian ? size - 1 - i : i);
  }
  return bits;
}

// Sets one value in each event of `values`, whose events are `width` long.
template <bool is_big_endian>
void decode_channel(const Matrix<std::byte>& events, const ChannelCoding& coding, double* values,
                    std::size_t width) {
  const auto decode = [&](const auto& value_at) {
    const std::byte* const bytes = events.values().data() + coding.offset;
    const std::size_t count = events.rows();
    const std::size_t step = events.columns();
    for (std::size_t i = 0; i < count; ++i) values[i * width] = value_at(bytes + i * step);
  };
  if (coding.is_integer) {
    decode([&](const std::byte* at) {
      return static_cast<double>(bits_of_value<is_big_endian>(at, coding.bytes) & coding.mask);
    });
  } else if (coding.bytes == sizeof(float)) {
    decode([](const std::byte* at) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits_of_value<is_big_endian>(at, 4)));
    });
  } else {
    decode([](const std::byte* at) {
      return std::bit_cast<double>(bits_of_value<is_big_endian>(at, 8));
    });
  }
}

}  // namespace

double ChannelCoding::scaled(double stored) const {
  stored *= step;
  return (decades > 0 ? std::pow(10, decades * stored / range) * least : stored) / gain;
}

FcsEvents::FcsEvents(File file) : file_(std::move(file)) {
  const std::string header = file_.read_up_to(0, fcs_header_bytes);
  if (header.empty()) fail("it is empty");
  if (header.starts_with("\x1F\x8B")) fail("it is gzipped; unpack it with gunzip");
  if (!header.starts_with("FCS")) fail("it is not an FCS file, which would start with 'FCS'");
  if (header.size() < fcs_header_bytes) fail("it is cut short, within its header");
  version_ = header.substr(3, 3);
  if (version_ != "2.0" && version_ != "3.0" && version_ != "3.1" && version_ != "3.2") {
    fail("it is FCS {}, and only versions 2.0 to 3.2 can be read", printable(version_));
  }
  keywords_ = keywords_of_fcs(file_, header);
  if (const std::string mode = keywords_.text("$MODE"); !mode.empty() && folded(mode) != "l") {
    fail("its $MODE is {}, so it holds histograms and not a list of events", quote(mode));
  }
  is_big_endian_ = has_big_endian_events(keywords_);
  const std::string listed = required_keyword(keywords_, "$PAR");
  const std::size_t channels = parse_count(listed).value_or(0);
  if (channels == 0 || channels > most_channels) {
    fail("its $PAR is {}, and it must have from 1 to {} channels", quote(listed), most_channels);
  }
  for (std::size_t channel = 0; channel < channels; ++channel) {
    codings_.push_back(coding_of_channel(keywords_, channel));
    codings_.back().offset = event_bytes_;
    event_bytes_ += codings_.back().bytes;
  }
  find_data(offset_in_header(header, 2), offset_in_header(header, 3));
  if (count_ > 0 && start_ < offset_in_header(header, 1) &&
      start_ + count_ * event_bytes_ > offset_in_header(header, 0)) {
    fail("it is inconsistent: its events and its keywords overlap");
  }
}

void FcsEvents::find_data(std::size_t start_in_header, std::size_t end_in_header) {
  start_ = agreed_offset(start_in_header, keywords_, "$BEGINDATA", 0);
  const std::size_t last = agreed_offset(end_in_header, keywords_, "$ENDDATA", 1);
  const std::size_t bytes = start_ < fcs_header_bytes || last < start_ ? 0 : last - start_ + 1;
  count_ = keywords_.count("$TOT").value_or(bytes / event_bytes_);  // FCS 2.0 may leave it out.
  if (count_ > bytes / event_bytes_ || bytes - count_ * event_bytes_ > 1) {
    fail("it is inconsistent: it promises {} of {} bytes, but its DATA segment has {} bytes",
         counted(count_, "event"), event_bytes_, bytes);
  }
  const std::size_t there =
      (file_.size() - std::min<std::size_t>(start_, file_.size())) / event_bytes_;
  if (there < count_) {
    fail("it is cut short: it promises {}, and holds only {}", counted(count_, "event"), there);
  }
}

void FcsEvents::read(std::size_t first, std::span<double> values) const {
  const std::size_t width = codings_.size();
  if (values.empty()) return;
  auto events = Matrix<std::byte>::unfilled(values.size() / width, event_bytes_);
  file_.read(start_ + first * event_bytes_, events.values());
  const auto decode = is_big_endian_ ? decode_channel<true> : decode_channel<false>;
  for (std::size_t k = 0; k < width; ++k) decode(events, codings_[k], &values[k], width);
}

}  // namespace tessom
