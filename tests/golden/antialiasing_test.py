"""--ignore-antialiasing, against pictures that are drawn larger and averaged in linear light."""

import json
import sys

from end_to_end import ROOT, Case, main

sys.path += [str(ROOT / "bench"), str(ROOT / "scripts")]
from antialiasing import averaged  # noqa: E402

FLAG = "--ignore-antialiasing"
YARD = {
    "image": {"width": 120, "height": 90, "background": "#234"},
    "camera": {"position": [2, 2.5, 4.5]},
    "lights": [{"type": "ambient", "intensity": 0.2},
               {"type": "directional", "direction": [-1, -2, -1], "shadows": {"size": 512}}],
    "objects": [
        {"name": "floor", "mesh": "plane", "scale": 5, "material": {"color": "#999"}},
        {"name": "crate", "mesh": "cube", "position": [-1, 0.5, 0], "material": {"color": "#c84"}},
        {"name": "ring", "mesh": "torus", "position": [1, 0.6, 0], "rotation": [50, 0, 0],
         "material": {"color": "#4a6", "specular": "#fff"}},
        {"name": "pebble", "mesh": "sphere", "position": [0.4, 0.1, 1.6], "scale": 0.1, "material": {"color": "#c22"}},
    ],
}


class Antialiasing(Case):
    def draw(self, name, *flags, factor=1):
        self.write("yard.json", YARD)
        self.tessera("render", "yard.json", "-o", name, "--size", f"{120 * factor}x{90 * factor}", *flags)
        averaged(self.picture(name), factor).save(self.folder / name)

    def compare(self, *arguments, expect):
        return json.loads(self.tessera("compare", *arguments, "--json", expect=expect).out)

    def test_finer_sampling_matches_and_a_missing_pebble_does_not(self):
        self.draw("plain.png")
        self.draw("lacking.png", "--exclude", "name:pebble")
        lacking = self.compare("lacking.png", "plain.png", FLAG, expect=1)
        self.assertLess(lacking["different_pixels"], 20)
        for factor, flags in (1, ["--samples", "4"]), (2, []), (4, []):
            self.draw("fine.png", *flags, factor=factor)
            strict = self.compare("fine.png", "plain.png", expect=1)
            self.assertGreater(strict["different_pixels"], 200)
            loose = self.compare("fine.png", "plain.png", FLAG, expect=0)
            self.assertEqual((loose["antialiased_pixels"], loose["ssim"]), (strict["different_pixels"], 1))
            self.compare("plain.png", "fine.png", FLAG, expect=0)
            bounds = self.compare("fine.png", "lacking.png", FLAG, expect=1)["bounds"]
            self.assertLessEqual(max(abs(a - b) for a, b in zip(bounds, lacking["bounds"])), 2)

    def test_a_tint_a_shift_and_a_speck_still_count(self):
        self.draw("plain.png")
        self.draw("tinted.png", "--set=/objects/crate/material/color=#c88844")
        picture = self.picture("plain.png")
        picture.transform(picture.size, 0, (1, 0, 1, 0, 1, 0), fillcolor="#234").save(self.folder / "shifted.png")
        picture.putpixel((3, 3), (0x22, 0x33, 0x66, 255))
        picture.save(self.folder / "speck.png")
        for name in "tinted.png", "shifted.png", "speck.png":
            self.compare(name, "plain.png", FLAG, expect=1)

    def test_a_transparent_background_and_a_scene_of_a_suite(self):
        self.draw("plain.png", "--background", "transparent")
        self.draw("golden/yard.png", "--background", "transparent", factor=3)
        command = "test", "yard.json", "--golden", "golden", "--background", "transparent"
        self.assertRegex(self.tessera(*command, FLAG).out, r"antialiasing explains \d+ pixels.*\[ignore antialiasing\]")
        self.tessera(*command, "--set=/test/ignore_antialiasing=true")
        self.tessera(*command, "--set=/test/ignore_antialiasing=false", FLAG, expect=1)


if __name__ == "__main__":
    main()
