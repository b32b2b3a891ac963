//! The allocator, and giving its free memory back.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By itself mimalloc does so only in the course of later allocations, and an idle server makes none.
#[expect(unsafe_code, reason = "mimalloc has no safe wrapper for this")]
pub fn release_free_memory() {
    // SAFETY: It takes no pointer, and any thread may call it at any time.
    unsafe { libmimalloc_sys::mi_collect(true) }
}
