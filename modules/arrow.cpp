// Parquet and Feather, by Apache Arrow. Its thread pool and its allocator are never used: the
// library's threads end with each call, and freed memory must go back to the system.
#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/utf8.h>
#include <fast_float/fast_float.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "entry.h"
#include "tessom/core/os/file.h"
#include "tessom/table/arrow/arrow_module.h"
#include "tessom/table/formats/iso_time.h"

namespace tessom {
namespace {

using Id = arrow::Type;
using ArrayPointer = std::shared_ptr<arrow::Array>;

constexpr std::string_view not_parquet = "it is a Parquet file that is damaged or cut short";
constexpr std::string_view not_feather = "it is a Feather file that is damaged or cut short";
constexpr std::string_view not_written = "cannot write the Parquet file in $TMPDIR";

[[noreturn]] void refuse(std::string_view what, std::string detail) {
  if (detail.find("crypt") != std::string::npos) {
    throw_error("it is an encrypted Parquet file; save it without encryption");
  }
  detail.resize(std::min({detail.size(), detail.find('\n'), std::size_t{200}}));
  std::erase_if(detail, [](char c) { return c < ' ' || c > '~'; });
  throw_error(std::string(what) + ": " + detail);
}

void check(const arrow::Status& status, std::string_view what) {
  if (!status.ok()) refuse(what, status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result, std::string_view what) {
  check(result.status(), what);
  return std::move(result).ValueUnsafe();
}

// Parquet's part of the library throws as well.
template <class Job>
auto catching(std::string_view what, const Job& job) {
  try {
    return job();
  } catch (const parquet::ParquetException& error) {
    refuse(what, error.what());
  }
}

ArrowField field_of(const std::string& name, const arrow::DataType& type) {
  const Id::type id = type.id();
  if (id == Id::DICTIONARY) {
    ArrowField field =
        field_of(name, *static_cast<const arrow::DictionaryType&>(type).value_type());
    field.has_categories = true;
    return field;
  }
  if (id == Id::EXTENSION) {
    return field_of(name, *static_cast<const arrow::ExtensionType&>(type).storage_type());
  }
  if (arrow::is_integer(id)) return {name, ArrowKind::whole, type.bit_width() <= 16};
  if (arrow::is_floating(id)) return {name, ArrowKind::real, type.bit_width() <= 32};
  if (arrow::is_decimal(id)) {
    const bool is_whole = static_cast<const arrow::DecimalType&>(type).scale() == 0;
    return {name, is_whole ? ArrowKind::whole : ArrowKind::real};
  }
  if (id == Id::BOOL) return {name, ArrowKind::boolean};
  if (id == Id::NA) return {name, ArrowKind::null};
  if (id == Id::TIMESTAMP || id == Id::DATE64) return {name, ArrowKind::timestamp};
  if (id == Id::DATE32 || id == Id::TIME32 || id == Id::TIME64 || id == Id::DURATION) {
    return {name, ArrowKind::date};
  }
  const bool is_bytes = arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
                        id == Id::FIXED_SIZE_BINARY;
  return {name, is_bytes ? ArrowKind::text : ArrowKind::nested};
}

void describe(const arrow::Schema& schema, ArrowContents& contents) {
  for (const auto& field : schema.fields()) {
    ArrowField& own = contents.fields.emplace_back(field_of(field->name(), *field->type()));
    if (!arrow::util::ValidateUTF8(own.name)) own.name.clear();
  }
  if (schema.metadata()) contents.pandas = schema.metadata()->Get("pandas").ValueOr("");
}

void add_group(std::int64_t rows, std::string_view what, ArrowContents& contents) {
  constexpr std::int64_t most_rows = std::int64_t{1} << 40U;
  const auto before = static_cast<std::int64_t>(contents.group_starts.back());
  if (rows < 0 || rows > most_rows - before) refuse(what, "a count of rows is wrong");
  contents.group_starts.push_back(contents.group_starts.back() + static_cast<std::size_t>(rows));
}

// Calls `visit` with the array's plain numbers, if it has such.
template <class Visit>
bool visit_numbers(const arrow::Array& array, const Visit& visit) {
  const auto as = [&]<class Number>(Id::type id, Number /*tag*/) {
    if (array.type_id() == id) visit(array.data()->GetValues<Number>(1));
    return array.type_id() == id;
  };
  return as(Id::DOUBLE, double{}) || as(Id::FLOAT, float{}) || as(Id::INT64, std::int64_t{}) ||
         as(Id::INT32, std::int32_t{}) || as(Id::INT16, std::int16_t{}) ||
         as(Id::INT8, std::int8_t{}) || as(Id::UINT64, std::uint64_t{}) ||
         as(Id::UINT32, std::uint32_t{}) || as(Id::UINT16, std::uint16_t{}) ||
         as(Id::UINT8, std::uint8_t{});
}

template <class Array>
const Array& as(const arrow::Array& array) {
  return static_cast<const Array&>(array);
}

// A cell, traced through dictionaries and extension types. A null has no array.
struct PlainCell {
  const arrow::Array* array;
  std::int64_t row;
};

PlainCell plain_cell(const arrow::Array& array, std::int64_t row) {
  if (array.type_id() == Id::EXTENSION) {
    return plain_cell(*as<arrow::ExtensionArray>(array).storage(), row);
  }
  if (array.IsNull(row)) return {};
  if (array.type_id() != Id::DICTIONARY) return {&array, row};
  const auto& coded = as<arrow::DictionaryArray>(array);
  return plain_cell(*coded.dictionary(), coded.GetValueIndex(row));
}

std::string decimal_text(const arrow::Array& array, std::int64_t row) {
  if (array.type_id() == Id::DECIMAL32) return as<arrow::Decimal32Array>(array).FormatValue(row);
  if (array.type_id() == Id::DECIMAL64) return as<arrow::Decimal64Array>(array).FormatValue(row);
  if (array.type_id() == Id::DECIMAL256) return as<arrow::Decimal256Array>(array).FormatValue(row);
  return as<arrow::Decimal128Array>(array).FormatValue(row);
}

double number_of(PlainCell cell) {
  double value = std::numeric_limits<double>::quiet_NaN();
  if (!cell.array) return value;
  const arrow::Array& array = *cell.array;
  if (visit_numbers(array, [&](auto* all) { value = static_cast<double>(all[cell.row]); })) {
    return value;
  }
  if (array.type_id() == Id::HALF_FLOAT) {
    return arrow::util::Float16::FromBits(as<arrow::HalfFloatArray>(array).Value(cell.row))
        .ToDouble();
  }
  // Arrow's own conversion of a decimal may miss the nearest double, which its CSV would give.
  const std::string text = decimal_text(array, cell.row);
  fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::uint64_t ticks_per_second(arrow::TimeUnit::type unit) {
  constexpr std::array<std::uint64_t, 4> ticks = {1, 1'000, 1'000'000, 1'000'000'000};
  return ticks.at(unit);
}

// A timestamp with a zone is kept in UTC, and is written so.
void spell_time(const arrow::Array& array, std::int64_t row, std::string& text) {
  const arrow::DataType& type = *array.type();
  const std::int64_t ticks = type.bit_width() == 32 ? array.data()->GetValues<std::int32_t>(1)[row]
                                                    : array.data()->GetValues<std::int64_t>(1)[row];
  if (type.id() == Id::DATE32) {
    append_date(text, ticks);
  } else if (type.id() == Id::DATE64) {
    append_timestamp(text, ticks, 1000);
  } else if (type.id() == Id::DURATION) {
    append_time(text, ticks,
                ticks_per_second(static_cast<const arrow::DurationType&>(type).unit()));
  } else if (type.id() != Id::TIMESTAMP) {
    append_time(text, ticks, ticks_per_second(static_cast<const arrow::TimeType&>(type).unit()));
  } else {
    const auto& stamp = static_cast<const arrow::TimestampType&>(type);
    if (append_timestamp(text, ticks, ticks_per_second(stamp.unit())) &&
        !stamp.timezone().empty()) {
      text += in_utc;
    }
  }
}

// Older writers do not mark their text as such. Other bytes are written in hexadecimal.
std::string_view text_of_bytes(std::string_view bytes, std::string& buffer) {
  if (arrow::util::ValidateUTF8(bytes) && bytes.find('\0') == std::string_view::npos) return bytes;
  constexpr std::string_view digits = "0123456789abcdef";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    buffer += {digits[byte >> 4U], digits[byte & 15U]};
  }
  return buffer;
}

std::string_view text_of(const arrow::Array& array, std::int64_t row, std::string& buffer) {
  const Id::type id = array.type_id();
  if (arrow::is_binary_like(id)) {
    return text_of_bytes(as<arrow::BinaryArray>(array).GetView(row), buffer);
  }
  if (arrow::is_large_binary_like(id)) {
    return text_of_bytes(as<arrow::LargeBinaryArray>(array).GetView(row), buffer);
  }
  if (arrow::is_binary_view_like(id)) {
    return text_of_bytes(as<arrow::BinaryViewArray>(array).GetView(row), buffer);
  }
  if (id == Id::FIXED_SIZE_BINARY) {
    return text_of_bytes(as<arrow::FixedSizeBinaryArray>(array).GetView(row), buffer);
  }
  if (id == Id::BOOL) return as<arrow::BooleanArray>(array).Value(row) ? "True" : "False";
  if (arrow::is_decimal(id)) return buffer = decimal_text(array, row);
  if (!visit_numbers(array, [&](auto* all) { buffer = std::to_string(all[row]); })) {
    spell_time(array, row, buffer);
  }
  return buffer;
}

class Batch final : public ArrowBatch {
 public:
  // A damaged file could give offsets and indices that lead anywhere.
  Batch(const arrow::RecordBatch& batch, std::string_view what)
      : rows_(static_cast<std::size_t>(batch.num_rows())) {
    check(batch.ValidateFull(), what);
    arrays_ = batch.columns();
  }

  std::size_t rows() const override { return rows_; }

  void numbers(std::size_t field, std::size_t first, std::size_t last, float* values,
               std::size_t step) const override {
    copy(*arrays_.at(field), first, last, values, step);
  }

  void numbers(std::size_t field, std::size_t first, std::size_t last, double* values,
               std::size_t step) const override {
    copy(*arrays_.at(field), first, last, values, step);
  }

  std::string_view text(std::size_t field, std::size_t row, std::string& buffer) const override {
    const PlainCell cell = plain_cell(*arrays_.at(field), static_cast<std::int64_t>(row));
    buffer.clear();
    return cell.array ? text_of(*cell.array, cell.row, buffer) : std::string_view();
  }

 private:
  template <class Number>
  static void copy(const arrow::Array& array, std::size_t first, std::size_t last, Number* values,
                   std::size_t step) {
    const bool is_plain = visit_numbers(array, [&](const auto* all) {
      for (std::size_t i = first; i < last; ++i) {
        values[(i - first) * step] = static_cast<Number>(all[i]);
      }
    });
    if (is_plain && array.null_count() == 0) return;
    for (std::size_t i = first; i < last; ++i) {
      const auto row = static_cast<std::int64_t>(i);
      if (is_plain && array.IsValid(row)) continue;
      values[(i - first) * step] = static_cast<Number>(number_of(plain_cell(array, row)));
    }
  }

  std::size_t rows_;
  std::vector<ArrayPointer> arrays_;
};

std::shared_ptr<arrow::io::ReadableFile> readable(int descriptor) {
  arrow::util::InitializeUTF8();
  return checked(
      arrow::io::ReadableFile::Open(os::duplicate_for_c(descriptor), arrow::system_memory_pool()),
      "it cannot be read");
}

class ParquetFile final : public ArrowFile {
 public:
  explicit ParquetFile(int descriptor) {
    // So that a column takes a page's memory, and not a row group's.
    parquet::ReaderProperties pages(arrow::system_memory_pool());
    pages.enable_buffered_stream();
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches(false);
    batches.set_pre_buffer(false);
    batches.set_batch_size(4096);
    batches.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);  // Which reach the year 9999.
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(readable(descriptor), pages), not_parquet);
    reader_ =
        checked(builder.memory_pool(arrow::system_memory_pool())->properties(batches)->Build(),
                not_parquet);

    std::shared_ptr<arrow::Schema> schema;
    check(reader_->GetSchema(&schema), not_parquet);
    describe(*schema, contents_);
    const auto metadata = reader_->parquet_reader()->metadata();
    if (const auto pairs = metadata->key_value_metadata()) {
      contents_.pandas = pairs->Get("pandas").ValueOr("");
    }
    for (int group = 0; group < metadata->num_row_groups(); ++group) {
      add_group(metadata->RowGroup(group)->num_rows(), not_parquet, contents_);
    }
    if (static_cast<std::int64_t>(contents_.group_starts.back()) != metadata->num_rows()) {
      refuse(not_parquet, "its counts of rows disagree");
    }
  }

  const ArrowContents& contents() const override { return contents_; }

  void scan(std::size_t first, std::size_t last, const std::vector<int>& fields,
            const std::function<bool(const ArrowBatch&)>& visit) const override {
    std::vector<int> groups(last - first);
    std::iota(groups.begin(), groups.end(), static_cast<int>(first));
    std::vector<int> leaves(fields.size());
    std::ranges::transform(fields, leaves.begin(), [&](int field) {
      return reader_->manifest().schema_fields.at(static_cast<std::size_t>(field)).column_index;
    });
    catching(not_parquet, [&] {
      const auto batches = checked(reader_->GetRecordBatchReader(groups, leaves), not_parquet);
      while (const auto batch = checked(batches->Next(), not_parquet)) {
        if (!visit(Batch(*batch, not_parquet))) return;
      }
    });
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  ArrowContents contents_;
};

class FeatherFile final : public ArrowFile {
 public:
  explicit FeatherFile(int descriptor) : file_(readable(descriptor)) {
    describe(*reader_of({})->schema(), contents_);
    if (contents_.fields.empty()) return;
    // Only a batch itself tells its rows, and a column of numbers is the least to read.
    const auto narrow = std::ranges::min_element(contents_.fields, {}, &ArrowField::kind);
    const auto reader = reader_of({static_cast<int>(narrow - contents_.fields.begin())});
    for (int group = 0; group < reader->num_record_batches(); ++group) {
      const auto batch = checked(reader->ReadRecordBatch(group), not_feather);
      check(batch->Validate(), not_feather);
      add_group(batch->num_rows(), not_feather, contents_);
    }
  }

  const ArrowContents& contents() const override { return contents_; }

  void scan(std::size_t first, std::size_t last, const std::vector<int>& fields,
            const std::function<bool(const ArrowBatch&)>& visit) const override {
    const auto reader = reader_of(fields);
    for (std::size_t group = first; group < last; ++group) {
      const auto batch = checked(reader->ReadRecordBatch(static_cast<int>(group)), not_feather);
      if (!visit(Batch(*batch, not_feather))) return;
    }
  }

 private:
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> reader_of(std::vector<int> fields) const {
    arrow::ipc::IpcReadOptions options;
    options.memory_pool = arrow::system_memory_pool();
    options.use_threads = false;
    options.included_fields = std::move(fields);
    return checked(arrow::ipc::RecordBatchFileReader::Open(file_, options), not_feather);
  }

  std::shared_ptr<arrow::io::ReadableFile> file_;
  ArrowContents contents_;
};

std::shared_ptr<arrow::DataType> arrow_type(CellType type) {
  const std::array types = {arrow::float64(),
                            arrow::int64(),
                            arrow::utf8(),
                            arrow::boolean(),
                            arrow::date32(),
                            arrow::timestamp(arrow::TimeUnit::MICRO),
                            arrow::timestamp(arrow::TimeUnit::MICRO, "UTC")};
  return types.at(static_cast<std::size_t>(type));
}

template <class Truths>
std::shared_ptr<arrow::Buffer> bits_of(const Truths& truths) {
  std::string bits((truths.size() + 7) / 8, '\0');
  for (std::size_t i = 0; i < truths.size(); ++i) {
    bits[i / 8] = static_cast<char>(bits[i / 8] | (static_cast<int>(truths[i]) << (i % 8)));
  }
  return arrow::Buffer::FromString(std::move(bits));
}

// It borrows the cells.
ArrayPointer array_of(const ArrowCells& cells, const std::shared_ptr<arrow::DataType>& type) {
  arrow::BufferVector buffers(type->id() == Id::STRING ? 3 : 2);
  buffers[0] = bits_of(cells.is_known);
  if (type->id() == Id::DOUBLE) {
    buffers[1] = arrow::Buffer::Wrap(cells.reals);
  } else if (type->id() == Id::BOOL) {
    buffers[1] = bits_of(cells.wholes);
  } else if (type->bit_width() == 64) {
    buffers[1] = arrow::Buffer::Wrap(cells.wholes);
  } else {
    std::vector<std::int32_t> narrow(type->id() == Id::STRING ? 1 : 0);
    for (const std::int64_t whole : cells.wholes) {
      narrow.push_back(static_cast<std::int32_t>(whole));
    }
    buffers[1] = arrow::Buffer::FromVector(std::move(narrow));
  }
  if (type->id() == Id::STRING) buffers[2] = std::make_shared<arrow::Buffer>(cells.text);
  const auto rows = static_cast<std::int64_t>(cells.is_known.size());
  return arrow::MakeArray(arrow::ArrayData::Make(type, rows, std::move(buffers)));
}

class ParquetOutput final : public ParquetSink {
 public:
  ParquetOutput(int descriptor, std::span<const Heading> headings, const std::string& creator) {
    parquet::WriterProperties::Builder properties;
    properties.memory_pool(arrow::system_memory_pool())->compression(arrow::Compression::SNAPPY);
    for (const Heading& heading : headings) {
      fields_.push_back(arrow::field(heading.name, arrow_type(heading.type)));
      if (heading.type == CellType::real) properties.disable_dictionary(heading.name);
    }
    const auto file =
        checked(arrow::io::FileOutputStream::Open(os::duplicate_for_c(descriptor)), not_written);
    writer_ =
        checked(parquet::arrow::FileWriter::Open(
                    arrow::Schema(fields_), arrow::system_memory_pool(), file, properties.build()),
                not_written);
    check(writer_->AddKeyValueMetadata(arrow::key_value_metadata({"creator"}, {creator})),
          not_written);
  }

  void write_group(std::span<const ArrowCells> columns) override {
    check(writer_->NewRowGroup(), not_written);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      check(writer_->WriteColumnChunk(*array_of(columns[k], fields_[k]->type())), not_written);
    }
  }

  void finish() override { check(writer_->Close(), not_written); }

 private:
  arrow::FieldVector fields_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

constexpr ArrowModule arrow_functions = {
    [](int file) -> std::unique_ptr<ArrowFile> {
      return catching(not_parquet, [&] { return std::make_unique<ParquetFile>(file); });
    },
    [](int file) -> std::unique_ptr<ArrowFile> { return std::make_unique<FeatherFile>(file); },
    [](int file, std::span<const Heading> headings,
       const std::string& creator) -> std::unique_ptr<ParquetSink> {
      return std::make_unique<ParquetOutput>(file, headings, creator);
    }};

}  // namespace
}  // namespace tessom

TESSOM_MODULE(arrow, tessom::arrow_functions)
