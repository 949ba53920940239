"""Writes arrays as image files. The extension chooses between PNG and JPEG."""

from pathlib import Path

import numpy as np
from PIL import Image

from .fields import Array, to_bytes, to_srgb


def write_data(file: Path, values: Array) -> None:
    """Values in 0..1, stored as they are."""
    Image.fromarray(to_bytes(values)).save(file, optimize=True, quality=90, subsampling=0)


def write_color(file: Path, color: Array) -> None:
    """Linear colours, with or without alpha."""
    write_data(file, np.concatenate([to_srgb(color[..., :3]), color[..., 3:]], axis=-1))


def write_heights(file: Path, heights: Array) -> None:
    """Values in 0..1, as a 16-bit PNG."""
    Image.fromarray(np.rint(np.clip(heights, 0, 1) * 65535).astype(np.uint16)).save(file)


def write_terrarium(file: Path, metres: Array) -> None:
    """Elevations, as a map tile holds them."""
    codes = np.rint((metres + 32768) * 256).astype(np.uint32)
    Image.fromarray(np.stack([codes >> 16, codes >> 8, codes], axis=-1).astype(np.uint8)).save(file)


def write_radiance(file: Path, color: Array) -> None:
    """Linear colours of any brightness, as a Radiance HDR file with no compression."""
    _, exponent = np.frexp(color.max(axis=-1, keepdims=True))
    texels = np.concatenate([np.ldexp(color, 8 - exponent), exponent + 128], axis=-1).astype(np.uint8)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {color.shape[0]} +X {color.shape[1]}\n"
    file.write_bytes(header.encode() + texels.tobytes())
