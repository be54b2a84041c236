//! The page's graph layout alone, as wasm, so that the benchmark can time it beside Graphviz.

fn main() {}

/// `edges` holds pairs of nodes. Gives each node's height, and then each edge's height in each column that it crosses.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn layout(columns: &[usize], edges: &[usize]) -> Vec<f32> {
    use planscope::programs::worker::{Layout, Spacing};

    let edges = Vec::from_iter(edges.as_chunks().0.iter().map(|&[from, to]| (from, to)));
    let Layout { heights, bends } = Layout::new(columns, &edges, Spacing { node: 60.0, edge: 8.0 });
    heights.into_iter().chain(bends.into_iter().flatten()).collect()
}
