"""The loops that bench/python.py times: python_loops.py NAME FRAMES [FILE.npz] runs one, and prints its figures.

Each turns one model of 70,000 triangles under one light, and gets each 640x480 frame's buffers as arrays.
"""

import json
import os
import resource
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Draw = Callable[[Array], tuple[Array, ...]]  # From the model's pose to colour, depth and ids.

WIDTH, HEIGHT, FOV, DISTANCE, NEAR, FAR = 640, 480, 45, 3.6, 0.1, 10
WARM_UP_FRAMES = 10

VERTEX_SHADER = """#version 330
uniform mat4 view_from_mesh, clip_from_view;
in vec3 position, normal;
out vec3 facing;
out float depth;
void main() {
  vec4 seen = view_from_mesh * vec4(position, 1);
  facing = mat3(view_from_mesh) * normal;
  depth = -seen.z;
  gl_Position = clip_from_view * seen;
}"""
FRAGMENT_SHADER = """#version 330
in vec3 facing;
in float depth;
layout(location = 0) out vec4 out_color;
layout(location = 1) out float out_depth;
layout(location = 2) out uint out_id;
void main() {
  out_color = vec4(vec3(0.8, 0.5, 0.3) * (0.2 + max(normalize(facing).z, 0)), 1);
  out_depth = depth;
  out_id = 1u;
}"""


def model() -> tuple[Array, Array, Array]:
    """A lumpy ring's positions, normals and triangles."""
    u, v = np.meshgrid(np.arange(250) * 2 * np.pi / 250, np.arange(140) * 2 * np.pi / 140, indexing="ij")
    tube = 0.42 + 0.05 * np.sin(7 * u) * np.cos(5 * v)
    ring = 0.85 + tube * np.cos(v)
    points = np.stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], axis=-1)
    normals = np.cross(*(np.roll(points, -1, axis) - np.roll(points, 1, axis) for axis in (0, 1))).reshape(-1, 3)
    a = np.arange(u.size).reshape(u.shape)
    b, d = np.roll(a, -1, 0), np.roll(a, -1, 1)
    c = np.roll(b, -1, 1)
    return (points.reshape(-1, 3).astype("f4"), (normals / np.linalg.norm(normals, axis=1)[:, None]).astype("f4"),
            np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3).astype("u4"))


def pose(frame: int) -> Array:
    """The camera is at the origin, and looks along -Z."""
    sin, cos = np.sin(0.05 * frame), np.cos(0.05 * frame)
    return np.array([[cos, 0, sin, 0.2 * sin], [0, 1, 0, 0], [-sin, 0, cos, -DISTANCE], [0, 0, 0, 1]])


def tessera_loop(buffers: list[str]) -> Draw:
    tessera = import_module("tessera")
    positions, normals, triangles = model()
    scene = tessera.Scene(
        image={"width": WIDTH, "height": HEIGHT}, camera={"position": [0, 0, 0], "target": [0, 0, -1], "fov": FOV},
        lights=[{"type": "directional", "direction": [0, 0, -1]}, {"type": "ambient", "intensity": 0.2}])
    ring = scene.add(mesh=tessera.Mesh(positions, triangles, normals=normals), material={"color": [0.8, 0.5, 0.3]})
    renderer = tessera.Renderer(simd=os.environ.get("TESSERA_SIMD", ""))

    def draw(matrix: Array) -> tuple[Array, ...]:
        ring.matrix = matrix
        frame = renderer.render(scene, buffers)
        return tuple(getattr(frame, name) for name in buffers)

    return draw


def moderngl_loop() -> Draw:
    """The least that OpenGL can do: one pass, read into arrays that are reused, and left upside down in memory."""
    moderngl = import_module("moderngl")
    gl = moderngl.create_standalone_context(backend="egl", libgl="libOpenGL.so.0", libegl="libEGL.so.1")
    assert "llvmpipe" in gl.info["GL_RENDERER"]
    gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    program = gl.program(vertex_shader=VERTEX_SHADER, fragment_shader=FRAGMENT_SHADER)
    focal = 1 / np.tan(np.radians(FOV / 2))
    lens = [[focal * HEIGHT / WIDTH, 0, 0, 0], [0, focal, 0, 0],
            [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)], [0, 0, -1, 0]]
    program["clip_from_view"].write(np.array(lens, "f4").T.tobytes())
    positions, normals, triangles = model()
    vertices = gl.vertex_array(program, [(gl.buffer(np.hstack([positions, normals])), "3f 3f", "position", "normal")],
                               gl.buffer(triangles))
    formats = [(4, "f1"), (1, "f4"), (1, "u4")]
    target = gl.framebuffer([gl.renderbuffer((WIDTH, HEIGHT), count, dtype=kind) for count, kind in formats],
                            gl.depth_renderbuffer((WIDTH, HEIGHT)))
    target.use()
    arrays = np.empty((HEIGHT, WIDTH, 4), "u1"), np.empty((HEIGHT, WIDTH), "f4"), np.empty((HEIGHT, WIDTH), "u4")

    def draw(matrix: Array) -> tuple[Array, ...]:
        program["view_from_mesh"].write(matrix.astype("f4").T.tobytes())
        target.clear()
        vertices.render()
        for index, (array, (count, kind)) in enumerate(zip(arrays, formats)):
            target.read_into(array, components=count, attachment=index, dtype=kind)
        return tuple(array[::-1] for array in arrays)

    return draw


def pyrender_loop() -> Draw:
    """Its ids take a second pass."""
    pyrender = import_module("pyrender")
    positions, normals, triangles = model()
    material = pyrender.MetallicRoughnessMaterial(baseColorFactor=[0.8, 0.5, 0.3, 1], metallicFactor=0)
    scene = pyrender.Scene(bg_color=[0.0, 0.0, 0.0, 1.0], ambient_light=[0.2] * 3)
    ring = scene.add(pyrender.Mesh([pyrender.Primitive(positions, normals, indices=triangles, material=material)]))
    scene.add(pyrender.PerspectiveCamera(np.radians(FOV), NEAR, FAR))
    scene.add(pyrender.DirectionalLight(intensity=3))
    renderer = pyrender.OffscreenRenderer(WIDTH, HEIGHT)

    def draw(matrix: Array) -> tuple[Array, ...]:
        scene.set_pose(ring, matrix)
        color, depth = renderer.render(scene)
        return color, depth, renderer.render(scene, pyrender.RenderFlags.SEG, {ring: (1, 0, 0)})[0][..., 0]

    return draw


LOOPS: dict[str, Callable[[], Draw]] = {
    "tessera": lambda: tessera_loop(["color", "depth", "ids"]), "color": lambda: tessera_loop(["color"]),
    "moderngl": moderngl_loop, "pyrender": pyrender_loop}


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def main(name: str, frames: int, file: str = "") -> None:
    draw = LOOPS[name]()
    poses = [pose(frame) for frame in range(126)]  # One turn.
    for matrix in poses[:WARM_UP_FRAMES]:
        arrays = draw(matrix)
    if file:
        np.savez(file, *arrays)
    start, early_mb = time.perf_counter(), 0.0
    for frame in range(frames):
        arrays = draw(poses[frame % len(poses)])
        if frame == frames // 100:
            early_mb = peak_mb()
    frame_ms = 1000 * (time.perf_counter() - start) / frames
    print(json.dumps({"frame_ms": frame_ms, "early_mb": early_mb, "mb": peak_mb()}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), *sys.argv[3:])
