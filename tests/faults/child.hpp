#pragma once

// The test program itself makes no OpenCL call, so each child that it forks starts the driver afresh.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>

namespace scoria::test {

/// A child that hangs is ended by SIGALRM.
inline pid_t startChild(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(100);
  try {
    body();
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
  std::exit(testing::Test::HasFailure());
}

/// The exit status, or 128 plus a signal.
inline int awaitChild(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

inline void inChild(const std::function<void()>& body) { EXPECT_EQ(awaitChild(startChild(body)), 0); }

}  // namespace scoria::test

#define CHILD_TEST(suite, name)               \
  void suite##name();                         \
  TEST(suite, name) { inChild(suite##name); } \
  void suite##name()
