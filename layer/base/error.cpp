#include "layer/base/error.hpp"

namespace scoria {

void fail(cl_int code, const char* sentence) { throw Error(code, sentence); }

void fail(cl_int code, const std::string& sentence) { throw Error(code, sentence); }

}  // namespace scoria
