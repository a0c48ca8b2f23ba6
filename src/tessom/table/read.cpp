#include "tessom/table/read.h"

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/table/arrow/arrow_table.h"
#include "tessom/table/csv/text_stream.h"
#include "tessom/table/fcs/fcs_table.h"
#include "tessom/table/formats/npy.h"
#include "tessom/table/formats/sparse_text.h"
#include "tessom/table/netcdf/netcdf_file.h"
#include "tessom/table/workbook/workbook.h"

namespace tessom {
namespace {

using namespace std::string_view_literals;

// The formats that are known by their first bytes. Any other file is text.
struct BinaryFormat {
  std::string_view start;
  Table (*read)(File file, const ReadOptions& options);
};

constexpr std::array binary_formats = {
    BinaryFormat{npy_magic, read_npy},      BinaryFormat{"PK\3\4", read_workbook},
    BinaryFormat{"PAR1\x15", read_parquet}, BinaryFormat{"ARROW1\0"sv, read_feather},
    BinaryFormat{"CDF\1", read_netcdf},     BinaryFormat{"CDF\2", read_netcdf},
    BinaryFormat{"CDF\5", read_netcdf},     BinaryFormat{"\x89HDF", read_netcdf},
};

struct Signature {
  std::string_view start;
  std::string_view what;
};

constexpr std::string_view other_packing = "a compressed file other than gzip; unpack it first";
constexpr std::string_view markup = "XML or HTML, not a table; save the table as CSV";
constexpr std::string_view json = "JSON, not a table; save the table as CSV";

constexpr Signature signatures[] = {
    {"\xD0\xCF\x11\xE0",
     "an old Excel workbook (.xls), or one that is encrypted; save it as .xlsx with no password, "
     "or "
     "as CSV"},
    {"FEA1\0"sv, "a Feather file of the first version; save it again as Feather or Parquet"},
    {"GRIB\0"sv, "a GRIB file; convert it to NetCDF, as `cdo -f nc copy` does"},
    {"SQLite format", "an SQLite database; export the table as CSV"},
    {"%PDF-", "a PDF document, not a table; save the table as CSV"},
    {"\x89TESSOM", "a tessom model, not a table; the model comes before the data"},
    {"BZh91AY", other_packing},
    {"\xFD"
     "7zXZ",
     other_packing},
    {"\x28\xB5\x2F\xFD", other_packing},
    {"<?xml", markup},
    {"<!DOCTYPE", markup},
    {"{\"", json},
    {"[{", json},
    {"{\n", json},
};

// A CSV file may start with PAR1 too. An encrypted Parquet file has no telling byte after that.
bool has_ends_of_parquet(const File& file) {
  const std::string start = file.read_up_to(0, 4);
  if ((start != "PAR1" && start != "PARE") || file.size() < 12) return false;
  return extension_of(path_from_utf8(file.name())) == ".parquet" ||
         file.read_up_to(file.size() - 5, 5) == '\0' + start;
}

void refuse_other_formats(std::string_view start) {
  if (start.empty()) fail("it is empty");
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.start)) fail("it is {}", signature.what);
  }
  for (const BinaryFormat& format : binary_formats) {
    if (start.starts_with(format.start)) {
      fail("it is gzipped, as only text may be; unpack it with gunzip");
    }
  }
}

// iconv judges the encoding. A statistical detector would not do: a table has so few letters that
// it takes "Zoë" in UTF-8 for Baltic text.
Table read_text(const File& file, std::string_view start, const ReadOptions& options) {
  const TextReader read = text_reader_for(file.name(), start, options);
  if (options.encoding) return read(file, *options.encoding, options);
  if (start.starts_with("\xFF\xFE") || (start.size() > 1 && start[0] != 0 && start[1] == 0)) {
    return read(file, "UTF-16LE", options);
  }
  if (start.starts_with("\xFE\xFF") || (start.size() > 1 && start[0] == 0 && start[1] != 0)) {
    return read(file, "UTF-16BE", options);
  }
  try {
    return read(file, "UTF-8", options);
  } catch (const WrongEncoding&) {
    if (start.starts_with("\uFEFF")) throw;
    return read(file, "Windows-1252", options);
  }
}

}  // namespace

Table read_table(File file, const ReadOptions& options) {
  const std::string name = file.name();
  try {
    const std::string packed_start = file.read_up_to(0, 16);
    for (const BinaryFormat& format : binary_formats) {
      if (!packed_start.starts_with(format.start)) continue;
      refuse_sparse_options(options);
      return format.read(std::move(file), options);
    }
    if (has_ends_of_parquet(file)) {
      refuse_sparse_options(options);
      return read_parquet(std::move(file), options);
    }
    if (is_fcs(file)) {
      refuse_sparse_options(options);
      return read_fcs(std::move(file), options);
    }
    const std::string start = first_bytes(file, 4096);
    refuse_other_formats(start);
    return read_text(file, start, options);
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  return read_table(File::open(path), options);
}

}  // namespace tessom
