"""Makes one seeded edit to each of many random scenes, and checks what `tessera test` blames.

TESSERA_EDITS and TESSERA_SEED in the environment ask for another number of scenes, or for other ones.
"""

import copy
import itertools
import json
import os
import sys
from collections import Counter

from end_to_end import ROOT, SANITIZED, Case, main

sys.path.append(str(ROOT / "scripts"))
from random_scenes import SceneMaker  # noqa: E402

COUNT = int(os.environ.get("TESSERA_EDITS", 20 if SANITIZED else 160))
SEED = os.environ.get("TESSERA_SEED", "1")
# The kind of cause that a key of the format stands for, where that is not the key itself.
KINDS = {"lights": "light", "materials": "material", "skybox": "sky", "fog": "fog", "cameras": "texture camera",
         "camera": "camera", "screens": "screen"}


def placed(scene):
    """Each object and sprite with the list that holds it, in the order of the ids."""

    def below(items):
        for item in items:
            yield item, items
            yield from below(item.get("children", []))

    screens = [scene, *scene.get("screens", [])]
    return [each for screen in screens for key in ("objects", "sprites") for each in below(screen.get(key, []))]


def name_of(item, scene):
    def stem(thing):
        if "mesh" not in thing:
            return "Sprite" if "rect" in thing else "Group"
        return "Terrain" if "heightmap" in thing["mesh"] else "Actor"

    alike = [id(each) for each, _ in placed(scene) if "name" not in each and stem(each) == stem(item)]
    return item.get("name") or f"{stem(item)}{alike.index(id(item)) + 1}"


def numbers_in(value, path=()):
    """The path of each number that need not be whole."""
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, (*path, key))
    elif isinstance(value, float):
        yield path


class Editor(SceneMaker):
    """Each `edit_` method returns the kind and the name of what it edited, or raises LookupError if there is none."""

    def any_with(self, scene, key):
        item, siblings = self.choice([each for each in placed(scene) if key in each[0]])
        return item, siblings, name_of(item, scene)

    def any_light(self, scene):
        index = self.choice(range(len(scene["lights"])))
        return index, scene["lights"][index].get("name", f"/lights/{index}")

    def nudged(self, vector):
        return [value + self.real(-1, 1) for value in vector]

    def edit_pose(self, scene):
        item, _, name = self.any_with(scene, "position")
        item["position"] = self.nudged(item["position"])
        return "object", name

    def edit_delete(self, scene):
        item, siblings, name = self.any_with(scene, self.choice(["mesh", "mesh", "rect"]))
        siblings[:] = [each for each in siblings if each is not item]
        return "object", name

    def edit_hide(self, scene):
        item, _, name = self.any_with(scene, "mesh")
        item["visible"] = False
        return "object", name

    def edit_add(self, scene):
        item = {"mesh": self.choice(["cube", "cone"]), "position": self.reals(-1.5, 1.5)}
        scene["objects"].insert(self.randrange(len(scene["objects"])), item)
        return "object", name_of(item, scene)

    def edit_mesh(self, scene):
        item, _, name = self.any_with(scene, "rotation")
        item["mesh"] = {"shape": "torus", "segments": 41}
        item.pop("parts", None)
        return "object", name

    def edit_sprite(self, scene):
        item, _, name = self.any_with(scene, "rect")
        item |= self.choice([{"rect": [value + 2 for value in item["rect"]]}, {"color": self.color()}])
        return "object", name

    def edit_own_material(self, scene):
        item, _, name = self.any_with(scene, "material")
        own = item["material"] if isinstance(item["material"], dict) else {"extends": item["material"]}
        item["material"] = own | self.choice([{"color": self.color()}, {"texture": self.texture()}, {"opacity": 0.55}])
        return "material of", name

    def edit_named_material(self, scene):
        name = self.choice(["base", "instance"])
        scene["materials"][name]["color"] = self.color()
        return "material", name

    def edit_camera(self, scene):
        camera = scene["camera"]
        key = "position" if "position" in camera else "view"
        camera[key] = self.nudged(camera[key])
        return "camera", None

    def edit_light(self, scene):
        index, name = self.any_light(scene)
        light = scene["lights"][index]
        key = self.choice(["intensity", "direction", "position"])
        light[key] = light[key] / 2 if key == "intensity" else self.nudged(light[key])
        return "light", name

    def edit_delete_light(self, scene):
        index, name = self.any_light(scene)
        del scene["lights"][index]
        return "light", name

    def edit_image(self, scene):
        scene["image"] |= self.choice([{"exposure": 0.4}, {"background": self.color()}])
        return "image", None

    def edit_sky(self, scene):
        scene["skybox"] = self.skybox()
        return "sky", None

    def edit_time(self, scene):
        scene["time"] += 0.3
        return "time", None

    def edit_any_number(self, scene):
        """It follows the format as that grows, so it finds a key that goldens don't record."""
        paths = list(numbers_in(scene))
        section = self.choice(sorted({path[0] for path in paths}))
        path = self.choice([path for path in paths if path[0] == section])
        holders = list(itertools.accumulate(path[:-1], lambda holder, key: holder[key], initial=scene))
        holders[-1][path[-1]] *= 0.8
        things = [item for holder in holders for item, _ in placed(scene) if item is holder]
        if things:
            return "object or its material", name_of(things[-1], scene)
        return "any", next(KINDS[key] for key in reversed(path) if key in KINDS) if set(path) & set(KINDS) else section

    def edited(self, scene):
        for edit in itertools.cycle(self.sample(EDITS, len(EDITS))):
            changed = copy.deepcopy(scene)
            try:
                return changed, edit, *getattr(self, edit)(changed)
            except LookupError:
                pass


EDITS = [name for name in vars(Editor) if name.startswith("edit_")] + ["edit_any_number"] * 4


def is_named(cause, kind, name):
    if kind == "any":
        return cause["kind"] == name
    if kind == "object or its material":
        return is_named(cause, "object", name) or is_named(cause, "material of", name)
    if kind == "material of":
        return cause["kind"] == "material" and cause["objects"] == [name]
    return (cause["kind"], cause["name"]) == (kind, name)


class RandomEdits(Case):
    def run_suite(self, *flags):
        return json.loads(self.tessera("test", "s", "--golden", "g", "--json", *flags, expect=None).out)["scenes"]

    def test_the_edited_thing_is_named_first_and_no_other_has_moved(self):
        script = ROOT / "scripts/random_scenes.py"
        self.run_command(sys.executable, "-B", script, "s", "--count", str(COUNT), "--seed", SEED)
        edits = {}
        for file in sorted(self.folder.glob("s/*.json")):
            editor, scene = Editor(f"{SEED}/{file.stem}"), json.loads(file.read_text())
            for number, (item, _) in enumerate(placed(scene)):
                if editor.flag(0.4):
                    item.setdefault("name", f"thing {number}")
            self.write(file, scene)
            edits[file.stem] = editor.edited(scene)
        self.run_suite("--update")
        for name, (scene, *_) in edits.items():
            self.write(f"s/{name}.json", scene)

        tried, wrong = Counter(), []
        for result in self.run_suite():
            if result["status"] != "failed":  # The edit doesn't show, or leaves nothing to draw.
                continue
            _, edit, kind, name = edits[result["name"]]
            tried[edit] += 1
            story = f"{result['name']}, {edit} of {name}: {result['causes'][:3]}"
            if not (result["causes"] and is_named(result["causes"][0], kind, name)):
                wrong.append(story)
            displaced = {change["object"] for change in result["changes"] if change["change"] != "changed colour"}
            with self.subTest(story):
                self.assertLessEqual(displaced, {name} if kind.startswith("object") else set())
        total = sum(tried.values())
        print(f"named first in {total - len(wrong)} of {total} edits that show: {dict(tried)}", *wrong, sep="\n")
        self.assertGreaterEqual(total, COUNT // 2)
        self.assertLessEqual(len(wrong), total * 0.05)


if __name__ == "__main__":
    main()
