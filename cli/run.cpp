#include "cli/run.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "cli/check_summary.hpp"
#include "cli/outputs.hpp"
#include "cli/timeline.hpp"

namespace scoria::cli {
namespace {

namespace fs = std::filesystem;

constexpr int faultStatus = 3;

void chooseDriver() {
  const fs::path driver = fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/libscoria.so";
  if (!exists(driver)) throw std::runtime_error(fmt::format("the driver is missing: {}", driver.string()));
  // ocl-icd takes a library in the first variable. The Khronos loader takes it in the second, and finds no
  // other vendor since the first is not a folder.
  setenv("OCL_ICD_VENDORS", driver.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", driver.c_str(), 1);
}

int cannotStart(const char* program, int error) {
  fmt::print(stderr, "scoria: cannot run {}: {}\n", program, std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

/// Where the command's processes append their events; `variable` tells them so.
struct EventFile {
  explicit EventFile(const char* variable)
      : path(fs::absolute(fs::temp_directory_path()) / "scoria-run-XXXXXX") {
    const int file = mkstemp(path.data());
    if (file < 0) throw std::runtime_error(fmt::format("cannot create {}: {}", path, std::strerror(errno)));
    close(file);
    setenv(variable, path.c_str(), 1);
  }
  ~EventFile() { unlink(path.c_str()); }

  std::string path;
};

/// Blocks the signals that `awaitEnd` takes, and gives the child the mask as it was.
int spawn(pid_t& child, char* const* arguments, sigset_t& awaited, sigset_t& original) {
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&awaited, number);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &original);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawnp(&child, arguments[0], nullptr, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  return error;
}

/// A request to stop goes to the child, so that an interrupted run still has its trace.
int awaitEnd(pid_t child, const sigset_t& awaited) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal;
    // What the terminal sends reaches the child by itself.
    if (sigwaitinfo(&awaited, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL) {
      kill(child, signal.si_signo);
    }
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void reportTimeline(const RunJob& job, const EventFile& events) {
  Timeline timeline = readTimeline(events.path, job.trace.has_value());
  if (job.stats) std::fputs(timeline.summary.c_str(), stderr);
  if (job.trace) {
    std::vector<Output> outputs;
    outputs.push_back({*job.trace, std::move(timeline.json)});
    writeOutputs(outputs, {});
  }
}

int runAndReport(const RunJob& job, char* const* arguments) {
  if (job.trace) checkWritable(*job.trace);
  std::optional<EventFile> events;
  std::optional<EventFile> checks;
  if (job.trace || job.stats) events.emplace("SCORIA_TRACE");
  if (job.check) {
    checks.emplace("SCORIA_CHECK_FILE");
    setenv("SCORIA_CHECK", "1", 1);
  }
  pid_t child = 0;
  sigset_t awaited;
  sigset_t original;
  if (const int error = spawn(child, arguments, awaited, original)) return cannotStart(arguments[0], error);
  const int status = awaitEnd(child, awaited);
  sigprocmask(SIG_SETMASK, &original, nullptr);

  if (events) reportTimeline(job, *events);
  if (!checks) return status;
  const CheckSummary summary = summarizeChecks(checks->path);
  std::fputs(summary.text.c_str(), stderr);
  return status == 0 && summary.hasFaults ? faultStatus : status;
}

}  // namespace

int run(RunJob job) {
  chooseDriver();
  std::vector<char*> arguments;
  for (std::string& word : job.command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  if (job.trace || job.stats || job.check) return runAndReport(job, arguments.data());
  execvp(arguments[0], arguments.data());
  return cannotStart(arguments[0], errno);
}

}  // namespace scoria::cli
