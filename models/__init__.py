"""Training code for the ONNX models. Run `python -m models.train --help`."""
