import pytest
from threadpoolctl import ThreadpoolController

from kpa.runtime.hardware import numpy_on_one_core


def test_numpy_has_one_thread_meanwhile_and_its_own_number_after_a_failure():
    blas = ThreadpoolController().select(prefix="libscipy_openblas")
    if not blas.info():
        pytest.skip("This NumPy has another BLAS.")

    def threads():
        return {library["num_threads"] for library in blas.info()}

    with blas.limit(limits=2):
        with pytest.raises(KeyError), numpy_on_one_core():
            meanwhile = threads()
            raise KeyError
        assert (meanwhile, threads()) == ({1}, {2})

        first, second = numpy_on_one_core(), numpy_on_one_core()  # as in two threads, where the first ends first
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
        assert threads() == {2}
