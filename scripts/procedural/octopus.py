"""A character: a skinned body with a morph target, eyes on nodes of their own, and the clips `swim` and `wave`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from . import meshes
from .fields import Array, rgb, unit, vectors
from .mesh_files import Glb, Json

ARMS, JOINTS_AN_ARM = 8, 4
HEADINGS = 360 * (np.arange(ARMS) + 0.5) / ARMS
HIP = np.array([0, 0.5, 0])
# The joints come first, from the hip.
SKIN_NODE = 1 + ARMS * JOINTS_AN_ARM
EYE_NODES = [SKIN_NODE + 1, SKIN_NODE + 2]
TIMES = np.linspace(0, 1.5, 19)
PHASE = 2 * np.pi * TIMES / TIMES[-1]


def arm_path(t: Array) -> Array:
    """From inside the head at 0, down and out along +X, to the tip at 1."""
    return vectors(0.2 + 0.95 * t, 0.07 + 0.55 * (1 - t) ** 3, 0)


def turned(points: Array, degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]))


def ball(radius: float, steps: int) -> meshes.Mesh:
    return meshes.lathe(meshes.arc((0, 0), radius, -90, 90, steps), 2 * steps)


def skinned_body(glb: Glb, detail: int) -> Json:
    t = np.linspace(0, 1, 2 * detail + 1)
    radius = 0.17 * (1 - 0.6 * t) * np.sqrt(np.maximum(1 - t**12, 1e-6))
    arm = meshes.tube(arm_path(t), arm_path(t + 1e-4) - arm_path(t - 1e-4), radius[:, None], detail)
    head = ball(0.55, 2 * detail).placed((0, 0.85, 0))
    body = meshes.join([head, *(arm.placed(turn=heading) for heading in HEADINGS)])

    # Each vertex of an arm follows the nearest four of the hip and that arm's joints.
    pull = np.exp(-2.5 * (JOINTS_AN_ARM * arm.uvs[:, 1:] - np.arange(JOINTS_AN_ARM + 1) + 0.5) ** 2)
    nearest = np.argsort(-pull, axis=1, kind="stable")[:, :4]
    shares = np.take_along_axis(pull, nearest, axis=1)
    joints = [np.zeros((len(head.positions), 4)), *((nearest + k * JOINTS_AN_ARM) * (nearest > 0) for k in range(ARMS))]
    weights = [np.tile([1, 0, 0, 0], (len(head.positions), 1)), *[shares / shares.sum(axis=1, keepdims=True)] * ARMS]

    primitive = glb.primitive(0, body)
    primitive["attributes"] |= {"JOINTS_0": glb.accessor(np.concatenate(joints).astype("u1"), "VEC4"),
                                "WEIGHTS_0": glb.floats(np.concatenate(weights))}
    stretch, arms = np.array([0.86, 1.22, 0.86]), np.zeros((ARMS * len(arm.positions), 3))
    steps = {"POSITION": (head.positions - HIP) * (stretch - 1), "NORMAL": unit(head.normals / stretch) - head.normals}
    primitive["targets"] = [{name: glb.floats(np.concatenate([step, arms])) for name, step in steps.items()}]
    return {"primitives": [primitive]}


def skeleton() -> tuple[list[Json], Array]:
    """The joints' nodes, and where they are in the model."""
    nodes: list[Json] = [{"name": "hip", "translation": HIP.tolist(),
                          "children": [*range(1, SKIN_NODE, JOINTS_AN_ARM), *EYE_NODES]}]
    places = [HIP]
    for heading in HEADINGS:
        for joint, place in enumerate(turned(arm_path(np.arange(JOINTS_AN_ARM) / JOINTS_AN_ARM), heading)):
            nodes.append({"translation": (place - (places[-1] if joint else HIP)).round(6).tolist()})
            nodes[-1] |= {"children": [len(nodes)]} if joint < JOINTS_AN_ARM - 1 else {}
            places.append(place)
    return nodes, np.array(places)


def clip(glb: Glb, name: str, lifts: Array, rise: Array, stretch: Array) -> Json:
    """`lifts` has each joint's degrees at each time, arm by arm."""
    keys = [(0, "translation", "LINEAR", HIP + vectors(0, rise, 0)), (SKIN_NODE, "weights", "LINEAR", stretch[:, None])]
    for joint, degrees in enumerate(lifts.reshape(-1, len(TIMES))):
        axis, half = turned(np.array([0, 0, 1]), HEADINGS[joint // JOINTS_AN_ARM]), np.radians(degrees)[:, None] / 2
        keys.append((1 + joint, "rotation", "LINEAR", np.hstack([axis * np.sin(half), np.cos(half)])))
    blink = vectors(1, np.where(np.arange(len(TIMES)) == 14, 0.15, 1), 1)
    keys += [(node, "scale", "STEP", blink) for node in EYE_NODES]
    times = glb.floats(TIMES[:, None])
    return {"name": name,
            "samplers": [{"input": times, "output": glb.floats(values), "interpolation": way}
                         for _, _, way, values in keys],
            "channels": [{"sampler": index, "target": {"node": node, "path": path}}
                         for index, (node, path, _, _) in enumerate(keys)]}


def clips(glb: Glb) -> list[Json]:
    arm, joint = np.arange(ARMS)[:, None, None], np.arange(JOINTS_AN_ARM)[None, :, None]
    stroke = np.broadcast_to(-6 - 24 * np.sin(PHASE - 0.8 * joint), (ARMS, JOINTS_AN_ARM, len(TIMES)))
    ripple = 4 * joint * (1 + np.sin(PHASE + 2.4 * arm - joint))
    greeting = np.where(arm == ARMS - 1, 34 + 13 * np.sin(2 * PHASE - 0.9 * joint), ripple)
    return [clip(glb, "swim", stroke, 0.22 * (1 - np.cos(PHASE - 0.6)), 0.5 + 0.5 * np.sin(PHASE)),
            clip(glb, "wave", greeting, 0 * PHASE, 0.15 + 0.15 * np.sin(PHASE))]


def write_octopus(file: Path, detail: int) -> None:
    """It faces +Z. A `detail` of 10 gives about 5,000 triangles."""
    glb = Glb()
    eye, pupil = ball(0.14, 5), ball(0.075, 5)
    pupil = replace(pupil, positions=pupil.positions + [0, 0, 0.085])
    parts = [skinned_body(glb, detail), {"primitives": [glb.primitive(1, eye), glb.primitive(2, pupil)]}]
    nodes, places = skeleton()
    nodes.append({"name": "body", "mesh": 0, "skin": 0})
    for name, x in ("right", -0.2), ("left", 0.2):
        nodes.append({"name": name, "mesh": 1, "translation": [x, 0.36, 0.44]})
    unbind = np.tile(np.eye(4), (len(places), 1, 1))
    unbind[:, 3, :3] = -places
    glb.write(file, {
        "scenes": [{"nodes": [0, SKIN_NODE]}], "nodes": nodes, "animations": clips(glb),
        "skins": [{"joints": list(range(SKIN_NODE)), "inverseBindMatrices": glb.floats(unbind.reshape(-1, 16))}],
        "materials": [{"name": name, "pbrMetallicRoughness": {
            "baseColorFactor": [*rgb(color).round(4).tolist(), 1], "metallicFactor": 0, "roughnessFactor": 0.4}}
            for name, color in (("skin", "#f2674a"), ("eye", "#ffffff"), ("pupil", "#14141c"))]}, parts)
