// The threads that loading and rendering run on.
#pragma once

#include <memory>

namespace tessera {

class ThreadPool;

/// A pool for any number of caches and renderers to share. `threads` counts the calling thread; 0 asks for as many as
/// the process may use, its container's quota included. The count never changes a pixel.
std::shared_ptr<ThreadPool> make_thread_pool(int threads = 0);

}  // namespace tessera
