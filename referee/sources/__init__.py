"""Where frames come from: a webcam, a stream or a video file."""
