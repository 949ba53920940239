#include "image/sample_rows.hpp"

#include <cassert>

namespace tessera {

SampleGrid SampleRows::row(int y, Scratch& scratch) const {
  assert(y >= 0 && y < height());
  if (make_row_) make_row_(y, scratch.data());
  return {width(), 1, grid_.channels, type(), make_row_ ? scratch.data() : grid_.row(y)};
}

SampleGrid SampleRows::grid() const {
  if (!make_row_) return grid_;
  SampleGrid all = SampleGrid::allocate(width(), height(), grid_.channels, type());
  for (int y = 0; y < height(); ++y) make_row_(y, all.row(y));
  return all;
}

}  // namespace tessera
