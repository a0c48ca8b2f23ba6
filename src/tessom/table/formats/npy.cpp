#include "tessom/table/formats/npy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "tessom/core/fail.h"
#include "tessom/core/matrix.h"
#include "tessom/core/text.h"
#include "tessom/table/column_stats.h"
#include "tessom/table/fields.h"
#include "tessom/table/names.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

constexpr std::size_t longest_header = 65'536;
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const auto exponent = static_cast<int>(bits >> 10U & 31U);
    const unsigned fraction = bits & 1023U;
    double size = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : missing_value;
    return bits >> 15U == 0 ? size : -size;
  }
};

using Widen = void (*)(const std::byte* bytes, std::size_t count, double* values, std::size_t step);

template <class Item>
void widen(const std::byte* bytes, std::size_t count, double* values, std::size_t step) {
  for (std::size_t i = 0; i < count; ++i) {
    Item item{};
    std::memcpy(&item, bytes + i * sizeof item, sizeof item);
    values[i * step] = static_cast<double>(item);
  }
}

struct Type {
  std::string_view code;
  std::size_t size;
  Widen widen;
};

template <class Item>
constexpr Type type(std::string_view code) {
  return {code, sizeof(Item), widen<Item>};
}

// NumPy saves a long double as this kind of machine holds it.
constexpr std::string_view long_double_code = sizeof(long double) == 16 ? "f16" : "f12";

constexpr std::array npy_types = {type<Half>("f2"),          type<float>("f4"),
                                  type<double>("f8"),        type<long double>(long_double_code),
                                  type<std::int8_t>("i1"),   type<std::int16_t>("i2"),
                                  type<std::int32_t>("i4"),  type<std::int64_t>("i8"),
                                  type<std::uint8_t>("u1"),  type<std::uint16_t>("u2"),
                                  type<std::uint32_t>("u4"), type<std::uint64_t>("u8"),
                                  type<std::uint8_t>("b1")};

struct NpyHeader {
  Type type = {};
  bool swapped = false;
  bool by_column = false;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t data_offset = 0;
  std::size_t picture_height = 0;  // If it has three dimensions.
};

// The header is a Python dictionary. This gives what follows a key's colon.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) fail("its header has no '{}'", key);
  return trimmed(dictionary.substr(colon + 1));
}

void read_shape(std::string_view tuple, NpyHeader& header) {
  if (!tuple.starts_with('(')) fail("its header is damaged");
  std::vector<std::string> sides = split(tuple.substr(1, tuple.find(')') - 1), ',');
  std::erase(sides, "");
  if (sides.empty() || sides.size() > 3) {
    fail("the array has {} dimensions; reshape it to rows x columns, or pictures x height x width",
         sides.size());
  }
  if (sides.size() == 1) sides.emplace_back("1");
  for (std::string& side : sides) {
    if (side.ends_with('L')) side.pop_back();  // As Python 2 wrote it.
    if (!parse_count(side)) fail("its header is damaged");
  }
  header.rows = parse_count(sides[0]).value_or(0);
  header.columns = parse_count(sides[1]).value_or(0);
  if (sides.size() == 3) {
    header.picture_height = std::min(header.columns, most_columns + 1);
    header.columns =
        header.picture_height * std::min(parse_count(sides[2]).value_or(0), most_columns + 1);
  }
  if (header.columns == 0) fail("the array is empty");
  if (header.columns > most_columns) fail("the limit is {} columns", most_columns);
}

NpyHeader read_npy_header(const File& file) {
  const std::string start = file.read_up_to(0, longest_header);
  if (start.size() < 12) fail("it is cut short");
  const std::size_t first = start[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = first; i > 8; --i) {
    length = length << 8U | static_cast<std::uint8_t>(start[i - 1]);
  }
  if (first + length > start.size()) fail("its header is damaged or cut short");
  const std::string_view dictionary = std::string_view(start).substr(first, length);

  const std::string_view code = value_of(dictionary, "descr");
  const auto found = std::ranges::find_if(npy_types, [&](const Type& each) {
    return code.size() > 2 && code.substr(2).starts_with(std::string(each.code) + code[0]);
  });
  if (found == npy_types.end()) {
    fail("the array's type, {}, is not a plain real number; save array.astype(float)",
         printable(code.substr(0, code.find(',')), 30));
  }
  NpyHeader header = {*found, (code[1] == '<' || code[1] == '>') && code[1] != native_order,
                      value_of(dictionary, "fortran_order").starts_with("True")};
  read_shape(value_of(dictionary, "shape"), header);
  header.data_offset = first + length;
  if (header.rows > (file.size() - header.data_offset) / (header.columns * found->size)) {
    fail("it is cut short: its header promises {} rows of {} columns", header.rows, header.columns);
  }
  return header;
}

class NpyNumbers final : public Numbers {
 public:
  NpyNumbers(File file, const NpyHeader& header, const std::vector<std::string>& missing)
      : file_(std::move(file)), header_(header) {
    for (const std::string& text : missing) {
      const double value = parse_number(text).value_or(missing_value);
      // A float32 array holds -99.9 only as nearly as it can.
      const bool narrows = header.type.code == "f4" && std::abs(value) < 3e38;
      sentinels_.push_back(narrows ? static_cast<float>(value) : value);
    }
  }

  std::size_t width() const override { return header_.columns; }

  void read(std::size_t first_row, std::span<double> values) const override {
    if (header_.by_column) {
      const std::size_t height = std::max<std::size_t>(header_.picture_height, 1);
      const std::size_t across = width() / height;
      for (std::size_t k = 0; k < width(); ++k) {
        const std::size_t stored = k % across * height + k / across;
        read_run(stored * header_.rows + first_row, values.size() / width(), values.data() + k,
                 width());
      }
    } else {
      read_run(first_row * width(), values.size(), values.data(), 1);
    }
    for (const double sentinel : sentinels_) std::ranges::replace(values, sentinel, missing_value);
  }

 private:
  void read_run(std::size_t first, std::size_t count, double* values, std::size_t step) const {
    const std::size_t size = header_.type.size;
    auto buffer = Matrix<std::byte>::unfilled(count, size);
    const std::span<std::byte> bytes = buffer.values();
    file_.read(header_.data_offset + first * size, bytes);
    for (std::size_t i = 0; header_.swapped && i < count; ++i) {
      std::ranges::reverse(std::span(bytes).subspan(i * size, size));
    }
    header_.type.widen(bytes.data(), count, values, step);
  }

  File file_;
  NpyHeader header_;
  std::vector<double> sentinels_;
};

// A matrix of dissimilarities is read in every epoch, a few rows at a time. If it is stored by
// column, each such read would take a call to the system for every column.
std::shared_ptr<const Numbers> stored_by_row(const Numbers& numbers, std::size_t rows,
                                             std::size_t memory) {
  const std::size_t step =
      std::max(std::min<std::size_t>(memory / 32, 1U << 22U) / numbers.width(), std::size_t{16});
  const auto stored = std::make_shared<StoredNumbers>(numbers.width(), memory);
  for (std::size_t first = 0; first < rows; first += step) {
    auto block = Matrix<double>::unfilled(std::min(step, rows - first), numbers.width());
    numbers.read(first, block.values());
    stored->append(block.values());
  }
  return stored;
}

}  // namespace

void keep_rows_in(ByteRange bytes, std::uint64_t size, Table& table) {
  const auto row_at = [&](std::uint64_t offset) {
    const double share = static_cast<double>(offset) / static_cast<double>(size);
    return static_cast<std::size_t>(share * static_cast<double>(table.rows));
  };
  const std::size_t first = row_at(bytes.from);
  table.rows = row_at(bytes.to) - first;
  table.numbers = numbers_from(table.numbers, first);
  table.origin = [source = table.source, first](std::size_t row) {
    return place_of({.source = source}, first + row);
  };
}

Table read_npy(File file, const ReadOptions& options) {
  const NpyHeader header = read_npy_header(file);
  if (header.rows == 0 && !options.may_be_empty) fail("the array is empty");
  Table table = {.source = file.name(), .rows = header.rows, .has_names = false};
  table.guesses = {{"format", "NumPy"}};
  if (const std::size_t height = header.picture_height; height > 0) {
    table.fields = pictures_of(height, header.columns / height);
    table.guesses.push_back(
        {"pictures", fmt::format("of {} x {}", height, header.columns / height)});
  }
  const std::uint64_t size = file.size();
  table.numbers = std::make_shared<NpyNumbers>(std::move(file), header, options.missing);
  if (header.by_column && header.rows == header.columns && !options.bytes) {
    table.numbers = stored_by_row(*table.numbers, table.rows, options.memory);
  }
  if (options.bytes) keep_rows_in(*options.bytes, size, table);
  if (table.rows == 0) return table;
  for (std::size_t k = 0; k < header.columns; ++k) {
    table.columns.push_back({.name = numbered_name(k), .kind = ColumnKind::number, .slot = k});
  }
  add_column_stats(table, false, options.threads);
  return table;
}

void write_npy_header(std::size_t rows, std::size_t columns, Output& output) {
  constexpr std::size_t header_length = 118;  // So that the data starts at a multiple of 64.
  const std::string dictionary =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, {}), }}", native_order,
                  rows, columns);
  output.write(fmt::format("{}\1{}{}{}{:<{}}\n", npy_magic, '\0', static_cast<char>(header_length),
                           '\0', dictionary, header_length - 1));
}

}  // namespace tessom
