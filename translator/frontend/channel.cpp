#include "translator/frontend/channel.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <concepts>
#include <cstring>
#include <type_traits>

namespace scoria::frontend {
namespace {

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

// The members of each record, listed once for both directions.
void members(auto& wire, Is<Header> auto& header) { wire(header.name, header.text); }
void members(auto& wire, Is<Dependency> auto& file) { wire(file.path, file.kind, file.hash); }
void members(auto& wire, Is<Request> auto& request) {
  wire(request.source, request.path, request.arguments, request.headers, request.target, request.separate,
       request.checked);
}
void members(auto& wire, Is<Result> auto& result) {
  wire(result.ok, result.log, result.spirv, result.dependencies, result.repeatable);
}

/// Walks values as bytes. `Wire` supplies `bytes` for plain data and `length` for a container's size.
template <class Wire>
class Walker {
 public:
  void operator()(auto&... values) { (walk(values), ...); }

 private:
  template <class T>
  void walk(T& value) {
    Wire& wire = static_cast<Wire&>(*this);
    if constexpr (std::is_trivially_copyable_v<T>) {
      wire.bytes(&value, sizeof value);
    } else if constexpr (requires { value.data(); }) {
      wire.length(value);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        wire.bytes(value.data(), value.size() * sizeof value[0]);
      } else {
        for (auto& element : value) walk(element);
      }
    } else {
      members(*this, value);
    }
  }
};

/// Repeats a send or a receive until all the bytes have moved.
bool transferAll(char* bytes, size_t size, auto transfer) {
  while (size != 0) {
    const ssize_t moved = transfer(bytes, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes += moved;
    size -= moved;
  }
  return true;
}

class Encoder : public Walker<Encoder> {
 public:
  void bytes(const void* data, size_t size) { message_.append(static_cast<const char*>(data), size); }

  void length(const auto& container) {
    const uint64_t count = container.size();
    bytes(&count, sizeof count);
  }

  bool sendTo(int socket) {
    const uint64_t size = message_.size() - sizeof size;
    std::memcpy(message_.data(), &size, sizeof size);
    return transferAll(message_.data(), message_.size(),
                       [&](char* data, size_t left) { return send(socket, data, left, MSG_NOSIGNAL); });
  }

 private:
  std::string message_ = std::string(sizeof(uint64_t), '\0');
};

class Decoder : public Walker<Decoder> {
 public:
  explicit Decoder(int socket) {
    const auto receive = [&](char* data, size_t left) { return recv(socket, data, left, 0); };
    uint64_t size = 0;
    intact_ = transferAll(reinterpret_cast<char*>(&size), sizeof size, receive) && size <= largestMessage;
    if (!intact_) return;
    message_.resize(size);
    intact_ = transferAll(message_.data(), size, receive);
  }

  void bytes(void* data, size_t size) {
    intact_ = intact_ && size <= message_.size() - position_;
    if (intact_) position_ += message_.copy(static_cast<char*>(data), size, position_);
  }

  void length(auto& container) {
    uint64_t count = 0;
    bytes(&count, sizeof count);
    intact_ = intact_ && count <= message_.size() - position_;
    if (intact_) container.resize(count);
  }

  bool intact() const { return intact_; }

 private:
  static constexpr uint64_t largestMessage = uint64_t{1} << 32;

  std::string message_;
  size_t position_ = 0;
  bool intact_ = false;
};

bool sendValues(int socket, const auto&... values) {
  Encoder encoder;
  encoder(values...);
  return encoder.sendTo(socket);
}

bool receiveValues(int socket, auto&... values) {
  Decoder decoder(socket);
  decoder(values...);
  return decoder.intact();
}

}  // namespace

bool sendJob(int socket, const Request& request, const std::string& directory) {
  return sendValues(socket, request, directory);
}

std::optional<Job> receiveJob(int socket) {
  Job job;
  if (!receiveValues(socket, job.request, job.directory)) return std::nullopt;
  return job;
}

bool sendResult(int socket, const Result& result) { return sendValues(socket, result); }

std::optional<Result> receiveResult(int socket) {
  Result result;
  if (!receiveValues(socket, result)) return std::nullopt;
  return result;
}

}  // namespace scoria::frontend
