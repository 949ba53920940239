"""Threads, signals, forks and exit. Each case has an interpreter of its own, so that a crash fails only it."""

START = """
import os, signal, threading, time
import numpy as np
import tessera

def small():
    return tessera.Scene(image={"width": 200, "height": 150}, camera={"position": [0, 0, 4]},
                         objects=[{"name": "a", "mesh": "torus", "rotation": [60, 0, 0]}])

def endless():
    veil = {"mesh": "quad", "scale": 99, "material": {"type": "pbr", "opacity": 0.5}}
    lights = [{"type": "directional", "direction": [0, i / 99, -1]} for i in range(8)]
    return tessera.Scene(image={"width": 4096, "height": 4096}, camera={"position": [0, 0, 1]}, objects=[veil] * 1000,
                         lights=lights)

scene, renderer = small(), tessera.Renderer(threads=2)
expected = renderer.render(scene).color
"""


def test_ctrl_c_stops_a_render_during_which_other_threads_ran(python):
    assert python(START + """
slow = endless()
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    renderer.render(slow)
except KeyboardInterrupt:
    print((renderer.render(scene).color == expected).all())
""") == "True\n"


def test_a_signals_handler_may_edit_the_scene_but_not_take_the_renderer(python):
    assert "cannot use the renderer" in python(START + """
slow = endless()
def handle(*_):
    slow.objects = []
    renderer.render(scene)
signal.signal(signal.SIGALRM, handle)
signal.setitimer(signal.ITIMER_REAL, 0.2)
try:
    renderer.render(slow)
except tessera.Error as error:
    print(error)
""")


def test_threads_share_a_scene_and_a_renderer(python):
    assert python(START + """
scene["a"].position = (1, 0, 0)
pictures = {expected.tobytes(), renderer.render(scene).color.tobytes()}
seen = set()

def edit(number):
    for step in range(40):
        scene["a"].position = (step % 2, 0, 0)
        scene.remove(scene.add(name=f"hidden{number}", mesh="cone", visible=False))
        scene["a"].material.shininess = 32
        scene.camera.fov = 45

def draw(own):
    for step in range(20):
        seen.add(own.render(scene).color.tobytes())

threads = [threading.Thread(target=edit, args=[number]) for number in range(2)]
threads += [threading.Thread(target=draw, args=[own]) for own in (renderer, renderer, tessera.Renderer(2))]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
print(len(seen) > 0 and seen <= pictures)
""") == "True\n"


def test_forked_children_draw_while_their_parent_does(python):
    assert python(START + """
import warnings
warnings.simplefilter("ignore", DeprecationWarning)

def draw():
    while True:
        scene["a"].material.shininess = 32
        renderer.render(scene)

threading.Thread(target=draw, daemon=True).start()
for _ in range(6):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        scene.camera.fov = 45
        same = [(own.render(it).color == expected).all()
                for own in (renderer, tessera.Renderer(2)) for it in (scene, small())]
        del renderer
        os._exit(0 if all(same) else 1)
    print(os.waitpid(child, 0)[1], end="")
""") == "000000"


def test_exit_does_not_wait_for_a_daemons_render(python):
    assert python(START + """
threading.Thread(target=renderer.render, args=[endless()], daemon=True).start()
time.sleep(0.2)
print("done")
""") == "done\n"


def test_memory_is_flat(python):
    assert int(python(START + """
import resource
scene.image.update(width=8, height=8)
def run(frames):
    for step in range(frames):
        scene["a"].update(position=(step / 1e4, 0, 0), material={"texture": np.full((64, 64, 3), step % 256, np.uint8)})
        renderer.render(scene, ["color", "depth", "ids"]).legend
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
before = run(50)
print(run(400) - before)
""")) < 2000  # kB. The textures alone would take 20,000.
