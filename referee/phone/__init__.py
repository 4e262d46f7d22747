"""Any phone as the camera or as a scoreboard: a small HTTPS server and its pages. See docs/phone.md."""
