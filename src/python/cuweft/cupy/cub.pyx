# distutils: language = c++
"""Takes the place of cupy.cuda.cub, which takes many minutes to build. It declines all work, and CuPy
then uses the kernels that it compiles as it runs."""

available = False


def get_build_version():
    return -1


def cub_histogram(x, y, bins):
    return None


cpdef cub_reduction(_ndarray_base arr, op, axis=None, dtype=None, _ndarray_base out=None, keepdims=False):
    return None


cpdef cub_scan(_ndarray_base arr, op):
    return None


cpdef bint _cub_device_segmented_reduce_axis_compatible(tuple axes, Py_ssize_t count, str order) except -1:
    return False
