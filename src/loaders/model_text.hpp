// The lines, words and numbers of text models, however they were saved.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "assets/mesh_builder.hpp"

namespace tessera {

/// Control characters count too: old tools end files with Ctrl-Z or pad them with zeros.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view without_blank_ends(std::string_view text);
/// Without a pair of quotation marks around it.
std::string_view without_quotes(std::string_view text);

/// Cuts text into lines at LF, CR or CR LF. A line that ends in a backslash, outside a comment, goes on in the next.
class Lines {
 public:
  explicit Lines(std::string_view text, int first_number = 1);

  /// The line is valid until the next call.
  [[gnu::always_inline]] std::optional<std::string_view> next() {
    if (at_ >= text_.size()) return std::nullopt;
    number_ = next_number_;
    const std::string_view line = next_physical();
    const bool is_plain = !line.empty() && line.front() != '\xEF' && line.back() != '\\' && !is_blank(line.back());
    return is_plain ? line : complete(line);
  }
  /// Where the line last returned begins, and where the next will.
  int number() const { return number_; }
  int next_number() const { return next_number_; }

  /// The first offset past `offset` at which a line surely starts, or the size of `text`.
  static size_t start_after(std::string_view text, size_t offset);

 private:
  [[gnu::always_inline]] std::string_view next_physical() {
    if (next_lf_ < at_) next_lf_ = text_.find('\n', at_);
    if (next_cr_ < at_) next_cr_ = text_.find('\r', at_);
    const size_t end = std::min(std::min(next_lf_, next_cr_), text_.size());
    const std::string_view line(text_.data() + at_, end - at_);
    at_ = end + (next_lf_ == end + 1 ? 2 : 1);
    if (next_number_ < std::numeric_limits<int>::max()) ++next_number_;
    return line;
  }

  /// Drops a byte order mark, and joins on the lines that continue it.
  std::string_view complete(std::string_view line);

  std::string_view text_;
  size_t at_ = 0, next_lf_, next_cr_;
  int number_, next_number_;
  std::string joined_;
};

/// Reads along one line. A '#' starts a comment, except within `name()`.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {}

  /// Skips blanks, and tells whether a word follows.
  bool more() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    return at_ != end_ && *at_ != '#';
  }

  std::string_view rest() const { return {at_, static_cast<size_t>(end_ - at_)}; }

  /// Empty at the end of the line.
  std::string_view word();

  /// The rest of the line, which may hold spaces. Only a '#' that stands alone ends it: "Material #25" is a name.
  std::string_view name();

  /// Takes the next word if it is a number in any spelling, which may be NaN or infinite. The result is the nearest
  /// double. Most numbers are short decimals, for which one division by a power of ten gives just that (Clinger, 1990).
  [[gnu::always_inline]] bool number(double& value) {
    static constexpr std::array<double, 16> kPowersOfTen = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (!more()) return false;
    const bool negative = *at_ == '-';
    const char* const whole = at_ + (negative ? 1 : 0);
    uint64_t digits = 0;
    const char* const point = add_digits(whole, digits);
    const char* const fraction = point != end_ && *point == '.' ? point + 1 : point;
    const char* const stop = add_digits(fraction, digits);
    const auto count = static_cast<size_t>((point - whole) + (stop - fraction));
    if (count == 0 || count >= kPowersOfTen.size() || (stop != end_ && !is_blank(*stop))) return rare_number(value);
    const auto signed_digits = static_cast<int64_t>(negative ? 0 - digits : digits);
    value = static_cast<double>(signed_digits) / kPowersOfTen[stop - fraction];
    at_ = stop;
    return true;
  }

  /// Takes three coordinates, or stops at the first word that is not one.
  bool position(glm::dvec3& position) {
    for (int axis = 0; axis < 3; ++axis) {
      const char* const start = at_;
      if (!number(position[axis]) || !is_coordinate(position[axis])) {
        at_ = start;
        return false;
      }
    }
    return true;
  }

  /// Takes a sign and up to 18 digits right here, even within a word.
  [[gnu::always_inline]] bool integer(int64_t& value) {
    const bool negative = at_ != end_ && *at_ == '-';
    const char* const first = at_ + (negative || (at_ != end_ && *at_ == '+') ? 1 : 0);
    uint64_t digits = 0;
    const char* const stop = add_digits(first, digits);
    if (stop == first || stop - first > 18) return false;
    value = static_cast<int64_t>(negative ? 0 - digits : digits);
    at_ = stop;
    return true;
  }

  /// Takes `c` if it is right here.
  bool take(char c) {
    const bool found = at_ != end_ && *at_ == c;
    if (found) ++at_;
    return found;
  }

  bool at_end_of_word() const { return at_ == end_ || is_blank(*at_) || *at_ == '#'; }

  /// Whether a number so far was written as "0,5".
  bool had_decimal_comma() const { return had_decimal_comma_; }

  /// Why `number` failed, for a message: `expected a number, found "x"`.
  std::string number_fault() const;
  std::string position_fault() const;

 private:
  const char* add_digits(const char* at, uint64_t& digits) const {
    for (; at != end_ && is_digit(*at); ++at) digits = digits * 10 + static_cast<uint64_t>(*at - '0');
    return at;
  }

  bool rare_number(double& value);

  const char* at_;
  const char* end_;
  bool had_decimal_comma_ = false;
};

inline constexpr std::string_view kDecimalCommaWarning = "commas in numbers are read as decimal points";

std::string unknown_statement_warning(std::string_view keyword);

/// Throws Error if `bytes` are a web page or an archive, which downloads often leave in place of a model.
void refuse_impostor(std::string_view bytes, const std::string& file);

}  // namespace tessera
