// A zip archive of XML files, as a workbook is. modules/zipped_xml.cpp does the work.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace tessom {

// Without the prefix of its namespace.
inline std::string_view local_name(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

struct XmlAttributes {
  const char** pairs;  // Names and values in turn, and then null.

  // Empty if it is absent. A name with no prefix matches one with any.
  std::string_view operator[](std::string_view name) const {
    for (const char** pair = pairs; *pair; pair += 2) {
      if (local_name(*pair) == name) return pair[1];
    }
    return {};
  }
};

// The names of elements are local ones.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  virtual void open(std::string_view name, XmlAttributes attributes) = 0;
  virtual void close(std::string_view /*name*/) {}
  virtual void text(std::string_view /*text*/) {}
  // Called between pieces of the file, so that a long job can be stopped.
  virtual void pause() {}
};

// The names of parts match in any case.
class ZipReader {
 public:
  virtual ~ZipReader() = default;

  virtual bool has(const std::string& part) const = 0;
  // No part gives more than it is said to hold.
  virtual std::uint64_t unpacked_bytes() const = 0;
  virtual void parse(const std::string& part, XmlHandler& handler) = 0;
};

class ZipWriter {
 public:
  virtual ~ZipWriter() = default;

  virtual void start(const std::string& part, bool packs) = 0;
  virtual void write(std::string_view bytes) = 0;
  virtual void finish() = 0;
};

// Each borrows the descriptor of a plain file.
struct ZipModule {
  std::unique_ptr<ZipReader> (*reader)(int descriptor);
  std::unique_ptr<ZipWriter> (*writer)(int descriptor);
};

const ZipModule& zip_module();

}  // namespace tessom
