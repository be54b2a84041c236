//! The page's parts. Text from a plan only ever goes into text nodes and attribute values.

pub mod detail;
pub mod dialogs;
pub mod header;
pub mod lists;
mod rows;
pub mod start;
pub mod toolbar;

use crate::view::protocol::{Severity, Verb};
use yew::prelude::*;

/// An action by symbol, word and colour.
fn action(verb: Verb, symbol: &str) -> Html {
    html! { <span class={classes!("action", verb.word())}><span class="symbol" aria-hidden="true">{ symbol }</span>{ verb.word() }</span> }
}

fn severity(severity: Severity) -> Html {
    html! { <span class={classes!("severity", severity.name())}><span aria-hidden="true">{ severity.symbol() }{ " " }</span>{ severity.name() }</span> }
}

/// An address on one line, which shortens in the middle when it must.
fn address(text: &str) -> Html {
    let (head, tail) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(16)));
    html! { <span class="address" title={text.to_string()}><span aria-hidden="true">{ head }</span><span aria-hidden="true">{ tail }</span><span class="unseen">{ text }</span></span> }
}

/// Text that may break after the dots of an address.
fn breakable(text: &str) -> Html {
    text.split_inclusive('.').map(|part| html! { <>{ part }<wbr /></> }).collect()
}

#[derive(Properties, PartialEq)]
pub struct CopyProps {
    pub text: AttrValue,
    /// What is copied, for a screen reader.
    pub what: &'static str,
}

#[function_component]
fn CopyButton(props: &CopyProps) -> Html {
    let label = use_state(|| "Copy");
    let onclick = {
        let (label, text) = (label.clone(), props.text.clone());
        move |_| {
            let (label, text) = (label.clone(), text.clone());
            wasm_bindgen_futures::spawn_local(async move {
                label.set(if super::browser::copy(&text).await.is_truthy() { "Copied" } else { "Not copied" });
                gloo::timers::callback::Timeout::new(1500, move || label.set("Copy")).forget();
            });
        }
    };
    html! { <button type="button" class="copy" aria-label={format!("{} {}", *label, props.what)} aria-live="polite" {onclick}>{ *label }</button> }
}

fn snippet(text: &str, what: &'static str) -> Html {
    html! { <div class="snippet"><pre tabindex="0">{ text }</pre><CopyButton text={text.to_string()} {what} /></div> }
}
