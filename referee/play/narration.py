"""Events and cards as the terminal shows them."""

from referee.play.session import Event


def card_letter(position: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (card_letter(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def narrate(event: Event) -> str:
    minutes, seconds = divmod(round(event["t"], 1), 60)
    return f"{minutes:3.0f}:{seconds:04.1f}  {_words(event)}"


def _words(event: Event) -> str:
    match event:
        case {"event": "table", "cards": cards}:
            unsure = sum(not card["sure"] for card in cards)
            return f"Cards in play: {len(cards)}" + (f" ({unsure} unsure)" if unsure else "")
        case {"event": "round", "number": number}:
            return f"Round {number}"
        case {"event": "verdict", "result": result, "player": player, "cards": cards}:
            verdicts = {"valid": f"Valid {event['type']}", "false-alarm": f"False alarm ({event['reason']})"}
            who = f" for {player}" if player else ""
            return f"{verdicts.get(result, 'Unsure')}{who}: {' '.join(cards) or 'no cards'}"
        case {"event": "answer", "left": left, "shown": shown}:
            return " ".join([f"Anything left? {left.capitalize()}.", *shown])
        case {"event": "storey", "player": player, "number": number}:
            return f"{player} built storey {number}"
        case {"event": "collapse", "player": player, "number": number}:
            return f"The tower fell at storey {number}, with {player or 'nobody'} to blame"
        case {"event": "end", "scores": scores, "winners": winners}:
            totals = ", ".join(f"{player} {score}" for player, score in scores.items())
            return f"End: {totals}. Won by {' and '.join(winners)}"
    details = ", ".join(f"{name} {value}" for name, value in event.items() if name not in ("t", "event"))
    return f"{event['event'].capitalize()}: {details}".removesuffix(": ")
