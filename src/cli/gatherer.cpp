#include "cli/gatherer.hpp"

#include <utility>

#include "batch/sheet.hpp"
#include "cli/console.hpp"

namespace tessera::cli {

void Gatherer::add(const Picture& picture, Still still, std::optional<Diagnostic>& error) {
  if (batch_.delivery() == Delivery::sheets) return add_to_sheet(picture, std::move(still), error);
  if (batch_.delivery() == Delivery::stream) {
    if (!error) write_file_or_print("-", still.encoded);
    return;
  }
  if (!error) error = film_error_;
  try {
    if (!error) add_to_film(picture, still.encoded);
  } catch (const std::exception& exception) {
    error = diagnose(exception);
  }
  if (error || picture.ends_group) film_.reset();
  film_error_ = picture.ends_group ? std::nullopt : error;
}

void Gatherer::add_to_film(const Picture& picture, std::string_view still) {
  const BatchRequest& request = batch_.request();
  if (!film_) {
    const std::filesystem::path file = request.outputs.picture_file(picture.fields);
    film_ = (is_webp_name(file) ? make_webp_film_writer : make_apng_writer)(file, request.fps.value_or(kDefaultFps));
  }
  film_->add(still);
  if (picture.ends_group) film_->finish();
}

void Gatherer::add_to_sheet(const Picture& picture, Still still, std::optional<Diagnostic>& error) {
  if (!error && !std::exchange(has_cell_, true)) sheet_background_ = still.background;
  cells_.push_back(error ? Image() : std::move(still.cell));
  if (!picture.ends_group) return;
  const std::vector<Image> cells = std::exchange(cells_, {});
  if (!std::exchange(has_cell_, false)) return;
  try {
    batch_.request().outputs.write_picture(batch_.files(picture.number).front(),
                                           make_sheet(cells, batch_.grid(), sheet_background_), threads_);
  } catch (const std::exception& exception) {
    error = diagnose(exception);
  }
}

}  // namespace tessera::cli
