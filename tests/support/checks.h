// What tests of every folder need.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "support/folder.h"
#include "tessom/core/error.h"

namespace tessom::test {

template <class Action>
::testing::AssertionResult fails_with(std::string_view part, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(part) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "the error was: " << error.what();
  }
  return ::testing::AssertionFailure() << "there was no error";
}

// Real data that is not part of the project. A test skips where it is absent.
inline std::filesystem::path real_data() {
  return std::filesystem::path(TESSOM_SOURCE_DIR) / "../shared/data";
}

}  // namespace tessom::test
