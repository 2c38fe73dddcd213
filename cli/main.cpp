#include <cstdio>
#include <exception>

#include "cli/run.hpp"

int main(int argc, char** argv) {
  std::vector<std::string> command(argv + std::min(argc, 2), argv + argc);
  if (!command.empty() && command[0] == "--") command.erase(command.begin());
  if (command.empty()) return 2;
  try {
    return scoria::cli::run(command);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoria: %s\n", error.what());
    return 1;
  }
}
