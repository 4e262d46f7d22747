"""The page for a phone that is turned away. It holds its own style, because that phone can fetch nothing."""

import base64
import hashlib
import html
from pathlib import Path
from string import Template

from aiohttp import web

from referee.words.catalogue import language

_PAGES = Path(__file__).with_name("pages")
_PAGE = Template((_PAGES / "refusal.html").read_text("utf-8"))
_STYLE = (_PAGES / "refusal.css").read_text("utf-8")
_DIGEST = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_POLICY = f"default-src 'none'; img-src data:; style-src 'sha256-{_DIGEST}'; frame-ancestors 'none'"


def refusal_page(status: int, message: str) -> web.Response:
    page = _PAGE.substitute(language=language(), style=_STYLE, message=html.escape(message))
    return web.Response(
        status=status, text=page, content_type="text/html", headers={"Content-Security-Policy": _POLICY}
    )
