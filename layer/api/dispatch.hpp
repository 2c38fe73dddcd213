#pragma once

namespace scoria::api {

/// The cl_icd_dispatch of every object. No entry that a loader on this system can call is null.
const void* dispatchTable();

}  // namespace scoria::api
