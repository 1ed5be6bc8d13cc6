"""pyctcdecode's side of ctc.py, which runs it in an interpreter of its own: ctc_peer.py LABELS.json LM.arpa

Each line of the input is a request in JSON. Its answer has each utterance's words, and the CPU seconds.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from pyctcdecode import build_ctcdecoder

decoder = build_ctcdecoder(json.loads(Path(sys.argv[1]).read_bytes()), sys.argv[2])
print(json.dumps(time.process_time()), flush=True)
for request in map(json.loads, sys.stdin):
    posteriors = dict(np.load(request["posteriors"]))
    decoder.reset_params(**request["weights"])
    started = time.process_time()
    words = {name: decoder.decode(matrix, **request["beams"]).split() for name, matrix in posteriors.items()}
    print(json.dumps([words, time.process_time() - started]), flush=True)
