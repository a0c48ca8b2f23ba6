// What the writers of workbooks and of Parquet share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "tessom/table/table_writer.h"

namespace tessom {

// Gives each cell its column's type. The file is put together in a scratch file, where its library
// can seek, and is then copied to the output.
class TypedWriter : public TableWriter, RowWriter {
 public:
  TypedWriter(const TableToWrite& table, Output& output)
      : headings_(table.headings), output_(&output) {}

  void write(std::size_t rows, std::size_t row_bytes, std::size_t threads,
             const RunWriter& write) final;
  void finish() final;

 protected:
  int descriptor() const { return draft_.descriptor(); }
  const Heading& heading_of(std::size_t column) const { return headings_.at(column); }
  CellType type_of(std::size_t column) const { return heading_of(column).type; }

  virtual void put_missing(std::size_t column) = 0;
  virtual void put_real(std::size_t column, double value) = 0;
  // Also a truth, and the microseconds from 1970 to a date or a timestamp.
  virtual void put_whole(std::size_t column, std::int64_t value) = 0;
  virtual void put_text(std::size_t column, std::string_view value) = 0;
  virtual void close_row() = 0;
  virtual void close_file() = 0;

 private:
  void text(std::string_view value) final;
  void number(double value) final;
  void end_row() final;

  std::vector<Heading> headings_;
  Output* output_;
  File draft_ = File::scratch();
  std::size_t column_ = 0;
};

void require_room_in_sheet(std::size_t rows, std::size_t columns);
std::unique_ptr<TableWriter> xlsx_writer(const TableToWrite& table, Output& output);
std::unique_ptr<TableWriter> parquet_writer(const TableToWrite& table, Output& output);

}  // namespace tessom
