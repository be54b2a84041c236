//! The page's wasm program.

fn main() {
    #[cfg(target_arch = "wasm32")]
    planscope::programs::start_page();
}
