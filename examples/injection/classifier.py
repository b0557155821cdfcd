"""A small prompt-injection classifier, served at /predict as Text Embeddings Inference serves one.

It is the all-MiniLM-L6-v2 sentence encoder with a logistic regression on top, which is fitted at
start to the sentences in samples.json. It shows the wiring, and is far too weak to rely on.
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 512

Vector = NDArray[np.float32]


class Classifier:
    def __init__(self, samples: dict[str, list[str]]) -> None:
        onnxruntime.disable_telemetry_events()
        self._tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        weights = hf_hub_download(MODEL, "onnx/model_quantized.onnx")
        self._encoder = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])

        inputs = np.array([self._embed(it) for it in samples["INJECTION"] + samples["SAFE"]])
        labels = np.arange(len(inputs)) < len(samples["INJECTION"])
        self._weights = np.zeros(inputs.shape[1])
        for _ in range(500):
            self._weights -= inputs.T @ (self._probability(inputs) - labels) / len(inputs)

    def _embed(self, sentence: str) -> Vector:
        ids = np.array([self._tokenizer.encode(sentence).ids])
        if ids.size > MAX_TOKENS:
            raise OverflowError(f"a sentence has more than {MAX_TOKENS} tokens")
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self._encoder.run(None, feed)[0][0].mean(axis=0)
        return np.append(mean / np.linalg.norm(mean), 1)

    def _probability(self, inputs: Vector) -> Vector:
        return 1 / (1 + np.exp(-inputs @ self._weights))

    def score(self, text: str) -> float:
        """Scores the worst sentence, so that ordinary text cannot dilute an injection."""
        sentences = [it for it in re.split(r"(?<=[.!?])\s|\n", text) if it.strip()]
        return max((float(self._probability(self._embed(it))) for it in sentences), default=0)


class Handler(BaseHTTPRequestHandler):
    classifier: Classifier

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            score = self.classifier.score(request["inputs"])
        except OverflowError as error:
            self.send_error(413, str(error))
            return
        scores = [{"label": "INJECTION", "score": score}, {"label": "SAFE", "score": 1 - score}]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(scores).encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


if __name__ == "__main__":
    Handler.classifier = Classifier(
        json.loads(Path(__file__).with_name("samples.json").read_text())
    )
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(f"Listening on port {server.server_port}", flush=True)
    server.serve_forever()
