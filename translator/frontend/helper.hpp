#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace scoria::frontend {

/// A scoria-clc process, whose standard input is the other end of `socket()`. It leaves when that closes, and
/// so when its parent dies.
class Helper {
 public:
  /// Throws std::system_error when the process cannot be started.
  Helper();
  /// Ends and reaps the process. In the child of a fork it only closes the socket.
  ~Helper();
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;

  /// Where the program is, or should be.
  static const std::string& path();

  int socket() const { return socket_; }

  bool hasHungUp() const;

  /// Makes a send or a receive fail once it has made no progress for so long.
  void limitStalls(unsigned seconds) const;

  /// Waits until it has sent something or hung up. False if the time runs out first.
  bool answersWithin(unsigned seconds) const;

  /// Reaps it, and says how it ended. One that has not hung up is killed first.
  std::string awaitEnd();

 private:
  /// Its status, unless the host has reaped it.
  std::optional<int> reap();

  int socket_ = -1;
  pid_t process_ = 0;
  pid_t parent_;
};

}  // namespace scoria::frontend
