#include "scene/queues.hpp"

#include "base/text.hpp"
#include "model/words.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

struct QueueKeys {
  static std::string_view noun() { return "a queue"; }

  static void list(auto& key) {
    key("priority", &Queue::priority, Whole{rule::kPriority},
        "Lower is drawn earlier. A new queue needs one that no other has.");
    key("sort", &Queue::sort, Choice<Sort>{kSortWords},
        "The order of its draws: the file's, by distance from the camera, or by depth at each sample.");
  }
};

void refuse_shared_priorities(const Table& table, const std::map<std::string, Queue>& queues) {
  std::multimap<int, std::string_view> names;
  for (const auto& [name, queue] : queues) names.emplace(queue.priority, name);
  for (const Json entry : table.entries()) {
    const Json priority = entry.find("priority");
    if (!priority) continue;
    for (auto [other, end] = names.equal_range(Whole{rule::kPriority}.read(priority)); other != end; ++other) {
      if (other->second == entry.key().text()) continue;
      priority.fail("the queue " + quoted(other->second) + " has priority " + priority.shown() +
                    " too; no two queues may share one");
    }
  }
}

}  // namespace

JsonObject QueueForm::schema(SchemaDefinitions& definitions) { return Record<QueueKeys>{}.schema(definitions); }

void read_queues(const Table& table, std::map<std::string, Queue>& queues) {
  if (table.entries().empty()) return;
  for (const Json entry : table.entries()) {
    const auto [queue, is_new] = queues.try_emplace(std::string(entry.key().text()));
    Record<QueueKeys>{}.read_into(entry, queue->second);
    if (is_new) require_key(entry, "priority", "a new queue");
  }
  refuse_shared_priorities(table, queues);
}

const std::string& QueueName::read(Json json) const {
  const std::string name(Text{}.read(json));
  auto queue = scene->queues.find(name);
  if (queue == scene->queues.end()) queue = scene->queues.find(lower_case(name));
  if (queue != scene->queues.end()) return queue->first;
  json.fail("unknown queue " + json.shown() + suggestion(name, keys_of(scene->queues), "the queues are"));
}

}  // namespace tessera::form
