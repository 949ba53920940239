#include "tessera/scene.hpp"

namespace tessera {

std::map<std::string, Queue> default_queues() {
  return {{"init", {100}},   {"sky", {200}},
          {"sky2", {300}},   {"portal", {400}},
          {"wall", {500}},   {"wall2", {600}},
          {"object", {700}}, {"object2", {800}},
          {"transp", {900}}, {"alpha", {1000, Sort::back_to_front}},
          {"final", {1100}}};
}

}  // namespace tessera
