// <hc/dlpack.hpp>
#include "support/gate.hpp"
#include "support/views.hpp"

#include <hc/dlpack.hpp>

namespace {

using test::counting;
using test::matrix;
using row = hc::array_view<int>;

/// A tensor of `int` as another library would hand it over.
struct foreign_tensor {
  foreign_tensor(void* data, std::vector<std::int64_t> shape, std::vector<std::int64_t> steps = {},
                 DLDevice where = {kDLCPU, 0})
      : sizes(std::move(shape)), strides(std::move(steps)) {
    managed.version = {1, 0};
    managed.manager_ctx = this;
    managed.deleter = [](DLManagedTensorVersioned* self) {
      ++static_cast<foreign_tensor*>(self->manager_ctx)->deletions;
    };
    managed.dl_tensor = {data,
                         where,
                         static_cast<int>(sizes.size()),
                         {kDLInt, 32, 1},
                         sizes.data(),
                         strides.empty() ? nullptr : strides.data(),
                         0};
  }

  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> strides;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the device is set later.
  DLManagedTensorVersioned managed = {};
  std::atomic<int> deletions = 0;
};

struct delete_tensor {
  void operator()(DLManagedTensorVersioned* tensor) const { tensor->deleter(tensor); }
};
using owned_tensor = std::unique_ptr<DLManagedTensorVersioned, delete_tensor>;

DLDevice device_of(const hc::accelerator_view& queue) {
  return owned_tensor(hc::to_dlpack(hc::array<int>(1, queue)))->dl_tensor.device;
}

std::vector<int> read_on(const hc::accelerator_view& queue, const void* memory, std::size_t count) {
  std::vector<int> values(count);
  queue.copy(memory, values.data(), count * sizeof(int));
  return values;
}

TEST(dlpack, an_export_describes_the_view_and_is_current) {
  std::vector<int> cells = counting(12);
  const matrix whole(hc::extent<2>(3, 4), cells);
  test::update(test::new_queue(), whole, 2, 0);
  const owned_tensor tensor(hc::to_dlpack(test::const_matrix(whole.section(1, 1, 2, 3))));
  const DLTensor& facts = tensor->dl_tensor;
  EXPECT_EQ(facts.data, &cells[5]);
  EXPECT_EQ(cells[11], 22);
  EXPECT_EQ(facts.device.device_type, kDLCPU);
  ASSERT_EQ(facts.ndim, 2);
  EXPECT_EQ(std::vector({facts.shape[0], facts.shape[1], facts.strides[0], facts.strides[1]}),
            std::vector<std::int64_t>({2, 3, 4, 1}));
  EXPECT_EQ(std::vector<int>({facts.dtype.code, facts.dtype.bits, facts.dtype.lanes}),
            std::vector<int>({kDLInt, 32, 1}));
  EXPECT_EQ(tensor->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
}

TEST(dlpack, an_export_keeps_an_array_alive_on_its_accelerator) {
  const hc::accelerator_view queue = test::with_own_memory().create_view();
  const std::vector<int> values = counting(5);
  const owned_tensor tensor(hc::to_dlpack(hc::array<int>(5, values.begin(), queue)));
  const hc::array<int> next(5, counting(5, 9).begin(), queue);
  EXPECT_NE(tensor->dl_tensor.device.device_type, kDLCPU);
  EXPECT_EQ(tensor->flags, 0U);
  EXPECT_EQ(read_on(queue, tensor->dl_tensor.data, 5), values);
}

TEST(dlpack, an_export_for_a_queue_orders_that_queue_and_does_not_wait) {
  const hc::accelerator device = test::with_own_memory();
  const hc::accelerator_view producer = device.create_view();
  const hc::accelerator_view consumer = device.create_view();
  hc::array<int> cells(3, counting(3).begin(), producer);
  const test::buffer<int> seen(3, device);
  const test::gate gate(device);
  gate.block(producer);
  test::update(producer, row(cells), 1, 10);
  const owned_tensor tensor(hc::to_dlpack(cells, consumer));
  const hc::completion_future read = consumer.copy_async(tensor->dl_tensor.data, seen.get(), 3 * sizeof(int));
  EXPECT_FALSE(read.is_ready());
  gate.open();
  read.get();
  EXPECT_EQ(seen.values(), counting(3, 10));
  EXPECT_ERROR(hc::runtime_exception, std::ignore = hc::to_dlpack(cells, test::queue_on("cpu")), "to_dlpack",
               "the queue is on cpu", device.name());
}

TEST(dlpack, an_import_writes_back_and_then_deletes_the_tensor) {
  std::vector<int> cells = counting(7);
  foreign_tensor transposed(cells.data(), {3, 2}, {1, 3});
  transposed.managed.dl_tensor.byte_offset = sizeof(int);
  {
    const auto view = hc::from_dlpack<matrix>(&transposed.managed);
    EXPECT_EQ(view(2, 1), 6);
    test::update(test::new_queue(), view.section(0, 0, 3, 1), 10, 0);
    EXPECT_EQ(transposed.deletions, 0);
  }
  EXPECT_EQ(cells, std::vector({0, 10, 20, 30, 4, 5, 6}));
  EXPECT_TRUE(test::eventually([&] { return transposed.deletions == 1; }));
}

TEST(dlpack, an_import_of_device_memory_follows_its_producer_and_moves_nothing) {
  const hc::accelerator device = test::with_own_memory();
  const hc::accelerator_view producer = device.create_view();
  int* const memory = hc::allocate<int>(4, hc::memory::device, device);
  foreign_tensor tensor(memory, {4}, {}, device_of(producer));
  test::transfer_meter meter(device);
  {
    const test::gate gate(device);
    gate.block(producer);
    producer.fill_async(memory, 5, 4);
    const auto view = hc::from_dlpack<row>(&tensor.managed, producer);
    const hc::completion_future updated = test::update(device.create_view(), view, 2, 1);
    EXPECT_FALSE(updated.is_ready());
    gate.open();
  }
  EXPECT_EQ(meter.take(), test::moved());
  EXPECT_EQ(read_on(producer, memory, 4), std::vector(4, 11));
  EXPECT_TRUE(test::eventually([&] { return tensor.deletions == 1; }));
  hc::deallocate(memory);
}

TEST(dlpack, imports_of_the_same_memory_alias) {
  std::vector<int> cells = counting(6);
  foreign_tensor whole(cells.data(), {6});
  foreign_tensor inside(&cells[1], {2});
  {
    const hc::accelerator device = test::with_own_memory();
    const auto all = hc::from_dlpack<row>(&whole.managed);
    test::update(device.create_view(), all, 10, 0);
    const auto part = hc::from_dlpack<row>(&inside.managed);
    test::update(device.create_view(), part, 1, 1);
    EXPECT_EQ(test::sum_on(device.create_view(), all), 152);
  }
  EXPECT_EQ(cells, std::vector({0, 11, 21, 30, 40, 50}));
  EXPECT_TRUE(test::eventually([&] { return whole.deletions == 1 && inside.deletions == 1; }));
}

TEST(dlpack, a_round_trip_aliases_the_original) {
  const row original(4);
  hc::copy(counting(4).begin(), original);
  const auto again = hc::from_dlpack<row>(hc::to_dlpack(original.section(1, 2)));
  test::update(test::with_own_memory().create_view(), again, 10, 0);
  EXPECT_EQ(std::vector(original.begin(), original.end()), std::vector({0, 10, 20, 3}));
}

TEST(dlpack, legacy_empty_and_rank_zero_tensors) {
  int cell = 7;
  const foreign_tensor scalar(&cell, {});
  DLManagedTensor legacy = {scalar.managed.dl_tensor, nullptr, nullptr};
  EXPECT_EQ(hc::from_dlpack<row>(&legacy)[0], 7);

  foreign_tensor empty(nullptr, {0, 3}, {-5, 0});
  EXPECT_EQ(hc::from_dlpack<matrix>(&empty.managed).extent, hc::extent<2>(0, 3));
  EXPECT_EQ(empty.deletions, 1);
  EXPECT_EQ(owned_tensor(hc::to_dlpack(row()))->dl_tensor.data, nullptr);
}

TEST(dlpack, a_refused_tensor_stays_the_callers) {
  std::vector<int> cells(4);
  const auto refuses = [&](std::string_view cause, const std::function<void(foreign_tensor&)>& spoil) {
    foreign_tensor tensor(cells.data(), {2, 2}, {2, 1});
    spoil(tensor);
    EXPECT_ERROR(hc::runtime_exception, (hc::from_dlpack<hc::array_view<int, 2>>(&tensor.managed)),
                 "from_dlpack: the tensor", cause);
    EXPECT_EQ(tensor.deletions, 0);
  };
  refuses("is of DLPack 2", [](foreign_tensor& bad) { bad.managed.version.major = 2; });
  refuses("is read-only", [](foreign_tensor& bad) { bad.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY; });
  refuses("as a copy", [](foreign_tensor& bad) { bad.managed.flags = DLPACK_FLAG_BITMASK_IS_COPIED; });
  refuses("of int32x4", [](foreign_tensor& bad) { bad.managed.dl_tensor.dtype.lanes = 4; });
  refuses("has rank 1", [](foreign_tensor& bad) { bad.managed.dl_tensor.ndim = 1; });
  refuses("ROCm device 99", [](foreign_tensor& bad) { bad.managed.dl_tensor.device = {kDLROCM, 99}; });
  refuses("is null", [](foreign_tensor& bad) { bad.managed.dl_tensor.data = nullptr; });
  refuses("not aligned", [](foreign_tensor& bad) { bad.managed.dl_tensor.byte_offset = 1; });
  refuses("has -1 elements", [](foreign_tensor& bad) { bad.sizes[0] = -1; });
  refuses("backwards", [](foreign_tensor& bad) { bad.strides[0] = -2; });
  refuses("broadcast", [](foreign_tensor& bad) { bad.strides[0] = 0; });
  refuses("needs 1 there", [](foreign_tensor& bad) { bad.strides[1] = 2; });
  refuses("spans more than", [](foreign_tensor& bad) { bad.strides[0] = INT64_MAX; });
  EXPECT_ERROR(hc::runtime_exception, hc::from_dlpack<row>(static_cast<DLManagedTensor*>(nullptr)),
               "is null");
}

}  // namespace
