#include "batch/finished_file.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <string_view>

#include "base/os.hpp"
#include "image/formats/formats.hpp"

namespace tessera {
namespace {

// No header that Tessera writes is longer.
constexpr uint64_t kEndBytes = 128;

struct FileEnds {
  uint64_t size;
  std::string head, tail;

  // Also if the file ends within the signature.
  bool starts_as(std::string_view signature) const { return signature.starts_with(head.substr(0, signature.size())); }

  // Whether a header of `lines` lines is followed by as many 4-byte values as the numbers after `lead` multiply to.
  bool holds_grid(int lines, std::string_view lead, char last) const {
    size_t header = 0;
    for (int line = 0; line < lines; ++line) {
      header = head.find('\n', header) + 1;
      if (header == 0) return size > head.size();
    }
    const size_t found = head.find(lead);
    if (found == std::string::npos) return true;
    const size_t first = found + lead.size();
    std::string sides = head.substr(first, head.find(last, first) - first);
    std::ranges::replace(sides, ',', ' ');
    std::istringstream numbers(sides);
    uint64_t bytes = 4;
    for (uint64_t side = 0; numbers >> side;) bytes *= side;
    return size - header >= bytes;
  }

  bool is_whole() const {
    if (starts_as("\x89PNG")) return tail.ends_with("IEND\xAE\x42\x60\x82");
    if (starts_as("\xff\xd8")) return tail.ends_with("\xff\xd9");
    if (starts_as("RIFF")) return size >= 8 && size - 8 >= little_endian_at(head, 4, 4);
    if (starts_as("\x93NUMPY")) return holds_grid(1, "4', 'fortran_order': False, 'shape': (", ')');
    if (starts_as("Pf\n")) return holds_grid(3, "Pf\n", '\n');
    if (starts_as("[\n  {\"id\":")) return tail.ends_with("\n]\n");
    return true;
  }
};

}  // namespace

bool is_finished_file(const std::filesystem::path& file) {
  std::error_code error;
  const std::optional<os::FileStatus> status = os::file_status(file, error);
  if (!status || status->type != std::filesystem::file_type::regular || status->size == 0) return false;
  const os::File opened(file, os::File::Mode::read, error);
  // What can't be looked at is given the benefit of the doubt.
  if (error) return true;
  const std::string room(std::min(status->size, kEndBytes), '\0');
  FileEnds ends{status->size, room, room};
  return opened.read_at(0, ends.head) && opened.read_at(ends.size - room.size(), ends.tail) && ends.is_whole();
}

}  // namespace tessera
