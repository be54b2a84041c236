//! What the page remembers, and how that changes when the user acts or the worker replies.
//!
//! Nothing here calls the browser, so `cargo test` reaches all of it. `web` turns the browser's events into the events
//! of this module, carries out the effects that come back, and draws the state.
//!
//! There are three states, each with its own events:
//!
//! - [`app::AppState`]: which input is open, loading or refused, and what the address says.
//! - [`review::ReviewState`], inside it: what is selected and filtered, and what the worker has sent for that.
//! - [`graph::state::GraphState`], kept by the canvas because it changes on every frame: the camera, and what
//!   stands out.

pub mod address;
pub mod app;
pub mod changed_words;
pub mod facet;
pub mod graph;
pub mod input_file;
pub mod lanes;
pub mod listbox;
pub mod panes;
pub mod review;
pub mod select;
pub mod shared;
pub mod tab;
pub mod text;
pub mod within;

#[cfg(test)]
mod tests;
