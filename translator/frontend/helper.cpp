#include "translator/frontend/helper.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>

namespace scoria::frontend {
namespace {

/// The library or program that holds this code is in a folder beside libexec.
std::string findProgram() {
  Dl_info symbol;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&findProgram), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool inLibrary = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  const std::filesystem::path self =
      std::filesystem::canonical(inLibrary ? object->l_name : "/proc/self/exe", ignored);
  return self.parent_path().parent_path() / "libexec/scoria/scoria-clc";
}

/// Found at load time: a library's name may be relative to a directory that the host later leaves.
const std::string& program = *new std::string(findProgram());

/// The helper gets none of the host's files but standard error, none of its signal settings or environment,
/// and a process group of its own, where a Ctrl-C that the host handles does not reach it.
int spawn(pid_t& process, int input, char* variable) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

  char* const arguments[] = {const_cast<char*>(program.c_str()), nullptr};
  char* const environment[] = {variable, nullptr};
  const int error = posix_spawn(&process, program.c_str(), &files, &attributes, arguments, environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

const std::string& Helper::path() { return program; }

Helper::Helper() : parent_(getpid()) {
  // No variable may change a build's result, but the compiler must find its libraries as this process did.
  const char* const libraries = secure_getenv("LD_LIBRARY_PATH");
  std::string searchPath = std::string("LD_LIBRARY_PATH=") + (libraries ? libraries : "");
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket for the compiler");
  }
  // A host that has closed its standard streams may still write to them.
  socket_ = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int error = socket_ < 0 ? errno : spawn(process_, ends[1], searchPath.data());
  for (const int end : ends) close(end);
  if (error != 0) {
    if (socket_ >= 0) close(socket_);
    throw std::system_error(error, std::generic_category(), "cannot start the compiler " + program);
  }
}

Helper::~Helper() {
  if (process_ != 0 && getpid() == parent_) reap();
  close(socket_);
}

bool Helper::hasHungUp() const {
  pollfd state = {.fd = socket_, .events = POLLRDHUP};
  return poll(&state, 1, 0) > 0;
}

void Helper::limitStalls(unsigned seconds) const {
  const timeval limit = {.tv_sec = seconds};
  for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO})
    setsockopt(socket_, SOL_SOCKET, option, &limit, sizeof limit);
}

bool Helper::answersWithin(unsigned seconds) const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(seconds);
  pollfd state = {.fd = socket_, .events = POLLIN};
  // The host's signals interrupt a poll.
  for (Clock::duration left; (left = deadline - Clock::now()) > Clock::duration::zero();) {
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(left).count();
    if (poll(&state, 1, static_cast<int>(milliseconds)) > 0) return true;
  }
  return false;
}

std::optional<int> Helper::reap() {
  // While it holds its end of the socket, the host cannot have reaped it, so the id is still its own.
  if (!hasHungUp()) kill(process_, SIGKILL);
  int status = 0;
  pid_t reaped = 0;
  do {
    reaped = waitpid(process_, &status, 0);
  } while (reaped < 0 && errno == EINTR);
  process_ = 0;
  return reaped < 0 ? std::nullopt : std::optional(status);
}

std::string Helper::awaitEnd() {
  const std::optional<int> status = reap();
  if (!status) return "ended";
  if (WIFSIGNALED(*status))
    return std::string("was ended by a signal (") + strsignal(WTERMSIG(*status)) + ")";
  return "exited with status " + std::to_string(WEXITSTATUS(*status));
}

}  // namespace scoria::frontend
