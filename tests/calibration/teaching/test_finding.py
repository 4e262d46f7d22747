import numpy as np

from calibration.advice import off_edge
from calibration.teaching.colour_names import propose_names
from calibration.teaching.finding import look
from calibration.teaching.from_labels import examples_from_labels
from models.synthetic import paint
from models.synthetic.cards import photos
from models.synthetic.cards.decks import all_faces
from models.synthetic.cards.illustrated import IllustratedDeck
from tests.calibration.tables import spread
from vision.pictures import read_picture


def test_colours_that_show_in_a_detail_get_their_names():
    art = IllustratedDeck(np.random.default_rng([5, 1]))
    cards = all_faces(art.colours)[:27]
    for card in cards:
        picture = art.face(card).picture
        ink = [(40, 40, 210), (60, 160, 40), (200, 90, 30)][art.colours.index(card.colour)]
        paint.fill(picture, paint.ring(20) * 14 + np.array(picture.shape[1::-1]) / 2, ink)
    image, places = spread(cards, art)
    found = look(image)
    at = [min(found, key=lambda seen: seen.shape.reach(place * image.shape[1::-1])) for place in places]
    by_colour = [
        [seen for seen, card in zip(at, cards, strict=True) if card.colour == colour]
        for colour in art.colours
    ]
    assert propose_names(by_colour) == ("red", "green", "blue")


def test_bold_art_does_not_pull_a_teaching_crop_askew(samples):
    frame = read_picture(samples / "decks/uno/teach/uno-test-03.jpg")
    shapes = [card.shape for card in look(frame) if not off_edge(frame, card.shape)]
    sides = np.array(
        [np.linalg.norm(shape.outline() - np.roll(shape.outline(), 1, 0), axis=1) for shape in shapes]
    )
    assert len(shapes) > 10 and np.abs(np.log(sides[:, :2] / sides[:, 2:])).max() < 0.1


def test_a_card_whose_picture_has_a_frame_of_its_own_is_cut_out_whole():
    rng = np.random.default_rng([7, 988744228])
    art = IllustratedDeck(rng)
    for rows in photos.teaching_layouts(art.colours)[:3]:
        photo = photos.in_rows(rng, art, rows)
        shapes = [card.shape for card in look(photo.image)]
        sizes = np.log([min(shapes, key=lambda shape: shape.reach(at)).size for _, at in photo.cards])
        assert np.abs(sizes - np.median(sizes)).max() < 0.15


def test_a_label_finds_a_card_that_was_missed(samples):
    examples = examples_from_labels(samples / "footage/duel/teach/labels.csv", lambda warning: None)
    assert sum(example.card.playing for example in examples) == 10
