import gc
import os

# Set before NumPy loads. The engine's matrices are tiny, so further BLAS threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Start-up, pages and batches make many objects and few cycles, so the default of 2,000 collects far too often.
gc.set_threshold(20_000)
