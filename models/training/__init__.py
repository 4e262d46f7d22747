"""The recipes that make the ONNX files. Needs torch; not installed with the program."""
