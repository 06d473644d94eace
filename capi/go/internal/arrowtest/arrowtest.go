// Package arrowtest stands in for an Arrow and a DLPack library in the tests, which cannot use cgo
// themselves.
package arrowtest

/*
#cgo pkg-config: textmill
#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <textmill/arrow_abi.h>

// A stream of one array, or of one record batch that has it as the column "text".
typedef struct {
  struct ArrowArrayStream stream;
  struct ArrowSchema schema, *schemas[1];
  struct ArrowArray array, *arrays[1];
  const void* validity[1];
  int as_table, served, released;
} Source;

static void keep_schema(struct ArrowSchema* schema) { schema->release = NULL; }
static void keep_array(struct ArrowArray* array) { array->release = NULL; }

static int get_schema(struct ArrowArrayStream* stream, struct ArrowSchema* out) {
  Source* source = stream->private_data;
  source->schema.name = "text";
  source->schemas[0] = &source->schema;
  const struct ArrowSchema table = {.format = "+s", .n_children = 1, .children = source->schemas};
  *out = source->as_table ? table : source->schema;
  out->release = keep_schema;
  return 0;
}

static int get_next(struct ArrowArrayStream* stream, struct ArrowArray* out) {
  Source* source = stream->private_data;
  source->arrays[0] = &source->array;
  const struct ArrowArray table = {.length = source->array.length, .n_buffers = 1, .n_children = 1,
                                   .buffers = source->validity, .children = source->arrays};
  *out = source->as_table ? table : source->array;
  out->release = source->served++ ? NULL : keep_array;
  return 0;
}

static const char* get_last_error(struct ArrowArrayStream* stream) { return NULL; }

static void release_stream(struct ArrowArrayStream* stream) {
  ++((Source*)stream->private_data)->released;
  stream->release = NULL;
}

static void start(Source* source, int as_table) {
  source->as_table = as_table;
  source->served = 0;
  source->stream =
      (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, source};
}

static void free_source(Source* source) {
  source->schema.release(&source->schema);
  source->array.release(&source->array);
  free(source);
}

static void delete_tensor(DLManagedTensor* tensor) { tensor->deleter(tensor); }
*/
import "C"

import (
	"slices"
	"unsafe"
)

// Source has room for an exported array, and serves it as streams.
type Source struct{ c *C.Source }

// New gives a source to export an array into.
func New() Source { return Source{(*C.Source)(C.calloc(1, C.sizeof_Source))} }

// Schema points to the array's ArrowSchema.
func (s Source) Schema() unsafe.Pointer { return unsafe.Pointer(&s.c.schema) }

// Array points to the ArrowArray.
func (s Source) Array() unsafe.Pointer { return unsafe.Pointer(&s.c.array) }

// Stream starts a stream of the array.
func (s Source) Stream() unsafe.Pointer {
	C.start(s.c, 0)
	return unsafe.Pointer(&s.c.stream)
}

// Table starts a stream of a record batch.
func (s Source) Table() unsafe.Pointer {
	C.start(s.c, 1)
	return unsafe.Pointer(&s.c.stream)
}

// Released counts the streams that were released.
func (s Source) Released() int { return int(s.c.released) }

// Free releases the array.
func (s Source) Free() { C.free_source(s.c) }

// TakeTensor copies and deletes a DLManagedTensor of int64.
func TakeTensor(managed unsafe.Pointer) (shape, values []int64) {
	defer C.delete_tensor((*C.DLManagedTensor)(managed))
	tensor := (*C.DLManagedTensor)(managed).dl_tensor
	shape = unsafe.Slice((*int64)(tensor.shape), tensor.ndim)
	size := int64(1)
	for _, axis := range shape {
		size *= axis
	}
	return slices.Clone(shape), slices.Clone(unsafe.Slice((*int64)(tensor.data), size))
}
