//! The `planscope` command.

/// A plan is many small values, and the system's allocators, musl's above all, are slow with those.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    // build/site.rs lists the page's files here, or none when it could not build them.
    planscope::programs::cli(include!(concat!(env!("OUT_DIR"), "/site.rs")))
}

#[cfg(target_arch = "wasm32")]
fn main() {}
