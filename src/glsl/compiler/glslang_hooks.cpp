#include "glsl/compiler/glslang_hooks.hpp"

#include <cmath>
#include <limits>
#include <new>
#include <numbers>

#include "base/portable_math.hpp"
#include "glsl/limits.hpp"
#include "tessera/error.hpp"

namespace tessera::glsl {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;
constexpr size_t kNoBudget = SIZE_MAX;

thread_local size_t parser_bytes_left = kNoBudget;

void charge_parser(size_t bytes) {
  if (parser_bytes_left == kNoBudget) return;
  if (bytes > parser_bytes_left) {
    parser_bytes_left = kNoBudget;
    throw Error("the shader is too large once its macros and arrays are expanded");
  }
  parser_bytes_left -= bytes;
}

}  // namespace

ParserBudget::ParserBudget() { parser_bytes_left = kMaxParserBytes; }
ParserBudget::~ParserBudget() { parser_bytes_left = kNoBudget; }

extern "C" {

void* tessera_glslang_new(size_t bytes) {
  charge_parser(bytes);
  return ::operator new(bytes);
}

void* tessera_glslang_new_array(size_t bytes) {
  charge_parser(bytes);
  return ::operator new[](bytes);
}

// glslang folds constants with these. libm's last bits differ between machines, and fract(sin(x) * 43758.5) shows them.
double tessera_glslang_sin(double x) { return portable::sin_cos_degrees(x * kDegreesPerRadian).sin; }
double tessera_glslang_cos(double x) { return portable::sin_cos_degrees(x * kDegreesPerRadian).cos; }
double tessera_glslang_tan(double x) { return portable::tan_degrees(x * kDegreesPerRadian); }
double tessera_glslang_atan2(double y, double x) { return portable::atan2_degrees(y, x) / kDegreesPerRadian; }
double tessera_glslang_atan(double x) { return tessera_glslang_atan2(x, 1); }
double tessera_glslang_asin(double x) { return tessera_glslang_atan2(x, std::abs(x) < 1 ? std::sqrt(1 - x * x) : 0); }
double tessera_glslang_acos(double x) { return std::numbers::pi / 2 - tessera_glslang_asin(x); }
double tessera_glslang_exp2(double x) { return portable::exp2(x); }
double tessera_glslang_exp(double x) { return portable::exp2(x * std::numbers::log2e); }
double tessera_glslang_log2(double x) { return x > 0 ? portable::log2(x) : -std::numeric_limits<double>::infinity(); }
double tessera_glslang_log(double x) { return tessera_glslang_log2(x) * std::numbers::ln2; }

// The rounding to a float makes whole powers exact, as `int(pow(10.0, 2.0))` needs.
double tessera_glslang_pow(double x, double y) {
  if (y == 0 || y == 2) return y == 0 ? 1 : x * x;
  const double power = portable::pow(x, y);
  return power <= std::numeric_limits<float>::max() ? static_cast<float>(power) : power;
}
}

}  // namespace tessera::glsl
