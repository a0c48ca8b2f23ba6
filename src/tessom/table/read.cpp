#include "tessom/table/read.h"

#include "tessom/core/fail.h"
#include "tessom/table/csv/text_stream.h"
#include "tessom/table/formats/npy.h"
#include "tessom/table/formats/sparse_text.h"

namespace tessom {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view what;
};

constexpr std::string_view other_packing = "a compressed file other than gzip; unpack it first";
constexpr std::string_view markup = "XML or HTML, not a table; save the table as CSV";
constexpr std::string_view json = "JSON, not a table; save the table as CSV";

constexpr std::array<Signature, 18> signatures = {{
    {"PK\3\4",
     "an Excel or OpenDocument workbook, or another zip archive; save the sheet as CSV, or unzip "
     "it"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook; save the sheet as CSV"},
    {"PAR1\x15", "a Parquet file; save it as CSV or .npy, for instance with pandas.read_parquet"},
    {"PAR1\0"sv, "a Parquet file; save it as CSV or .npy, for instance with pandas.read_parquet"},
    {"ARROW1", "an Arrow or Feather file; save it as CSV or .npy"},
    {"\x89HDF", "an HDF5 or NetCDF file; save the array as .npy"},
    {"SQLite format", "an SQLite database; export the table as CSV"},
    {"%PDF-", "a PDF document, not a table; save the table as CSV"},
    {"\x89TESSOM", "a tessom model, not a table; the model comes before the data"},
    {npy_magic, "a gzipped .npy file; unpack it with gunzip"},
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
}};

void refuse_other_formats(std::string_view start, const std::string& name) {
  if (start.empty()) fail("it is empty");
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.start)) fail("it is {}", signature.what);
  }
  const std::string extension = unpacked_extension_of(name);
  if (extension == ".parquet" && start.starts_with("PAR1")) fail("it is {}", signatures[2].what);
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
    if (file.read_up_to(0, npy_magic.size()) == npy_magic) {
      return read_npy(std::move(file), options);
    }
    const std::string start = first_bytes(file, 24);
    refuse_other_formats(start, name);
    return read_text(file, start, options);
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  return read_table(File::open(path), options);
}

}  // namespace tessom
