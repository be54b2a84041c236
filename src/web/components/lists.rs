//! The lists of findings and changes. They carry all that the graph shows, for the keyboard and for screen readers.

use super::{action, address, breakable, severity};
use crate::share::Selection;
use crate::view::protocol::{FindingGroup, Lists};
use crate::web::browser;
use crate::web::review::{Message, ReviewScreen};
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

/// Must match `.change` in review.css.
const ROW: i32 = 40;
/// Enough rows for a tall screen. Only these exist at a time.
const WINDOW: usize = 36;
/// Groups of findings shown before "Show more".
const PAGE: usize = 30;

pub fn sidebar(screen: &ReviewScreen, selection: Selection, link: &Scope<ReviewScreen>) -> Html {
    let (summary, (passing, all)) = (&screen.summaries[selection.plan], screen.lists.counts);
    let about = Selection { finding: None, change: None, operation: None, ..selection };
    let notes = summary.notices.iter().filter(|notice| !notice.prominent);
    let add_file = |_| browser::element("files").iter().for_each(|input| input.click());
    html! {
        <div class="sidebar">
            <section class="findings" aria-labelledby="findings-title">
                <h2 id="findings-title">{ "Findings" }</h2>
                if summary.headline.is_empty() {
                    <p class="empty">{ if summary.is_unchanged { "This plan changes nothing." } else { "None of the rules found a hazard." } }</p>
                }
                <Findings lists={screen.lists.clone()} {selection} on_select={link.callback(Message::Reveal)} />
            </section>
            <section class="changes" aria-labelledby="changes-title">
                <h2 id="changes-title">{ "Changes " }<span>{ if passing == all { all.to_string() } else { format!("{passing} of {all}") } }</span></h2>
                <Changes lists={screen.lists.clone()} {selection} on_select={link.callback(Message::Select)} on_reveal={link.callback(Message::Reveal)} />
            </section>
            <section class="notes" aria-label="About this review">
                <button class="link" onclick={link.callback(move |_| Message::Reveal(about))}>
                    { if summary.also.is_empty() { "About this plan".into() } else { format!("Also: {}", summary.also.join(", ")) } }
                </button>
                <p>
                    { for notes.map(|notice| html! { <>{ &notice.text }{ " " }</> }) }
                    if summary.wants_saved_plan { <button class="link" onclick={add_file}>{ "Add the saved plan…" }</button> }
                </p>
            </section>
        </div>
    }
}

#[derive(Properties)]
pub struct Props {
    lists: Rc<Lists>,
    selection: Selection,
    on_select: Callback<Selection>,
    #[prop_or_default]
    on_reveal: Callback<Selection>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.lists, &other.lists) && self.selection == other.selection
    }
}

#[function_component]
fn Findings(props: &Props) -> Html {
    let shown = use_state(|| PAGE);
    let item = |group: &FindingGroup| {
        let (finding, change) = group.members[0];
        let impact = if group.rule == "hidden-cascade" {
            true
        } else {
            props.selection.impact && group.rule != "destroy-before-detach"
        };
        let target =
            Selection { finding: Some(finding), change: Some(change), operation: None, impact, ..props.selection };
        let is_current = group.members.iter().any(|(own, _)| Some(*own) == props.selection.finding);
        html! {
            <li><button class={classes!("finding", group.severity.name(), group.waived.then_some("waived"))} aria-current={is_current.then_some("true")} onclick={props.on_select.reform(move |_| target)}>
                <span class="meta">
                    { severity(group.severity) }<span class="rule">{ &group.rule }</span>
                    if group.waived { <span class="tag">{ "waived" }</span> }
                    if let Some(live) = &group.live { <span class={classes!("tag", live)}>{ live }</span> }
                    if group.members.len() > 1 { <span class="tag">{ format!("×{}", group.members.len()) }</span> }
                </span>
                <span class="message">{ breakable(&group.message) }</span>
            </button></li>
        }
    };
    let (groups, more) = (&props.lists.findings, shown.clone());
    html! {
        <ul>
            { for groups.iter().take(*shown).map(item) }
            if groups.len() > *shown {
                <li><button class="link more" onclick={move |_| more.set(*more + 4 * PAGE)}>{ format!("Show more of the {} others", groups.len() - *shown) }</button></li>
            }
        </ul>
    }
}

#[function_component]
fn Changes(props: &Props) -> Html {
    let (list, first) = (use_node_ref(), use_state_eq(|| 0_usize));
    let (lines, selection) = (&props.lists.changes, props.selection);
    let current = lines.iter().position(|line| Some(line.change) == selection.change);
    use_effect_with((current, list.clone()), |(current, list)| {
        if let Some((list, top)) = list.cast::<web_sys::Element>().zip(current.map(|at| at as i32 * ROW)) {
            list.set_scroll_top(list.scroll_top().max(top + ROW - list.client_height()).min(top));
        }
    });
    let target = move |change| Selection { finding: None, change: Some(change), operation: None, ..selection };
    let onscroll = {
        let first = first.clone();
        move |event: Event| {
            first.set((event.target_unchecked_into::<web_sys::Element>().scroll_top() / ROW - 4).max(0) as usize)
        }
    };
    let (lists, on_select) = (props.lists.clone(), props.on_select.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let wanted = match event.key().as_str() {
            "ArrowDown" => current.map_or(0, |at| at + 1),
            "ArrowUp" => current.unwrap_or(0).saturating_sub(1),
            "PageDown" => current.unwrap_or(0) + 10,
            "PageUp" => current.unwrap_or(0).saturating_sub(10),
            "Home" => 0,
            "End" => usize::MAX,
            _ => return,
        };
        event.prevent_default();
        lists
            .changes
            .get(wanted)
            .or(lists.changes.last())
            .into_iter()
            .for_each(|line| on_select.emit(target(line.change)));
    };
    let start = (*first).min(lines.len().saturating_sub(WINDOW));
    let row = |(at, line): (usize, &crate::view::protocol::ChangeLine)| {
        let target = target(line.change);
        html! {
            <div id={format!("change-{at}")} class="change" role="option" style={format!("top:{}px", at as i32 * ROW)} onclick={props.on_reveal.reform(move |_| target)}
                aria-selected={(current == Some(at)).to_string()} aria-posinset={(at + 1).to_string()} aria-setsize={lines.len().to_string()}>
                <span class="meta">{ action(line.verb, &line.symbol) }{ line.severity.map(severity) }<span class="remark">{ &line.remark }</span></span>
                { address(&line.label) }
            </div>
        }
    };
    if lines.is_empty() {
        return html! { <p class="empty">{ if props.lists.counts.1 == 0 { "No resource changes." } else { "No change matches." } }</p> };
    }
    let active = current.filter(|at| (start..start + WINDOW).contains(at)).map(|at| format!("change-{at}"));
    html! {
        <div class="listbox" ref={list} role="listbox" tabindex="0" aria-labelledby="changes-title" aria-activedescendant={active} {onscroll} {onkeydown}>
            <div role="presentation" style={format!("height:{}px", lines.len() as i32 * ROW)}>{ for lines.iter().enumerate().skip(start).take(WINDOW).map(row) }</div>
        </div>
    }
}
