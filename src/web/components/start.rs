//! The start screen: a box to paste into, how to get a plan, and examples.

use super::snippet;
use crate::web::browser::{self, Source};
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

/// Laying out more text than this in a textarea freezes the page.
const MOST_PASTED: usize = 300_000;
/// How long typing must pause before the text is read.
const PAUSE_MS: u32 = 200;

const EXAMPLES: [(&str, &str, &str); 6] = [
    ("release", "An AWS release", "A replaced table and subnet, and a shifted list"),
    ("host-removed", "A host leaves its cluster", "It is destroyed before the cluster lets go"),
    ("vdc-replaced", "A VDC gains a storage profile", "The replacement takes its networks along"),
    ("disk-attached", "A disk is removed", "A node still has it attached"),
    ("disk-added-outside", "A VM is updated in place", "That detaches a Kubernetes volume"),
    ("policy-destroyed", "A storage policy is destroyed", "It may still be there afterwards"),
];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub hidden: bool,
    pub error: Option<String>,
    /// The names of files that wait for a plan to go with.
    pub waiting: String,
    pub on_open: Callback<Vec<Source>>,
}

#[function_component]
pub fn Start(props: &Props) -> Html {
    let (pause, area, failed) = (use_mut_ref(|| None::<Timeout>), use_node_ref(), use_state(|| false));
    // Back from a review, the next paste replaces the last.
    use_effect_with((props.hidden, area.clone()), |(hidden, area)| {
        if let Some(area) = area.cast::<HtmlTextAreaElement>().filter(|_| !hidden) {
            _ = area.focus();
            area.select();
        }
    });
    let on_open = props.on_open.clone();
    let oninput = move |event: InputEvent| {
        let (on_open, area) = (on_open.clone(), event.target_unchecked_into::<HtmlTextAreaElement>());
        let wait = if event.input_type().starts_with("insertFrom") { 0 } else { PAUSE_MS };
        let read = move || {
            on_open.emit(Vec::from_iter(
                js_sys::Reflect::get(&area, &"value".into())
                    .ok()
                    .filter(|text| text.is_truthy())
                    .and_then(|text| Source::text(&text)),
            ))
        };
        pause.replace(Some(Timeout::new(wait, read)));
    };
    let on_open = props.on_open.clone();
    let onpaste = move |event: Event| {
        let files = Source::files(
            event.unchecked_ref::<web_sys::ClipboardEvent>().clipboard_data().and_then(|data| data.files()),
        );
        let sources = browser::huge_paste(&event, MOST_PASTED)
            .map_or(files, |content| vec![Source { name: String::new(), content }]);
        if !sources.is_empty() {
            event.prevent_default();
            on_open.emit(sources);
        }
    };
    let onchange = props.on_open.reform(|event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        let sources = Source::files(input.files());
        input.set_value("");
        sources
    });
    let example = |&(name, title, outcome): &(&'static str, &'static str, &'static str)| {
        let (on_open, failed) = (props.on_open.clone(), failed.clone());
        let onclick = move |_| {
            let (on_open, failed) = (on_open.clone(), failed.clone());
            wasm_bindgen_futures::spawn_local(async move {
                let content = browser::file(&format!("examples/{name}.json")).await;
                failed.set(content.is_err());
                content.into_iter().for_each(|content| {
                    on_open.emit(vec![Source { name: name.into(), content: content.unchecked_into() }])
                });
            });
        };
        html! { <li><button {onclick}><strong>{ title }</strong><span>{ outcome }</span></button></li> }
    };
    html! {
        <main class="start" hidden={props.hidden}>
            <h1><span class="logo" aria-hidden="true" />{ "planscope" }</h1>
            <p class="lead">{ "See what " }<code>{ "terraform apply" }</code>{ " will really do, before it does." }</p>
            <div class="paste">
                <label for="plan">{ "Plan" }</label>
                <textarea id="plan" ref={area} {oninput} {onpaste} spellcheck="false" autocomplete="off" autocapitalize="off" wrap="off"
                    aria-invalid={props.error.is_some().to_string()}
                    placeholder="Paste a Terraform or OpenTofu plan, as JSON or text. Or drop files anywhere." />
                <div class="under">
                    <input id="files" class="unseen" type="file" multiple=true {onchange} />
                    <label for="files" class="button">{ "Choose files" }</label>
                    <span>{ "Nothing leaves this browser, and secrets are dropped as it reads." }</span>
                </div>
            </div>
            if let Some(error) = &props.error {
                <p class={if props.waiting.is_empty() { "error" } else { "notice" }} role="alert">
                    { error }
                    if !props.waiting.is_empty() { <><br /><strong>{ &props.waiting }</strong>{ " will be used with the next plan." }</> }
                </p>
            }
            <h2>{ "Get a plan" }</h2>
            { snippet("terraform plan -out=tfplan\nterraform show -json tfplan > plan.json", "the commands") }
            <p class="hint">{ "Add " }<code>{ "tfplan" }</code>{ " beside " }<code>{ "plan.json" }</code>{ " for an exact order. With OpenTofu, use " }<code>{ "tofu" }</code>{ "." }</p>
            <h2>{ "Or try an example" }</h2>
            <ul class="examples">{ for EXAMPLES.iter().map(example) }</ul>
            if *failed { <p class="error" role="alert">{ "The example could not be fetched. Reload the page and try again." }</p> }
            <p class="hint">{ "The last five are modelled on real incidents, with made-up values." }</p>
        </main>
    }
}
