"""What a failure says of its cause, on a small level with shadows, glass and a see-through HUD."""

import json
import struct

from end_to_end import Case, main
from PIL import Image


def level():
    trees = [{"mesh": "cone", "position": [x, 0.5, -3], "casts_shadow": False} for x in (-40, -2.5, -1, 2.5)]
    sun = {"name": "sun", "type": "directional", "direction": [-1, -1, 0], "shadows": {"size": 256}}
    return {
        "image": {"width": 96, "height": 64, "samples": 4},
        "camera": {"position": [0, 3, 6]},
        "lights": [{"type": "ambient", "intensity": 0.2}, sun],
        "materials": {"wood": {"color": "#c84"}},
        "objects": [
            {"name": "floor", "mesh": "plane", "scale": 14},
            *trees,
            {"name": "crate", "mesh": "cube", "position": [-1, 0.5, 0], "material": "wood"},
            {"name": "glass", "mesh": "quad", "position": [-1, 1, 1.2], "scale": 2.4, "material": {"opacity": 0.3},
             "casts_shadow": False},
            {"name": "airship", "mesh": "sphere", "position": [9.5, 8, 1]},
        ],
        "sprites": [{"name": "hud", "rect": [0, 54, 96, 10], "opacity": 0.5}],
    }


class Causes(Case):
    def run_suite(self, *flags, expect):
        return self.tessera("test", "level.json", "--golden", "golden", *flags, expect=expect).out

    def start_with(self, scene):
        self.write("level.json", scene)
        self.run_suite("--update", expect=0)

    def findings(self, *edits):
        lines = self.run_suite(*(f"--set={edit}" for edit in edits), expect=1).splitlines()
        return [line.strip() for line in lines if line.startswith(" ")]

    def check(self, edits, *patterns):
        lines = self.findings(*edits)
        self.assertEqual(len(lines), len(patterns), lines)
        for line, pattern in zip(lines, patterns):
            self.assertRegex(line, f"^{pattern}$")

    def test_the_cause_comes_first_and_then_its_effects(self):
        self.start_with(level())
        on_floor = r"it shows on floor \(\d+ px\)"
        self.check(["/camera/position/0=1"], r"the camera changed: position \[0, 3, 6\] -> \[1, 3, 6\]")
        self.check(["/lights/sun/intensity=0.5"], 'light "sun" changed: intensity 1 -> 0.5', on_floor + "(?!.*hud).*")
        self.check(["/objects/airship/position/2=0"], r"airship: moved, \d+ px", on_floor)
        self.check(["/materials/wood/color=#48c"], 'material "wood" of crate changed: color #cc8844 -> #4488cc',
                   r"crate: changed colour, \d+ px")
        self.check(["/objects/glass/mesh=sphere"], r"glass: changed shape, \d+ px",
                   "glass changed: mesh has other contents", on_floor)  # The shadow map is fitted anew.
        self.check(["/image/exposure=2"], "the image changed: exposure 1 -> 2")
        self.check(['/screens=[{"blocks_draw": true, "sprites": [{"name": "menu", "rect": [0, 0, 9, 9]}]}]'],
                   'screen "/screens/0" appeared', r"menu: appeared, 81 px")

        (result,) = json.loads(self.run_suite("--json", "--set=/lights/0/color=#f00", expect=1))["scenes"]
        keys = [{"key": "color", "was": "#ffffff", "is": "#ff0000"}]
        self.assertEqual(result["causes"],
                         [{"kind": "light", "name": "/lights/0", "change": "changed", "keys": keys, "objects": []}])
        self.assertEqual((result["changes"], result["effects"][0]["object"]), ([], "floor"))

    def test_deleting_an_unseen_tree_blames_no_other(self):
        scene = level()
        self.start_with(scene)
        del scene["objects"][1]
        self.write("level.json", scene)
        self.run_suite(expect=0)
        self.check(["/sprites/hud/opacity=1"], r"hud: changed colour, 960 px", "hud changed: opacity 0.5 -> 1")
        del scene["objects"][1]
        self.write("level.json", scene)
        self.check([], r"Actor2: gone, \d+ px")

    def test_what_follows_the_time_or_a_parent_is_an_effect(self):
        scene = level() | {"time": 0}
        scene["objects"][5] |= {"casts_shadow": False, "animate": {"position": [[0, [1, 0.5, 0]], [1, [2, 0.5, 0]]]}}
        scene["objects"].append({"name": "pole", "position": [2, 2, 2]})
        scene["lights"].append({"type": "point", "parent": "pole"})
        self.start_with(scene)
        self.check(["/time=1"], "the time changed: 0 -> 1", r"it shows on crate \(\d+ px\).*")
        self.check(["/time=1", "/sprites/hud/rect/1=0"], "the time changed: 0 -> 1", r"hud: moved, \d+ px",
                   "it shows.*")
        self.check(["/objects/pole/position/0=1"], r"pole: moved, \d+ px", "it shows on floor.*")

    def test_a_label_follows_its_object_and_the_camera(self):
        scene = level()
        scene["objects"][5]["casts_shadow"] = False
        scene["sprites"].append({"name": "tag", "text": "A", "attach": "crate"})
        self.start_with(scene)
        self.check(["/objects/crate/position/0=-1.5"], r"crate: moved, \d+ px")
        self.check(["/objects/crate/visible=false"], r"crate: gone, \d+ px")
        self.check(["/camera/position/2=-1", "/camera/target=[0, 0, -3]"], "the camera changed.*")
        self.check(["/sprites/tag/text=B"], r"tag: changed, \d+ px", 'tag changed: text "A" -> "B"')

    def test_shaders_portals_and_effects_are_named(self):
        scene = level() | {"ground": True, "skybox": {"preset": "studio", "lighting": "all"}}
        source = "uniform vec3 ink; void surface(Fragment f, inout Surface s) { s.color = ink; }"
        scene["materials"]["wood"] |= {"shader": {"source": source}, "parameters": {"ink": "#c84"}}
        scene["objects"].append({"name": "door", "mesh": "quad", "position": [2, 1, 1], "portal": {"mirror": True}})
        self.start_with(scene)
        for edit, words in [
            ("/materials/wood/parameters/ink=#48c", 'material "wood" of crate changed: parameters/ink #cc8844'),
            ("/materials/wood/shader/source=" + source.replace("= ink", "= ink.bgr"), 'material "wood" of crate'),
            ("/objects/door/portal/mirror=false", "door: changed"),
            ("/skybox/rotation=90", "the sky changed: rotation 0 -> 90"),
            ("/image/ambient_occlusion=true", "the image changed: ambient_occlusion"),
        ]:
            self.assertIn(words, self.findings(edit)[0])

    def test_other_casters_are_an_edit_of_the_light(self):
        scene = level()
        scene["lights"][1]["shadows"]["casters"] = ["name:crate"]
        self.start_with(scene)
        self.assertEqual(self.findings("/lights/sun/shadows/casters/0=name:airship")[0],
                         'light "sun" changed: shadows/casters ["name:crate"] -> ["name:airship"]')

    def test_a_new_texture_under_an_old_name_is_found(self):
        scene = level()
        scene["objects"][0]["material"] = {"texture": "tiles.png"}
        Image.new("RGB", (2, 2), "red").save(self.folder / "tiles.png")
        self.start_with(scene)
        Image.new("RGB", (2, 2), "blue").save(self.folder / "tiles.png")
        self.assertEqual(self.findings()[0], "the material of floor changed: texture has other contents")

    def test_a_golden_with_only_an_id_picture_still_names_objects(self):
        self.start_with(level())
        png = (self.folder / "golden/level.png").read_bytes()
        start = png.index(b"tsSC") - 4
        self.write("golden/level.png", png[:start] + png[start + 12 + struct.unpack_from(">I", png, start)[0]:])
        self.check(["/materials/wood/color=#48c"], r"glass: changed colour, \d+ px")


if __name__ == "__main__":
    main()
