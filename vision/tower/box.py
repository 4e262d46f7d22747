"""Upright rectangles in the working picture."""

from dataclasses import dataclass

from models.arrays import Floats, Image

CELL = 4  # pixels a side in the coarse picture, where motion and hands are looked for


@dataclass(frozen=True)
class Box:
    """Right and bottom are exclusive. A box may stick out of the picture."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def shift(self, transform: Floats) -> tuple[int, int]:
        """How far a 2 x 3 transform moves the middle of the top edge."""
        place = (self.middle, self.top)
        dx, dy = transform @ (*place, 1) - place
        return round(dx), round(dy)

    def grown(self, sides: float = 0, up: float = 0, down: float = 0) -> "Box":
        extra = round(sides)
        return Box(self.left - extra, self.top - round(up), self.right + extra, self.bottom + round(down))

    def rows(self, top: float, bottom: float) -> "Box":
        return Box(self.left, round(top), self.right, round(bottom))

    def joined(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def within(self, image: Image) -> "Box":
        height, width = image.shape[:2]
        left, right = (min(max(x, 0), width) for x in (self.left, self.right))
        top, bottom = (min(max(y, 0), height) for y in (self.top, self.bottom))
        return Box(left, top, right, bottom)

    def cells(self) -> "Box":
        """The cells of the coarse picture that this box touches."""
        return Box(self.left // CELL, self.top // CELL, -(-self.right // CELL), -(-self.bottom // CELL))

    def pixels(self) -> "Box":
        """The reverse of `cells`."""
        return Box(self.left * CELL, self.top * CELL, self.right * CELL, self.bottom * CELL)

    def of(self, image: Image) -> Image:
        """A view of the part that lies inside the picture."""
        box = self.within(image)
        return image[box.top : box.bottom, box.left : box.right]
