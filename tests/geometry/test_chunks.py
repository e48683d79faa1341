import time

import pytest

from renderer.geometry import chunks


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_results_and_errors_come_in_order(monkeypatch, threads):
    monkeypatch.setattr(chunks, "THREADS", threads)

    def work(number):
        time.sleep(0.003 * (number % 3 == 0))
        if number >= 21:
            raise ValueError(number)
        return -number

    results = chunks.in_threads(work, range(40))
    assert [next(results) for _ in range(21)] == [-number for number in range(21)]
    with pytest.raises(ValueError, match="21"):
        next(results)
