//! The controls above and below the graph.

use super::detail::items;
use crate::share::Selection;
use crate::view::protocol::{Filter, Section};
use crate::web::review::{Message, ReviewScreen};
use std::rc::Rc;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::html::Scope;
use yew::prelude::*;

pub fn toolbar(screen: &ReviewScreen, selection: Selection, link: &Scope<ReviewScreen>) -> Html {
    let tab = |impact: bool, name: &str| {
        html! {
            <button aria-pressed={(selection.impact == impact).to_string()} onclick={link.callback(move |_| Message::Select(Selection { impact, ..selection }))}>{ name }</button>
        }
    };
    let filter = screen.filter.clone();
    let oninput = link.callback(move |event: InputEvent| {
        Message::Filter(Filter { search: event.target_unchecked_into::<HtmlInputElement>().value(), ..filter.clone() })
    });
    let first = screen.lists.changes.first().map(|line| Selection {
        finding: None,
        change: Some(line.change),
        operation: None,
        ..selection
    });
    let onkeydown =
        link.batch_callback(move |event: KeyboardEvent| first.filter(|_| event.key() == "Enter").map(Message::Reveal));
    let (is_open, is_focused) = (screen.key.unfolded || !screen.key.opened.is_empty(), screen.key.focus.is_some());
    let has_folds =
        screen.scene.as_ref().is_some_and(|scene| is_open || scene.nodes.iter().any(|node| node.fold.is_some()));
    html! {
        <div class="toolbar">
            <div class="tabs" role="group" aria-label="Graph">{ tab(false, "Order") }{ tab(true, "Impact") }</div>
            <input id="search" type="search" aria-label="Search" placeholder="Search  /" autocomplete="off" spellcheck="false" {oninput} {onkeydown} value={screen.filter.search.clone()} />
            <button aria-pressed={is_focused.to_string()} disabled={selection.change.is_none()} title="Show only the paths through the selected change" onclick={link.callback(move |_| Message::Focus(!is_focused))}>{ "Focus" }</button>
            <button disabled={!has_folds} onclick={link.callback(move |_| Message::Unfold(!is_open))}>{ if is_open { "Fold" } else { "Unfold" } }</button>
            <Filters summaries={screen.summaries.clone()} plan={selection.plan} filter={screen.filter.clone()} on_change={link.callback(Message::Filter)} />
        </div>
    }
}

#[derive(Properties)]
struct FilterProps {
    summaries: Rc<Vec<crate::view::protocol::Summary>>,
    plan: usize,
    filter: Filter,
    on_change: Callback<Filter>,
}

impl PartialEq for FilterProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.summaries, &other.summaries) && (self.plan, &self.filter) == (other.plan, &other.filter)
    }
}

#[function_component]
fn Filters(props: &FilterProps) -> Html {
    // A plan can have thousands of modules, so the options are built once and not on every key of a search.
    let options = use_memo(props.plan, |&plan| {
        let summary = &props.summaries[plan];
        let list = |all: &str, names: Vec<String>| -> Html {
            [all.to_string()]
                .into_iter()
                .chain(names)
                .enumerate()
                .map(|(at, name)| html! { <option selected={at == 0}>{ name }</option> })
                .collect()
        };
        [
            list(
                "All actions",
                summary.verbs.iter().map(|(verb, count)| format!("{} ({count})", verb.word())).collect(),
            ),
            list(
                "All modules",
                summary
                    .modules
                    .iter()
                    .map(|module| if module.is_empty() { "root".into() } else { module.clone() })
                    .collect(),
            ),
            list("All types", summary.types.clone()),
        ]
    });
    let select = |at: usize, name: &'static str| {
        let (summaries, plan, filter) = (props.summaries.clone(), props.plan, props.filter.clone());
        let onchange = props.on_change.reform(move |event: Event| {
            let (summary, mut filter) = (&summaries[plan], filter.clone());
            let chosen = usize::try_from(event.target_unchecked_into::<HtmlSelectElement>().selected_index() - 1).ok();
            match at {
                0 => filter.verb = chosen.and_then(|at| summary.verbs.get(at)).map(|(verb, _)| *verb),
                1 => filter.module = chosen.and_then(|at| summary.modules.get(at)).cloned(),
                _ => filter.kind = chosen.and_then(|at| summary.types.get(at)).cloned(),
            }
            filter
        });
        let is_set = [props.filter.verb.is_some(), props.filter.module.is_some(), props.filter.kind.is_some()][at];
        html! { <select aria-label={name} class={is_set.then_some("set")} {onchange}>{ options[at].clone() }</select> }
    };
    let filter = props.filter.clone();
    let toggle = props.on_change.reform(move |_: Event| Filter { hide_tags: !filter.hide_tags, ..filter.clone() });
    html! {
        <div class="filters">
            { select(0, "Action") }{ select(1, "Module") }{ select(2, "Type") }
            <label><input type="checkbox" checked={props.filter.hide_tags} onchange={toggle} />{ "Hide tag-only updates" }</label>
        </div>
    }
}

/// Walks the apply. At step 0 nothing has run.
pub fn stepper(screen: &ReviewScreen, selection: Selection, link: &Scope<ReviewScreen>) -> Html {
    let (steps, step) = (screen.summaries[selection.plan].steps, screen.progress.step);
    let caption = screen
        .scene
        .as_ref()
        .map(|scene| scene.caption.as_str())
        .filter(|_| screen.scene.as_ref().is_some_and(|scene| !scene.nodes.is_empty()));
    let legend = if selection.impact {
        "Bold: forces replacement or loss. Dashed: inferred."
    } else {
        "Columns: earliest start. Dashed: assumed."
    };
    let on_select = link.callback(move |target: Selection| Message::Reveal(Selection { impact: false, ..target }));
    let outcome = |section: &Section| {
        html! {
            <details name="progress">
                <summary>{ format!("{} ({})", section.title, section.items.len() + section.more) }</summary>
                { items(section, &on_select) }
            </details>
        }
    };
    html! {
        <div class="stepper">
            if !selection.impact && steps > 0 {
                <div class="controls" role="group" aria-label="Step through the apply">
                    <button aria-label="Previous step" disabled={step == 0} onclick={link.callback(move |_| Message::Step(step.saturating_sub(1)))}>{ "◀" }</button>
                    <button aria-label="Next step" disabled={step >= steps} onclick={link.callback(move |_| Message::Step(step + 1))}>{ "▶" }</button>
                    <input type="range" aria-label="Step" min="0" max={steps.to_string()} value={step.to_string()}
                        oninput={link.callback(|event: InputEvent| Message::Step(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize))} />
                    <span role="status">{ if step == 0 { crate::hazards::words::count(steps, "step") } else { format!("After step {step} of {steps}") } }</span>
                </div>
            }
            <span class="legend">{ caption }{ " " }{ legend }</span>
            if !selection.impact && step > 0 { <div class="outcomes">{ for screen.progress.sections.iter().map(outcome) }</div> }
        </div>
    }
}
