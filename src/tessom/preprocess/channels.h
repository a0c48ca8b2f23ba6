// The usual treatment of a cytometer's channels: which are features, and on what scale.
#pragma once

#include <vector>

#include "tessom/preprocess/selection.h"

namespace tessom {

bool has_channels(const Table& table);
bool has_channels(const Preparation& preparation);

// Channels of a later kind than this are no features unless they are named. So the markers are
// used if there are any, or else the unnamed channels, or else scatter.
ChannelKind last_used_kind(const Table& table);

// Throws for an option of the channels that makes no sense for this table.
void check_channel_options(const Table& table, const Selection& selection);

// Gives a numeric feature its `scale`, with the parameters that suit its column, and its
// compensation.
void treat_as_channel(const Column& column, MarkerScale scale, const Selection& selection,
                      Feature& feature);

// What was done with the channels, for a summary. Empty if the map has none.
std::vector<Guess> channel_steps(const Preparation& preparation, const Table& table);

}  // namespace tessom
