"""Holds `tessera compare` against scikit-image, and against PNGs of every colour type and depth."""

import json
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

TESSERA = str(Path(sys.argv[1]).resolve())
Pixels = NDArray[Any]


def write_png(path: Path, pixels: Pixels) -> None:
    """Writes one to four channels of 8 or 16 bits. PIL can't write 16-bit colour."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, channels = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize, (0, 4, 2, 6)[channels - 1], 0, 0, 0)
    rows = b"".join(b"\0" + row.astype(pixels.dtype.newbyteorder(">")).tobytes() for row in pixels)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows))
                     + chunk(b"IEND", b""))


class CompareTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.random = np.random.default_rng(1)

    def compare(self, code: int, *arguments: str, stdin: bytes = b"") -> str:
        run = subprocess.run([TESSERA, "compare", *arguments], cwd=self.folder, input=stdin, capture_output=True)
        self.assertEqual(run.returncode, code, run)
        return (run.stderr if code == 2 else run.stdout).decode()

    def measure(self, code: int, actual: Pixels, expected: Pixels, *flags: str) -> Any:
        write_png(self.folder / "a.png", actual)
        write_png(self.folder / "e.png", expected)
        return json.loads(self.compare(code, "a.png", "e.png", "--json", *flags))

    def noise(self, *shape: int, dtype: Any = np.uint8) -> Pixels:
        pixels: Pixels = self.random.integers(1, np.iinfo(dtype).max, shape, dtype=dtype, endpoint=True)
        return pixels

    def test_measures_agree_with_scikit_image(self) -> None:
        for dtype, full in ((np.uint8, 255), (np.uint16, 65535)):
            for channels in (1, 3, 4):
                wave = np.sin(np.arange(150)[:, None, None] / 9 + np.arange(83)[:, None] / 5 + np.arange(channels))
                smooth = (full * (0.5 + 0.45 * wave)).astype(dtype)
                patched = smooth.copy()
                patched[60:75, 2:30] //= 2
                patched[-1, -1] = full
                grainy = np.clip(smooth + self.random.normal(0, full / 40, smooth.shape), 1, full).astype(dtype)
                pairs = {"patched": patched, "grainy": grainy, "shifted": np.roll(smooth, 2, 1),
                         "inverted": full - smooth, "unrelated": self.noise(*smooth.shape, dtype=dtype)}
                for name, actual in pairs.items():
                    with self.subTest(name, dtype=dtype, channels=channels):
                        self.check_measures(actual, smooth, full)

    def check_measures(self, actual: Pixels, expected: Pixels, full: int) -> None:
        result = self.measure(1, actual, expected)
        self.assertAlmostEqual(result["psnr"], peak_signal_noise_ratio(expected, actual, data_range=full), places=9)
        ssim = structural_similarity(expected, actual, data_range=full, channel_axis=2)
        self.assertAlmostEqual(result["ssim"], ssim, places=6)
        gaps = np.abs(actual.astype(int) - expected).max(axis=2)
        rows, columns = np.nonzero(gaps)
        self.assertEqual(result["different_pixels"], len(rows))
        self.assertAlmostEqual(result["max_difference"], gaps.max() * 255 / full)
        self.assertEqual(result["bounds"], [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1])

    def test_every_kind_of_png_equals_its_rgba_form(self) -> None:
        source = Image.fromarray(self.noise(13, 21, 4))
        kinds: list[tuple[Image.Image, dict[str, Any]]] = [
            (source.convert(mode), {}) for mode in ("1", "L", "LA", "RGB", "RGBA")]
        for bits in (1, 2, 4, 8):
            palette = source.convert("RGB").quantize(2 ** bits)
            kinds += [(palette, {"bits": bits}), (palette, {"bits": bits, "transparency": b"\x00\x80"})]
        for opaque in (source.convert("L"), source.convert("RGB")):
            kinds.append((opaque, {"transparency": opaque.getpixel((3, 3))}))

        for image, options in kinds:
            with self.subTest(image.mode, **options):
                image.save(self.folder / "kind.png", **options)
                with Image.open(self.folder / "kind.png") as saved:
                    rgba = np.array(saved.convert("RGBA"))
                write_png(self.folder / "rgba.png", rgba)
                self.compare(0, "kind.png", "rgba.png")
                rgba[12, 20, 3] ^= 1
                write_png(self.folder / "rgba.png", rgba)
                self.assertIn("1 pixel differs", self.compare(1, "kind.png", "rgba.png"))

    def test_a_sixteen_bit_difference_is_not_lost(self) -> None:
        for channels in (1, 2, 3, 4):
            with self.subTest(channels=channels):
                narrow = self.noise(9, 11, channels)
                wide = narrow.astype(np.uint16) * 257
                self.assertIsNone(self.measure(0, wide, narrow)["psnr"])
                wide[4, 5, -1] -= 1
                result = self.measure(1, narrow, wide, "--diff", "diff.png")
                self.assertEqual(result["bounds"], [5, 4, 1, 1])
                self.measure(0, narrow, wide, "--tolerance", str(result["max_difference"]))

        grey = self.noise(9, 11, 1, dtype=np.uint16)
        Image.fromarray(grey[..., 0]).save(self.folder / "pil.png")
        for code in (0, 1):
            write_png(self.folder / "own.png", grey ^ np.uint16(code))
            self.compare(code, "pil.png", "own.png")

    def test_outputs_and_exit_codes(self) -> None:
        pixels = self.noise(8, 8, 3)
        self.measure(0, pixels, pixels, "--diff", "diff.png")
        self.assertFalse((self.folder / "diff.png").exists())
        self.assertIn("[exact]", self.compare(0, "-", "e.png", stdin=(self.folder / "a.png").read_bytes()))
        loose = self.compare(0, "a.png", "e.png", "--tolerance=2", "--max-pixels=1%")
        self.assertIn("[tolerance 2, max pixels 1%]", loose)

        self.assertFalse(self.measure(1, pixels[:5], pixels, "--diff", "new/diff.png")["match"])
        self.assertTrue((self.folder / "new/diff.png").exists())
        before = (self.folder / "e.png").read_bytes()
        self.compare(2, "a.png", "e.png", "--diff", "./e.png")
        self.assertEqual((self.folder / "e.png").read_bytes(), before)

        (self.folder / "cut.png").write_bytes(before[:100])
        self.assertIn("cut.png", self.compare(2, "cut.png", "cut.png"))
        self.assertIn("none.png", self.compare(2, "a.png", "none.png"))
        self.compare(2, "a.png", "new")
        for flag in ("--tolerance=-1", "--max-pixels=101%", "--max-pixels=1.5", "--min-ssim=2", "--ignore=1,2,3"):
            self.compare(2, "a.png", "a.png", flag)

    def test_pictures_of_two_sizes_differ_where_they_overlap_too(self) -> None:
        expected = self.noise(6, 9, 3)
        actual = np.vstack([expected, expected])[:, :7].copy()
        actual[2, 3, 0] ^= 0x80
        self.measure(1, actual, expected, "--diff", "diff.png")
        marked = np.ones((12, 9), bool)
        marked[:6, :7] = marked[6:, 7:] = False
        marked[2, 3] = True
        with Image.open(self.folder / "diff.png") as diff:
            self.assertEqual((np.array(diff) == (230, 0, 60, 255)).all(axis=2).tolist(), marked.tolist())

    def test_folders(self) -> None:
        pixels = self.noise(8, 8, 3)
        for side in "ae":
            (self.folder / side).mkdir()
            (self.folder / side / "notes.txt").write_text(side)
        self.assertIn("no images", self.compare(2, "a", "e"))
        for name in ("a/same.png", "e/same.png", "a/sub/b.png", "e/sub/b.png"):
            write_png(self.folder / name, pixels)
        self.assertIn("2 of 2 images", self.compare(0, "a", "e"))

        for name in ("a/extra.png", "e/lost.png", "a/sub/b.png"):
            write_png(self.folder / name, pixels[::-1])
        result = json.loads(self.compare(1, "a", "e", "--json", "--diff", "diffs"))
        statuses = {"extra.png": "unexpected", "lost.png": "missing", "same.png": "same", "sub/b.png": "different"}
        self.assertEqual({image["name"]: image["status"] for image in result["images"]}, statuses)
        self.assertEqual(list((self.folder / "diffs").rglob("*.png")), [self.folder / "diffs/sub/b.png"])
        self.compare(2, "a", "e", "--diff", "e/diffs")

        self.assertEqual(json.loads(self.compare(1, "a", "e", "--json", "--report", "report")), result)
        pictures = {str(path.relative_to(self.folder / "report/pictures")) for path in self.folder.glob("r*/**/*.png")}
        lone = {"extra.png.actual.png", "lost.png.expected.png"}
        self.assertEqual(pictures, lone | {f"sub/b.png.{kind}.png" for kind in ("actual", "expected", "diff")})
        self.assertIn("it is only in the expected folder", (self.folder / "report/index.html").read_text())
        self.compare(2, "a", "e", "--report", "a/report")
        self.compare(2, "report/pictures/sub/b.png.actual.png", "e/same.png", "--report", "report")
        (self.folder / "e/same.png").write_text("no image")
        self.assertIn("same.png", self.compare(2, "a", "e"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
