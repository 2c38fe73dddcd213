"""raw_picture.py OUT.dng: writes a small Bayer picture, and beside it OUT.dng.xmp, a darktable history.

Each line of standard input enables a module: its name, version, a struct format and the values of its parameters.
"""

import math
import struct
import sys
from pathlib import Path

WIDTH, HEIGHT = 256, 192
BYTE, ASCII, SHORT, LONG, RATIONAL, SIGNED_RATIONAL = 1, 2, 3, 4, 5, 10
FORMATS = {BYTE: "B", ASCII: "B", SHORT: "H", LONG: "I", RATIONAL: "I", SIGNED_RATIONAL: "i"}


def sample(x: int, y: int) -> int:
    """Coloured rings over a chessboard."""
    colour = x % 2 + y % 2
    rings = 1.2 + math.sin(math.hypot(x - 100, y - 90) / 9 + 2 * colour)
    return round(rings * (5000 + 7000 * ((x // 32 + y // 32) % 2)))


def dng() -> bytes:
    start = 8
    body = struct.pack(f"<{WIDTH * HEIGHT}H", *(sample(x, y) for y in range(HEIGHT) for x in range(WIDTH)))
    xyz_to_srgb = [3241, -1537, -499, -969, 1876, 42, 56, -204, 1057]
    tags = {
        254: (LONG, [0]),  # NewSubfileType
        256: (LONG, [WIDTH]),
        257: (LONG, [HEIGHT]),
        258: (SHORT, [16]),  # BitsPerSample
        259: (SHORT, [1]),  # Compression: none
        262: (SHORT, [32803]),  # PhotometricInterpretation: a colour filter array
        271: (ASCII, list(b"Scoria\0")),  # Make
        272: (ASCII, list(b"Rings\0")),  # Model
        273: (LONG, [start]),  # StripOffsets
        277: (SHORT, [1]),  # SamplesPerPixel
        278: (LONG, [HEIGHT]),  # RowsPerStrip
        279: (LONG, [len(body)]),  # StripByteCounts
        33421: (SHORT, [2, 2]),  # CFARepeatPatternDim
        33422: (BYTE, [0, 1, 1, 2]),  # CFAPattern
        50706: (BYTE, [1, 4, 0, 0]),  # DNGVersion
        50721: (SIGNED_RATIONAL, [part for value in xyz_to_srgb for part in (value, 1000)]),  # ColorMatrix1
        50728: (RATIONAL, [1] * 6),  # AsShotNeutral
        50778: (SHORT, [21]),  # CalibrationIlluminant1: D65
    }
    directory = struct.pack("<H", len(tags))
    for tag, (kind, values) in tags.items():
        data = struct.pack(f"<{len(values)}{FORMATS[kind]}", *values)
        if len(data) > 4:
            data, body = struct.pack("<I", start + len(body)), body + data + bytes(len(data) % 2)
        count = len(values) // 2 if kind in (RATIONAL, SIGNED_RATIONAL) else len(values)
        directory += struct.pack("<HHI4s", tag, kind, count, data)
    return b"II*\0" + struct.pack("<I", start + len(body)) + body + directory + bytes(4)


def history_item(number: int, line: str) -> str:
    name, version, layout, *words = line.split()
    parameters = struct.pack(layout, *(float(word) if kind == "f" else int(word) for kind, word in zip(layout, words)))
    return (f'<rdf:li darktable:num="{number}" darktable:operation="{name}" darktable:enabled="1" '
            f'darktable:modversion="{version}" darktable:params="{parameters.hex()}" darktable:multi_priority="0"/>')


def xmp(lines: list[str]) -> str:
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"
 darktable:auto_presets_applied="0" darktable:iop_order_version="2" darktable:history_end="{len(lines)}">
<darktable:history><rdf:Seq>{"".join(history_item(*item) for item in enumerate(lines))}</rdf:Seq></darktable:history>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


Path(sys.argv[1]).write_bytes(dng())
Path(sys.argv[1] + ".xmp").write_text(xmp(sys.stdin.readlines()))
