"""Pillow is the second opinion on image files: those that it writes, and rarer kinds that are put together here."""

import io
import random
import struct
import zlib

from PIL import Image

from end_to_end import Case, main

WIDTH, HEIGHT = 21, 13
NOISE = Image.frombytes("RGBA", (WIDTH, HEIGHT), random.Random(1).randbytes(4 * WIDTH * HEIGHT))
PALETTE = random.Random(2).randbytes(4 * 256)


def saved(mode, kind, **options):
    file = io.BytesIO()
    (NOISE if "A" in mode else NOISE.convert("RGB")).convert(mode).save(file, kind, **options)
    return file.getvalue()


def bmp(header, palette, pixels):
    start = 14 + 4 + len(header) + len(palette)
    return b"BM" + struct.pack("<IIII", start + len(pixels), 0, start, 4 + len(header)) + header + palette + pixels


def bmp_header(width, height, bits, compression=0, colors=0):
    return struct.pack("<iiHHI12xI4x", width, height, 1, bits, compression, colors)


def tga(kind, bits, first, count, rest):
    return struct.pack("<BBBHHB4xHHBB", 0, 1, kind, first, count, 24, 2, 2, bits, 32) + PALETTE[:3 * count] + rest


def tiff(order, fields, blocks, offsets_tag):
    """Every field is a list of 32-bit numbers. The tag for the blocks' lengths follows from that for their offsets."""
    starts = [8 + sum(map(len, blocks[:i])) for i in range(len(blocks))]
    fields = {**fields, offsets_tag: starts, {273: 279, 324: 325}[offsets_tag]: list(map(len, blocks))}
    body, entries = b"".join(blocks), b""
    for tag, values in sorted(fields.items()):
        entries += struct.pack(order + "HHII", tag, 4, len(values), values[0] if len(values) == 1 else 8 + len(body))
        body += struct.pack(f"{order}{len(values)}I", *values)
    head = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body))
    return head + body + struct.pack(order + "H", len(fields)) + entries + bytes(4)


def dds(name, block_bytes, extension=b""):
    header = struct.pack("<4sIIII56xII4s20xI16x", b"DDS ", 124, 0x1007, HEIGHT, WIDTH, 32, 4, name, 0x1000)
    return header + extension + random.Random(3).randbytes(block_bytes * 6 * 4)


def psd(mode, channels, palette=b""):
    header = struct.pack(">4sH6xHIIHHI", b"8BPS", 1, channels, HEIGHT, WIDTH, 8, mode, len(palette))
    return header + palette + bytes(10) + NOISE.tobytes()[:channels * WIDTH * HEIGHT]


def without_segments(jpeg, marker):
    while (at := jpeg.find(marker)) >= 0:
        jpeg = jpeg[:at] + jpeg[at + 2 + int.from_bytes(jpeg[at + 2:at + 4], "big"):]
    return jpeg


class Images(Case):
    def same(self, file, twin=None, tolerance=0):
        """`twin` is another file of the same picture. Without one, it is what Pillow makes of `file`."""
        self.write("file", file)
        if twin:
            self.write("twin", twin)
        else:
            Image.open(io.BytesIO(file)).convert("RGBA").save(self.folder / "twin", "PNG")
        self.tessera("compare", "file", "twin", "--tolerance", str(tolerance))

    def test_what_pillow_writes(self):
        modes = {"BMP": "1 L P RGB", "TGA": "1 L LA P RGB RGBA", "PPM": "1 L RGB", "GIF": "1 L P", "DDS": "RGB RGBA",
                 "DIB": "1 L P RGB"}
        for kind, mode in ((kind, mode) for kind in modes for mode in modes[kind].split()):
            with self.subTest(kind=kind, mode=mode):
                self.same(saved(mode, kind))

    def test_tiff_in_every_mode_and_compression(self):
        for mode in "1", "L", "LA", "P", "RGB", "RGBA", "CMYK":
            for compression in "raw", "tiff_lzw", "tiff_adobe_deflate", "packbits":
                with self.subTest(mode=mode, compression=compression):
                    self.same(saved(mode, "TIFF", compression=compression, strip_size=300))
        self.same(saved("RGB", "TIFF", compression="tiff_lzw", tiffinfo={317: 2}))

    def test_tiff_whose_lzw_table_fills(self):
        file = io.BytesIO()
        noise = Image.frombytes("L", (150, 150), random.Random(4).randbytes(150 * 150))
        noise.point(lambda level: level // 32).save(file, "TIFF", compression="tiff_lzw")
        self.same(file.getvalue())

    def test_tiff_in_tiles_and_planes_and_turned(self):
        rgb = NOISE.convert("RGB")
        fields = {256: [WIDTH], 257: [HEIGHT], 258: [8] * 3, 262: [2], 277: [3]}
        tiles = [zlib.compress(rgb.crop((x, 0, x + 16, 16)).tobytes()) for x in (0, 16)]
        self.same(tiff(">", fields | {259: [8], 322: [16], 323: [16]}, tiles, 324), saved("RGB", "PNG"))
        self.same(tiff("<", fields | {284: [2]}, [plane.tobytes() for plane in rgb.split()], 273), saved("RGB", "PNG"))
        self.same(tiff("<", fields | {274: [3]}, [rgb.rotate(180).tobytes()], 273), saved("RGB", "PNG"))

    def test_tiff_keeps_sixteen_bits(self):
        for order in "<>":
            file = tiff(order, {256: [2], 257: [1], 258: [16], 262: [1]}, [struct.pack(order + "HH", 0x1234, 7)], 273)
            self.same(file, b"P2 2 1 65535 4660 7\n")

    def test_grey_tiff_of_floats_and_wide_integers(self):
        grey = NOISE.convert("L")
        fractions = grey.convert("F").point(lambda level: level / 255)
        for picture, predictors in (fractions, (1, 2, 3)), (grey.convert("I"), (1, 2)):
            for predictor in predictors:
                with self.subTest(mode=picture.mode, predictor=predictor):
                    file = io.BytesIO()
                    picture.save(file, "TIFF", compression="tiff_lzw", tiffinfo={317: predictor})
                    self.same(file.getvalue(), saved("L", "PNG"))
        for code, bits, kind, samples in ("h", 16, 2, (13107, 0)), ("I", 32, 1, (51, 0)), ("d", 64, 3, (0.2, 0)):
            fields = {256: [2], 257: [1], 258: [bits], 262: [1], 339: [kind]}
            self.same(tiff(">", fields, [struct.pack(">2" + code, *samples)], 273), b"P2 2 1 5 1 0\n")
        self.write("file", saved("F", "TIFF"))
        self.refused("compare", "file", "file", saying="outside 0..1")

    def test_grey_dds(self):
        for mode in "L", "LA":
            flags, bits = (0x20001, 32) if mode == "LA" else (0x20000, 24)
            header = struct.pack("<4sIIII56xII4x5II16x", b"DDS ", 124, 0x100F, HEIGHT, WIDTH, 32, flags, bits,
                                 0xFF0000, 0xFF00, 0xFF, 0, 0x1000)
            self.same(header + NOISE.convert(mode).tobytes(), saved(mode, "PNG"))

    def test_dds_blocks(self):
        for name, size in (b"DXT1", 8), (b"DXT3", 16), (b"DXT5", 16), (b"ATI1", 8):
            with self.subTest(name):
                self.same(dds(name, size))
        self.same(dds(b"DX10", 16, struct.pack("<5I", 77, 3, 0, 1, 0)), dds(b"DXT5", 16))

    def test_bmp_with_runs_and_old_headers(self):
        plain = bmp(bmp_header(6, 2, 8, colors=8), PALETTE[:32], bytes([5, 5, 1, 2, 3, 4, 0, 0] + [7] * 8))
        self.same(plain)
        for bits, compression, runs in (8, 1, "0205 0004 01020304 0000 0607 0001"), (4, 2, "0255 0004 1234 0000 0677"):
            self.same(bmp(bmp_header(6, 2, bits, compression, 8), PALETTE[:32], bytes.fromhex(runs)), plain)
        self.same(bmp(struct.pack("<4H", 8, 2, 1, 4), PALETTE[:48], PALETTE[:8]))
        header, masks = bmp_header(2, 2, 16, 3), struct.pack("<3I", 0xF800, 0x7E0, 0x1F)
        self.same(bmp(header + masks, b"", PALETTE[:8]), bmp(header, masks, PALETTE[:8]))

    def test_bmp_with_room_before_its_pixels(self):
        masks = struct.pack("<3I", 0xF800, 0x7E0, 0x1F)
        for header, after in ((bmp_header(2, 2, 24), b""), (bmp_header(2, 2, 16, 3), masks),
                              (bmp_header(2, 2, 32) + bytes(84), b""), (struct.pack("<4H", 2, 2, 1, 24), b"")):
            plain = bmp(header, after, PALETTE[:16])
            self.same(bmp(header, after + bytes(8), PALETTE[:16]), plain)
            self.same(plain[14:], plain)
        unused = bmp(bmp_header(2, 2, 24, colors=256), PALETTE, PALETTE[:16])
        self.same(unused)
        self.same(unused[14:], unused)

    def test_pcx_is_refused_by_name(self):
        for mode in "1", "RGB":
            self.write("file", saved(mode, "PCX"))
            self.refused("compare", "file", "file", saying="PCX images are not supported")

    def test_tga_colour_maps(self):
        self.same(tga(1, 8, 10, 4, bytes([10, 11, 12, 13])), tga(1, 8, 0, 4, bytes([0, 1, 2, 3])))
        self.same(tga(2, 24, 0, 4, bytes(range(12))), b"P3 2 2 255 2 1 0 5 4 3 8 7 6 11 10 9\n")

    def test_psd_colour_modes(self):
        self.same(psd(2, 1, PALETTE[:768]))
        self.same(psd(4, 4), tolerance=1)

    def test_text_pbm(self):
        self.same(b"P1 # a comment\n3 2\n010\n1 1 0")

    def test_jpeg_that_leaves_things_unsaid(self):
        whole = saved("RGB", "JPEG")
        self.same(without_segments(whole, b"\xff\xc4"), whole)
        self.same(whole[:-2], whole)
        self.same(whole.replace(b"\xff\xc0", b"\0\0\0\xff\xc0", 1), whole)
        inks = saved("CMYK", "JPEG")
        self.same(without_segments(inks, b"\xff\xee"), inks)

    def test_png_without_its_end(self):
        self.same(saved("RGBA", "PNG")[:-12], saved("RGBA", "PNG"))

    def test_gif_whose_frame_is_larger_than_its_canvas(self):
        whole = saved("P", "GIF")
        self.same(whole[:6] + struct.pack("<HH", 2, 2) + whole[10:], whole)

    def test_a_small_file_cannot_claim_a_large_picture(self):
        for file in (tiff("<", {256: [16000], 257: [16000], 258: [8], 259: [5], 262: [1]}, [bytes(9)], 273),
                     bmp(bmp_header(16000, 16000, 8, 1, 1), bytes(4), bytes([0, 1])),
                     dds(b"DXT1", 8).replace(struct.pack("<II", HEIGHT, WIDTH), struct.pack("<II", 16000, 16000))):
            self.write("file", file)
            self.refused("compare", "file", "file", saying="cannot hold 16000x16000")


class LongPictures(Case):
    def test_they_are_compared_but_are_no_textures(self):
        for size, spot in ((3, 20000), (1, 19000)), ((70000, 2), (69000, 1)):
            page = Image.new("RGB", size, "white")
            page.save(self.folder / "a.png")
            page.putpixel(spot, (0, 0, 0))
            page.save(self.folder / "b.png")
            self.tessera("compare", "a.png", "b.png", "--diff", "diff.png", expect=1)
            diff = self.picture("diff.png")
            self.assertEqual(diff.size, size)
            self.assertNotEqual(diff.getpixel(spot), diff.getpixel((0, 0)))
            self.tessera("compare", "a.png", "b.png", "--ignore", f"{spot[0]},{spot[1]},1,1")
        self.write("a.json", {"objects": [{"mesh": "quad", "material": {"texture": "a.png"}}]})
        self.refused("render", "a.json", "-o", "out.png", saying="limit of 16384")


if __name__ == "__main__":
    main()
