"""Arrays as arguments and as results."""

import array
import sys
import types
import unittest
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import probes
from support import OnlyDLPack, counting, listed, numbers

EXTENSION_DEVICE = 12


class Arguments(unittest.TestCase):
    def test_results_are_in_the_array_when_the_call_returns(self) -> None:
        for add in (probes.add, probes.add_plain):
            target = numbers(10, 20, 30)
            add(numbers(1, 2, 3), target)
            self.assertEqual(listed(target), [11, 22, 33])

    def test_a_strided_array_changes_only_its_own_elements(self) -> None:
        matrix = counting(3, 3)
        probes.add(matrix.diagonal(), matrix[:, 1])
        self.assertEqual(listed(matrix), [[0, 1, 2], [3, 8, 5], [6, 15, 8]])

    def test_a_broadcast_array_can_be_read(self) -> None:
        target = counting(3)
        probes.add(np.broadcast_to(np.int32(5), 3), target)
        self.assertEqual(listed(target), [5, 6, 7])

    def test_rank_zero_is_one_element(self) -> None:
        target = np.array(4, np.int32)
        probes.add(np.array(3, np.int32), target)
        self.assertEqual(target, 7)

    def test_strides_that_never_matter_are_ignored(self) -> None:
        self.assertEqual(listed(probes.same_rows(counting(2, 3)[:, ::-1][:, :1])), [[2], [5]])
        self.assertEqual(np.asarray(probes.same_rows(counting(3, 3)[:0, ::-2])).shape, (0, 2))
        probes.add(numbers(), numbers())

    def test_each_layout_takes_its_own_order_with_no_copy(self) -> None:
        matrix = counting(3, 4)
        for same, part in (probes.same, matrix.T[::2]), (probes.same_rows, matrix[1:, :2]), \
                          (probes.same_columns, matrix.T):
            result = np.asarray(same(part))
            self.assertEqual((result.ctypes.data, result.strides), (part.ctypes.data, part.strides))
            self.assertEqual(listed(result), listed(part))

    def test_overlapping_arguments_see_each_other(self) -> None:
        cells = counting(6)
        target = numbers(0, 0, 0, 0)
        probes.add_twice(numbers(10, 10, 10, 10), cells[:4], cells[2:], target)
        self.assertEqual(listed(target), [12, 13, 4, 5])
        self.assertEqual(listed(cells), [10, 11, 12, 13, 4, 5])

    def test_other_producers(self) -> None:
        target = array.array("i", [1, 2])
        probes.add(OnlyDLPack(numbers(10, 20)), target)
        probes.add(OnlyDLPack(numbers(100, 200), unknown=["max_version"]), target)
        self.assertEqual(target.tolist(), [111, 222])

    def test_a_call_keeps_no_reference(self) -> None:
        cells = counting(4)
        before = sys.getrefcount(cells)
        probes.add(OnlyDLPack(cells), cells)
        self.assertRaises(TypeError, probes.add, OnlyDLPack(cells), "text")
        self.assertEqual(sys.getrefcount(cells), before)

    def test_a_stored_view_keeps_its_array_alive(self) -> None:
        cells = counting(3)
        alive = weakref.ref(cells)
        keeper = probes.Keeper(cells)
        del cells
        target = numbers(1, 1, 1)
        keeper.add_to(target)
        self.assertEqual(listed(target), [1, 2, 3])
        self.assertIsNotNone(alive())
        del keeper
        self.assertIsNone(alive())

    def test_an_array_with_a_stored_view_is_current_between_calls(self) -> None:
        cells = counting(2)
        keeper = probes.Keeper(cells)
        keeper.add_to(cells)
        self.assertEqual(listed(cells), [0, 2])
        cells[:] = 5
        keeper.add_to(cells)
        self.assertEqual(listed(cells), [10, 10])

    def test_an_optional_view(self) -> None:
        self.assertEqual((probes.size_if_any(), probes.size_if_any(counting(3))), (-1, 3))

    def test_overloads_choose_by_element_type(self) -> None:
        for kind in (np.bool_, np.uint8, np.float16, np.int64, np.complex128):
            given = np.ones(2, kind)
            size, same = probes.overloaded(given)
            self.assertEqual((size, np.asarray(same).dtype), (given.itemsize, given.dtype))
        self.assertRaisesRegex(TypeError, "dtype=complex128, ndim=1", probes.overloaded, np.ones(2, np.float32))


class Errors(unittest.TestCase):
    def refused(self, kind: type[Exception], message: str, function: Callable[..., Any], *arguments: Any) -> None:
        with self.assertRaises(kind) as caught:
            function(*arguments)
        self.assertIn(message, str(caught.exception))

    def test_each_names_the_argument_and_the_cause(self) -> None:
        fixed = counting(2)
        fixed.flags.writeable = False
        cases: list[tuple[type[Exception], Any, str]] = [
            (TypeError, np.zeros(2), "has elements of float64, but the view needs int32"),
            (TypeError, np.zeros(2, np.dtype(np.int32).newbyteorder()), "has elements of the format '>i'"),
            (TypeError, counting(1, 2), "has rank 2, but the view needs rank 1"),
            (TypeError, [1, 2], "is of type list"),
            (ValueError, fixed, "is read-only"),
            (ValueError, OnlyDLPack(counting(2), device=(2, 77)), "is on CUDA device 77, for which hc has no"),
            (ValueError, OnlyDLPack(counting(2), device=(8, 0)), "is on DLPack's device type 8"),
            (ValueError, OnlyDLPack(np.zeros(2, "O")), "cannot be exported: DLPack only supports"),
            (ValueError, counting(2)[::-1], "has a stride of -1 elements in dimension 0"),
            (ValueError, np.lib.stride_tricks.as_strided(counting(2), strides=(0,)), "has a stride of 0"),
            (ValueError, np.zeros(2, "i4,i1")["f0"], "has a stride of 5 bytes"),
            (ValueError, np.zeros(9, np.uint8)[1:].view(np.int32), "is not aligned to the 4 bytes"),
        ]
        for kind, target, cause in cases:
            with self.subTest(cause):
                self.refused(kind, f"add(): argument 'target' {cause}", probes.add, counting(2), target)
                self.assertRaises(TypeError, probes.add_plain, counting(2), target)

    def test_a_layout_that_does_not_fit(self) -> None:
        self.refused(ValueError, "'view' has a stride of 3 elements in dimension 1", probes.same_rows, counting(2, 3).T)

    def test_an_extent_that_does_not_fit(self) -> None:
        huge = np.broadcast_to(np.int32(1), 2**31)
        self.refused(ValueError, "'source' has 2147483648 elements", probes.add, huge, counting(1))

    def test_methods_unnamed_optional_and_other_arguments(self) -> None:
        self.refused(TypeError, "add_to(): argument 'target' has rank", probes.Keeper(counting(2)).add_to,
                     counting(2, 2))
        self.refused(TypeError, "argument 2 is of type str", probes.add_unnamed, counting(2), "text")
        self.refused(TypeError, "argument 'view' has elements of", probes.size_if_any, np.zeros(1))
        self.refused(TypeError, "argument 'queue' is of type str", probes.add_after, None, "cpu", counting(1),
                     counting(1))

    def test_a_read_only_result_is_no_target(self) -> None:
        self.refused(ValueError, "'view' is read-only", probes.same, probes.same_rows(counting(2, 2)))
        self.refused(ValueError, "'view' is read-only", probes.same, OnlyDLPack(probes.same_rows(counting(2, 2))))

    def test_a_call_raises_the_failure_of_its_work(self) -> None:
        self.refused(ValueError, "diverged", probes.fail_writing, counting(2))

    def test_errors_of_hc(self) -> None:
        self.refused(MemoryError, "no room", probes.run_out_of_memory)
        self.refused(RuntimeError, "no accelerator is named 'abacus'", probes.Queue, "abacus")
        self.refused(RuntimeError, "'twice': the name is taken", probes.bind_twice, types.ModuleType("scope"))


class Results(unittest.TestCase):
    def test_a_result_outlives_the_array_that_it_views(self) -> None:
        cells = counting(2, 2)
        alive = weakref.ref(cells)
        result = np.from_dlpack(probes.same(cells))
        del cells
        self.assertEqual(listed(result), [[0, 1], [2, 3]])
        self.assertIsNotNone(alive())
        del result
        self.assertIsNone(alive())

    def test_an_unused_capsule_frees_its_view(self) -> None:
        for version in (None, (1, 0)):
            cells = counting(2, 2)
            alive = weakref.ref(cells)
            capsule = probes.same(cells).__dlpack__(max_version=version)
            self.assertIn('"dltensor_versioned"' if version else '"dltensor"', repr(capsule))
            del cells, capsule
            self.assertIsNone(alive())

    def test_a_const_view_is_read_only(self) -> None:
        result = probes.same_rows(counting(2, 3))
        self.assertEqual(result.shape, (2, 3))
        self.assertFalse(np.asarray(result).flags.writeable)
        self.assertRaisesRegex(BufferError, "read-only", result.__dlpack__)

    def test_copies_on_request(self) -> None:
        cells = counting(2, 2)
        copied = np.array(probes.same(cells.T), np.float64)
        self.assertEqual((listed(copied), copied.dtype), ([[0, 2], [1, 3]], np.float64))
        self.assertFalse(np.shares_memory(probes.same(cells).__array__(copy=True), cells))

    def test_numpy_and_hc_take_turns_with_a_result(self) -> None:
        result = probes.array_on(probes.Queue("cpu"), numbers(1, 2))
        seen = np.asarray(result)
        for given in (result, seen, result):
            seen[0] = 7
            probes.add(numbers(1, 1), given)
            self.assertEqual(seen[0], 8)
        self.assertEqual(seen[1], 5)

    def test_an_array_on_a_device(self) -> None:
        result = probes.array_on(probes.Queue("checked:1"), numbers(1, 2))
        self.assertEqual(result.__dlpack_device__(), (EXTENSION_DEVICE, 1))
        probes.add(numbers(10, 10), OnlyDLPack(result))
        self.assertEqual(listed(result), [11, 12])
        self.assertRaisesRegex(ValueError, "needs a copy", result.__array__, copy=False)
        self.assertRaises(BufferError, result.__dlpack__, dl_device=(1, 0), copy=False)
        self.assertRaises(BufferError, result.__dlpack__, dl_device=(2, 0))

    def test_a_result_stays_on_its_accelerator_between_calls(self) -> None:
        result = probes.array_on(probes.Queue(), counting(100))
        probes.add(result, result)
        before = probes.bytes_to_device()
        probes.add(result, result)
        self.assertEqual(probes.bytes_to_device(), before)
        self.assertEqual(listed(result), listed(4 * counting(100)))
