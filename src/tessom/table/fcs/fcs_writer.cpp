#include "tessom/table/fcs/fcs_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/text.h"
#include "tessom/core/version.h"
#include "tessom/table/names.h"
#include "tessom/table/numbers.h"

namespace tessom {
namespace {

constexpr std::string_view maker_keyword = "TESSOM";

bool exceeds_float(const ChannelCoding& coding) {
  return coding.is_integer ? coding.bytes > 3 && coding.mask >> 24U > 0 : coding.bytes > 4;
}

// All but those of the DATA segment's place.
std::vector<Keyword> keywords_of_copy(const FcsEvents& events,
                                      const std::vector<AddedChannel>& added, bool has_doubles) {
  const std::size_t own = events.codings().size();
  std::vector<Keyword> keywords = {
      {"$BYTEORD", std::endian::native == std::endian::little ? "1,2,3,4" : "4,3,2,1"},
      {"$DATATYPE", has_doubles ? "D" : "F"},
      {"$MODE", "L"},
      {"$PAR", std::to_string(own + added.size())},
      {"$TOT", std::to_string(events.count())},
      {"$ORIGINALITY", "Appended"},
      {std::string(maker_keyword), std::string(version())}};
  for (const char* key :
       {"$NEXTDATA", "$BEGINANALYSIS", "$ENDANALYSIS", "$BEGINSTEXT", "$ENDSTEXT"}) {
    keywords.push_back({key, "0"});
  }
  std::vector<std::string> names;
  for (std::size_t k = 0; k < own; ++k) {
    const std::string name = events.keywords().text(channel_key(k, "N"));
    names.push_back(name.empty() ? fmt::format("P{}", k + 1) : name);
  }
  for (const AddedChannel& channel : added) names.push_back(channel.name);
  names = made_unique(std::move(names));
  std::set<std::string> settled = {"$begindata", "$enddata"};
  for (std::size_t k = 0; k < names.size(); ++k) {
    const ChannelCoding coding =
        k < own ? events.codings()[k] : ChannelCoding{.range = std::ceil(added[k - own].range)};
    const double least = coding.decades > 0 ? coding.least : 0;
    keywords.push_back({channel_key(k, "N"), names[k]});
    keywords.push_back({channel_key(k, "B"), has_doubles ? "64" : "32"});
    keywords.push_back({channel_key(k, "E"), fmt::format("{},{}", coding.decades, least)});
    keywords.push_back({channel_key(k, "R"), fmt::format("{}", std::max(coding.range, 1.0))});
    settled.insert(folded(channel_key(k, "DATATYPE")));
    if (k < own) continue;
    for (const char* suffix : {"S", "G"}) settled.insert(folded(channel_key(k, suffix)));
  }
  for (const Keyword& keyword : keywords) settled.insert(folded(keyword.key));
  for (const Keyword& keyword : events.keywords().all()) {
    if (!settled.contains(folded(keyword.key))) keywords.push_back(keyword);
  }
  return keywords;
}

// The header and the TEXT segment, after which the events start.
std::string head_of_copy(std::string_view fcs_version, std::vector<Keyword> keywords,
                         std::size_t data_bytes) {
  // Offsets of a fixed width leave the length of the text as it is.
  const auto digits = [](std::size_t offset) { return fmt::format("{:020}", offset); };
  keywords.insert(keywords.begin(), {{"$BEGINDATA", digits(0)}, {"$ENDDATA", digits(0)}});
  const std::size_t first = fcs_header_bytes + text_segment(keywords).size();
  const std::size_t last = first + data_bytes - 1;
  if (first > largest_header_offset) fail("its keywords are too long for an FCS file");
  keywords[0].value = digits(first);
  keywords[1].value = digits(last);
  const bool fits = last <= largest_header_offset;
  return fmt::format("FCS{}    {:>8}{:>8}{:>8}{:>8}{:>8}{:>8}{}", fcs_version, fcs_header_bytes,
                     first - 1, fits ? first : 0, fits ? last : 0, 0, 0, text_segment(keywords));
}

template <class Number>
void write_events(const Matrix<double>& own, std::span<const double> added, Output& output) {
  const std::size_t more = added.size() / own.rows();
  auto events = Matrix<Number>::unfilled(own.rows(), own.columns() + more);
  const auto narrowed = [](double value) { return static_cast<Number>(value); };
  for (std::size_t i = 0; i < own.rows(); ++i) {
    const auto next = std::ranges::transform(own.row(i), events.row(i).begin(), narrowed).out;
    std::ranges::transform(added.subspan(i * more, more), next, narrowed);
  }
  output.write(std::as_bytes(events.values()));
}

// A cytometer's own file cannot be made again.
void require_replaceable_fcs(const std::filesystem::path& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return;
  const std::string start = File::open(path).read_up_to(0, 1024);
  if (start.empty() ||
      (start.starts_with("FCS") && start.find(maker_keyword) != std::string::npos)) {
    return;
  }
  fail(
      "{} was not written by tessom, so it is not replaced; choose another name, or remove it "
      "first",
      utf8_of(path));
}

}  // namespace

FcsWriter::FcsWriter(const std::filesystem::path& source, const std::vector<AddedChannel>& added,
                     const std::filesystem::path& path)
    : events_(File::open(source)),
      needs_doubles_(std::ranges::any_of(events_.codings(), exceeds_float)),
      output_(path, FileKind::other) {
  const std::vector<ChannelCoding>& codings = events_.codings();
  // FCS 3.1 allows a logarithmic amplifier only with integers.
  const bool is_linear = std::ranges::all_of(codings, [](auto& each) { return each.decades == 0; });
  const std::size_t event_bytes = (codings.size() + added.size()) * (needs_doubles_ ? 8 : 4);
  output_.write(head_of_copy(is_linear ? "3.1" : "3.0",
                             keywords_of_copy(events_, added, needs_doubles_),
                             events_.count() * event_bytes));
}

void FcsWriter::write(const Matrix<double>& added) {
  const std::size_t width = events_.codings().size();
  for (std::size_t first = 0; first < added.rows(); first += rows_in_block(width)) {
    auto own =
        Matrix<double>::unfilled(std::min(rows_in_block(width), added.rows() - first), width);
    events_.read(written_ + first, own.values());
    const auto more = added.values().subspan(first * added.columns(), own.rows() * added.columns());
    (needs_doubles_ ? write_events<double> : write_events<float>)(own, more, output_);
  }
  written_ += added.rows();
}

void FcsWriter::commit() {
  if (written_ != events_.count()) fail("{} changed while it was read", events_.file().name());
  output_.write("00000000");  // The standard's way to give no checksum.
  output_.commit();
}

std::vector<std::filesystem::path> fcs_copies(const std::vector<std::filesystem::path>& sources,
                                              const std::filesystem::path& output) {
  std::error_code missing;
  const bool is_one =
      extension_of(output) == ".fcs" && !std::filesystem::is_directory(output, missing);
  if (is_one && sources.size() > 1) {
    fail("each of the {} files gets a copy of its own, so ⟦output⟧ must name a folder",
         sources.size());
  }
  std::vector<std::filesystem::path> copies;
  std::map<std::filesystem::path, std::filesystem::path> source_of;
  for (const std::filesystem::path& source : sources) {
    if (source == "-" || std::filesystem::is_fifo(source, missing)) {
      fail("an FCS file is read twice to be copied, so it cannot come through a pipe");
    }
    std::filesystem::path copy = is_one ? output : output / source.filename();
    if (extension_of(copy) != ".fcs") copy += ".fcs";
    if (const auto [earlier, is_new] = source_of.emplace(copy, source); !is_new) {
      fail("{} and {} would both be written as {}; map them one at a time",
           utf8_of(earlier->second), utf8_of(source), utf8_of(copy));
    }
    require_separate(copy, sources);
    require_replaceable_fcs(copy);
    copies.push_back(std::move(copy));
  }
  return copies;
}

}  // namespace tessom
