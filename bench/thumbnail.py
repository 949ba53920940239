#!/usr/bin/python3
"""Times a 512x512 thumbnail of an STL of 70,000 triangles, from file to PNG, in the look `studio` and with F3D.

F3D runs on llvmpipe under an Xvfb that is started beforehand, with its ambient occlusion and anti-aliasing on.
Exits with 1 if Tessera is not 4 times as fast.
"""

import subprocess
import sys

import findings
import measure
import workloads
from findings import Finding
from measure import Command
from procedural.mesh_files import write_stl


def main() -> int:
    options = measure.make_parser(__doc__).parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    model = options.folder / "thumbnail.stl"
    write_stl(model, workloads.lumpy_knot(workloads.MODEL_TRIANGLES, options.seed))
    ours = measure.tessera(options.tessera, "render", model, "--look", "studio", "--size", "512x512",
                           "-o", model.with_suffix(".tessera.png"))
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            theirs = Command(["f3d", model, "--dry-run", "--ssao", "--fxaa", "--up", "+Z", "--resolution", "512,512",
                              "--output", model.with_suffix(".f3d.png")],
                             {"DISPLAY": ":" + server.stdout.readline().strip()})
            best = measure.best_in_turns(measure.time_command, [ours, theirs], options.rounds)
        finally:
            server.terminate()
    tessera, f3d = (figures["ms"] for figures in best)
    status = findings.report([Finding("speed beside F3D", f3d / tessera, 4, "x", f"{tessera:.0f} and {f3d:.0f} ms",
                                      is_minimum=True)])
    measure.print_setting(options)
    return status


if __name__ == "__main__":
    sys.exit(main())
