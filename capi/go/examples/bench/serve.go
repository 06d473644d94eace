package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"

	"textmill"
)

// A histogram of durations with buckets 2% wide. It does not grow, so it adds nothing to the memory
// that is measured.
type histogram [1400]atomic.Int64

const bucketRatio = 1.02

func (h *histogram) add(d time.Duration) {
	h[int(math.Log1p(float64(d))/math.Log(bucketRatio))].Add(1)
}

func (h *histogram) count() (total int64) {
	for i := range h {
		total += h[i].Load()
	}
	return total
}

// microseconds gives the upper edge of the bucket that holds a quantile.
func (h *histogram) microseconds(quantile float64) float64 {
	bucket := 0
	for left := int64(math.Ceil(quantile * float64(h.count()))); left > 0; bucket++ {
		left -= h[bucket].Load()
	}
	return math.Pow(bucketRatio, float64(bucket)) / 1000
}

func residentMB() float64 {
	var size, resident int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &resident))
	return float64(resident*os.Getpagesize()) / 1e6
}

// serve has goroutines keep two tokenizers busy. A latency runs from a call to its return, and
// leaves out the wait for a core between calls.
func serve() map[string]any {
	const goroutines, duration = 1000, 5 * time.Second
	requests := batches("ROWS")
	encoders := []*textmill.Encoder{encoder(tokenizer("TOKENIZER")), encoder(tokenizer("TOKENIZER_2"))}
	var (
		latencies histogram
		tokens    atomic.Int64
		stop      atomic.Bool
		callers   sync.WaitGroup
	)
	start := time.Now()
	for caller := range goroutines {
		callers.Go(func() {
			encoder, ids := encoders[caller%2], make([]int32, 0, 512)
			for i := caller * len(requests) / goroutines; !stop.Load(); i++ {
				request, called := requests[i%len(requests)], time.Now()
				if len(request) == 1 {
					tokens.Add(int64(len(must(encoder.AppendEncode(ids, request[0])))))
				} else {
					tokens.Add(int64(countTokens(encoder, textmill.Rows{Texts: request})))
				}
				latencies.add(time.Since(called))
				runtime.Gosched() // As a server does when it waits for the next request.
			}
		})
	}
	time.Sleep(duration / 5)
	early := residentMB()
	time.Sleep(duration - duration/5)
	late := residentMB()
	stop.Store(true)
	callers.Wait()
	return map[string]any{
		"seconds": time.Since(start).Seconds(), "tokens": tokens.Load(), "calls": latencies.count(),
		"p50_us": latencies.microseconds(0.5), "p99_us": latencies.microseconds(0.99),
		"max_us": latencies.microseconds(1), "rss_early_mb": early, "rss_late_mb": late,
		"os_threads": pprof.Lookup("threadcreate").Count(),
	}
}
