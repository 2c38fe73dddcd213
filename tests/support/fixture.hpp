#pragma once

#include <gtest/gtest.h>

#include "tests/support/session.hpp"

namespace scoria::test {

/// Gives each test a context and a queue of its own, and the members of Session.
struct OpenClTest : testing::Test, Session {};

}  // namespace scoria::test
