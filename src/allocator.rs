//! The program's allocator.

use std::ffi::c_long;

use mimalloc::sys::{mi_option_arena_max_object_size, mi_option_remap_threshold};

/// A sync makes many small values on several threads, and the system's allocator takes a quarter of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The size, in KiB, above which a block has pages of its own.
const LARGE_BLOCK_KIB: c_long = 1024;

/// Has large blocks grow without a copy, and go back to the system once they are freed. Otherwise each long list
/// leaves all its shorter versions in memory.
pub(crate) fn configure() {
    // The first allocation sets up the arena for small values. After these options, it would get no huge pages,
    // which costs a sync of 500 specs a tenth of its time.
    std::hint::black_box(Box::new(0_u8));
    mimalloc::option_set(mi_option_arena_max_object_size, LARGE_BLOCK_KIB);
    mimalloc::option_set(mi_option_remap_threshold, LARGE_BLOCK_KIB);
}
