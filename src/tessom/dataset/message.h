// Values as bytes, for a process that runs the same tessom on the same kind of machine. Private to
// the library.
#pragma once

#include <cstring>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "tessom/core/fail.h"
#include "tessom/dataset/shares.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/table/fields_json.h"

namespace tessom {

// A struct that is more than plain bytes lists its fields, as a member or in an overload of this.
// The bindings below stop compiling if a struct gains a field.
template <class Value>
auto fields_of(Value& value) -> decltype(value.fields()) {
  return value.fields();
}

inline auto fields_of(Feature& feature) {
  auto& [column, category, log_shift, centre, divisor, weight, is_constant, is_spelled, cofactor,
         soft_centre, soft_width, low_limit, high_limit, is_count, is_presence, logicle, channel,
         compensation] = feature;
  return std::tie(column, category, log_shift, centre, divisor, weight, is_constant, is_spelled,
                  cofactor, soft_centre, soft_width, low_limit, high_limit, is_count, is_presence,
                  logicle, channel, compensation);
}

inline auto fields_of(Layer& layer) {
  auto& [name, features, metric, weight, factor] = layer;
  return std::tie(name, features, metric, weight, factor);
}

inline auto fields_of(RowMetric& metric) {
  return std::tie(metric.metric, metric.layers);
}

inline auto fields_of(Preparation& preparation) {
  auto& [scaling, features, ids, labels, ignored, weights, has_names, burt, for_cosine,
         named_labels, has_named_features, layers, sparse_columns, first_index, never_sent,
         only_for_scaling] = preparation;
  return std::tie(scaling, features, ids, labels, ignored, weights, has_names, burt, for_cosine,
                  named_labels, has_named_features, layers, sparse_columns, first_index);
}

inline auto fields_of(Prepared& rows) {
  return std::tie(rows.values, rows.weights);
}

inline auto fields_of(Guess& guess) {
  return std::tie(guess.subject, guess.value);
}

inline auto fields_of(Channel& channel) {
  auto& [name, marker, kind, top, cofactor, has_spillover] = channel;
  return std::tie(name, marker, kind, top, cofactor, has_spillover);
}

// Of a table, only its schema travels.
inline auto fields_of(Column& column) {
  return std::tie(column.name, column.kind, column.role, column.missing, column.whole,
                  column.months, column.unit, column.like_numbers, column.is_role_guessed,
                  column.channel);
}

inline auto fields_of(Table& table) {
  return std::tie(table.source, table.rows, table.columns, table.has_names, table.guesses,
                  table.notes, table.has_guessed_roles, table.fields);
}

// Walks a value in the same order to write it as to read it.
template <bool reads>
class Packer {
 public:
  explicit Packer(std::string_view input = {}) : input_(input) {}

  Message output() && { return std::move(output_); }

  template <class Value>
  void operator()(Value& value) {
    if constexpr (requires { fields_of(value); }) {
      std::apply([this](auto&... fields) { ((*this)(fields), ...); }, fields_of(value));
    } else if constexpr (requires { value.resize(0); }) {
      std::size_t size = value.size();
      (*this)(size);
      if constexpr (reads) value.resize(checked(size));
      items(std::span(value));
    } else {
      static_assert(std::is_trivially_copyable_v<Value>);
      items(std::span(&value, 1));
    }
  }

  template <class Value>
  void operator()(std::optional<Value>& value) {
    bool is_set = value.has_value();
    (*this)(is_set);
    if (is_set) (*this)(value ? *value : value.emplace());
  }

  void operator()(std::shared_ptr<const Fields>& fields) {
    std::string text = fields ? fields_json(*fields) : "";
    (*this)(text);
    if (reads && !text.empty()) fields = fields_from_json(text);
  }

  template <class Number>
  void operator()(Matrix<Number>& matrix) {
    std::array<std::size_t, 2> shape = {matrix.rows(), matrix.columns()};
    (*this)(shape);
    if constexpr (reads) {
      checked(shape[0] * shape[1]);
      matrix = Matrix<Number>(shape[0], shape[1]);
    }
    items(matrix.values());
  }

  template <class... Kinds>
  void operator()(std::variant<Kinds...>& value) {
    std::size_t index = value.index();
    (*this)(index);
    if constexpr (reads) {
      std::size_t kind = 0;
      ((kind++ == index ? void(value.template emplace<Kinds>()) : void()), ...);
    }
    std::visit(*this, value);
  }

 private:
  template <class Item>
  void items(std::span<Item> all) {
    if constexpr (!std::is_trivially_copyable_v<Item>) {
      for (Item& item : all) (*this)(item);
    } else if constexpr (reads) {
      if (!all.empty()) std::memcpy(all.data(), input_.data(), checked(all.size_bytes()));
      input_.remove_prefix(all.size_bytes());
    } else if (!all.empty()) {
      output_.append(reinterpret_cast<const char*>(all.data()), all.size_bytes());
    }
  }

  std::size_t checked(std::size_t bytes) const {
    if (bytes > input_.size()) fail("a message is cut short; do all run the same tessom?");
    return bytes;
  }

  std::string_view input_;
  Message output_;
};

template <class Value>
Message packed(const Value& value) {
  Packer<false> packer;
  packer(const_cast<Value&>(value));  // Writing changes nothing.
  return std::move(packer).output();
}

template <class Value>
Value unpacked(std::string_view message) {
  Value value = {};
  Packer<true> packer(message);
  packer(value);
  return value;
}

}  // namespace tessom
