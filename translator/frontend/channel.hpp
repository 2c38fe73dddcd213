#pragma once

#include <optional>
#include <string>

#include "translator/frontend/compiler.hpp"

namespace scoria::frontend {

/// A request, and the directory that its relative paths start from.
struct Job {
  Request request;
  std::string directory;
};

// Messages between the driver and scoria-clc on a stream socket. When the other end has gone, sending returns
// false and receiving returns nothing; neither raises a signal.

bool sendJob(int socket, const Request& request, const std::string& directory);
std::optional<Job> receiveJob(int socket);
bool sendResult(int socket, const Result& result);
std::optional<Result> receiveResult(int socket);

}  // namespace scoria::frontend
