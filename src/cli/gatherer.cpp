#include "cli/gatherer.hpp"

#include "cli/console.hpp"

namespace tessera::cli {

void Gatherer::add(const Picture& picture, std::string_view still, std::optional<Diagnostic>& error) {
  if (batch_.delivery() == Delivery::stream) {
    if (!error) write_file_or_print("-", still);
    return;
  }
  if (!error) error = film_error_;
  try {
    if (!error) add_to_film(picture, still);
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

}  // namespace tessera::cli
