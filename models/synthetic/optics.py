"""What lamps and cheap cameras do to a picture. Training and teaching both use this."""

from functools import cache

import cv2
import numpy as np

from models.arrays import Floats, Image, Points
from models.synthetic import paint
from models.synthetic.paint import Rng


def random_cast(rng: Rng, strength: float) -> Floats:
    """Gains for blue, green and red: mostly warm or cool, a little green or pink."""
    warmth, tint = rng.normal(0.08, 0.22) * strength, rng.normal(0, 0.08) * strength
    gains = np.exp([-warmth * 1.15, tint, warmth * 0.85])
    return np.asarray(gains / gains.max(), np.float32)


def random_light(rng: Rng, height: int, width: int, card_px: float, strength: float = 1.0) -> Floats:
    """A gain for each pixel and channel: two lamps of different colours, falling off, with shadows."""
    rows, columns = max(8, height // 4), max(8, width // 4)
    main = random_cast(rng, strength) * paint.pick(
        rng, [rng.uniform(0.75, 1.12), rng.uniform(0.28, 0.8)], [3, 2]
    )
    other = main * random_cast(rng, strength * 0.8) * rng.uniform(1 - 0.65 * min(strength, 1), 0.95)
    shadow = np.clip(paint.clouds(rng, rows, columns, 2, 3) * 0.4 + 0.2, 0, 1)
    if rng.random() < 0.4:
        bumps = np.array([height, width]) / card_px * rng.uniform(0.2, 1.3, 2) + 2
        edges = paint.clouds(rng, rows, columns, *bumps.astype(int)) - 0.4
        shadow = np.maximum(shadow, np.clip(edges * paint.log_uniform(rng, 1.5, 20), 0, 1))
    return cv2.resize((main + shadow[..., None] * (other - main)).astype(np.float32), (width, height))


def add_glare(image: Image, rng: Rng, centre: Points, radius: float, peak: float) -> Floats:
    """Wash out a spot in place, and return how far (0-1) each pixel was washed out."""
    height, width = image.shape[:2]
    across = np.exp(-(((np.arange(width) - centre[0]) / radius) ** 2))
    down = np.exp(-(((np.arange(height) - centre[1]) / (radius * rng.uniform(0.6, 1.4))) ** 2))
    wash: Floats = np.minimum(np.outer(down * peak, across), 1).astype(np.float32)
    cover = (wash * 255).astype(np.uint8)
    if rng.random() < 0.5:
        paint.blend(image, (255.0, 255.0, 255.0), cover)
    else:
        image[:] = cv2.add(image, cv2.merge([cover] * 3))
    return wash


@cache
def _grain() -> Floats:
    return np.random.default_rng(0).standard_normal(1 << 22, np.float32)


def add_noise(image: Image, rng: Rng, sigma: float) -> Image:
    grain = _grain() if image.size < len(_grain()) else np.resize(_grain(), image.size + 999)
    start = rng.integers(0, len(grain) - image.size)
    return cv2.addWeighted(
        image, 1, grain[start : start + image.size].reshape(image.shape), sigma, 0, dtype=cv2.CV_8U
    )


def photograph(image: Image, rng: Rng, blur: float, reduced: bool = False) -> Image:
    """Lens blur of up to `blur` pixels, a tone curve, noise, sharpening and JPEG.

    In a picture that was `reduced` from a larger one, most of the noise has averaged out.
    """
    image = cv2.GaussianBlur(
        image, (0, 0), max(0.3, blur * rng.random() ** 2), sigmaY=max(0.3, blur * rng.random() ** 2)
    )
    lift = rng.uniform(-12, 16)
    curve = (np.arange(256) / 255) ** paint.log_uniform(rng, 0.75, 1.3) * (255 - lift) + lift
    image = cv2.LUT(image, np.clip(curve, 0, 255).astype(np.uint8))
    saturation = rng.uniform(0.65, 1.25)
    image = cv2.transform(image, np.eye(3) * saturation + (1 - saturation) * np.array([0.114, 0.587, 0.299]))
    if reduced:
        return add_noise(image, rng, paint.log_uniform(rng, 0.25, 1.8))
    image = add_noise(image, rng, paint.log_uniform(rng, 0.6, 6))
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.1)
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (3, 3)), -amount, 0)
    if rng.random() < 0.8:
        _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])
        image = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return image
