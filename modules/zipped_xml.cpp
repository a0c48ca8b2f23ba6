// Zip archives of XML files, by minizip and expat.
#include "tessom/table/workbook/zipped_xml.h"

#include <expat.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>
#include <span>
#include <vector>

#include "entry.h"
#include "tessom/core/os/file.h"

namespace tessom {
namespace {

constexpr unsigned piece_bytes = 1U << 18U;

// Expat starts a tag again with each piece, and keeps every open element.
constexpr std::size_t most_pieces_in_tag = 32;
constexpr std::size_t deepest_nesting = 256;

[[noreturn]] void refuse_damage(const std::string& detail) {
  throw_error("it is a workbook or a zip archive that is damaged or cut short: " + detail);
}

// What minizip reads and writes through, since a scratch file has no name to give it.
class ZipStream {
 public:
  explicit ZipStream(int descriptor) : descriptor_(descriptor) {
    calls_.zopen64_file = [](void* self, const void* /*name*/, int /*mode*/) { return self; };
    calls_.zread_file = [](void* self, void* /*stream*/, void* bytes, uLong size) {
      return of(self).read({static_cast<std::byte*>(bytes), size});
    };
    calls_.zwrite_file = [](void* self, void* /*stream*/, const void* bytes, uLong size) {
      return of(self).write({static_cast<const std::byte*>(bytes), size});
    };
    calls_.ztell64_file = [](void* self, void* /*stream*/) { return of(self).offset_; };
    calls_.zseek64_file = [](void* self, void* /*stream*/, ZPOS64_T offset, int origin) {
      of(self).seek(offset, origin);
      return 0L;
    };
    calls_.zclose_file = [](void* /*self*/, void* /*stream*/) { return 0; };
    calls_.zerror_file = calls_.zclose_file;
    calls_.opaque = this;
  }
  ZipStream(const ZipStream&) = delete;
  ZipStream& operator=(const ZipStream&) = delete;

  zlib_filefunc64_def* calls() { return &calls_; }

 private:
  static ZipStream& of(void* self) { return *static_cast<ZipStream*>(self); }

  // It reads ahead, because minizip takes the list of parts a byte at a time.
  uLong read(std::span<std::byte> bytes) {
    if (offset_ > INT64_MAX) return 0;
    if (offset_ < held_from_ || offset_ + bytes.size() > held_from_ + held_.size()) {
      held_.resize(std::max<std::size_t>(bytes.size(), 4096));
      held_.resize(std::max<std::int64_t>(os::read_at(descriptor_, offset_, held_), 0));
      held_from_ = offset_;
    }
    const std::span<const std::byte> ahead = std::span(held_).subspan(offset_ - held_from_);
    const std::size_t count = std::min(bytes.size(), ahead.size());
    std::copy_n(ahead.begin(), count, bytes.begin());
    offset_ += count;
    return static_cast<uLong>(count);
  }

  uLong write(std::span<const std::byte> bytes) {
    if (!os::write_at(descriptor_, offset_, bytes)) return 0;
    offset_ += bytes.size();
    return static_cast<uLong>(bytes.size());
  }

  void seek(ZPOS64_T offset, int origin) {
    if (origin == ZLIB_FILEFUNC_SEEK_SET) offset_ = 0;
    if (origin == ZLIB_FILEFUNC_SEEK_END) {
      offset_ = os::status(descriptor_).value_or(os::FileStatus()).size;
    }
    offset_ += offset;
  }

  int descriptor_;
  zlib_filefunc64_def calls_ = {};
  ZPOS64_T offset_ = 0;
  ZPOS64_T held_from_ = 0;
  std::vector<std::byte> held_;
};

std::string key_of(std::string part) {
  for (char& c : part) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if (c == '\\') c = '/';
  }
  return part;
}

class XmlParser {
 public:
  XmlParser(const std::string& part, XmlHandler& handler) : part_(&part), handler_(&handler) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_open, on_close);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), on_doctype);
  }

  // Room for the next piece.
  void* buffer() {
    void* const room = XML_GetBuffer(parser_.get(), piece_bytes);
    if (!room) throw std::bad_alloc();
    return room;
  }

  // No bytes end the file.
  void parse(int bytes) {
    if (++quiet_pieces_ > most_pieces_in_tag) refuse_damage(*part_ + " has a tag with no end");
    const XML_Status status = XML_ParseBuffer(parser_.get(), bytes, bytes == 0 ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) {
      refuse_damage(*part_ + ": " + XML_ErrorString(XML_GetErrorCode(parser_.get())));
    }
    handler_->pause();
  }

 private:
  // An exception must not pass through C.
  template <class Event>
  static void handle(void* data, const Event& event) {
    XmlParser& self = *static_cast<XmlParser*>(data);
    if (self.failure_) return;
    self.quiet_pieces_ = 0;
    try {
      event(self);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static void on_open(void* data, const char* name, const char** attributes) {
    handle(data, [&](XmlParser& self) {
      if (++self.depth_ > deepest_nesting) refuse_damage(*self.part_ + " is nested too deeply");
      self.handler_->open(local_name(name), {attributes});
    });
  }

  static void on_close(void* data, const char* name) {
    handle(data, [&](XmlParser& self) {
      --self.depth_;
      self.handler_->close(local_name(name));
    });
  }

  static void on_text(void* data, const char* text, int size) {
    handle(data, [&](XmlParser& self) {
      self.handler_->text({text, static_cast<std::size_t>(size)});
    });
  }

  // Entities could unpack without limit, and no workbook has any.
  static void on_doctype(void* data, const char* /*name*/, const char* /*system*/,
                         const char* /*id*/, int has_entities) {
    handle(data, [&](XmlParser& self) {
      if (has_entities != 0) refuse_damage(*self.part_ + " declares entities");
    });
  }

  const std::string* part_;
  XmlHandler* handler_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::exception_ptr failure_;
  std::size_t depth_ = 0;
  std::size_t quiet_pieces_ = 0;
};

class MinizipReader final : public ZipReader {
 public:
  explicit MinizipReader(int descriptor) : stream_(descriptor) {
    zip_.reset(unzOpen2_64("workbook", stream_.calls()));
    if (!zip_) refuse_damage("its list of parts is missing");
    int status = unzGoToFirstFile(zip_.get());
    for (; status == UNZ_OK; status = unzGoToNextFile(zip_.get())) list_part();
    if (status != UNZ_END_OF_LIST_OF_FILE) refuse_damage("its list of parts cannot be read");
  }

  bool has(const std::string& part) const override { return parts_.contains(key_of(part)); }
  std::uint64_t unpacked_bytes() const override { return unpacked_; }

  void parse(const std::string& part, XmlHandler& handler) override {
    if (!has(part)) refuse_damage("a part that it names is missing");
    const auto check = [&](bool is_well) {
      if (!is_well) refuse_damage(part + " cannot be unpacked");
    };
    check(unzGoToFilePos64(zip_.get(), &parts_.at(key_of(part))) == UNZ_OK);
    check(unzOpenCurrentFile(zip_.get()) == UNZ_OK);
    XmlParser parser(part, handler);
    for (int bytes = 1; bytes > 0;) {
      bytes = unzReadCurrentFile(zip_.get(), parser.buffer(), piece_bytes);
      check(bytes >= 0);
      parser.parse(bytes);
    }
    check(unzCloseCurrentFile(zip_.get()) == UNZ_OK);  // It compares the checksum.
  }

 private:
  void list_part() {
    std::array<char, 512> name = {};
    unz_file_info64 info = {};
    unzGetCurrentFileInfo64(zip_.get(), &info, name.data(), name.size() - 1, nullptr, 0, nullptr,
                            0);
    if ((info.flag & 1U) != 0) throw_error("it is encrypted; save it without a password");
    unzGetFilePos64(zip_.get(), &parts_[key_of(name.data())]);
    unpacked_ += std::min<std::uint64_t>(info.uncompressed_size, UINT64_MAX - unpacked_);
  }

  ZipStream stream_;
  std::unique_ptr<void, decltype(&unzClose)> zip_{nullptr, unzClose};
  std::map<std::string, unz64_file_pos> parts_;
  std::uint64_t unpacked_ = 0;
};

class MinizipWriter final : public ZipWriter {
 public:
  explicit MinizipWriter(int descriptor) : stream_(descriptor) {
    zip_.reset(zipOpen2_64("workbook", APPEND_STATUS_CREATE, nullptr, stream_.calls()));
    check(zip_ ? ZIP_OK : ZIP_ERRNO);
  }

  void start(const std::string& part, bool packs) override {
    zip_fileinfo info = {};  // A fixed date, so that the same table gives the same bytes.
    info.tmz_date.tm_year = 1980;
    info.tmz_date.tm_mday = 1;
    check(zipOpenNewFileInZip(zip_.get(), part.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                              packs ? Z_DEFLATED : 0, packs ? Z_BEST_SPEED : 0));
  }

  void write(std::string_view bytes) override {
    check(zipWriteInFileInZip(zip_.get(), bytes.data(), static_cast<unsigned>(bytes.size())));
  }

  void finish() override { check(zipClose(zip_.release(), nullptr)); }

 private:
  struct Closer {
    void operator()(void* zip) const { zipClose(zip, nullptr); }
  };

  static void check(int status) {
    if (status == ZIP_OK) return;
    throw_error("cannot write the workbook in $" + std::string(os::scratch_variable) + ": " +
                os::last_error());
  }

  ZipStream stream_;
  std::unique_ptr<void, Closer> zip_;
};

constexpr ZipModule zip_functions = {
    [](int file) -> std::unique_ptr<ZipReader> { return std::make_unique<MinizipReader>(file); },
    [](int file) -> std::unique_ptr<ZipWriter> { return std::make_unique<MinizipWriter>(file); }};

}  // namespace
}  // namespace tessom

TESSOM_MODULE(zipped_xml, tessom::zip_functions)
