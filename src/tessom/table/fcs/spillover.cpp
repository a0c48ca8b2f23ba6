#include "tessom/table/fcs/spillover.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/search/vector_math.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::size_t most_compensated = 1000;

using Square = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// The matrix comes with about six digits, so a smaller pivot is only their rounding.
Matrix<double> inverse_of(std::span<const std::string> cells, Eigen::Index side) {
  Square matrix(side, side);
  for (double* next = matrix.data(); const std::string& cell : cells) {
    *next = parse_number(cell).value_or(HUGE_VAL);
    if (!(std::abs(*next++) < 1e30)) fail("holds {}, which is not a number", quote(cell));
  }
  Eigen::FullPivLU<Square> factors(matrix);
  if (!factors.setThreshold(1e-7).isInvertible()) {
    fail("is singular, so its dyes cannot be told apart");
  }
  Matrix<double> inverse(static_cast<std::size_t>(side), static_cast<std::size_t>(side));
  Eigen::Map<Square>(inverse.values().data(), side, side) = factors.inverse();
  return inverse;
}

// FlowJo renames the channels that it has compensated, and keeps the matrix.
bool is_compensated_export(const ColumnFinder& finder, const std::string& name) {
  return !finder.find(name) && (finder.find("Comp-" + name) || finder.find("FJComp-" + name));
}

}  // namespace

Spillover::Spillover(const Keywords& keywords, Table& table) {
  std::string text;
  for (const char* key : {"$SPILLOVER", "SPILL", "$SPILL", "SPILLOVER"}) {
    if (text.empty()) text = keywords.text(key);
  }
  if (text.empty() && !keywords.text("$COMP").empty()) {
    table.notes.emplace_back("its $COMP matrix names no channels, so it is not used");
  }
  if (text.empty() || text == "0") return;
  try {
    read(text, table);
  } catch (const Error& error) {
    problem_ = fmt::format(
        "{}: its spillover matrix {}; leave the file out, or train with ⟦compensate=off⟧, which "
        "takes the values as they are",
        table.source, error.what());
    table.guesses.push_back({"spillover", "a matrix that " + std::string(error.what())});
  }
}

// The number of channels, their names, and then a row of the matrix for each dye.
void Spillover::read(const std::string& text, Table& table) {
  const std::vector<std::string> cells = split(text, ',');
  const std::size_t side = parse_count(cells.at(0)).value_or(0);
  if (side == 0 || side > most_compensated || cells.size() != 1 + side + side * side) {
    fail("is of the wrong length for {} channels", printable(cells[0]));
  }
  const ColumnFinder finder(table);
  for (const std::string& name : std::span(cells).subspan(1, side)) {
    if (is_compensated_export(finder, name)) {
      channels_.clear();
      return table.guesses.push_back({"spillover", "compensated already"});
    }
    // Some instruments give the channels' numbers.
    const std::size_t channel = finder.find(name).value_or(parse_count(name).value_or(0) - 1);
    if (channel >= table.columns.size()) fail("names {}, which is no channel", quote(name));
    if (std::ranges::count(channels_, channel) > 0) fail("names {} twice", quote(name));
    channels_.push_back(channel);
  }
  inverse_ = inverse_of(std::span(cells).subspan(1 + side), static_cast<Eigen::Index>(side));
  for (const std::size_t k : channels_) table.columns[k].channel.value().has_spillover = true;
  table.guesses.push_back({"spillover", "a matrix of " + counted(side, "channel")});
}

void Spillover::compensate(std::span<double> values, std::size_t width) const {
  if (!problem_.empty()) throw Error(problem_);
  const std::size_t side = channels_.size();
  const std::size_t events = values.size() / width;
  if (side == 0 || events == 0) return;
  auto detected = Matrix<double>::unfilled(events, side);
  auto dyes = Matrix<double>::unfilled(events, side);
  std::vector<Indexed<const double>> terms(side);
  std::vector<Indexed<double>> sums(events);
  for (std::size_t k = 0; k < side; ++k) terms[k] = {k, inverse_.row(k).data()};
  for (std::size_t i = 0; i < events; ++i) {
    sums[i] = {i * side, dyes.row(i).data()};
    for (std::size_t k = 0; k < side; ++k) detected(i, k) = values[i * width + channels_[k]];
  }
  blend(detected.values(), terms, sums, side);
  for (std::size_t i = 0; i < events; ++i) {
    for (std::size_t k = 0; k < side; ++k) values[i * width + channels_[k]] = dyes(i, k);
  }
}

}  // namespace tessom
