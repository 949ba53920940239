"""tessera render, with time advancing: frames, films and streams."""

import json
import subprocess

from end_to_end import ROOT, Case, halves, main, quad
from PIL import Image, ImageChops, ImageSequence, ImageStat

SLIDE = {"position": [[0, [-0.5, 0, 0]], [1, [0.5, 0, 0]]]}
SLIDER = halves(objects=[quad("slider", "#f00", animate=SLIDE)])
SLIDER["image"]["background"] = "transparent"
# It has no camera, and its cube goes far out and comes back.
TRAVELLER = {
    "image": {"width": 96, "height": 64, "background": "transparent"},
    "objects": [
        {"name": "post", "mesh": "cube"},
        {"mesh": "cube", "animate": {"position": [[0, [0, 2, 0]], [0.5, [6, 1, 1]], [1, [0, 3, 0]]]}},
    ],
}


class Frames(Case):
    def setUp(self):
        super().setUp()
        self.write("a.json", SLIDER)

    def still(self, *flags):
        return self.tessera("render", "a.json", *flags, "-o", "-").stdout

    def test_a_frame_and_its_buffers_are_those_of_its_time(self):
        flags = "--frames", "3", "--fps", "4", "--time", "0.25", "--depth", "d{frame}.npy"
        lines = self.json_lines("render", "a.json", *flags)
        self.assertEqual([(line["frame"], line["time"]) for line in lines], [(0, 0.25), (1, 0.5), (2, 0.75)])
        files = self.files()
        for frame, line in enumerate(lines):
            self.assertEqual(files[f"a-000{frame}.png"], self.still("--time", str(line["time"]), "--depth", "d.npy"))
            self.assertEqual(files[f"d000{frame}.npy"], self.files()["d.npy"])
            self.assertEqual(self.picture(f"a-000{frame}.png").getbbox(), (2 + 2 * frame, 0, 10 + 2 * frame, 8))

    def test_a_stream_is_the_frames_in_order(self):
        stills = [self.still("--time", str(frame / 8)) for frame in range(8)]
        self.assertEqual(self.still("--frames", "8", "--fps", "8", "--threads", "4"), b"".join(stills))
        self.assertEqual(self.still("--frames", "8", "--fps", "16/2", "--shard", "1/3"), b"".join(stills[1::3]))

    def test_a_turntable_advances_only_with_a_time_or_a_rate(self):
        for flags, times in ([], [None, None]), (["--fps", "2"], [0, 0.5]), (["--time", "1"], [1, 1 + 1 / 30]):
            lines = self.json_lines("render", "a.json", "--turntable", "2", *flags)
            self.assertEqual([line.get("time") for line in lines], times)

    def test_a_turntable_circles_a_camera_that_moves(self):
        camera = {"animate": {"position": [[0, [0, 0, 3]], [1, [0, 0, 6]]]}}
        self.write("a.json", halves(camera=camera, objects=[{"mesh": "cone", "position": [1, 0, 0]}]))
        behind = self.still("--set", '/camera={"position": [0, 0, -6]}')
        self.assertEqual(self.still("--turntable", "2", "--fps", "1", "--shard", "1/2"), behind)

    def test_a_framing_camera_keeps_one_pose_that_shows_every_frame(self):
        self.write("a.json", TRAVELLER)
        for flags in ["--frames", "5"], ["--frames", "5", "--turntable", "4"]:
            self.tessera("render", "a.json", *flags, "--fps", "4", "-o", "{frame}.png", "--ids", "i{frame}.png")
            boxes = [self.picture(f"000{frame}.png").getbbox() for frame in range(5)]
            margins = [min(left, top, 96 - right, 64 - bottom) for left, top, right, bottom in boxes]
            self.assertIn(min(margins), range(2, 7))
            posts = [json.loads(self.files()[f"i000{frame}.png.json"])[0] for frame in (0, 4)]
            self.assertEqual(posts[0], posts[1])
            alone = self.still(*flags, "--fps", "4", "--shard", "3/5")
            self.assertEqual(alone, self.files()["0003.png"])

    def test_a_bare_model_s_clips(self):
        model = ROOT / "scenes/_assets/octopus.glb"
        clips = self.json_lines("info", model)[0]["objects"][0]["clips"]
        self.assertEqual(clips, [{"name": "swim", "duration": 1.5}, {"name": "wave", "duration": 1.5}])
        choices = [], ["--clip", "0"], ["--clip", "wave"], ["--clip", "1"], ["--clip", "null"]
        draw = "render", model, "--size", "24x24", "-o", "-"
        pictures = [self.tessera(*draw, "--time", "0.4", *flags).stdout for flags in choices]
        self.assertEqual([pictures.index(picture) for picture in pictures], [0, 0, 2, 2, 4])
        self.assertEqual(pictures[4], self.tessera(*draw).stdout)
        self.assertIn("--clip plays nothing without a time", self.tessera(*draw, "--clip", "wave", "--strict").err)
        for flags in ["--time", "0"], ["--frames", "1"], ["--turntable", "1", "--fps", "9"]:
            self.tessera(*draw, "--clip", "wave", "--strict=all", *flags)
        self.refused(*draw, "--clip", "1.5", saying='no clip "1.5"; it has "swim" and "wave"')
        self.refused("render", "a.json", "--clip", "0", saying="--clip is for a bare model")

    def test_refusals(self):
        self.refused("render", "a.json", "--fps", "24", saying="--fps needs")
        for rate in "0", "1/0", "0/0", "fast", "1e9":
            self.refused("render", "a.json", "--frames", "2", "--fps", rate, saying="30000/1001")
        two = "render", "a.json", "--frames", "2"
        self.refused(*two, "-o", "a.png", saying=".apng or .webp")
        self.refused(*two, "-o", "a.apng", "--depth", "d.npy", saying="put {frame} in the name\n")
        self.refused(*two, "-o", "a.apng", "--shard", "0/2", saying="cannot split a film")
        self.refused(*two, "-o", "a.apng", "--quality", "50", saying="lossless")
        self.write("b.json", SLIDER)
        self.refused(*two, "b.json", "-o", "a.webp", saying="put {name}")
        with open("/dev/full", "wb") as full:
            self.refused(*two, "-o", "-", saying="standard output", stdout=full, stderr=subprocess.PIPE)


class Framing(Case):
    """Each film is held against a plain one, in which a cube slides across a whole picture of 24 x 48."""

    NARROW = {"width": 24, "height": 48, "background": "#000"}
    WIDE = {**NARROW, "width": 96}
    CAMERA = {"view": [0, 10]}
    STILL = {"name": "box", "mesh": "cube", "scale": [2, 1, 1], "material": {"type": "unlit"}}
    MOVING = {**STILL, "animate": {"position": [[0, [0, 0, 0]], [1, [4, 0, 0]]]}}
    FILM = "--frames", "3", "--fps", "2"
    FEED = {"camera": "guard", "width": 24, "height": 48, "filter": "nearest"}

    def frames(self, flags=FILM, **keys):
        """The left 24 columns of each picture, of which the last must show something."""
        self.write("a.json", {"image": self.NARROW, "camera": self.CAMERA, "objects": [self.MOVING], **keys})
        name = "{camera}.png" if "--views" in flags else "{frame}.png"
        lines = self.json_lines("render", "a.json", *flags, "-o", name)
        pictures = [self.picture(line["outputs"][0]).convert("L").crop((0, 0, 24, 48)) for line in lines]
        self.assertIsNotNone(pictures[-1].getbbox())
        return [picture.tobytes() for picture in pictures]

    def test_a_camera_is_framed_for_its_viewport(self):
        screen = {"viewport": [0, 0, 24, 48], "show_scene": True, "blocks_draw": True}
        for flags in self.FILM, ["--turntable", "3"], ["--turntable", "3", "--fps", "2"], ["--views", "front,right"]:
            self.assertEqual(self.frames(flags, image=self.WIDE, screens=[screen]), self.frames(flags), flags)
        self.assertEqual(self.frames(image=self.WIDE, screens=[{**screen, "camera": self.CAMERA}]), self.frames())

    def test_what_a_vertex_shader_moves_is_framed_once(self):
        shader = {"source": "void vertex(inout Vertex v) { v.position.x += 2.0 * v.time; }"}
        self.assertEqual(self.frames(objects=[{**self.STILL, "override": {"shader": shader}}]), self.frames())

    def test_a_texture_s_camera_keeps_one_pose(self):
        monitor = {"rect": [0, 0, 24, 48], "texture": self.FEED}
        late = {**monitor, "animate": {"visible": [[0, False], [0.5, True]]}}
        keys = {"image": self.WIDE, "cameras": {"guard": self.CAMERA}}
        self.assertEqual(self.frames(**keys, sprites=[monitor]), self.frames())
        self.assertEqual(self.frames(**keys, sprites=[late])[1:], self.frames()[1:])

    def test_a_subject_may_be_hidden_at_first(self):
        late = {**self.MOVING, "animate": {**self.MOVING["animate"], "visible": [[0, False], [0.5, True]]}}
        objects = [late, {"mesh": "cube", "position": [99, 0, 0]}]
        circling = {"animate": {"view": [[0, [0, 10]], [1, [40, 10]]]}}
        for camera in self.CAMERA, circling:
            for flags in self.FILM, [*self.FILM, "--turntable", "36"]:
                chosen = self.frames(flags, camera={**camera, "frame": ["name:box"]}, objects=objects)
                self.assertEqual(chosen, self.frames(flags, camera=camera, objects=[late]))

    def test_an_error_names_the_camera_that_has_it(self):
        lost = {"frame": ["name:nobody"]}
        monitor = {"sprites": [{"rect": [0, 0, 8, 8], "texture": self.FEED}]}
        huge = {"sprites": [{"rect": [0, 0, 8, 8], "texture": {**self.FEED, "width": 5000}}], "cameras": {"guard": {}}}
        fine = {**self.NARROW, "supersample": 4}
        for keys, message in (
            ({"camera": lost}, " /camera/frame: no object"),
            ({"screens": [{"camera": lost, "show_scene": True}]}, " /screens/0/camera/frame: no object"),
            ({**monitor, "cameras": {"guard": lost}}, " /cameras/guard/frame: no object"),
            ({**monitor, "cameras": {"guard": {"model_camera": "top"}}}, " /cameras/guard/model_camera: no model"),
            ({**huge, "image": fine}, " /cameras/guard: for its camera texture of 5000x48"),
        ):
            self.write("a.json", {"image": self.NARROW, "objects": [self.MOVING], **keys})
            self.refused("render", "a.json", saying=message)
            self.refused("render", "a.json", *self.FILM, saying=message)


class Films(Case):
    def frames(self, name):
        with Image.open(self.folder / name) as film:
            self.assertEqual(film.info["loop"], 0)
            return [(frame.convert("RGBA"), frame.info["duration"]) for frame in ImageSequence.Iterator(film)]

    def test_a_film_holds_every_frame_exactly(self):
        # It fills the picture at first, then has clear parts, and at the end stands still.
        self.write("a.json", {**SLIDER, "objects": [quad("a", "#f80", animate={"scale": [[0, 3], [0.1, 0.5]]})]})
        flags = "render", "a.json", "--frames", "6", "--threads", "3"
        self.tessera(*flags, "-o", "{frame}.png")
        for name, lengths in ("a.apng", [33.333] * 6), ("a.WEBP", [33, 34, 33] * 2):
            self.tessera(*flags, "-o", name)
            frames = self.frames(name)
            self.assertEqual([round(length, 3) for _, length in frames], lengths)
            for number, (frame, _) in enumerate(frames):
                self.assertEqual(frame.tobytes(), self.picture(f"000{number}.png").tobytes())

    def test_lossy_films_and_stills(self):
        self.write("a.json", TRAVELLER)
        flags = "render", "a.json", "--turntable", "2"
        for output in ["{frame}.png"], ["{frame}.webp"], ["a.webp", "--quality", "90"]:
            self.tessera(*flags, "-o", *output)
        for number, (frame, _) in enumerate(self.frames("a.webp")):
            exact = self.picture(f"000{number}.png")
            self.assertEqual(self.picture(f"000{number}.webp").tobytes(), exact.tobytes())
            self.assertEqual(frame.getchannel("A").tobytes(), exact.getchannel("A").tobytes())
            self.assertLess(max(ImageStat.Stat(ImageChops.difference(frame, exact), exact.getchannel("A")).mean), 4)

    def test_a_ratio_is_kept(self):
        self.write("a.json", SLIDER)
        self.tessera("render", "a.json", "--frames", "2", "--fps", "30000/1001", "-o", "a.apng")
        self.assertAlmostEqual(self.frames("a.apng")[1][1], 1001 / 30, places=9)

    def test_shards_and_skipping_take_whole_films(self):
        for name in "abc":
            self.write(f"in/{name}.json", SLIDER)
        flags = "render", "in", "--frames", "2", "-o", "out/{name}.webp", "--depth", "d/{name}{frame}.npy"
        self.tessera(*flags, "--shard", "0/2")
        before = self.files("out")
        self.assertEqual(list(before), ["a.webp", "c.webp"])
        self.write("out/c.webp", before["c.webp"][:-2])
        statuses = [line["status"] for line in self.json_lines(*flags, "--skip-existing")]
        self.assertEqual(statuses, ["skipped"] * 2 + ["ok"] * 4)
        self.assertEqual(set(self.files("out").values()), {before["a.webp"]})

    def test_a_film_that_lacks_a_frame_is_not_written(self):
        self.write("bad.json", halves(camera={"animate": {"position": [[0, [0, 0, 1]], [2, [0, 0, -1]]]}}))
        self.write("good.json", SLIDER)
        self.write("bad.apng", "as it was")
        flags = "--frames", "3", "--fps", "1", "-o", "{name}.apng", "-q"
        self.assertIn("at time 1", self.tessera("render", "bad.json", "good.json", *flags, expect=2).err)
        self.assertEqual(list(self.files()), ["bad.apng", "bad.json", "good.apng", "good.json"])
        self.assertEqual(self.files()["bad.apng"], b"as it was")
        self.assertEqual(len(self.frames("good.apng")), 3)


if __name__ == "__main__":
    main()
