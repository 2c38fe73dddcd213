#include "translator/ir/budget.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "translator/error.hpp"

namespace scoria::ir {
namespace {

thread_local Budget* current = nullptr;

}  // namespace

Budget::Budget(uint64_t bytes)
    : outer_(std::exchange(current, this)),
      limit_(outer_ != nullptr ? std::min(bytes, outer_->limit_) : bytes) {}

Budget::~Budget() { current = outer_; }

void Budget::spend(uint64_t bytes) {
  Budget* const budget = current;
  if (budget == nullptr) return;
  budget->spent_ += bytes;
  if (budget->spent_ <= budget->limit_) return;
  throw translator::Error("the memory that the translator needs exceeds the limit of " +
                          std::to_string(budget->limit_ >> 20) + " MiB");
}

}  // namespace scoria::ir
