#include "tessom/table/fcs/panel.h"

#include <algorithm>
#include <map>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::string_view panel_digits = "0123456789";

// Whether the name, in lower case, starts with one of the words, and no further letter follows.
bool leads_with_word(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    const char next = name.size() > word.size() ? name[word.size()] : ' ';
    return name.starts_with(word) && (next < 'a' || next > 'z');
  });
}

// As Nd142Di and (Nd142)Dd are.
bool is_metal_channel(const Channel& channel) {
  const std::string& name = channel.name;
  return (name.ends_with("Di") || name.ends_with("Dd")) &&
         name.find_first_of(panel_digits) != std::string::npos;
}

// A mass cytometer gives a channel with no antibody the name of its isotope, as 120Sn.
bool names_a_marker(const Channel& channel) {
  const std::string marker = folded(channel.marker);
  if (marker.empty() || marker == "na" || marker == "-" || marker == folded(channel.name)) {
    return false;
  }
  const std::size_t letters = marker.find_first_not_of(panel_digits);
  return !(is_metal_channel(channel) && letters > 0 && letters != std::string::npos &&
           folded(channel.name).starts_with(marker.substr(letters)));
}

ChannelKind kind_of_channel(const Channel& channel, const std::string& type,
                            const std::set<std::string>& areas) {
  const std::string name = folded(channel.name);
  if (type == "time" || leads_with_word(name, {"time", "hdr-t", "tlsw", "tmsw"})) {
    return ChannelKind::time;
  }
  if (type.ends_with("scatter") ||
      leads_with_word(name, {"fsc", "ssc", "bsc", "vssc", "fs", "ss", "lightloss"})) {
    return ChannelKind::scatter;
  }
  if (type == "classification" || type == "index" ||
      leads_with_word(name, {"event", "cell_length", "center", "offset", "width", "residual",
                             "unit", "cluster", "map_x", "map_y", "map_z", "sampleid"})) {
    return ChannelKind::other;
  }
  if (name.ends_with("-w")) return ChannelKind::width;
  if (name.ends_with("-h") && areas.contains(name.substr(0, name.size() - 1) + 'a')) {
    return ChannelKind::height;
  }
  return channel.marker.empty() ? ChannelKind::unnamed : ChannelKind::marker;
}

// The noise about zero, within which asinh should be linear, grows with the instrument's range.
double cofactor_for_instrument(const FcsEvents& events, const std::vector<Channel>& channels) {
  double top = 0;
  for (std::size_t k = 0; k < channels.size(); ++k) {
    if (!channels[k].is_intensity()) continue;
    if (is_metal_channel(channels[k]) || events.codings()[k].decades > 0) return 5;
    top = std::max(top, channels[k].top);
  }
  if (folded(events.keywords().text("$CYT")).find("cytof") != std::string::npos) return 5;
  return top >= 4e6 ? 3000 : 150;
}

std::vector<Channel> channels_of_fcs(const FcsEvents& events) {
  const Keywords& keywords = events.keywords();
  std::vector<std::string> names(events.codings().size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    names[k] = keywords.text(channel_key(k, "N"));
    if (names[k].empty()) names[k] = fmt::format("P{}", k + 1);
  }
  std::vector<Channel> channels;
  for (const std::string& name : made_unique(std::move(names))) {
    const ChannelCoding& coding = events.codings()[channels.size()];
    Channel channel = {name, keywords.text(channel_key(channels.size(), "S"))};
    if (!names_a_marker(channel)) channel.marker.clear();
    const double top = coding.range > 0 ? coding.scaled(coding.range) : 0;
    if (top >= 1 && top <= 1e30) channel.top = top;
    channels.push_back(std::move(channel));
  }
  // Older instruments record heights, with an unnamed area only to tell doublets by.
  const bool has_markers = std::ranges::any_of(channels, [](auto& c) { return !c.marker.empty(); });
  std::set<std::string> areas;
  for (const Channel& channel : channels) {
    if (!has_markers || !channel.marker.empty()) areas.insert(folded(channel.name));
  }
  for (std::size_t k = 0; k < channels.size(); ++k) {
    const std::string type = folded(keywords.text(channel_key(k, "TYPE")));
    channels[k].kind = kind_of_channel(channels[k], type, areas);
  }
  const double cofactor = cofactor_for_instrument(events, channels);
  for (Channel& channel : channels) channel.cofactor = cofactor;
  return channels;
}

std::map<std::string, const Channel*> channels_by_name(const Table& table) {
  std::map<std::string, const Channel*> channels;
  for (const Column& column : table.columns) {
    if (column.channel) channels[folded(column.channel->name)] = &*column.channel;
  }
  return channels;
}

std::string channel_with_marker(const Channel& channel) {
  return quote(channel.name) +
         (channel.marker.empty() ? "" : " (" + printable(channel.marker) + ")");
}

}  // namespace

std::vector<Column> panel_of(const FcsEvents& events) {
  const std::vector<Channel> channels = channels_of_fcs(events);
  std::map<std::string, std::size_t> uses;
  for (const Channel& channel : channels) {
    ++uses[folded(channel.name)];
    if (channel.kind == ChannelKind::marker) ++uses[folded(channel.marker)];
  }
  std::vector<std::string> names;
  for (const Channel& channel : channels) {
    if (channel.kind != ChannelKind::marker) {
      names.push_back(channel.name);
    } else if (uses[folded(channel.marker)] == 1) {
      names.push_back(channel.marker);
    } else {
      names.push_back(fmt::format("{} ({})", channel.marker, channel.name));
    }
  }
  std::vector<Column> columns;
  for (const std::string& name : made_unique(std::move(names))) {
    const std::size_t k = columns.size();
    columns.push_back(
        {.name = name, .kind = ColumnKind::number, .slot = k, .channel = channels[k]});
  }
  return columns;
}

void require_same_panel(const Table& first, const Table& other) {
  const auto wanted = channels_by_name(first);
  auto own = channels_by_name(other);
  if (wanted.empty() || own.empty()) return;
  const auto marker_of = [](const Channel* channel) {
    return channel->marker.empty() ? "unnamed" : quote(channel->marker);
  };
  std::vector<std::string> differences;
  for (const auto& [name, channel] : wanted) {
    const auto found = own.extract(name);
    if (!found) {
      differences.push_back("it lacks " + channel_with_marker(*channel));
    } else if (folded(found.mapped()->marker) != folded(channel->marker)) {
      differences.push_back(fmt::format("its {} is {} and not {}", quote(channel->name),
                                        marker_of(found.mapped()), marker_of(channel)));
    }
  }
  for (const auto& [name, channel] : own) {
    differences.push_back("it also has " + channel_with_marker(*channel));
  }
  if (differences.empty()) return;
  const std::size_t unsaid = differences.size() - std::min<std::size_t>(differences.size(), 12);
  differences.resize(differences.size() - unsaid);
  if (unsaid > 0) differences.push_back(fmt::format("and {} more", unsaid));
  fail("{} has another panel than {}: {}", other.source, first.source, joined(differences, "; "));
}

void note_files_without_spillover(const std::vector<Table>& files,
                                  std::vector<std::string>& notes) {
  const auto is_covered = [](const Column& each) {
    return each.channel && each.channel->has_spillover;
  };
  std::vector<std::string> lacking;
  bool some_have = false;
  for (const Table& file : files) {
    if (std::ranges::any_of(file.columns, is_covered)) {
      some_have = true;
    } else if (file.rows > 0) {
      lacking.push_back(file.source);
    }
  }
  if (!some_have || lacking.empty()) return;
  notes.push_back("unlike the other files, these have no usable spillover matrix: " +
                  abridged(lacking));
}

}  // namespace tessom
