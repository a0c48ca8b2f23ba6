#include "tessom/table/netcdf/decoding.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/samples.h"
#include "tessom/core/text.h"

namespace tessom::netcdf {
namespace {

// What libnetcdf gives for a floating-point value that was never written.
constexpr double unwritten = 9.9692099683868690e+36;

NumberType stored_type(const Variable& variable) {
  const std::string word = folded(variable.text("_Unsigned"));
  return std::visit(
      [&]<class Item>(Item item) -> NumberType {
        if constexpr (std::is_integral_v<Item>) {
          if (word == "true") return std::make_unsigned_t<Item>();
          if (word == "false") return std::make_signed_t<Item>();
        }
        return item;
      },
      variable.type);
}

double nearest_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value) : value;
}

// Some programs write a number as text.
std::vector<double> numbers_in(const Attribute& attribute) {
  const std::optional<double> number = parse_number(trimmed(attribute.text));
  return number ? std::vector{*number} : attribute.numbers;
}

void mask_equal(const std::vector<double>& marks, std::span<double> values) {
  for (const double mark : marks) {
    for (double& value : values) value = value == mark ? missing_value : value;
  }
}

}  // namespace

Decoder::Decoder(const Variable& variable, const std::vector<std::string>& missing)
    : type_(stored_type(variable)) {
  for (const char* key : {"_FillValue", "missing_value"}) {
    for (const double fill : numbers_in(variable.attribute(key))) {
      if (std::isnan(fill) || std::ranges::count(fills_, as_stored(fill)) > 0) continue;
      fills_.push_back(as_stored(fill));
    }
  }
  if (is_floating(type_) && !variable.attributes.contains("_FillValue")) {
    fills_.push_back(unwritten);
  }
  take_packing(variable);
  take_range(variable);
  for (const std::string& word : missing) {
    const double value = parse_number(word).value_or(missing_value);
    missing_.insert(missing_.end(), {value, nearest_float(value)});
  }
}

// An attribute may be of a wider type than the values, or signed where they are not.
double Decoder::as_stored(double value) const {
  return std::visit(
      [&]<class Item>(Item /*item*/) {
        if constexpr (std::is_same_v<Item, float>) return nearest_float(value);
        const bool wraps = std::is_unsigned_v<Item> && value < 0;
        return wraps ? value + std::ldexp(1, 8 * sizeof(Item)) : value;
      },
      type_);
}

// As in xarray, values unpack to single precision if that is the type of these attributes.
void Decoder::take_packing(const Variable& variable) {
  const Attribute scale = variable.attribute("scale_factor");
  const Attribute offset = variable.attribute("add_offset");
  for (const double value : numbers_in(scale)) scale_ = value;
  for (const double value : numbers_in(offset)) offset_ = value;
  if (!std::isfinite(scale_) || !std::isfinite(offset_)) {
    fail("the scale_factor or add_offset of {} is not a number", quote(variable.name));
  }
  const bool is_wide = !is_floating(type_) && size_of(type_) == 4;
  unpacks_to_floats_ =
      std::holds_alternative<float>(scale.type) &&
      (offset.numbers.empty() || (std::holds_alternative<float>(offset.type) && !is_wide));
}

void Decoder::take_range(const Variable& variable) {
  const bool is_packed = scale_ != 1 || offset_ != 0;
  const auto take = [&](const char* key, std::size_t count, std::size_t index, double& limit) {
    const Attribute attribute = variable.attribute(key);
    // Short integers beside floats are left from before the values were unpacked.
    if (attribute.numbers.size() != count || (is_floating(type_) && size_of(attribute.type) < 4)) {
      return;
    }
    // CF asks for packed limits, but NOAA's files have unpacked ones, of another type.
    is_range_unpacked_ = is_packed && is_floating(attribute.type) && !is_floating(type_);
    limit = attribute.numbers[index];
    if (!is_range_unpacked_ && size_of(attribute.type) >= size_of(type_)) {
      const bool is_alike = is_floating(type_) || attribute.type.index() == variable.type.index();
      if (is_alike) limit = as_stored(limit);
    }
  };
  take("valid_min", 1, 0, least_);
  take("valid_max", 1, 0, greatest_);
  take("valid_range", 2, 0, least_);
  take("valid_range", 2, 1, greatest_);
}

std::size_t Decoder::mask_invalid(std::span<double> values) const {
  if (std::isinf(least_) && std::isinf(greatest_)) return 0;
  // Packing rounds a value by up to half a step.
  const double slack = is_range_unpacked_ ? std::abs(scale_) / 2 : 0;
  std::size_t count = 0;
  for (double& value : values) {
    if (!(value < least_ - slack || value > greatest_ + slack)) continue;
    value = missing_value;
    ++count;
  }
  return count;
}

std::size_t Decoder::decode(const std::byte* stored, std::span<double> values) const {
  std::visit(
      [stored, values](auto item) {
        for (std::size_t i = 0; i < values.size(); ++i) {
          std::memcpy(&item, stored + i * sizeof item, sizeof item);
          values[i] = static_cast<double>(item);
        }
      },
      type_);
  mask_equal(fills_, values);
  std::size_t invalid = is_range_unpacked_ ? 0 : mask_invalid(values);
  const double scale = scale_;
  const double offset = offset_;
  if (unpacks_to_floats_) {
    for (double& value : values) {
      value = static_cast<float>(value) * static_cast<float>(scale) + static_cast<float>(offset);
    }
  } else if (scale != 1 || offset != 0) {
    for (double& value : values) value = value * scale + offset;
  }
  if (is_range_unpacked_) invalid = mask_invalid(values);
  mask_equal(missing_, values);
  return invalid;
}

std::vector<double> values_of(const Variable& variable) {
  double count = 1;
  for (const std::size_t size : variable.shape) count *= static_cast<double>(size);
  require_memory(64 * count, quote(variable.name));
  std::vector<double> values(static_cast<std::size_t>(count));
  std::vector<std::byte> stored(variable.values ? 0 : values.size() * size_of(variable.type));
  if (!stored.empty()) variable.read(Indices(variable.shape.size()), variable.shape, stored.data());
  Decoder(variable).decode(variable.values ? variable.values.get() : stored.data(), values);
  return values;
}

}  // namespace tessom::netcdf
