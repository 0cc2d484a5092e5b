"""Futures, the GIL and asyncio. A wait that kept the GIL would never end here."""

import _thread
import asyncio
import operator
import threading
import unittest
import weakref
from collections.abc import Callable
from typing import Any

import probes
from support import counting, listed, numbers


def interrupt(wait: Callable[[], Any]) -> None:
    """No Python code runs between the signal and the wait, so only the wait can see the signal."""
    list(map(operator.methodcaller("__call__"), [_thread.interrupt_main, wait]))


def fail() -> None:
    raise KeyError("lost")


class Waits(unittest.TestCase):
    def test_each_wait_releases_the_gil(self) -> None:
        probes.get_with_gil()
        self.assertTrue(probes.work_that_needs_gil().wait())
        self.assertTrue(probes.work_that_needs_gil().wait(timeout=float("inf")))
        queue = probes.Queue()
        future = probes.double_later_behind_gil(queue, counting(2))
        queue.wait()
        self.assertTrue(future.done())

    def test_a_value_with_no_conversion_is_named(self) -> None:
        with self.assertRaisesRegex(TypeError, r"cannot convert the C\+\+ type hc::index<1>"):
            probes.unbound_value().result()

    def test_destructors_release_the_gil(self) -> None:
        cells = numbers(1, 2)
        probes.double_behind_gil(cells)
        self.assertEqual(listed(cells), [2, 4])
        probes.double_later_behind_gil(probes.Queue(), cells)
        self.assertEqual(listed(cells), [4, 8])

    def test_a_call_that_returns_a_future_does_not_wait(self) -> None:
        gate, source, target = probes.Gate(), numbers(1, 2), numbers(10, 20)
        alive = weakref.ref(source)
        future = probes.add_after(gate.future, probes.Queue(), source, target)
        del source
        self.assertFalse(future.done())
        self.assertFalse(future.wait(timeout=0.001))
        self.assertRaises(TimeoutError, future.result, 0)
        self.assertIsNotNone(alive())
        gate.open()
        self.assertIsNone(future.result())
        self.assertEqual(listed(target), [11, 22])
        self.assertIsNone(alive())

    def test_calls_on_one_array_order_themselves(self) -> None:
        cells, target = counting(8), counting(4)
        doubling = [probes.add_after(None, probes.Queue(), cells, cells) for _ in range(3)]
        probes.add_after(None, probes.Queue(), cells[4:], target).result()
        self.assertEqual(listed(target), [32, 41, 50, 59])
        doubling[-1].result()
        self.assertEqual(listed(cells), listed(8 * counting(8)))

    def test_a_call_waits_for_one_that_it_overlaps_in_part(self) -> None:
        cells = numbers(1, 1, 1)
        first = probes.double_later_behind_gil(probes.Queue(), cells[:2])
        probes.add(numbers(10, 10), cells[1:])
        self.assertTrue(first.wait())
        self.assertEqual(listed(cells), [2, 12, 11])

    def test_values(self) -> None:
        gate = probes.Gate()
        doubled = probes.twice(gate.future)
        gate.open(21)
        self.assertEqual((doubled.result(), doubled.result()), (42, 42))
        self.assertRaises(TypeError, probes.twice, probes.work_that_needs_gil())

    def test_a_failure_is_raised_by_each_result(self) -> None:
        for future, kind in (probes.fail_later(probes.Queue()), ValueError), (probes.call_after(None, fail), KeyError):
            self.assertTrue(future.wait())
            self.assertRaises(kind, future.result)
            self.assertRaises(kind, future.result)

    def test_the_queue_raises_the_failure_of_a_dropped_future(self) -> None:
        queue = probes.Queue()
        probes.fail_later(queue)
        self.assertRaisesRegex(ValueError, "diverged", queue.wait)
        queue.wait()

    def test_ctrl_c_ends_a_wait_and_the_work_goes_on(self) -> None:
        gate, queue, target = probes.Gate(), probes.Queue(), numbers(1)
        future = probes.add_after(gate.future, queue, numbers(1), target)
        self.assertRaises(KeyboardInterrupt, interrupt, future.result)
        self.assertRaises(KeyboardInterrupt, interrupt, queue.wait)
        del future
        gate.open()
        queue.wait()
        self.assertEqual(listed(target), [2])

    def test_the_last_view_dies_on_a_thread_of_hc(self) -> None:
        gate, cells, freed = probes.Gate(), counting(2), threading.Event()
        weakref.finalize(cells, freed.set)
        probes.drop_after(gate.future, cells)
        del cells
        self.assertFalse(freed.is_set())
        gate.open()
        self.assertTrue(freed.wait(60))

    def test_threads_share_an_input(self) -> None:
        source, targets = counting(64), counting(4, 64) * 0

        def work(target: Any) -> None:
            for _ in range(25):
                probes.add(source, target)
                probes.add_after(None, probes.Queue(), source[:32], target[:32]).result()

        threads = [threading.Thread(target=work, args=(each,)) for each in targets]
        for each in threads:
            each.start()
        for each in threads:
            each.join()
        self.assertEqual(listed(targets), [[i * (50 if i < 32 else 25) for i in range(64)]] * 4)


class Awaits(unittest.IsolatedAsyncioTestCase):
    async def test_the_loop_runs_meanwhile(self) -> None:
        gate, target = probes.Gate(), numbers(1)
        asyncio.get_running_loop().call_soon(gate.open, 4)
        await probes.add_after(gate.future, probes.Queue(), numbers(2), target)
        self.assertEqual(listed(target), [3])
        self.assertEqual(await gate.future, 4)

    async def test_many_await_one_future(self) -> None:
        gate = probes.Gate()
        doubled = probes.twice(gate.future)

        async def value() -> Any:
            return await doubled

        everyone = asyncio.gather(*(value() for _ in range(50)))
        asyncio.get_running_loop().call_soon(gate.open, 3)
        self.assertEqual(await everyone, [6] * 50)

    async def test_a_failure(self) -> None:
        gate = probes.Gate()
        asyncio.get_running_loop().call_soon(gate.open)
        with self.assertRaises(KeyError):
            await probes.call_after(gate.future, fail)

    async def test_a_cancelled_await_blocks_nobody(self) -> None:
        gate, queue, target = probes.Gate(), probes.Queue(), numbers(1)
        task = asyncio.ensure_future(probes.add_after(gate.future, queue, numbers(2), target))
        asyncio.get_running_loop().call_soon(task.cancel)
        with self.assertRaises(asyncio.CancelledError):
            await task
        del task
        gate.open()
        queue.wait()
        self.assertEqual(listed(target), [3])
