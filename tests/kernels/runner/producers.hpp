#pragma once

// Compilers other than Scoria's that turn a case into OpenCL SPIR-V.

#include <optional>
#include <string>
#include <vector>

namespace scoria::test {

struct Producer {
  enum class Route { LlvmBackEnd, KhronosTranslator };
  std::string name;
  Route route;
  std::string optimization;
};

const std::vector<Producer>& producers();

/// The module's bytes. Throws, with the producer's messages, if it fails.
std::string produce(const Producer& producer, const std::string& casePath, const std::string& buildOptions);

/// Why the producer is of no use for this case, if producer-faults.tsv lists the pair.
std::optional<std::string> knownFault(const Producer& producer, const std::string& casePath);

}  // namespace scoria::test
