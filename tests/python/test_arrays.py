"""An array gives what the same numbers in a file would."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import tessera

VIEW = {"image": {"width": 32, "height": 24}, "camera": {"position": [1, 2, 3]}}
POSITIONS = np.array([[0, 0, 0], [2, 0, 0], [0, 1, 0], [0, 0, 1]])
TRIANGLES = np.array([[0, 1, 2], [0, 2, 3], [0, 3, 1]])
COLORS = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [204, 136, 68]])
PIXELS = np.random.default_rng(1).integers(0, 256, (6, 12, 4), np.uint8)


def layouts(array):
    yield array
    yield np.asfortranarray(array)
    yield np.repeat(array, 2, axis=0)[::2]
    yield array[::-1].copy()[::-1]
    yield array.astype(array.dtype.newbyteorder())


def showing(**keys):
    return VIEW | {"objects": [keys]}


def test_meshes_of_any_dtype_and_stride(renderer, command):
    inline = {"positions": POSITIONS, "triangles": TRIANGLES, "colors": COLORS / 255}
    expected = command.draw(showing(mesh={key: value.tolist() for key, value in inline.items()}))
    meshes = [inline, inline | {"triangles": TRIANGLES.tolist()},
              tessera.Mesh(POSITIONS[TRIANGLES].reshape(-1, 3), colors=COLORS[TRIANGLES].reshape(-1, 3)),
              pickle.loads(pickle.dumps(tessera.Mesh(POSITIONS, TRIANGLES, colors=(COLORS * 257).astype(np.uint16))))]
    for dtype in "f2", "f4", "f8", "g", "i1", "i4", "i8", "u2", "u8":
        for arrays in zip(layouts(POSITIONS.astype(dtype)), layouts(TRIANGLES.astype(dtype)), layouts(COLORS)):
            meshes.append(tessera.Mesh(*arrays[:2], colors=arrays[2]))
    for mesh in meshes:
        assert_array_equal(renderer.render(tessera.Scene(showing(mesh=mesh))).color, expected)


def test_normals_uvs_and_a_large_inline_mesh(renderer, command):
    random = np.random.default_rng(2)
    arrays = {"positions": random.random((90, 3)), "normals": random.random((90, 3)), "uvs": random.random((90, 2))}
    lists = {key: value.tolist() for key, value in arrays.items()}
    Image.fromarray(PIXELS).save("t.png")
    expected = command.draw(showing(mesh=lists, material="t.png"))
    for scene in (tessera.Scene(showing(mesh=tessera.Mesh(**arrays), material=PIXELS)), tessera.load("scene.json")):
        scene.objects[0].tags = ["edited"]
        assert_array_equal(renderer.render(scene).color, expected)
    assert scene.to_dict()["objects"][0]["mesh"] == lists


def test_arrays_are_copied(renderer):
    positions, pixels = POSITIONS.astype(float), PIXELS.copy()
    scene = tessera.Scene(showing(mesh=tessera.Mesh(positions, TRIANGLES), material={"texture": pixels}))
    expected = renderer.render(scene).color
    positions[:], pixels[:] = 0, 0
    assert_array_equal(renderer.render(pickle.loads(pickle.dumps(scene))).color, expected)


def test_points_and_lines(renderer, command):
    header = ["ply", "format ascii 1.0", "element vertex 4", *(f"property float {axis}" for axis in "xyz"),
              *(f"property uchar {channel}" for channel in ("red", "green", "blue")), "end_header"]
    Path("p.ply").write_text("\n".join(header + [" ".join(map(str, row)) for row in np.c_[POSITIONS, COLORS]]) + "\n")
    Path("l.obj").write_text("".join(f"v {x} {y} {z}\n" for x, y, z in POSITIONS) + "l 1 2\nl 2 3\n")
    for mesh, file in [(tessera.Points(POSITIONS, colors=COLORS), "p.ply"),
                       (tessera.Lines(POSITIONS, [[0, 1], [1, 2]]), "l.obj")]:
        assert_array_equal(renderer.render(tessera.Scene(showing(mesh=mesh))).color, command.draw(showing(mesh=file)))


@pytest.mark.parametrize("pixels", [PIXELS, PIXELS[..., :3], PIXELS[..., :2], PIXELS[..., 0]], ids=np.shape)
def test_textures_of_any_dtype_and_stride(pixels, renderer, command):
    def scene(image):
        return showing(mesh="cube", material={"texture": {"file": image, "filter": "nearest"}, "normal_map": image})

    Image.fromarray(pixels).save("t.png")
    expected = command.draw(scene("t.png"))
    for image in [*layouts(pixels), pixels.astype(int), Image.open("t.png"), tessera.Image(pixels)]:
        assert_array_equal(renderer.render(tessera.Scene(scene(image))).color, expected)
    for image in [*layouts(pixels.astype(np.uint16) * 257), pixels / 255, (pixels / 255).astype(np.float32)]:
        copy = pickle.loads(pickle.dumps(tessera.Scene(scene(image))))
        assert_allclose(renderer.render(copy).color.astype(int), expected, atol=1)


def test_skies(renderer, command):
    Image.fromarray(PIXELS).save("sky.png")
    Image.fromarray(PIXELS[:, :6]).save("face.png")
    for arrays, files in [({"file": PIXELS}, {"file": "sky.png"}),
                          ({"faces": np.stack([PIXELS[:, :6]] * 6)}, {"faces": ["face.png"] * 6})]:
        assert_array_equal(renderer.render(tessera.Scene(VIEW, skybox=arrays)).color,
                           command.draw(VIEW | {"skybox": files}))


def test_heightmaps(renderer, command):
    heights = PIXELS[..., 0]
    Image.fromarray(heights).save("h.png")
    assert_array_equal(renderer.render(tessera.Scene(showing(mesh={"heightmap": heights, "size": [3, 1, 3]}))).color,
                       command.draw(showing(mesh={"heightmap": "h.png", "size": [3, 1, 3]})))
    scene = tessera.Scene(showing(mesh={"heightmap": np.full((3, 3), 0.1234567), "size": [1, 1000, 1]}))
    assert_allclose(renderer.cast(scene, [0.1, 999, 0.2], [0, -1, 0]).position[1], 123.4567, rtol=2e-7)


@pytest.mark.parametrize("make, saying", [
    (lambda: tessera.Mesh(POSITIONS.T, TRIANGLES), r"\(N, 3\), not \(3, 4\)"),
    (lambda: tessera.Mesh(POSITIONS), "tessera.Points"),
    (lambda: tessera.Mesh(POSITIONS, TRIANGLES + 1), "not 4: the mesh has 4 positions"),
    (lambda: tessera.Mesh(POSITIONS, TRIANGLES - 1), "not -1"),
    (lambda: tessera.Mesh(POSITIONS, TRIANGLES + 2**32), "4294967296"),
    (lambda: tessera.Mesh(POSITIONS, TRIANGLES / 2), "whole"),
    (lambda: tessera.Mesh(POSITIONS * np.nan, TRIANGLES), "position 0"),
    (lambda: tessera.Mesh(POSITIONS * 1j, TRIANGLES), "complex"),
    (lambda: tessera.Mesh(POSITIONS, TRIANGLES, colors=COLORS[:3]), "3 colors for 4"),
    (lambda: tessera.Mesh(POSITIONS, TRIANGLES, colors=COLORS * 1.0), "from 0 to 1"),
    (lambda: tessera.Image(PIXELS.transpose(2, 0, 1)), "channels last"),
    (lambda: tessera.Image(PIXELS[:0]), "12x0"),
    (lambda: tessera.Image(np.full((2, 2), np.nan)), "nan"),
    (lambda: tessera.Image(np.full((2, 2), 256)), "uint16"),
    (lambda: tessera.Scene(showing(mesh=tessera.Image(PIXELS))), "heightmap"),
    (lambda: tessera.Scene(showing(mesh={"file": PIXELS})), "heightmap"),
    (lambda: tessera.Scene(showing(mesh={"heightmap": PIXELS[:1]})), "at least 2x2"),
    (lambda: tessera.Scene(showing(material={"texture": tessera.Points(POSITIONS)})), "a mesh from arrays"),
])
def test_bad_arrays(make, saying):
    with pytest.raises(tessera.Error, match=saying):
        make()
