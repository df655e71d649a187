"""Trains Holdout's reference models and exports them to ONNX."""

import os

# The Hugging Face libraries read these when they are imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"


class Refusal(Exception):
    """Something that the user can put right, with a message that says what."""
