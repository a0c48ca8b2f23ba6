// Parses the command line, runs a command, and turns its errors into a message and a status.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>
#include <sstream>

#include "command.h"
#include "print.h"
#include "process_group.h"
#include "tessom/core/error.h"
#include "tessom/core/os/process.h"
#include "tessom/core/version.h"

namespace tessom::cli {
namespace {

constexpr int bad_input = 2;
constexpr int other_failure = 1;
constexpr std::size_t help_indent = 28;

struct NoCommand : std::exception {};

void add_option(CLI::App& app, const Option& option, const std::string& group) {
  const bool is_named = !is_argument(option.id);
  const auto take_each = [option, is_named](const CLI::results_t& values) {
    for (const std::string& value : values) {
      const auto matches = is_named ? std::vector{value} : os::expand_wildcards(value);
      if (matches.size() > 1 && !option.takes_list) {
        throw Error(fmt::format("{} matches {} files, and {} is one file", value, matches.size(),
                                option.id));
      }
      for (const std::string& each : matches) option.take({each});
    }
    return true;
  };
  const std::string name = (option.id == "output" ? "-o," : "") + as_flag(option.id, "");
  CLI::Option* const added = option.type == Type::flag
                                 ? app.add_flag_callback(name, [take = option.take] { take({}); })
                                 : app.add_option(name, take_each)->type_name("");
  added->description(wrapped(styled(option.description(), as_flag), 100 - help_indent))
      ->required(option.required);
  if (is_named) added->group(group);
  if (is_named && option.type != Type::flag) {
    added->type_name(std::string(placeholder(option.type)) + (option.takes_list ? ",..." : ""))
        ->take_all();
  }
  if (!is_named && option.takes_list) added->expected(1, -1)->allow_extra_args()->take_all();
}

int run() {
  CLI::App app("Self-organizing maps on any lattice.", process_group() ? "tessom-mpi" : "tessom");
  app.get_formatter()->column_width(help_indent);
  app.set_version_flag("--version", fmt::format("tessom {}", version()));
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // Which would take /data/a.csv for an option.

  std::map<std::string, const Command*> commands;
  for (const Command* command :
       {&train_command, &report_command, &inspect_command, &map_command, &summarize_command,
        &score_command, &compare_command, &export_command, &plot_command, &route_command,
        &theory_command, &convert_command}) {
    if (process_group() && command != &train_command) continue;
    app.add_subcommand(command->name, command->summary)
        ->group("Commands")
        ->footer(std::string("Example:\n") + command->examples);
    commands[command->name] = command;
  }
  app.footer(process_group() ? "Example:\n  mpirun -n 4 tessom-mpi train sky.npy -o sky.som"
                             : "Example:\n"
                               "  tessom train penguins.csv -o penguins.som\n"
                               "  tessom plot umatrix penguins.som penguins.csv -o penguins.svg\n\n"
                               "Each command has its own --help.");

  const auto chosen =
      std::ranges::find_if(typed_arguments, [&](auto& word) { return commands.contains(word); });
  const auto parse = [&](const std::vector<Group>& groups) {
    for (const Group& group : groups) {
      for (const Option& option : group.options) {
        add_option(*app.get_subcommand(*chosen), option, group.title);
      }
    }
    app.parse(std::vector(typed_arguments.rbegin(), typed_arguments.rend()));
    if (app.get_subcommands().empty()) throw NoCommand();
  };
  try {
    chosen == typed_arguments.end() ? parse({}) : commands[*chosen]->run(parse);
    return 0;
  } catch (const NoCommand&) {
    print_message(app.help());
  } catch (const CLI::ParseError& error) {
    if (std::ostringstream help; error.get_exit_code() == 0) {
      app.exit(error, help);
      print_result(help.str());
      return 0;
    }
    const auto given = app.get_subcommands();
    print_message(fmt::format("tessom: {}\nSee `tessom {}--help`.\n", error.what(),
                              given.empty() ? "" : given[0]->get_name() + " "));
  }
  return bad_input;
}

int failed(const std::string& message, int status) {
  if (process_group()) {
    process_group()->fail(with_controls_escaped(message).c_str(), status);
  } else {
    print_message("tessom: " + message + "\n");
  }
  return status;
}

}  // namespace
}  // namespace tessom::cli

int main(int argc, char** argv) {
  using namespace tessom::cli;
  typed_arguments = tessom::os::start_command(argc, argv);
  try {
    if (process_group()) process_group()->join();
    const int status = run();
    if (process_group()) process_group()->leave();
    return status;
  } catch (const tessom::Error& error) {
    return failed(tessom::styled(error.what(), as_flag), bad_input);
  } catch (const std::bad_alloc&) {
    return failed("this job needs more memory than the system allows", bad_input);
  } catch (const std::exception& error) {
    return failed(error.what(), other_failure);
  }
}
