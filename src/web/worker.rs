//! The page's handle on its worker.

use super::browser;
use crate::view::protocol::{Request, Response};
use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, MessageEvent};
use yew::Callback;

/// Dropping it stops the worker, which is how a load is cancelled.
pub struct Worker {
    inner: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// `on_reply` gets `None` when the worker has failed.
    pub fn start(on_reply: Callback<Option<Response>>) -> Self {
        let (inner, on_error) = (browser::start_worker(), on_reply.clone());
        let message = EventListener::new(&inner, "message", move |event| {
            let bytes = event.unchecked_ref::<MessageEvent>().data().dyn_into::<Uint8Array>().ok();
            on_reply.emit(bytes.and_then(|bytes| postcard::from_bytes(&bytes.to_vec()).ok()));
        });
        let error = EventListener::new(&inner, "error", move |_| on_error.emit(None));
        Self { inner, _listeners: [message, error] }
    }

    pub fn ask(&self, request: &Request) {
        self.send(request, &[]);
    }

    /// Files go as handles, so this thread never holds their content.
    pub fn send(&self, request: &Request, files: &[&Blob]) {
        if let Ok(bytes) = postcard::to_allocvec(request) {
            _ = self
                .inner
                .post_message(&Array::of2(&Uint8Array::from(bytes.as_slice()), &files.iter().collect::<Array>()));
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.inner.terminate();
    }
}
