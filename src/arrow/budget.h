#ifndef TEXTMILL_SRC_ARROW_BUDGET_H_
#define TEXTMILL_SRC_ARROW_BUDGET_H_

#include <arrow/memory_pool.h>

#include <cstdint>
#include <string>

#include "arrow/library.h"

namespace textmill {

// While it lives, pool() gives this thread only so many bytes more than it takes back. Arrow
// allocates whatever a file says that its compressed parts hold.
class ArrowBudget {
 public:
  explicit ArrowBudget(int64_t bytes) : left_(bytes) { current = this; }
  ArrowBudget(const ArrowBudget&) = delete;
  ~ArrowBudget() { current = nullptr; }

  // One pool that never goes, since arrays outlive their file.
  static apache::MemoryPool* pool() {
    static Pool* const pool = new Pool(ArrowPool());
    return pool;
  }

  bool exceeded() const { return exceeded_; }

 private:
  class Pool final : public apache::MemoryPool {
   public:
    explicit Pool(apache::MemoryPool* system) : system_(system) {}

    apache::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
      ARROW_RETURN_NOT_OK(Spend(size));
      return system_->Allocate(size, alignment, out);
    }
    apache::Status Reallocate(int64_t before, int64_t size, int64_t alignment,
                              uint8_t** data) override {
      ARROW_RETURN_NOT_OK(Spend(size - before));
      return system_->Reallocate(before, size, alignment, data);
    }
    void Free(uint8_t* data, int64_t size, int64_t alignment) override {
      if (current != nullptr) current->left_ += size;
      system_->Free(data, size, alignment);
    }

    int64_t bytes_allocated() const override { return system_->bytes_allocated(); }
    int64_t total_bytes_allocated() const override { return system_->total_bytes_allocated(); }
    int64_t num_allocations() const override { return system_->num_allocations(); }
    std::string backend_name() const override { return system_->backend_name(); }

   private:
    static apache::Status Spend(int64_t bytes) {
      if (current == nullptr) return {};
      if (bytes > current->left_) {
        current->exceeded_ = true;
        return apache::Status::OutOfMemory("over the budget");
      }
      current->left_ -= bytes;
      return {};
    }

    apache::MemoryPool* system_;
  };

  static inline thread_local ArrowBudget* current = nullptr;

  int64_t left_;
  bool exceeded_ = false;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_ARROW_BUDGET_H_
