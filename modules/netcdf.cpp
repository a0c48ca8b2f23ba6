// Reads and writes the variables of NetCDF files with libnetcdf.
#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "entry.h"
#include "tessom/core/os/file.h"
#include "tessom/table/netcdf/variable.h"

namespace tessom::netcdf {
namespace {

// The library is not safe for threads.
std::recursive_mutex library_mutex;

using Name = std::array<char, NC_MAX_NAME + 1>;

void check(int status) {
  if (status == NC_NOERR) return;
  throw_error(std::string("it is damaged, cut short or not NetCDF (") + nc_strerror(status) + ")");
}

void check_writing(int status) {
  if (status != NC_NOERR) throw_error(std::string("cannot write NetCDF: ") + nc_strerror(status));
}

// In the order of NumberType.
constexpr std::array<nc_type, 10> type_codes = {NC_DOUBLE, NC_FLOAT, NC_BYTE,  NC_SHORT,
                                                NC_INT,    NC_INT64, NC_UBYTE, NC_USHORT,
                                                NC_UINT,   NC_UINT64};

template <std::size_t index = 0>
std::optional<NumberType> number_type(nc_type code) {
  if constexpr (index == type_codes.size()) {
    return std::nullopt;
  } else {
    return code == type_codes[index] ? NumberType(std::in_place_index<index>)
                                     : number_type<index + 1>(code);
  }
}

class OpenFile {
 public:
  // The library is never given the user's name for a file, which it might take for a URL.
  explicit OpenFile(int descriptor) {
    const os::FileStatus status = os::status(descriptor).value_or(os::FileStatus());
    std::array<std::byte, 4> start = {};
    const bool is_hdf = os::read_at(descriptor, 0, start) == 4 && start[1] == std::byte{'H'};
    if (!is_hdf || status.has_name) {
      std::size_t buffer_bytes = std::size_t{1} << 18U;
      const std::string path = os::path_to_reopen(descriptor);
      check(nc__open(path.c_str(), NC_NOWRITE, &buffer_bytes, &id_));
      return;
    }
    // HDF5 opens no file that lacks a name, as the copy of a pipe does.
    bytes_.resize(static_cast<std::size_t>(status.size));
    for (std::size_t at = 0; at < bytes_.size();) {
      const std::int64_t got = os::read_at(descriptor, at, std::span(bytes_).subspan(at));
      if (got <= 0) check(NC_EIO);
      at += static_cast<std::size_t>(got);
    }
    check(nc_open_mem("piped", NC_NOWRITE, bytes_.size(), bytes_.data(), &id_));
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    const std::scoped_lock lock(library_mutex);
    nc_close(id_);
  }

  int id() const { return id_; }

 private:
  int id_ = -1;
  std::vector<std::byte> bytes_;
};

Attribute attribute_of(int file, int variable, const char* name) {
  nc_type code = NC_NAT;
  std::size_t length = 0;
  check(nc_inq_att(file, variable, name, &code, &length));
  Attribute attribute;
  if (length == 0 || length > 65'536) return attribute;
  if (const std::optional<NumberType> type = number_type(code)) {
    attribute.type = *type;
    attribute.numbers.resize(length);
    check(nc_get_att_double(file, variable, name, attribute.numbers.data()));
  } else if (code == NC_CHAR) {
    attribute.text.resize(length);
    check(nc_get_att_text(file, variable, name, attribute.text.data()));
    attribute.text.resize(std::min(attribute.text.find('\0'), length));
  } else if (code == NC_STRING) {
    std::vector<char*> texts(length);
    check(nc_get_att_string(file, variable, name, texts.data()));
    if (texts[0] != nullptr) attribute.text = texts[0];
    nc_free_string(length, texts.data());
  }
  return attribute;
}

std::optional<Variable> variable_of(const std::shared_ptr<OpenFile>& file, int id) {
  Name name = {};
  nc_type code = NC_NAT;
  int rank = 0;
  int attributes = 0;
  check(nc_inq_var(file->id(), id, name.data(), &code, &rank, nullptr, &attributes));
  const std::optional<NumberType> type = number_type(code);
  if (!type) return std::nullopt;
  Variable variable = {name.data(), *type};
  std::vector<int> dimensions(static_cast<std::size_t>(rank));
  check(nc_inq_vardimid(file->id(), id, dimensions.data()));
  for (const int dimension : dimensions) {
    check(nc_inq_dim(file->id(), dimension, name.data(), &variable.shape.emplace_back()));
    variable.dimensions.emplace_back(name.data());
  }
  for (int index = 0; index < attributes; ++index) {
    check(nc_inq_attname(file->id(), id, index, name.data()));
    variable.attributes[name.data()] = attribute_of(file->id(), id, name.data());
  }
  int storage = NC_CONTIGUOUS;
  variable.chunks.resize(dimensions.size());
  nc_inq_var_chunking(file->id(), id, &storage, variable.chunks.data());
  if (storage != NC_CHUNKED) variable.chunks.clear();
  variable.read = [file, id](const Indices& start, const Indices& count, std::byte* box) {
    const std::scoped_lock lock(library_mutex);
    check(nc_get_vara(file->id(), id, start.data(), count.data(), box));
  };
  return variable;
}

std::vector<Variable> open_variables(int descriptor) {
  const std::scoped_lock lock(library_mutex);
  const auto file = std::make_shared<OpenFile>(descriptor);
  int count = 0;
  check(nc_inq_nvars(file->id(), &count));
  std::vector<Variable> variables;
  for (int id = 0; id < count; ++id) {
    if (auto variable = variable_of(file, id)) variables.push_back(std::move(*variable));
  }
  return variables;
}

void put_attributes(int file, int variable, const std::map<std::string, Attribute>& attributes) {
  for (const auto& [name, own] : attributes) {
    if (!own.numbers.empty()) {
      check_writing(nc_put_att_double(file, variable, name.c_str(), type_codes.at(own.type.index()),
                                      own.numbers.size(), own.numbers.data()));
    } else if (!own.text.empty()) {
      check_writing(
          nc_put_att_text(file, variable, name.c_str(), own.text.size(), own.text.data()));
    }
  }
}

void put_variables(int file, const std::vector<Variable>& variables) {
  for (const Variable& variable : variables) {
    std::vector<int> dimensions(variable.shape.size());
    for (std::size_t k = 0; k < dimensions.size(); ++k) {
      const char* const name = variable.dimensions[k].c_str();
      std::size_t length = variable.shape[k];
      check_writing(nc_inq_dimid(file, name, &dimensions[k]) == NC_NOERR
                        ? nc_inq_dimlen(file, dimensions[k], &length)
                        : nc_def_dim(file, name, length, &dimensions[k]));
      if (length != variable.shape[k]) check_writing(NC_EDIMSIZE);
    }
    int id = 0;
    check_writing(nc_def_var(file, variable.name.c_str(), type_codes.at(variable.type.index()),
                             static_cast<int>(dimensions.size()), dimensions.data(), &id));
    put_attributes(file, id, variable.attributes);
  }
  check_writing(nc_enddef(file));
  for (int id = 0; const Variable& variable : variables) {
    check_writing(nc_put_var(file, id++, variable.values.get()));
  }
}

std::string file_bytes(const std::vector<Variable>& variables,
                       const std::map<std::string, Attribute>& attributes) {
  const std::scoped_lock lock(library_mutex);
  int file = -1;
  check_writing(nc_create_mem("written", NC_64BIT_OFFSET, 0, &file));
  try {
    put_attributes(file, NC_GLOBAL, attributes);
    put_variables(file, variables);
  } catch (...) {
    nc_abort(file);
    throw;
  }
  NC_memio written = {};
  check_writing(nc_close_memio(file, &written));
  const std::unique_ptr<void, decltype(&std::free)> owner(written.memory, &std::free);
  return {static_cast<const char*>(written.memory), written.size};
}

constexpr Module calls = {open_variables, file_bytes};

}  // namespace
}  // namespace tessom::netcdf

TESSOM_MODULE(netcdf, tessom::netcdf::calls)
