// An array with named dimensions and attributes, as NetCDF and xarray have them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace tessom::netcdf {

// Only the type of its value matters.
using NumberType =
    std::variant<double, float, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                 std::uint16_t, std::uint32_t, std::uint64_t>;

inline std::size_t size_of(const NumberType& type) {
  return std::visit([](auto item) { return sizeof item; }, type);
}

inline bool is_floating(const NumberType& type) {
  return std::holds_alternative<double>(type) || std::holds_alternative<float>(type);
}

struct Attribute {
  std::string text = {};
  std::vector<double> numbers = {};
  NumberType type = {};
};

using Indices = std::vector<std::size_t>;

struct Variable {
  std::string name;
  NumberType type = {};
  std::vector<std::string> dimensions = {};
  Indices shape = {};
  std::map<std::string, Attribute> attributes = {};

  // Its values as they are stored, with the last dimension changing fastest. Either all are in
  // memory, or `read` gives a box of them.
  std::shared_ptr<const std::byte> values = {};
  std::function<void(const Indices& start, const Indices& count, std::byte* box)> read = {};
  Indices chunks = {};  // The shape of what is compressed together, if anything is.

  // Empty if there is none.
  Attribute attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? Attribute() : found->second;
  }
  std::string text(const std::string& key) const { return attribute(key).text; }
};

// What modules/netcdf.cpp does with libnetcdf.
struct Module {
  // The numeric variables of a plain file's root group. They borrow the descriptor.
  std::vector<Variable> (*open)(int descriptor);
  // A classic file of variables that are in memory.
  std::string (*bytes_of)(const std::vector<Variable>& variables,
                          const std::map<std::string, Attribute>& attributes);
};

const Module& library();

}  // namespace tessom::netcdf
