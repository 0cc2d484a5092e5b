"""PyTorch's tensors in the example extension."""

import unittest

import torch  # Before the extension. torch_check tries the other order.
import filters
import numpy as np


class Tensors(unittest.TestCase):
    def test_a_tensor_beside_an_array(self) -> None:
        y = torch.ones(4)
        filters.saxpy(2, np.arange(4, dtype=np.float32), y)
        self.assertEqual(y.tolist(), [1, 3, 5, 7])

    def test_transposed_and_expanded_tensors(self) -> None:
        source, target = torch.arange(5.0).expand(4, 5), torch.zeros(5, 4).T
        filters.blur(filters.Queue(), source, target).result()
        expected = torch.nn.functional.avg_pool2d(source[None], 3, 1, 1, count_include_pad=False)[0]
        torch.testing.assert_close(target, expected)

    def test_a_tensor_and_an_array_over_the_same_memory_order_their_calls(self) -> None:
        source, middle, target = torch.full((64, 64), 3.0), torch.zeros(64, 64), torch.zeros(64, 64)
        first = filters.blur(filters.Queue(), source, middle)
        filters.blur(filters.Queue(), middle.numpy(), target).result()
        self.assertTrue(first.wait())
        torch.testing.assert_close(target, source)

    def test_a_result_becomes_a_tensor_with_no_copy(self) -> None:
        result = filters.threshold(torch.eye(2), 0.5)
        tensor = torch.from_dlpack(result)
        self.assertEqual(tensor.data_ptr(), np.asarray(result).ctypes.data)
        del result
        self.assertEqual(tensor.tolist(), [[True, False], [False, True]])

    def test_empty_and_rank_zero(self) -> None:
        self.assertEqual(torch.from_dlpack(filters.threshold(torch.zeros(0, 3), 0)).shape, (0, 3))
        y = torch.tensor(1.0)
        filters.saxpy(2, torch.tensor(3.0), y)
        self.assertEqual(y.item(), 7)

    def test_errors_name_the_argument(self) -> None:
        with self.assertRaisesRegex(TypeError, "'x' has elements of bfloat16"):
            filters.saxpy(1, torch.ones(2, dtype=torch.bfloat16), torch.ones(2))
        with self.assertRaisesRegex(ValueError, "'y' cannot be exported: .*gradient"):
            filters.saxpy(1, torch.ones(2), torch.ones(2, requires_grad=True))
        with self.assertRaisesRegex(ValueError, "'y' cannot be exported: .*meta"):
            filters.saxpy(1, torch.ones(2), torch.ones(2, device="meta"))
