#include "loaders/model_text.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

// A comment may well end in a Windows folder's backslash.
inline bool is_continued(std::string_view line) {
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  return line.ends_with('\\') && line.find('#') == std::string_view::npos;
}

// Microsoft's C library writes "1.#INF00", "-1.#IND00" and "1.#QNAN0".
bool is_microsoft_non_number(std::string_view from_hash) {
  return from_hash.starts_with("#IN") || from_hash.starts_with("#QNAN") || from_hash.starts_with("#SNAN");
}

std::optional<double> c_number(std::string_view text) {
  double value = 0;
  const auto [stop, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (stop != text.data() + text.size() || fault == std::errc::invalid_argument) return std::nullopt;
  if (fault != std::errc::result_out_of_range) return value;
  const bool tiny = text.find('-', 1) != std::string_view::npos;
  return tiny ? 0 : std::numeric_limits<double>::infinity();
}

// Takes a plus sign, a typographic minus, a decimal comma, Fortran's exponent, C's suffix and a trailing separator.
std::string in_c_spelling(std::string_view word) {
  constexpr std::string_view kMinusSign = "\u2212";
  if (word.ends_with(',') || word.ends_with(';')) word.remove_suffix(1);
  if (word.size() > 1 && word.ends_with('f') && !word.ends_with("nf")) word.remove_suffix(1);
  std::string text = lower_case(word);
  if (text.starts_with(kMinusSign)) text.replace(0, kMinusSign.size(), 1, '-');
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  std::replace(text.begin(), text.end(), ',', '.');
  std::replace(text.begin(), text.end(), 'd', 'e');
  return text;
}

}  // namespace

std::string_view without_blank_ends(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_quotes(std::string_view text) {
  const bool has_quotes = text.size() > 1 && text.front() == '"' && text.find('"', 1) == text.size() - 1;
  return has_quotes ? text.substr(1, text.size() - 2) : text;
}

Lines::Lines(std::string_view text, int first_number)
    : text_(text),
      next_lf_(text.find('\n')),
      next_cr_(text.find('\r')),
      number_(first_number),
      next_number_(first_number) {}

std::string_view Lines::complete(std::string_view line) {
  if (line.starts_with("\uFEFF")) line.remove_prefix(3);  // Left by joining files.
  if (!is_continued(line)) return line;
  joined_.clear();
  while (is_continued(line)) {
    joined_.append(line.substr(0, line.rfind('\\'))).push_back(' ');
    line = at_ < text_.size() ? next_physical() : std::string_view();
  }
  return joined_.append(line);
}

size_t Lines::start_after(std::string_view text, size_t offset) {
  char last_mark = '\\';  // What stands before `offset` is unknown.
  for (size_t at = offset; at < text.size(); ++at) {
    const bool ends_line = text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"));
    if (ends_line && last_mark != '\\') return at + 1;
    if (!is_blank(text[at])) last_mark = text[at];
  }
  return text.size();
}

std::string_view Words::word() {
  more();
  const char* const first = at_;
  while (!at_end_of_word()) ++at_;
  return {first, static_cast<size_t>(at_ - first)};
}

std::string_view Words::name() {
  const char* const first = at_;
  const auto is_comment = [&] {
    return *at_ == '#' && (at_ == first || is_blank(at_[-1])) && (at_ + 1 == end_ || is_blank(at_[1]));
  };
  while (at_ != end_ && !is_comment()) ++at_;
  return without_blank_ends({first, static_cast<size_t>(at_ - first)});
}

bool Words::rare_number(double& value) {
  Words after = *this;
  const std::string_view text = after.word();
  std::optional<double> number = c_number(text);
  if (!number) {
    number = c_number(in_c_spelling(text));
    if (!number) return false;
    after.had_decimal_comma_ |= text.find(',') < text.size() - 1;
  }
  if (is_microsoft_non_number(after.rest())) {
    after.take('#');
    after.word();
    number = std::numeric_limits<double>::quiet_NaN();
  }
  value = *number;
  *this = after;
  return true;
}

std::string Words::number_fault() const {
  const std::string_view found = Words(*this).word();
  return "expected a number, found " + (found.empty() ? "the end of the line" : quoted(found));
}

std::string Words::position_fault() const {
  Words rest = *this;
  if (double value = 0; !rest.number(value)) return number_fault();
  return "the coordinate " + quoted(without_blank_ends({at_, rest.at_})) + " is not a number within -1e30..1e30";
}

std::string unknown_statement_warning(std::string_view keyword) {
  const bool is_pasted = keyword.find("\u00A0") != std::string_view::npos;
  return "unknown statement " + quoted(keyword) + " is ignored" +
         (is_pasted ? "; it holds a no-break space, which should be a plain one" : "");
}

void refuse_impostor(std::string_view bytes, const std::string& file) {
  const std::string head = lower_case(trimmed(to_utf8(bytes.substr(0, 256))));
  const auto refuse_if = [&](bool found, const char* message) {
    if (found) throw Error({.file = file}, message);
  };
  refuse_if(head.starts_with("<!doctype html") || head.starts_with("<html"),
            "this is a web page and not the file itself; download the raw file");
  refuse_if(bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x1F\x8B\x08"),
            "this is a compressed archive; unpack it first");
}

}  // namespace tessera
