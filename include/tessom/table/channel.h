// What a cytometer's file says of one of its columns.
#pragma once

#include <cstdint>
#include <string>

namespace tessom {

enum class ChannelKind : std::uint8_t {
  marker,
  unnamed,  // Fluorescence or a metal, with no marker's name.
  height,   // Of a pulse whose area is there too.
  width,
  scatter,
  time,
  other  // An event's length or number, or a label that was added to it.
};

struct Channel {
  std::string name;         // $PnN, such as FITC-A.
  std::string marker = {};  // $PnS, such as CD4, if that says more than the name.
  ChannelKind kind = ChannelKind::unnamed;
  double top = 262'144;        // Of its scale.
  double cofactor = 150;       // For asinh, as suits the instrument.
  bool has_spillover = false;  // Whether the file's matrix covers it.

  // Whether its values span decades, so that they need asinh or logicle.
  bool is_intensity() const { return kind <= ChannelKind::height; }
};

}  // namespace tessom
