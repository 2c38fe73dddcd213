#include "layer/core/specializer.hpp"

#include <gtest/gtest.h>

namespace scoria::core {
namespace {

using Step = Specializer::Step;

Step repeat(Specializer& specializer, uint32_t value, unsigned times) {
  Step step{};
  while (times-- > 0) step = specializer.observe({&value, 1});
  return step;
}

TEST(Specializer, BuildsOnceAndUsesOnlyWhatIsBuilt) {
  Specializer specializer;
  const uint32_t value = 5;
  EXPECT_EQ(repeat(specializer, value, Specializer::launchesBeforeBuilding - 1), Step::UseGeneral);
  EXPECT_EQ(repeat(specializer, value, 1), Step::Build);
  EXPECT_EQ(repeat(specializer, value, 1), Step::UseGeneral);
  specializer.markBuilt({&value, 1});
  EXPECT_EQ(repeat(specializer, value, 1), Step::UseSpecial);
  EXPECT_EQ(repeat(specializer, value + 1, 1), Step::UseGeneral);
}

TEST(Specializer, BoundsTheVariants) {
  Specializer specializer;
  for (uint32_t value = 0; value < 100; ++value) {
    EXPECT_EQ(repeat(specializer, value, Specializer::launchesBeforeBuilding),
              value < Specializer::mostBuilt ? Step::Build : Step::UseGeneral);
  }
}

}  // namespace
}  // namespace scoria::core
