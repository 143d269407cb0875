"""Makes pictures that are like photos: scenery with no writing, and papers under a poor light."""

import struct
import zlib

import numpy as np

from support.documents import pdf, render, typeset


def scenery(seed, width=1600, height=1200):
    """Shapes and grain at every size, falling off as they do in nature, with some hard edges."""
    random = np.random.default_rng(seed)
    across, down = np.meshgrid(np.fft.rfftfreq(width), np.fft.fftfreq(height))
    frequency = np.maximum(np.hypot(across, down), 1 / width)

    def field(slope):
        noise = np.fft.rfft2(random.standard_normal((height, width)))
        levels = np.fft.irfft2(noise / frequency**slope, (height, width))
        return (levels - levels.mean()) / levels.std()

    return 100 + 60 * (field(2.5) > 0) + 30 * field(1.1)


def paper(lines, dpi=200, size=(240, 110), ink=30, ground=220):
    page = pdf(typeset(lines, top=size[1] - 30, columns=(20, 150)), size=size)
    _, shape, _, levels = render(page, "-gray", "-r", str(dpi)).split(b"\n", 3)
    width, height = map(int, shape.split())
    white = np.frombuffer(levels, np.uint8).reshape(height, width) / 255
    return ink + (ground - ink) * white


def lying_on(background, sheet):
    height, width = sheet.shape
    background = background.copy()
    background[100 : 100 + height, 100 : 100 + width] = sheet
    return background


def _bytes(levels, grain):
    noise = np.random.default_rng(0).standard_normal(levels.shape) * grain
    return (levels + noise).clip(0, 255).astype(np.uint8)


def as_png(levels, grain=0):
    height, width = levels.shape
    rows = b"".join(b"\0" + row.tobytes() for row in _bytes(levels, grain))
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(rows, 1),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def as_jpeg(levels, grain=3):
    """Poppler is the encoder: the picture fills a page that has a point for each pixel."""
    height, width = levels.shape
    inline = f"BI /W {width} /H {height} /CS /G /BPC 8 /F [/AHx /Fl] ID "
    inline += zlib.compress(_bytes(levels, grain).tobytes(), 1).hex() + "> EI"
    page = pdf(f"{width} 0 0 {height} 0 0 cm {inline}", size=(width, height))
    return render(page, "-jpeg", "-r", "72")
