#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <utility>

#include "layer/core/platform.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"

namespace scoria::vulkan {
namespace {

constexpr uint32_t shader[] = {
#include "shaders/copy_vectors.spv.inc"
};

/// Spells what Vulkan is asked to do: "(" and ")" around a creation, "s" to submit, "d" to destroy.
struct Creation : testing::Test {
  Creation() {
    real = table;
    calls.clear();
    table.vkCreateComputePipelines = [](auto... arguments) {
      calls += '(';
      if (meanwhile) std::exchange(meanwhile, nullptr)();
      calls += ')';
      return real.vkCreateComputePipelines(arguments...);
    };
    table.vkDestroyPipeline = [](auto... arguments) {
      calls += 'd';
      real.vkDestroyPipeline(arguments...);
    };
  }
  ~Creation() override { table = real; }

  void submit() const {
    const Ticket ticket = Recorder(device.stream()).ticket();
    device.stream().wait(ticket);
    calls += 's';
  }

  void create() {
    const uint32_t groupSize = pipelines.size() + 1;
    const auto pipeline = Pipeline::create(device, PipelineSource{shader, {&groupSize, 1}});
    pipelines.push_back(pipeline);
    pipeline->compile();
  }

  static inline VolkDeviceTable real;
  static inline std::string calls;
  static inline std::function<void()> meanwhile;
  Device& device = Device::open(core::Platform::instance().devices().front()->physical());
  VolkDeviceTable& table = const_cast<VolkDeviceTable&>(device.calls());
  std::vector<std::shared_ptr<Pipeline>> pipelines;
};

TEST_F(Creation, CostsNothingMoreBetweenSubmissions) {
  submit();
  create();
  submit();
  create();
  EXPECT_EQ(calls, "s()s()");
}

TEST_F(Creation, IsMendedOnceAfterASubmissionBesideIt) {
  meanwhile = [&] { submit(); };
  create();
  create();
  EXPECT_EQ(calls, "(s)()d()");
}

TEST_F(Creation, IsMendedIfItMayShareTheCodeOfOneThatOverlapped) {
  meanwhile = [&] {
    submit();
    create();
  };
  create();
  EXPECT_EQ(calls, "(s()()d)()d");
}

}  // namespace
}  // namespace scoria::vulkan
