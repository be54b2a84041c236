//! The Share and Live check dialogs.

use super::{CopyButton, snippet};
use crate::share::{DEFAULT_LENGTH, Selection};
use crate::view::protocol::{Questions, Request};
use crate::web::browser;
use crate::web::live::{BATCH, Proxy};
use std::rc::Rc;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
struct ModalProps {
    title: &'static str,
    on_close: Callback<()>,
    children: Html,
}

#[function_component]
fn Modal(props: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| _ = node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let own = node.clone();
    html! {
        <dialog ref={node} aria-labelledby="dialog-title" onclose={props.on_close.reform(|_| ())}>
            <div class="title">
                <h2 id="dialog-title">{ props.title }</h2>
                <button onclick={move |_| own.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close)}>{ "Close" }</button>
            </div>
            { props.children.clone() }
        </dialog>
    }
}

#[derive(Properties, PartialEq)]
pub struct ShareProps {
    pub selection: Option<Selection>,
    /// The fragment and what it leaves out, once the worker has made it.
    pub link: Option<(String, Vec<String>)>,
    pub on_ask: Callback<Request>,
    pub on_close: Callback<()>,
}

#[function_component]
pub fn ShareDialog(props: &ShareProps) -> Html {
    let (values, short) = (use_state(|| true), use_state(|| true));
    let (base, selection, on_ask) = (browser::page_address(), props.selection, props.on_ask.clone());
    let room = DEFAULT_LENGTH.saturating_sub(base.len() + 1);
    use_effect_with((*values, *short), move |&(values, short)| {
        on_ask.emit(Request::Share { selection, values, length: short.then_some(room) })
    });
    let option = |state: &UseStateHandle<bool>, label: &str| {
        let own = state.clone();
        html! { <label><input type="checkbox" checked={**state} onchange={move |_| own.set(!*own)} />{ label }</label> }
    };
    let link = props.link.as_ref().map(|(fragment, shed)| {
        let url = AttrValue::from(format!("{base}#{fragment}"));
        html! {
            <>
                <div class="field"><input type="text" readonly=true aria-label="Link" value={url.clone()} /><CopyButton text={url.clone()} what="the link" /></div>
                <p class="hint">
                    { format!("{} characters. ", url.len()) }
                    if !shed.is_empty() { { format!("It leaves out: {}. ", shed.join(", ")) } }
                    if url.len() > DEFAULT_LENGTH { { "GitHub may not show a link this long; `planscope report --format html` makes a file to attach instead. " } }
                    if !base.starts_with("https:") { { "This page's address works only on this machine, but anyone can paste the link into their own planscope page." } }
                </p>
            </>
        }
    });
    html! {
        <Modal title="Share this review" on_close={props.on_close.clone()}>
            <p class="notice">{ if *values { "Anyone with the link can read the names and values in it." } else { "Anyone with the link can read the names in it." } }
                { " It holds no secrets, and no server sees or stores it." }</p>
            { option(&values, "Include attribute values") }
            { option(&short, "Shed detail to fit 4,000 characters") }
            { link.unwrap_or_else(|| html! { <p class="hint" role="status">{ "Making the link…" }</p> }) }
        </Modal>
    }
}

#[derive(Properties, PartialEq)]
pub struct LiveProps {
    pub questions: Option<Rc<Questions>>,
    pub on_ask: Callback<Request>,
    pub on_close: Callback<()>,
}

/// Lines of a list shown in the dialog.
const MOST_LISTED: usize = 500;

#[function_component]
pub fn LiveDialog(props: &LiveProps) -> Html {
    let (field, asked, unpaired) = (use_node_ref(), use_state(|| None::<usize>), use_state(|| false));
    let questions = props.questions.clone().unwrap_or_default();
    let onsubmit = {
        let (field, asked, unpaired, questions, on_ask) =
            (field.clone(), asked.clone(), unpaired.clone(), questions.clone(), props.on_ask.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let proxy = Proxy::built_in().or_else(|| Proxy::paired(&field.cast::<HtmlInputElement>()?.value()));
            unpaired.set(proxy.is_none());
            let Some(proxy) = proxy else { return };
            let (asked, questions, on_ask) = (asked.clone(), questions.clone(), on_ask.clone());
            wasm_bindgen_futures::spawn_local(async move {
                let mut replies: Vec<(usize, Result<String, String>)> = Vec::new();
                for batch in questions.list.chunks(BATCH) {
                    asked.set(Some(replies.len() * BATCH));
                    // Once the proxy has gone, the rest is unknown for the same reason.
                    let reply = match replies.last() {
                        Some((_, Err(reason))) => Err(reason.clone()),
                        _ => proxy.ask(&Vec::from_iter(batch.iter().map(|(.., json)| json.as_str()))).await,
                    };
                    replies.push((batch.len(), reply));
                }
                on_ask.emit(Request::Answers(replies));
                asked.set(None);
            });
        }
    };
    let origin = gloo::utils::window()
        .location()
        .origin()
        .ok()
        .filter(|origin| origin.starts_with("http"))
        .unwrap_or_else(|| "null".into());
    let count = questions.list.len();
    let body = match (props.questions.is_some(), count) {
        (false, _) => html! {},
        (true, 0) if questions.shed => {
            html! { <p>{ "This link left its live-check questions out. Open the plan itself, or a link that includes attribute values." }</p> }
        }
        (true, 0) => {
            html! { <p>{ "There is nothing to ask: this plan destroys no disk, storage policy, host, VDC, VM, security group or subnet of a supported platform." }</p> }
        }
        _ => html! {
            <form {onsubmit}>
                <p>{ "A plan cannot know what else uses an object. These questions go to your proxy, and nothing else does:" }</p>
                <ul class="questions" tabindex="0" aria-label="Questions">
                    { for questions.list.iter().take(MOST_LISTED).map(|(platform, words, _)| html! { <li><strong>{ platform }</strong>{ " " }{ words }</li> }) }
                    if count > MOST_LISTED { <li>{ format!("And {} more of the same kinds.", count - MOST_LISTED) }</li> }
                </ul>
                if Proxy::built_in().is_none() {
                    { snippet(&format!("planscope proxy --inventory inventory.toml \\\n  --allow-origin {origin}"), "the command") }
                    <label for="proxy">{ "The address that the proxy prints" }</label>
                }
                <div class="field">
                    if Proxy::built_in().is_none() { <input id="proxy" type="text" ref={field} autocomplete="off" spellcheck="false" placeholder="http://127.0.0.1:PORT/#TOKEN" /> }
                    <button class="primary" type="submit" disabled={asked.is_some()}>{ format!("Ask {}", crate::hazards::words::count(count, "question")) }</button>
                </div>
                if *unpaired { <p class="error" role="alert">{ "Paste the whole address that the proxy printed, with the token after its #." }</p> }
                if let Some(asked) = *asked { <p role="status"><progress aria-label="Questions answered" max={count.to_string()} value={asked.to_string()} />{ format!(" {asked} of {count} answered") }</p> }
            </form>
        },
    };
    let outcome = |(address, state, text): &(String, String, String)| html! { <li><span class={classes!("tag", state)}>{ state }</span>{ " " }<span class="code">{ address }</span><br />{ text }</li> };
    html! {
        <Modal title="Live check" on_close={props.on_close.clone()}>
            { body }
            <div role="status">
                if !questions.outcomes.is_empty() { <ul class="questions" tabindex="0" aria-label="Answers">{ for questions.outcomes.iter().take(MOST_LISTED).map(outcome) }</ul> }
            </div>
        </Modal>
    }
}
