"""How classes look. A class's slot fixes its colour and its marker, in every picture."""

import math
from dataclasses import dataclass

Outline = tuple[tuple[float, float], ...]

TINT = 0.45  # how much of a class's colour the surface takes where that class is certain
CONTOUR_LEVELS = (0.9, 0.99)
SINGLE_CLASS_TINT = 0.75
SINGLE_CLASS_LEVELS = (0.1, 0.25, 0.5, 0.75, 0.9)
INK = "#1f2430"


@dataclass(frozen=True)
class Style:
    colour: str
    symbol: str  # Plotly's name for the marker
    outline: Outline  # the marker's corners, y upwards, about 1 from its centre


def _ring(*radii: float, corners: int, turn: float = 0.0) -> Outline:
    angles = [math.radians(turn + 360 * corner / corners) for corner in range(corners)]
    return tuple(
        (round(radius * math.sin(angle), 3), round(radius * math.cos(angle), 3))
        for angle, radius in zip(angles, radii * corners, strict=False)
    )


def _cross(turn: float) -> Outline:
    arm = complex(-0.38, 1.12), complex(0.38, 1.12), complex(0.38, 0.38)
    spin = complex(math.cos(math.radians(turn)), math.sin(math.radians(turn)))
    corners = [corner * (-1j) ** quarter * spin for quarter in range(4) for corner in arm]
    return tuple((round(corner.real, 3), round(corner.imag, 3)) for corner in corners)


# Matplotlib's petroff10, which stays distinct under colour blindness, with its greys last.
STYLES = (
    Style("#3f90da", "cross", _cross(0)),
    Style("#ffa90e", "triangle-up", _ring(1.25, corners=3)),
    Style("#bd1f01", "circle", _ring(0.95, corners=24)),
    Style("#832db6", "square", _ring(1.2, corners=4, turn=45)),
    Style("#92dadd", "diamond", _ring(1.25, corners=4)),
    Style("#e76300", "triangle-down", _ring(1.25, corners=3, turn=180)),
    Style("#a96b59", "star", _ring(1.4, 0.6, corners=10)),
    Style("#b9ac70", "x", _cross(45)),
    Style(
        "#717581",
        "hourglass",
        ((-1.0, 1.0), (1.0, 1.0), (0.2, 0), (1.0, -1.0), (-1.0, -1.0), (-0.2, 0)),
    ),
    Style("#94a4a2", "diamond-wide", _ring(0.6, 1.5, corners=4)),
)
