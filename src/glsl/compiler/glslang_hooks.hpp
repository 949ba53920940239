// What glslang calls in place of libm and of operator new. cmake/Glslang.cmake redirects its symbols.
#pragma once

namespace tessera::glsl {

/// While one exists, glslang throws Error once it has allocated kMaxParserBytes on this thread.
class ParserBudget {
 public:
  ParserBudget();
  ParserBudget(const ParserBudget&) = delete;
  ParserBudget& operator=(const ParserBudget&) = delete;
  ~ParserBudget();
};

}  // namespace tessera::glsl
