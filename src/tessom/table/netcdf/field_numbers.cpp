#include "tessom/table/netcdf/field_numbers.h"

#include <algorithm>

#include "tessom/core/matrix.h"

namespace tessom::netcdf {
namespace {

constexpr std::size_t usual_slab_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_slab_bytes = std::size_t{1} << 30U;
constexpr std::size_t most_held_bytes = std::size_t{16} << 20U;

using Stride = std::array<std::size_t, 2>;

// For the box within an array of this shape.
std::vector<Stride> strides_of(const Box& box, const Indices& shape) {
  std::vector<Stride> strides;
  for (const std::size_t dimension : box.order) {
    std::size_t step = size_of(box.variable->type);
    for (std::size_t k = dimension + 1; k < shape.size(); ++k) step *= shape[k];
    strides.push_back({box.count[dimension], step});
  }
  return strides;
}

// Returns the end of what it wrote.
std::byte* gather(const std::byte* from, std::span<const Stride> strides, std::size_t item_size,
                  std::byte* to) {
  if (strides.empty()) return std::copy_n(from, item_size, to);
  const auto [count, step] = strides[0];
  if (strides.size() == 1 && step == item_size) return std::copy_n(from, count * item_size, to);
  for (std::size_t i = 0; i < count; ++i) {
    to = gather(from + i * step, strides.subspan(1), item_size, to);
  }
  return to;
}

// Whole chunks if they fit, so that none is unpacked twice. Where time is not the slowest
// dimension, a slab lies all over the file, so the fewer the better.
std::size_t slab_rows(const Box& box, std::size_t row_bytes, std::size_t memory) {
  const Indices& chunks = box.variable->chunks;
  const std::size_t time = box.order[0];
  const std::size_t unchunked = time == 0 ? 1 : box.rows();
  const std::size_t whole = std::max<std::size_t>(chunks.empty() ? unchunked : chunks[time], 1);
  const std::size_t wanted = std::max<std::size_t>(usual_slab_bytes / row_bytes / whole, 1) * whole;
  const std::size_t room = std::clamp(memory, usual_slab_bytes, most_slab_bytes) / row_bytes;
  return std::max<std::size_t>(std::min({wanted, room, box.rows()}), 1);
}

}  // namespace

std::size_t Box::cells() const {
  std::size_t cells = 1;
  for (const std::size_t dimension : std::span(order).subspan(1)) cells *= count[dimension];
  return cells;
}

FieldNumbers::FieldNumbers(const std::vector<Box>& boxes, const ReadOptions& options) {
  std::size_t bytes = 0;
  for (const Box& box : boxes) {
    if (!box.variable->values) bytes += box.rows() * box.cells() * size_of(box.variable->type);
  }
  if (bytes > std::min(options.memory, most_held_bytes)) scratch_ = File::scratch();
  for (const Box& box : boxes) {
    const Variable& variable = *box.variable;
    Part part = {Decoder(variable, options.missing), box.cells(), size_of(variable.type)};
    if (variable.values) {
      part.strides = strides_of(box, variable.shape);
      std::size_t start = 0;
      for (std::size_t k = 0; k < box.order.size(); ++k) {
        start += box.start[box.order[k]] * part.strides[k][1];
      }
      part.first = {variable.values, variable.values.get() + start};
    } else {
      part.offset = kept_bytes_;
      keep(box, options.memory);
    }
    width_ += part.cells;
    parts_.push_back(std::move(part));
  }
}

void FieldNumbers::keep(const Box& box, std::size_t memory) {
  const std::size_t item_size = size_of(box.variable->type);
  const std::size_t row_bytes = box.cells() * item_size;
  const std::size_t time = box.order[0];
  const std::size_t step = slab_rows(box, row_bytes, memory);
  auto slab = Matrix<std::byte>::unfilled(step, row_bytes);
  auto turned = Matrix<std::byte>::unfilled(1, row_bytes);
  const auto append = [&](std::span<const std::byte> bytes) {
    scratch_ ? scratch_->append(bytes)
             : void(held_.insert(held_.end(), bytes.begin(), bytes.end()));
    kept_bytes_ += bytes.size();
  };
  Box some = box;
  for (std::size_t first = 0; first < box.rows(); first += step) {
    some.start[time] = box.start[time] + first;
    some.count[time] = std::min(step, box.rows() - first);
    box.variable->read(some.start, some.count, slab.values().data());
    if (std::ranges::is_sorted(box.order)) {
      append(slab.values().first(some.rows() * row_bytes));
      continue;
    }
    const Strides strides = strides_of(some, some.count);
    for (std::size_t row = 0; row < some.rows(); ++row) {
      gather(slab.values().data() + row * strides[0][1], std::span(strides).subspan(1), item_size,
             turned.values().data());
      append(turned.values());
    }
  }
}

void FieldNumbers::read(std::size_t first_row, std::span<double> values) const {
  const std::size_t rows = values.size() / width_;
  std::size_t before = 0;
  std::size_t invalid = 0;
  for (const Part& part : parts_) {
    const std::size_t row_bytes = part.cells * part.item_size;
    const std::size_t offset = part.offset + first_row * row_bytes;
    auto stored = Matrix<std::byte>::unfilled(rows, row_bytes);
    if (part.first) {
      Strides strides = part.strides;
      strides[0][0] = rows;
      gather(part.first.get() + first_row * strides[0][1], strides, part.item_size,
             stored.values().data());
    } else if (scratch_) {
      scratch_->read(offset, stored.values());
    } else {
      std::copy_n(held_.data() + offset, rows * row_bytes, stored.values().data());
    }
    for (std::size_t row = 0; row < rows; ++row) {
      invalid += part.decoder.decode(stored.row(row).data(),
                                     values.subspan(row * width_ + before, part.cells));
    }
    before += part.cells;
  }
  invalid_ += invalid;
}

}  // namespace tessom::netcdf
