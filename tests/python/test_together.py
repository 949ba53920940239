"""Features in pairs. What a mirror shows is held against a camera that stands behind it, whose picture is flipped."""

import itertools

import numpy as np
import pytest

import tessera

WIDTH, HEIGHT = 64, 48
STRIPES = """
uniform vec3 ink;
void vertex(inout Vertex v) { v.position.y += 0.1 * sin(v.time + v.position.x); }
void surface(Fragment f, inout Surface s) { s.color = mix(s.color, ink, 0.5 + 0.5 * sin(6.0 * f.position.x)); }
"""
FEATURES = {
    "clip": lambda scene: scene.update(time=0.4),
    "shader": lambda scene: scene["hero"].update(override={
        "shader": {"source": STRIPES}, "parameters": {"ink": "#04f"}}),
    "glass": lambda scene: scene.add(mesh="sphere", position=(0.3, 0.6, 3.2), pickable=False, material={
        "type": "pbr", "color": "#cfc", "roughness": 0.1, "transmission": 1, "thickness": 0.3}),
    "smoke": lambda scene: [scene.add(mesh="cone", position=(x, 0.6, 3.6), pickable=False, material={
        "color": color, "opacity": 0.4}, queue="sorted") for x, color in ((-0.3, "#f00"), (-0.5, "#0f0"))],
    "fog": lambda scene: scene.update(fog={"color": "#abc", "density": 0.1}),
    "shadows": lambda scene: scene["lamp"].update(shadows={"size": 128}),
    "occlusion": lambda scene: scene.image.update(ambient_occlusion={"radius": 0.2, "strength": 2}),
    "supersample": lambda scene: scene.image.update(supersample=2),
    "sky": lambda scene: scene.update(skybox={"preset": "studio", "lighting": "all"}),
    # Its shadow would be that of the real camera's view.
    "billboard": lambda scene: scene.add(mesh="quad", position=(1.5, 1, 5), billboard=True, casts_shadow=False),
    "monitor": lambda scene: scene.add(mesh="cube", position=(-1.6, 0.5, 5), material={
        "type": "unlit", "texture": {"camera": "guard", "width": 16, "height": 16}}),
}


def stage(root, features, camera_z):
    scene = tessera.Scene(
        image={"width": WIDTH, "height": HEIGHT},
        camera={"position": [0, 1, camera_z], "target": [0, 1, 0], "fov": 30},
        cameras={"guard": {"position": [0, 1.5, 8], "target": [0, 0.5, 5]}},
        queues={"sorted": {"priority": 1050, "sort": "per_pixel"}},
        lights=[{"type": "ambient", "intensity": 0.3},
                {"name": "lamp", "type": "point", "position": [2, 3, 3], "intensity": 8}],
        objects=[{"name": "hero", "mesh": root / "scenes/_assets/octopus.glb", "position": [0, 0, 5]},
                 {"name": "floor", "mesh": "plane", "position": [0, 0, 5], "scale": 5}])
    for name in features:
        FEATURES[name](scene)
    return scene


@pytest.mark.parametrize("features", [*itertools.combinations(FEATURES, 2), tuple(FEATURES)], ids="+".join)
def test_a_mirror_shows_what_a_camera_behind_it_sees(root, renderer, features):
    direct, mirrored = stage(root, features, -1), stage(root, features, 1)
    mirrored.add(name="mirror", mesh="quad", position=(0, 1, 0), scale=1.2, portal={"mirror": True}, casts_shadow=False)
    expected, seen = (renderer.render(scene, ["color", "depth", "ids"]) for scene in (direct, mirrored))

    assert np.mean(seen.ids != expected.ids[:, ::-1]) < 0.002
    assert np.mean(np.abs(seen.depth - expected.depth[:, ::-1]) > 1e-3) < 0.002
    # The pattern in which ambient occlusion looks around is not symmetric.
    levels = 12 if "occlusion" in features else 2
    assert np.mean(np.abs(seen.color.astype(int) - expected.color[:, ::-1]).max(axis=2) > levels) < 0.01

    hit, twin = renderer.pick(mirrored, 30, 26), renderer.pick(direct, WIDTH - 1 - 30, 26)
    assert (hit.object, list(hit.through), hit.triangle) == ("hero", ["mirror"], twin.triangle)
    assert np.allclose(hit.position, twin.position, atol=1e-4)


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_changes_the_picture(root, renderer, feature):
    plain, changed = (renderer.render(stage(root, features, -1)).color for features in ((), (feature,)))
    assert np.mean(np.any(plain != changed, axis=2)) > 0.005
