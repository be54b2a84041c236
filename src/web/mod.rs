//! The page and its worker. Neither analyses anything: the worker runs `view`, and the page shows what it sends.

mod app;
mod browser;
mod components;
mod engine;
mod graph;
mod live;
mod review;
mod worker;

pub use engine::start_engine;

pub fn start_page() {
    if let Some(root) = gloo::utils::document().get_element_by_id("app") {
        root.set_text_content(None);
        yew::Renderer::<app::App>::with_root(root).render();
    }
}
