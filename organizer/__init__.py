import os

# Set before NumPy loads. The engine's matrices are tiny, so further BLAS threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
