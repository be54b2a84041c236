//! Share links.

use crate::support::plans::stacks;
use crate::support::readers::link_of;
use crate::support::{binary, findings, fixture, fixture_text, list, plans_of, read, review, run};
use base64::Engine;
use planscope::programs::worker::{Request, Response, Session};
use serde_json::Value as Json;
use std::io::Read;

pub fn link(plan: Vec<u8>, values: bool, length: Option<usize>) -> String {
    let mut session = Session::default();
    session.handle(Request::Load(vec![String::new()]), vec![plan], &|_| {});
    let Some(Response::Share { fragment, .. }) =
        session.handle(Request::Share { selection: None, values, length }, Vec::new(), &|_| {})
    else {
        panic!()
    };
    fragment
}

/// Decodes a link as docs/links.md says, without the product's code.
pub fn payload(link: &str) -> Vec<u8> {
    let packed = base64::prelude::BASE64_URL_SAFE_NO_PAD
        .decode(link.trim().rsplit('.').next().unwrap().strip_suffix('z').unwrap())
        .unwrap();
    let mut bytes = Vec::new();
    flate2::read::DeflateDecoder::new(&packed[..packed.len() - 4]).read_to_end(&mut bytes).unwrap();
    bytes
}

/// What no link may shed.
fn essentials(review: &Json) -> (Json, Vec<String>, Vec<String>) {
    let resources = list(&review["resources"]).iter().map(|own| {
        format!(
            "{} {} {} {} {}",
            own["address"], own["actions"], own["forces_replacement"], own["root_causes"], own["caused_by"]
        )
    });
    (review["operations"].clone(), resources.collect(), findings(review))
}

#[test]
fn a_whole_link_gives_the_same_review() {
    for name in [
        "aws/release/plan.json",
        "aws/rule-added-outside/plan.json.gz",
        "inputs/two-plans.jsonl",
        "inputs/errored.json",
        "incidents/vdc-replaced/plan.json",
        "text/bot-comment.md",
    ] {
        assert_eq!(
            read(link(fixture(name), true, None)).unwrap().to_json(),
            read(fixture(name)).unwrap().to_json(),
            "{name}"
        );
    }
}

#[test]
fn a_link_of_version_1_opens_as_it_always_did() {
    let (opened, frozen) = (
        plans_of(&read(fixture("links/v1.txt")).unwrap()),
        serde_json::from_slice::<Json>(&fixture("links/v1.json")).unwrap(),
    );
    // Later releases may add fields and reword what they derive, but all that the link stored must come back.
    fn assert_holds(opened: &Json, frozen: &Json) {
        match frozen {
            Json::Object(fields) => fields
                .iter()
                .filter(|(key, _)| !["notices", "verdict", "summary", "reasons"].contains(&key.as_str()))
                .for_each(|(key, value)| assert_holds(&opened[key], value)),
            Json::Array(items) => {
                assert_eq!(list(opened).len(), items.len());
                list(opened).iter().zip(items).for_each(|(opened, frozen)| assert_holds(opened, frozen));
            }
            _ => assert_eq!(opened, frozen),
        }
    }
    assert_holds(&opened.into(), &frozen["plans"]);
}

#[test]
fn the_release_plan_fits_the_default_length_with_its_values() {
    let result = run(binary().args(["link", "aws/release/plan.json", "--base-url", "https://example.com/planscope/"]));
    assert!(result.out.starts_with("https://example.com/planscope/#planscope=1.") && result.out.trim().len() <= 4000);
    assert!(result.error.contains("Anyone with the link can read the names and values"));
    let opened = review(result.out);
    assert_eq!(essentials(&opened), essentials(&review(fixture("aws/release/plan.json"))));
    assert!(
        opened.to_string().contains("10.0.12.0/24")
            && opened["notices"][0].as_str().unwrap().contains("left out: unchanged")
    );
}

#[test]
fn more_than_150_changes_fit_and_nothing_essential_is_shed() {
    let plan = stacks(7);
    let (fragment, whole) = (link(plan.clone().into(), true, Some(3950)), review(plan));
    assert_eq!(list(&whole["resources"]).len(), 161);
    assert!(fragment.len() <= 3950, "{}", fragment.len());
    assert_eq!(essentials(&review(fragment)), essentials(&whole));
}

#[test]
fn a_review_that_cannot_fit_is_refused_and_not_cut() {
    let result = run(binary().args([
        "link",
        "aws/release/plan.json",
        "--base-url",
        "https://example.com/",
        "--max-length",
        "500",
    ]));
    assert!(result.status == 2 && result.out.is_empty() && result.error.contains("--format html"));
}

#[test]
fn a_link_without_values_has_none_even_in_its_findings() {
    let cases = [
        ("aws/release/plan.json", &["10.0.12", "inbox-", "audit", "sg-b70", "order_id"][..]),
        ("incidents/disk-deleted-while-attached/plan.json", &["gke-main", "shop-prod"]),
        ("incidents/disk-added-outside/plan.json", &["vmdk", "vm-57"]),
    ];
    for (name, values) in cases {
        let fragment = link(fixture(name), false, None);
        let bytes = String::from_utf8_lossy(&payload(&fragment)).into_owned();
        assert_eq!(values.iter().find(|value| bytes.contains(**value)), None);
        assert_eq!(essentials(&review(fragment)), essentials(&review(fixture(name))));
    }
}

#[test]
fn a_bad_link_says_which_kind_it_is() {
    let good = fixture_text("links/v1.txt");
    let (head, tail) = good.trim().split_at(good.len() / 2);
    let flipped = format!("{head}{}{}", if tail.starts_with('A') { 'B' } else { 'A' }, &tail[1..]);
    let cases = [
        (head.to_string(), "cut off"),
        ("planscope=1.12".into(), "cut off"),
        (flipped, "corrupt"),
        (link_of(b"\x01garbage"), "corrupt"),
        ("planscope=2.anything".into(), "newer"),
        (link_of(&vec![0; 129 << 20]), "limit of 128 MB"),
    ];
    for (link, expected) in cases {
        assert!(read(link).unwrap_err().contains(expected), "{expected}");
    }
    assert!(read(format!("```text\n{}\n{tail}\n```", &head[head.find("planscope=").unwrap()..])).is_ok());
}
