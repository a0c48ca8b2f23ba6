// A command as a list of options and something to run. Only main.cpp knows the parser.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/options/groups.h"

namespace tessom::cli {

// An option whose id is in capitals, such as DATA, is an argument.
using namespace options;  // NOLINT(google-build-using-namespace)

class Command {
 public:
  struct About {
    std::string name;
    std::string summary;
    std::string examples;
  };

  virtual ~Command() = default;

  virtual About about() const = 0;
  virtual std::vector<Group> groups() = 0;
  virtual void run() = 0;
};

// Every command, by its place in the help.
std::map<int, std::unique_ptr<Command>>& all_commands();

// What followed the program's name.
std::vector<std::string>& typed_arguments();

// A command's file adds it to those by defining one of these.
template <class Kind>
struct Listed {
  explicit Listed(int place) { all_commands().emplace(place, std::make_unique<Kind>()); }
};

bool is_argument(std::string_view id);

// An OptionStyle: --size, or --rule online.
std::string as_flag(std::string_view id, std::string_view value);

}  // namespace tessom::cli
