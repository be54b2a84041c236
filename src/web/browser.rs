//! The browser's services, and those that static/boot.js gives alike to the hosted site and the single file.

use gloo::utils::window;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileList};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = planscope, js_name = startWorker)]
    pub fn start_worker() -> web_sys::Worker;

    /// One of the site's files.
    #[wasm_bindgen(js_namespace = planscope, catch)]
    pub async fn file(name: &str) -> Result<JsValue, JsValue>;

    /// Text that the single file carries: `review` or `proxy`.
    #[wasm_bindgen(js_namespace = planscope)]
    pub fn embedded(name: &str) -> Option<js_sys::JsString>;

    /// Resolves to whether the text reached the clipboard.
    #[wasm_bindgen(js_namespace = planscope)]
    pub async fn copy(text: &str) -> JsValue;

    /// The pasted text as a blob if it is longer than `most`. It never enters wasm memory, or the textarea.
    #[wasm_bindgen(js_namespace = planscope, js_name = hugePaste)]
    pub fn huge_paste(event: &web_sys::Event, most: usize) -> Option<Blob>;
}

/// A file, a paste or a link, which the worker reads.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub name: String,
    pub content: Blob,
}

impl Source {
    pub fn text(text: &JsValue) -> Option<Self> {
        Blob::new_with_str_sequence(&js_sys::Array::of1(text)).ok().map(|content| Self { name: String::new(), content })
    }

    pub fn files(list: Option<FileList>) -> Vec<Self> {
        let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
        files.map(|file| Self { name: file.name(), content: file.into() }).collect()
    }
}

/// The address's fragment, without its `#`.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

pub fn page_address() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().into()
}

pub fn set_fragment(fragment: &str, replace: bool) {
    let url = if fragment.is_empty() { page_address() } else { format!("{}#{fragment}", page_address()) };
    // Browsers limit how often this may be done. A selection that misses the history does no harm.
    _ = window().history().and_then(|history| {
        if replace {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&url))
        } else {
            history.push_state_with_url(&JsValue::NULL, "", Some(&url))
        }
    });
}

pub fn is_narrow() -> bool {
    window().match_media("(max-width: 900px)").ok().flatten().is_some_and(|query| query.matches())
}

pub fn element(id: &str) -> Option<web_sys::HtmlElement> {
    gloo::utils::document().get_element_by_id(id)?.dyn_into().ok()
}
