//! Asking for memory before it is needed. It changes how long a tick takes, and nothing else.

/// Starts to fetch the cache line that `place` begins in, and does not wait for it.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    prefetch_index::prefetch_index(std::slice::from_ref(place), 0);
}
