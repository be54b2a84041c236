//! The bar above a review, its prominent notices, and the overview of several plans.

use crate::view::protocol::{Summary, Totals};
use crate::web::review::{Dialog, Message, ReviewScreen};
use yew::html::Scope;
use yew::prelude::*;

fn totals(totals: &Totals) -> Html {
    let part = |(verb, words): (crate::review::Verb, String)| html! { <span class={if words.starts_with("0 ") { "zero" } else { verb.word() }}>{ words }</span> };
    html! { <span class="totals">{ for totals.parts().into_iter().map(part) }</span> }
}

fn verdict(summary: &Summary) -> Html {
    let symbol = summary.worst.map(|severity| html! { <span aria-hidden="true">{ severity.symbol() }{ " " }</span> });
    html! { <span class={classes!("verdict", summary.worst.map(|severity| severity.name()))}>{ symbol }{ &summary.verdict }</span> }
}

pub fn header(screen: &ReviewScreen, link: &Scope<ReviewScreen>, on_new: &Callback<()>) -> Html {
    let summary = screen.selection.map(|selection| &screen.summaries[selection.plan]);
    let count = screen.summaries.len();
    let notices = summary.iter().flat_map(|summary| &summary.notices).filter(|notice| notice.prominent);
    html! {
        <header>
            <div class="bar">
                <span class="brand"><span class="logo" aria-hidden="true" />{ "planscope" }</span>
                if count > 1 && summary.is_some() {
                    <button onclick={link.callback(|_| Message::Overview)}>{ format!("← All {count} plans") }</button>
                }
                <h1 id="verdict" tabindex="-1">
                    if let Some(summary) = summary {
                        <span class="name">{ &summary.name }</span>{ " " }{ verdict(summary) }{ " " }{ totals(&summary.totals) }
                    } else {
                        <span class="name">{ format!("{count} plans") }</span>
                    }
                </h1>
                <div class="commands">
                    <button onclick={link.callback(|_| Message::Dialog(Some(Dialog::Live)))}>{ "Live check" }</button>
                    <button onclick={link.callback(|_| Message::Dialog(Some(Dialog::Share)))}>{ "Share" }</button>
                    <button onclick={on_new.reform(|_| ())}>{ "New" }</button>
                </div>
            </div>
            { for notices.map(|notice| html! { <p class="banner" role="status">{ &notice.text }</p> }) }
        </header>
    }
}

pub fn overview(screen: &ReviewScreen, link: &Scope<ReviewScreen>) -> Html {
    let (unchanged, changed): (Vec<&Summary>, Vec<&Summary>) =
        screen.summaries.iter().partition(|summary| summary.is_unchanged);
    let open = |summary: &Summary| {
        let start = summary.start;
        link.callback(move |_| Message::Select(start))
    };
    let card = |summary: &Summary| {
        html! {
            <li><button onclick={open(summary)}>
                <strong>{ &summary.name }</strong>{ verdict(summary) }{ totals(&summary.totals) }
                if !summary.headline.is_empty() { <span class="headline">{ &summary.headline }</span> }
            </button></li>
        }
    };
    html! {
        <main class="overview">
            <ul aria-label="Plans, worst first">{ for changed.into_iter().map(card) }</ul>
            if !unchanged.is_empty() {
                <p>{ "No changes: " }{ for unchanged.into_iter().map(|summary| html! { <button class="link" onclick={open(summary)}>{ &summary.name }</button> }) }</p>
            }
        </main>
    }
}
