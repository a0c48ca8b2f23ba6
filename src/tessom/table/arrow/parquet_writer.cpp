// Gathers rows into the row groups of a Parquet file.
#include <algorithm>

#include "tessom/table/arrow/arrow_module.h"
#include "tessom/table/formats/iso_time.h"
#include "tessom/table/typed_writer.h"

namespace tessom {
namespace {

class ParquetWriter final : public TypedWriter {
 public:
  ParquetWriter(const TableToWrite& table, Output& output)
      : TypedWriter(table, output),
        sink_(arrow_module().create_parquet(descriptor(), table.headings, creator_of(table.kind))),
        columns_(table.headings.size()) {}

 private:
  static constexpr std::size_t group_bytes = std::size_t{8} << 20U;
  static constexpr std::size_t least_rows_in_group = 1024;

  ArrowCells& next_cell(std::size_t column, bool is_known) {
    bytes_ += sizeof(double);
    columns_[column].is_known.push_back(is_known);
    return columns_[column];
  }

  void put_missing(std::size_t column) override {
    ArrowCells& cells = next_cell(column, false);
    if (type_of(column) == CellType::real) return cells.reals.push_back(0);
    cells.wholes.push_back(static_cast<std::int64_t>(cells.text.size()));
  }

  void put_real(std::size_t column, double value) override {
    next_cell(column, true).reals.push_back(value);
  }

  void put_whole(std::size_t column, std::int64_t value) override {
    if (type_of(column) == CellType::date) value /= seconds_in_day * 1'000'000;
    next_cell(column, true).wholes.push_back(value);
  }

  void put_text(std::size_t column, std::string_view value) override {
    ArrowCells& cells = next_cell(column, true);
    cells.wholes.push_back(static_cast<std::int64_t>((cells.text += value).size()));
    bytes_ += value.size();
  }

  // A wide table gets longer groups, since each column of a group has its own description.
  void close_row() override {
    if (bytes_ >= std::max(group_bytes, least_rows_in_group * sizeof(double) * columns_.size())) {
      write_group();
    }
  }

  void write_group() {
    sink_->write_group(columns_);
    columns_.assign(columns_.size(), {});
    bytes_ = 0;
  }

  void close_file() override {
    if (bytes_ > 0) write_group();
    sink_->finish();
  }

  std::unique_ptr<ParquetSink> sink_;
  std::vector<ArrowCells> columns_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> parquet_writer(const TableToWrite& table, Output& output) {
  return std::make_unique<ParquetWriter>(table, output);
}

}  // namespace tessom
