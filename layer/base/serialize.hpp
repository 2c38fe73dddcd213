#pragma once

// Values as bytes. A number is little-endian; a string or vector is a 64-bit count and its elements; an
// optional is a flag and then its value; a struct or array is its members in order, with no padding.

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

namespace scoria {
namespace serialization {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Number = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;
template <class T>
concept Resizable = requires(T value) { value.resize(0); };
template <class T>
concept Optional = requires(T value) { value.has_value(); };

/// Visiting members by pack means that a member added to a struct cannot be left out of its bytes.
template <class T, class Visitor>
void visitMembers(T& value, Visitor& visitor) {
  if constexpr (!std::ranges::range<T>) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
    auto& [... members] = value;
#pragma clang diagnostic pop
    (visitor(members), ...);
  } else if constexpr (Number<std::ranges::range_value_t<T>>) {
    visitor.raw(value.data(), std::span(value).size_bytes());
  } else {
    for (auto& element : value) visitor(element);
  }
}

struct Writer {
  std::vector<uint8_t> bytes;

  void raw(const void* data, size_t size) {
    bytes.insert(bytes.end(), static_cast<const uint8_t*>(data), static_cast<const uint8_t*>(data) + size);
  }

  template <class T>
  void operator()(const T& value) {
    if constexpr (Number<T> || std::is_same_v<T, bool>) {
      raw(&value, sizeof value);
    } else if constexpr (Optional<T>) {
      (*this)(value.has_value());
      if (value) (*this)(*value);
    } else {
      if constexpr (Resizable<T>) (*this)(uint64_t{value.size()});
      visitMembers(value, *this);
    }
  }
};

struct Reader {
  std::span<const uint8_t> bytes;
  bool intact = true;

  void raw(void* data, size_t size) {
    intact = intact && size <= bytes.size();
    if (!intact || size == 0) return;
    std::memcpy(data, bytes.data(), size);
    bytes = bytes.subspan(size);
  }

  template <class T>
  T next() {
    T value{};
    (*this)(value);
    return value;
  }

  template <class T>
  void operator()(T& value) {
    if constexpr (Number<T>) {
      raw(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, bool>) {
      value = next<uint8_t>() != 0;
    } else if constexpr (Optional<T>) {
      if (next<bool>()) (*this)(value.emplace());
    } else if constexpr (Resizable<T>) {
      readElements(value, next<uint64_t>());
    } else {
      visitMembers(value, *this);
    }
  }

  /// A count alone never allocates more than the bytes that follow could fill.
  template <class T>
  void readElements(T& elements, uint64_t count) {
    using Element = typename T::value_type;
    if constexpr (Number<Element>) {
      intact = intact && count <= bytes.size() / sizeof(Element);
      elements.resize(intact ? count : 0);
      visitMembers(elements, *this);
    } else {
      while (intact && elements.size() < count) elements.push_back(next<Element>());
    }
  }
};

}  // namespace serialization

template <class... Values>
std::vector<uint8_t> serialize(const Values&... values) {
  serialization::Writer writer;
  (writer(values), ...);
  return std::move(writer.bytes);
}

/// Nothing unless the bytes are exactly one `T`.
template <class T>
std::optional<T> deserialize(std::span<const uint8_t> bytes) {
  serialization::Reader reader{bytes};
  T value = reader.next<T>();
  if (!reader.intact || !reader.bytes.empty()) return std::nullopt;
  return value;
}

}  // namespace scoria
