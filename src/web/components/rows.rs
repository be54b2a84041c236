//! An attribute diff. Long lists and huge values are capped until they are asked for.

use crate::view::protocol::{Row, RowKind};
use std::rc::Rc;
use yew::prelude::*;

const FIRST_ROWS: usize = 40;
const FIRST_LINES: usize = 14;
const FIRST_CHARACTERS: usize = 700;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub rows: Rc<[Row]>,
}

#[function_component]
pub fn Rows(props: &Props) -> Html {
    let shown = use_state(|| FIRST_ROWS);
    let more = shown.clone();
    html! {
        <ul class="rows">
            { for (0..props.rows.len().min(*shown)).map(|at| html! { <Attribute rows={props.rows.clone()} {at} /> }) }
            if props.rows.len() > *shown {
                <li><button class="link" onclick={move |_| more.set(*more * 8)}>{ format!("Show more of the {} others", props.rows.len() - *shown) }</button></li>
            }
        </ul>
    }
}

#[derive(Properties, PartialEq)]
struct AttributeProps {
    rows: Rc<[Row]>,
    at: usize,
}

#[function_component]
fn Attribute(props: &AttributeProps) -> Html {
    let (row, whole) = (&props.rows[props.at], use_state(|| false));
    let cut = |text: &str| {
        let end = text
            .match_indices('\n')
            .nth(FIRST_LINES)
            .map_or(text.len(), |(at, _)| at)
            .min(text.floor_char_boundary(FIRST_CHARACTERS));
        if *whole { text.len() } else { end }
    };
    let lines = if *whole { row.lines.len() } else { 4 * FIRST_LINES };
    let texts = [&row.before, &row.after].into_iter().flatten().chain(row.lines.iter().map(|line| &line.text));
    let is_capped = row.lines.len() > lines || texts.into_iter().any(|text| cut(text) < text.len());
    let capped = |text: &str| html! { <>{ &text[..cut(text)] }{ (cut(text) < text.len()).then_some("…") }</> };
    let value = |text: &String, side: &'static str| {
        let is_special = matches!(text.as_str(), "null" | "(known after apply)" | "(sensitive)");
        html! { <span class={classes!("value", (row.kind != RowKind::Same).then_some(side), is_special.then_some("special"))}>{ capped(text) }</span> }
    };
    let (class, word) = match row.kind {
        RowKind::Added => ("create", "added"),
        RowKind::Removed => ("destroy", "removed"),
        RowKind::Same => ("unchanged", "unchanged"),
        _ => ("update", "changed"),
    };
    let expand = whole.clone();
    html! {
        <li class={row.forces.then_some("forces")}>
            <span class={classes!("symbol", class)} role="img" aria-label={word}>{ row.kind.symbol() }</span>
            <div>
                <span class="path">{ &row.path }</span>{ " " }
                { row.before.as_ref().map(|text| value(text, "old")) }
                if row.before.is_some() && row.after.is_some() { <span class="arrow">{ " → " }</span> }
                { row.after.as_ref().map(|text| value(text, "new")) }
                if !row.lines.is_empty() {
                    <div class="lines">{ for row.lines.iter().take(lines).map(|line| html! {
                        <div class={["", "new", "old", "special"][line.kind as usize]}>{ line.kind.symbol() }{ " " }{ capped(&line.text) }</div>
                    }) }</div>
                }
                if let Some(note) = &row.note { <span class="special">{ " (" }{ note }{ ")" }</span> }
                if is_capped { <button class="link" onclick={move |_| expand.set(true)}>{ "Show all" }</button> }
            </div>
        </li>
    }
}
