from referee.games.tower.session import TowerSession
from referee.play.plan import Plan


class TowerAsJson:
    """A session whose events come as `referee replay --json` prints them."""

    def __init__(self, players, saved=None):
        self.session = TowerSession(Plan("tower", tuple(players), saved=saved))

    @property
    def view(self):
        return self.session.view()

    def saved(self):
        return self.session.snapshot()()

    def see(self, t, frame):
        return [event.to_json() for event in self.session.see(t, frame)]

    def handle(self, given):
        return [event.to_json() for event in self.session.handle(given)]

    def lose_picture(self, t):
        return self.session.lose_picture(t)

    def finish(self, t):
        return [event.to_json() for event in self.session.finish(t)]
