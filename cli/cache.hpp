#pragma once

namespace scoria::cli {

/// Says where the disk cache is and what it holds.
void printCache();

/// Removes the cache's entries, and nothing else in its folder. Throws if any remain.
void clearCache();

}  // namespace scoria::cli
