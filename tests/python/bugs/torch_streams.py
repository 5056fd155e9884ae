# One stream reads a tensor without waiting for the stream that writes it.
# kind: race
import sys

import torch

side = torch.cuda.Stream()
x = torch.zeros(1000, device="cuda")
side.wait_stream(torch.cuda.current_stream())
with torch.cuda.stream(side):
    y = x + 1
if "fixed" in sys.argv:
    torch.cuda.current_stream().wait_stream(side)
z = y * 2  # <- here
torch.cuda.synchronize()
