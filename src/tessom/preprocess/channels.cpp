#include "tessom/preprocess/channels.h"

#include <algorithm>
#include <array>
#include <map>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr std::size_t most_listed_channels = 60;

std::string compensation_step(const Preparation& preparation) {
  const auto has = [&](Compensation kind) {
    return std::ranges::count(preparation.features, kind, &Feature::compensation) > 0;
  };
  if (has(Compensation::done)) return "compensated by each file's own matrix";
  return has(Compensation::if_any) ? "not compensated, as no matrix covers the features"
                                   : "not compensated";
}

// "cofactor 150: CD4, CD8; cofactor 5: ..."
std::string channel_lists(const std::map<std::string, std::vector<std::string>>& lists) {
  std::vector<std::string> parts;
  parts.reserve(lists.size());
  for (const auto& [heading, names] : lists) {
    parts.push_back(heading + ": " + abridged(names, most_listed_channels));
  }
  return joined(parts, "; ");
}

std::string scales_step(const Preparation& preparation) {
  std::map<std::string, std::vector<std::string>> lists;
  for (const Feature& feature : preparation.features) {
    if (feature.channel.empty()) continue;
    std::string scale = feature.log_shift ? "log" : "linear";
    if (feature.cofactor) scale = "asinh with cofactor " + format_number(*feature.cofactor);
    if (feature.logicle) {
      scale = fmt::format("logicle with top {:.7g} and width {}", feature.logicle->top,
                          feature.logicle->width);
    }
    lists[scale].push_back(feature.column);
  }
  return channel_lists(lists);
}

std::string left_out_step(const Preparation& preparation, const Table& table) {
  constexpr std::array kinds = {"markers", "unnamed", "heights", "widths",
                                "scatter", "time",    "others"};
  std::map<std::string, std::vector<std::string>> lists;
  for (const Column& column : table.columns) {
    if (column.channel &&
        std::ranges::count(preparation.features, column.name, &Feature::column) == 0) {
      lists[kinds.at(static_cast<std::size_t>(column.channel->kind))].push_back(column.name);
    }
  }
  return channel_lists(lists);
}

}  // namespace

bool has_channels(const Table& table) {
  return !table.columns.empty() && table.columns[0].channel;
}

bool has_channels(const Preparation& preparation) {
  return std::ranges::any_of(preparation.features,
                             [](const Feature& feature) { return !feature.channel.empty(); });
}

ChannelKind last_used_kind(const Table& table) {
  ChannelKind first = ChannelKind::scatter;
  for (const Column& column : table.columns) {
    if (column.channel) first = std::min(first, column.channel->kind);
  }
  return first;
}

void check_channel_options(const Table& table, const Selection& selection) {
  const bool is_fcs = has_channels(table);
  if (!is_fcs && selection.compensate == true) {
    fail("⟦compensate⟧ needs the spillover matrix of an FCS file, and {} is none", table.source);
  }
  const MarkerScale usual = selection.marker_scale.value_or(MarkerScale::asinh);
  if (!is_fcs && selection.marker_scale && usual != MarkerScale::linear) {
    fail("⟦marker-scale⟧ is for FCS files; name the columns of {} with ⟦asinh⟧ or ⟦logicle⟧",
         table.source);
  }
  if (selection.cofactor && selection.asinh.empty() && !(is_fcs && usual == MarkerScale::asinh)) {
    fail("⟦cofactor⟧ needs ⟦asinh⟧");
  }
  if (!selection.logicle_width) return;
  if (selection.logicle.empty() && usual != MarkerScale::logicle) {
    fail("⟦logicle-width⟧ needs ⟦logicle⟧");
  }
  if (!Logicle{.width = *selection.logicle_width}.is_valid()) {
    fail("⟦logicle-width⟧ cannot be {}; it must be from 0 to {}", *selection.logicle_width,
         Logicle::decades / 2);
  }
}

void treat_as_channel(const Column& column, MarkerScale scale, const Selection& selection,
                      Feature& feature) {
  const Channel channel = column.channel.value_or(Channel{.name = "", .cofactor = 1});
  if (scale == MarkerScale::asinh) feature.cofactor = selection.cofactor.value_or(channel.cofactor);
  if (scale == MarkerScale::logicle) {
    feature.logicle = {channel.top, selection.logicle_width.value_or(Logicle().width)};
  }
  feature.channel = channel.name;
  if (column.channel && selection.compensate.value_or(true)) {
    feature.compensation = channel.has_spillover ? Compensation::done : Compensation::if_any;
  }
}

std::vector<Guess> channel_steps(const Preparation& preparation, const Table& table) {
  if (!has_channels(preparation)) return {};
  return {{"spillover", compensation_step(preparation)},
          {"transform", scales_step(preparation)},
          {"not used", left_out_step(preparation, table)}};
}

}  // namespace tessom
