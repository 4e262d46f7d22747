import numpy as np
import pytest

from calibration.advice import off_edge
from calibration.teaching.colour_names import propose_names
from calibration.teaching.finding import look, look_at
from calibration.teaching.from_labels import examples_from_labels
from models.synthetic import paint
from models.synthetic.cards import photos
from models.synthetic.cards.decks import RandomDeck, all_faces
from models.synthetic.cards.illustrated import IllustratedDeck
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.cards.suited import suited_faces
from tests.calibration.tables import VIEW, layout, picture, place, spread
from vision.pictures import read_picture


def test_colours_that_show_in_a_detail_get_their_names():
    art = IllustratedDeck(np.random.default_rng([5, 1]))
    cards = all_faces(art.colours)[:27]
    for card in cards:
        face = art.face(card).picture
        ink = [(40, 40, 210), (60, 160, 40), (200, 90, 30)][art.colours.index(card.colour)]
        paint.fill(face, paint.ring(20) * 14 + np.array(face.shape[1::-1]) / 2, ink)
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
    examples = examples_from_labels(samples / "footage/duel/teach/labels.csv", pytest.fail)
    assert sum(example.card.playing for example in examples) == 10
    assert len(examples) == 13  # the backs are stacks, and one touches a card


@pytest.mark.parametrize("card_px", [60, 140, 300])
def test_a_label_finds_a_lone_playing_card_of_any_size(card_px):
    rng, view = np.random.default_rng(card_px), View(640, 480, card_px, slant=15)
    deck = next(deck for deck in iter(lambda: RandomDeck(rng), None) if deck.aspect > 1)
    for face in suited_faces(rng, deck, 3):
        image, card = paint.flat(480, 640, (140, 155, 160)), Laid(face, np.zeros(2), rng.uniform(0, 7))
        draw_card(image, view, card)
        found = look_at(image, view.to_pixels(rng.uniform(-0.2, 0.2, 2)), known=[])
        assert all(0.85 < found.shape.reach(point) < 1.1 for point in card.outline(view))


def test_a_label_beside_the_cards_does_not_take_their_mat_for_one():
    rows = [layout(0)[0], [layout(0)[1][0], None, layout(0)[1][2]]]
    image = paint.flat(VIEW.height, VIEW.width, (30, 40, 30))
    image[90:-90, 150:-150] = picture(rows)[90:-90, 150:-150]
    known = [card.shape for card in look(image)]
    assert len(known) == 5 and look_at(image, VIEW.to_pixels(place(rows, (1, 1))), known) is None
