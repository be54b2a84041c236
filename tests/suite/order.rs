//! The order on recorded plans, whose truth came from Terraform's apply graph, and on shapes that break naive code.

use crate::support::plans::{delete, layers, replace, review_of, update};
use crate::support::{Pairs, fixture, list, ordered_pairs, path, resource, review, review_with_saved_plan};
use serde_json::{Value as Json, json};

#[test]
fn recorded_plans_are_exact_with_their_saved_plan_and_never_certainly_wrong_without() {
    let cases = std::fs::read_dir(path("order"))
        .unwrap()
        .map(|entry| format!("order/{}", entry.unwrap().file_name().display()));
    for case in cases.chain(["aws/release".into()]) {
        let truth: Json = serde_json::from_slice(&fixture(&format!("{case}/truth.json"))).unwrap();
        let (truth, plan): (Pairs, _) =
            (serde_json::from_value(truth["before"].clone()).unwrap(), fixture(&format!("{case}/plan.json")));
        assert_eq!(
            ordered_pairs(&review_with_saved_plan(plan.clone(), fixture(&format!("{case}/tfplan"))), false),
            truth,
            "{case}"
        );
        assert!(ordered_pairs(&review(plan), false).is_subset(&truth), "{case}");
    }
}

#[test]
fn a_plain_delete_before_an_update_is_assumed_and_says_why() {
    let review = review_of(&[
        delete("a_b.host", json!({})),
        update("a_b.user", json!({ "n": 1 }), json!({ "n": 2 })).after("a_b.host"),
    ]);
    let update = &review["operations"][1];
    assert_eq!((&update["after"], &update["assumed_after"], &update["step"]), (&json!([]), &json!([0]), &json!(2)));
    assert!(update["reasons"][0]["reason"].as_str().unwrap().contains("destroys before it updates. Assumed"));
}

#[test]
fn an_edge_behind_a_local_is_inferred_from_state() {
    let release = review(fixture("aws/release/plan.json"));
    let pair = (
        "create aws_subnet.private[\"b\"]".into(),
        "create module.service[\"cart\"].aws_network_interface.task[1]".into(),
    );
    assert!(ordered_pairs(&release, true).contains(&pair) && !ordered_pairs(&release, false).contains(&pair));
}

#[test]
fn a_cycle_shows_which_delete_is_reversed() {
    let review = review_of(&[
        delete("a_b.base", json!({})),
        replace("a_b.user", json!({ "n": 1 }), json!({ "n": 2 })).create_first().after("a_b.base"),
    ]);
    let pairs = ordered_pairs(&review, true);
    assert!(pairs.contains(&("create a_b.user".into(), "destroy a_b.base".into())));
    assert!(!pairs.contains(&("destroy a_b.base".into(), "create a_b.user".into())));
}

#[test]
fn dependencies_that_really_form_a_cycle_are_reported() {
    let review = review_of(&[delete("a_b.x", json!({})).after("a_b.y"), delete("a_b.y", json!({})).after("a_b.x")]);
    assert!(review["notices"].to_string().contains("form a cycle"));
    assert_eq!(ordered_pairs(&review, true).len(), 1);
}

#[test]
fn many_waiting_for_many_costs_a_sum_of_edges() {
    let review = review(layers(2, 500));
    let edges: usize = list(&review["operations"]).iter().map(|operation| list(&operation["after"]).len()).sum();
    assert!(edges <= 5000, "{edges}");
    assert_eq!(list(&review["operations"]).iter().filter_map(|operation| operation["step"].as_u64()).max(), Some(4));
    assert_eq!(resource(&review, "terraform_data.b1[7]")["root_causes"], json!(["terraform_data.b0"]));
}

#[test]
fn a_long_chain_needs_little_stack() {
    let work = || review(layers(3000, 1));
    let review = std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
    assert_eq!(list(&review["operations"]).iter().filter_map(|operation| operation["step"].as_u64()).max(), Some(6000));
    assert_eq!(resource(&review, "terraform_data.b2999[0]")["root_causes"], json!(["terraform_data.b0[0]"]));
}
