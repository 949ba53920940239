"""Shots, and what else a scene's `test` can say."""

import json

from end_to_end import Case, halves, main

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def pick(x, y, name):
    return {"pixel": [x, y], "object": name}


def level():
    scene = halves(cameras={"east": {"position": [0.5, 0, 5], "target": [0.5, 0, 0], "height": 0.5}})
    scene["objects"][0]["material"]["animate"] = {"color": [[0, "#f00"], [1, "#00f"]]}
    scene["test"] = {
        "picks": [pick(1, 1, "left")],
        "shots": [
            {"name": "plain"},
            {"name": "green", "set": {"/objects/left/material/color": "#0f0"}, "tolerance": 2},
            {"name": "t1.5", "time": 1.5},
            {"name": "east", "camera": "east", "picks": [pick(1, 1, "right")]},
            {"name": "west", "camera": {"position": [-1, 0, 5], "target": [-1, 0, 0]}, "picks": []},
        ],
    }
    return scene


class Shots(Case):
    def run_suite(self, *flags, expect=0):
        run = self.tessera("test", "scenes", "--golden", "golden", *flags, expect=expect)
        return run.out + run.err

    def names(self, *flags):
        return [scene["name"] for scene in json.loads(self.run_suite("--json", *flags))["scenes"]]

    def start_with(self, scene):
        self.write("scenes/level.json", scene)
        self.run_suite("--update")

    def test_each_shot_has_a_golden_of_its_own(self):
        self.start_with(level())
        corners = {name: self.picture(f"golden/{name}").getpixel((1, 1)) for name in self.files("golden")}
        self.assertEqual(corners, {"level.plain.png": RED, "level.green.png": GREEN, "level.t1.5.png": BLUE,
                                   "level.east.png": BLUE, "level.west.png": (0, 0, 0, 255)})
        self.assertIn("level.green [tolerance 2]\npassed    level.t1.5\n", self.run_suite())
        self.tessera("render", "scenes/level.json", "--shot", "west", "-o", "west.png")
        self.tessera("compare", "west.png", "golden/level.west.png")
        self.refused("render", "scenes/level.json", "--shot", "wets", saying='did you mean "west"?')

        self.assertEqual(len(self.names("--filter", "level")), 5)
        self.assertEqual(self.names("--filter", "*.e*"), ["level.east"])
        self.assertEqual(self.names("--shot", "east"), ["level.east"])
        self.assertEqual(self.names("--shard", "1/3"), ["level.green", "level.west"])

    def test_shots_are_approved_one_by_one(self):
        self.start_with(level())
        change = "--set=/objects/right/material/color=#fff"
        self.assertIn("4 failed, 1 passed", self.run_suite(change, "--report", "report", expect=1))
        self.assertIn("1 golden written", self.run_suite("--approve", "report", "--filter", "level.t1.5"))
        self.assertIn("passed    level.t1.5", self.run_suite(change, expect=1))

    def test_pruning_keeps_the_shots_that_a_scene_may_have(self):
        self.start_with(halves())
        scene = level()
        self.start_with(scene)
        self.write("scenes/other.json", halves())
        del scene["test"]["shots"][2]
        self.write("scenes/level.json", "{")
        self.assertNotIn("pruned", self.run_suite("--prune", "--update", expect=2))
        self.write("scenes/level.json", scene)
        before = set(self.files("golden"))
        self.tessera("test", "scenes/other.json", "--golden", "golden", "--prune", "--set=/test={}")
        self.assertEqual(before - set(self.files("golden")), {"level.png", "level.t1.5.png"})

    def test_a_bad_shot_is_named_and_stops_no_other(self):
        for shot, message, totals in [
            ({"name": "x", "camera": "eest"}, '/test/shots/5/camera: unknown camera "eest"; did you', "5 missing"),
            ({"name": "x", "set": {"/objects/lift/scale": 2}}, 'of shot "x"', "5 missing"),
            ({"name": "x", "set": {"/camera/fov": 999}}, 'of shot "x"', "5 missing"),
            ({"name": "x", "set": {"camera": 1}}, "starts with a slash", "1 broken\n"),
            ({"name": "../x"}, "may not hold a slash", "1 broken\n"),
            ({"name": "Plain"}, "share a golden", "1 broken\n"),
        ]:
            scene = level()
            scene["test"]["shots"].append(shot)
            self.write("scenes/level.json", scene)
            output = self.run_suite(expect=2)
            self.assertIn(message, output)
            self.assertIn(totals, output)
        self.write("scenes/level.json", level())
        self.write("scenes/level.east.json", halves())
        self.assertIn('share the golden "level.east.png" with the shot "east"', self.run_suite(expect=2))

    def test_picks_follow_the_size_if_asked(self):
        picks = [pick(7, 4, "left"), pick(8, 4, "right"), pick(1, 0, "icon"), pick(14, 7, "score")]
        score = {"name": "score", "rect": [-2, -1, 1, 1], "anchor": "bottom_right"}
        icon = {"name": "icon", "rect": [0, 0, 2, 1]}
        self.write("scenes/level.json", halves(sprites=[icon, score], test={"picks": picks}))
        for size in "64x32", "8x4", "64x8":
            self.run_suite("--update", "--size", size, "--set=/test/scale_picks=true")
        self.assertIn('pick at 8,4: expected "right"', self.run_suite("--size", "64x32", expect=1))

    def test_updating_says_what_it_wrote_though_a_pick_fails(self):
        self.start_with(halves())
        self.write("scenes/level.json", halves(test={"picks": [pick(1, 1, "lfet")]}))
        output = self.run_suite("--update", "--set=/objects/left/material/color=#0f0", expect=1)
        self.assertIn("level.png was written", output)
        self.assertIn('the scene has no object named "lfet"; did you mean "left"?', output)
        self.assertEqual(self.picture("golden/level.png").getpixel((1, 1)), GREEN)


if __name__ == "__main__":
    main()
