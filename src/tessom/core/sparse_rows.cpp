#include "tessom/core/sparse_rows.h"

#include <algorithm>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

SparseRow tidied(std::span<Nonzero> nonzeros) {
  if (!std::ranges::is_sorted(nonzeros, {}, &Nonzero::column)) {
    std::ranges::stable_sort(nonzeros, {}, &Nonzero::column);
  }
  std::uint32_t kept = 0;
  for (std::size_t next = 0; next < nonzeros.size();) {
    const std::uint32_t column = nonzeros[next].column;
    double sum = 0;
    for (; next < nonzeros.size() && nonzeros[next].column == column; ++next) {
      sum += nonzeros[next].value;
    }
    if (sum != 0) nonzeros[kept++] = {column, static_cast<float>(sum)};
  }
  return {nonzeros.data(), kept};
}

}  // namespace

double SparseRow::squared_length() const {
  double sum = 0;
  for (const Nonzero& each : nonzeros()) sum += double{each.value} * each.value;
  return sum * scale * scale;
}

double SparseRow::dot(std::span<const float> dense) const {
  double sum = 0;
  for (const auto [column, value] : nonzeros()) sum += double{value} * dense[column];
  return sum * scale;
}

void SparseRow::write_to(std::span<float> dense) const {
  std::ranges::fill(dense, 0.0F);
  for (const auto [column, value] : nonzeros()) dense[column] = scale * value;
}

SparseRows::SparseRows(const Matrix<float>& dense) : columns_(dense.columns()) {
  Nonzeros nonzeros;
  std::vector<std::size_t> ends;
  for (std::size_t row = 0; row < dense.rows(); ++row) {
    for (std::uint32_t k = 0; k < columns_; ++k) {
      if (dense(row, k) != 0) nonzeros.push_back({k, dense(row, k)});
    }
    ends.push_back(nonzeros.size());
  }
  append(std::move(nonzeros), ends);
}

std::size_t SparseRows::nonzeros() const {
  std::size_t count = 0;
  for (const SparseRow& each : rows_) count += each.size;
  return count;
}

void SparseRows::append(Nonzeros nonzeros, std::span<const std::size_t> ends, std::size_t threads) {
  const auto block = std::make_shared<Nonzeros>(std::move(nonzeros));
  blocks_.push_back(block);
  const std::size_t before = rows_.size();
  rows_.resize(before + ends.size());
  parallel_for(ends.size(), 4096, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      rows_[before + i] = tidied(std::span(*block).first(ends[i]).subspan(i > 0 ? ends[i - 1] : 0));
    }
  });
}

void SparseRows::append(const SparseRows& more) {
  widen(more.columns_);
  rows_.insert(rows_.end(), more.rows_.begin(), more.rows_.end());
  blocks_.insert(blocks_.end(), more.blocks_.begin(), more.blocks_.end());
}

SparseRows rows_at(const SparseRows& all, std::span<const std::size_t> indices) {
  SparseRows some(all.columns_);
  some.blocks_ = all.blocks_;
  some.rows_.reserve(indices.size());
  for (const std::size_t row : indices) some.rows_.push_back(all.rows_[row]);
  return some;
}

SparseRows columns_at(const SparseRows& rows, std::span<const std::size_t> columns) {
  std::vector<std::uint32_t> places(rows.columns(), UINT32_MAX);
  for (std::uint32_t place = 0; place < columns.size(); ++place) places[columns[place]] = place;
  Nonzeros kept;
  std::vector<std::size_t> ends;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (const auto [column, value] : rows.row(row).nonzeros()) {
      if (places[column] != UINT32_MAX) kept.push_back({places[column], value});
    }
    ends.push_back(kept.size());
  }
  SparseRows narrow(columns.size());
  narrow.append(std::move(kept), ends);
  for (std::size_t row = 0; row < rows.rows(); ++row) narrow.set_scale(row, rows.row(row).scale);
  return narrow;
}

Matrix<float> as_dense(const SparseRows& rows) {
  auto dense = Matrix<float>::unfilled(rows.rows(), rows.columns());
  for (std::size_t row = 0; row < rows.rows(); ++row) rows.row(row).write_to(dense.row(row));
  return dense;
}

}  // namespace tessom
