//! The program's allocator.

use std::ffi::c_long;

use mimalloc::sys::{
    mi_option_arena_max_object_size, mi_option_arena_purge_min_size, mi_option_purge_delay,
    mi_option_remap_threshold,
};

/// A sync makes many small values on several threads, and the system's allocator takes a quarter of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The size, in KiB, above which a block has pages of its own.
const LARGE_BLOCK_KIB: c_long = 1024;
/// How soon, in milliseconds, other freed memory goes back to the system, and in how small pieces, in KiB.
const PURGE_DELAY_MS: c_long = 20;
const PURGED_KIB: c_long = 64;

/// Has large blocks grow without a copy, and freed memory go back to the system. Otherwise each long list leaves all
/// its shorter versions in memory, and each stage of a sync what it has worked with.
pub(crate) fn configure() {
    // The first allocation sets up the arena for small values. After these options, it would get no huge pages,
    // which costs a sync of 500 specs a tenth of its time.
    std::hint::black_box(Box::new(0_u8));
    mimalloc::option_set(mi_option_arena_max_object_size, LARGE_BLOCK_KIB);
    mimalloc::option_set(mi_option_remap_threshold, LARGE_BLOCK_KIB);
    mimalloc::option_set(mi_option_purge_delay, PURGE_DELAY_MS);
    mimalloc::option_set(mi_option_arena_purge_min_size, PURGED_KIB);
}
