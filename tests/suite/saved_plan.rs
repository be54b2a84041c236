//! Saved plans beside plan JSON and plan text.

use crate::support::readers::{plan_and_saved_plan, zip};
use crate::support::{binary, fixture, fixture_text, ordered_pairs, plans_of, resource, review_with_saved_plan, run};
use planscope::{Input, Review, Settings};
use serde_json::{Value as Json, json};

#[test]
fn a_saved_plan_gives_positions_and_makes_findings_certain() {
    let review = review_with_saved_plan(fixture("aws/release/plan.json"), fixture("aws/release/tfplan"));
    assert_eq!(
        resource(&review, "module.service[\"cart\"].aws_iam_role_policy.orders")["location"],
        "modules/service/main.tf:25"
    );
    assert_eq!(
        (&review["findings"][0]["rule"], &review["findings"][0]["certain"]),
        (&"destroy-before-detach".into(), &true.into())
    );
}

#[test]
fn one_that_cannot_be_used_is_explained_and_the_review_goes_on() {
    let cases = [
        (fixture("secrets/tfplan"), "belongs to another plan"),
        (br#"{"meta":{},"encrypted_data":"AA==","encryption_version":"v0"}"#.to_vec(), "encrypted"),
        (br#"{"remote_plan_format":1,"run_id":"run-1","hostname":"example.com"}"#.to_vec(), "remote run"),
        (fixture("aws/release/tfplan")[..9000].to_vec(), "truncated or damaged"),
        (zip(&[("notes.txt", b"x")]), "of something else"),
        (b"hello".to_vec(), "not a zip archive"),
    ];
    for (saved, expected) in cases {
        let review = review_with_saved_plan(fixture("aws/release/plan.json"), saved);
        assert!(review["notices"][0].as_str().unwrap().contains(expected), "{}", review["notices"]);
        assert_eq!((&review["basis"], &review["totals"]["destroy"]), (&"json".into(), &11.into()));
    }
}

#[test]
fn alone_and_without_an_engine_it_names_the_command() {
    let result = run(binary().env("PATH", "").args(["report", "aws/release/tfplan"]));
    assert!(
        result.status == 2 && result.error.contains("terraform show -json aws/release/tfplan > plan.json"),
        "{}",
        result.error
    );
}

/// The codes of `planfile.proto`.
const CREATE: u8 = 1;
const UPDATE: u8 = 3;
const DELETE: u8 = 5;
const REPLACE: u8 = 6;

const HEADING: &str = "Terraform will perform the following actions:\n\n";

/// A protobuf field with a short string or message, and a number below 16.
fn field(number: u8, content: &[u8]) -> Vec<u8> {
    assert!(content.len() < 128);
    [&[number << 3 | 2, content.len() as u8], content].concat()
}

/// `more` holds further fields of the change.
fn change(address: &str, action: u8, more: &[u8]) -> Vec<u8> {
    field(3, &[&field(13, address.as_bytes()), &field(9, &[8, action]), more].concat())
}

fn forced_by(attribute: &str) -> Vec<u8> {
    field(11, &field(1, &field(1, attribute.as_bytes())))
}

/// A saved plan with the timestamp `now`, whose state has these instances of `t.a`.
fn saved(changes: &[Vec<u8>], instances: Json, files: &[(&str, &str)]) -> Vec<u8> {
    let changes = [changes.concat().as_slice(), b"\xaa\x01\x03now"].concat();
    let state = json!({ "resources": [{ "mode": "managed", "type": "t", "name": "a", "instances": instances }] });
    let state = state.to_string();
    let names = Vec::from_iter(files.iter().map(|(name, _)| format!("tfconfig/m-/{name}")));
    let mut members = vec![
        ("tfplan", changes.as_slice()),
        ("tfstate", state.as_bytes()),
        ("tfconfig/modules.json", br#"[{"Key":"","Dir":"."}]"#),
    ];
    members.extend(names.iter().zip(files).map(|(name, (_, content))| (name.as_str(), content.as_bytes())));
    zip(&members)
}

fn saved_with_id(changes: &[Vec<u8>], id: &str) -> Vec<u8> {
    saved(changes, json!([{ "attributes": { "id": id } }]), &[("main.tf", "resource t a {}\nresource t b {}")])
}

fn replacement(address: &str, id: &str) -> String {
    format!(
        "  # {address} must be replaced\n-/+ resource \"t\" \"a\" {{\n      ~ id   = \"{id}\" -> (known after apply)\n      \
         ~ name = \"x\" -> \"y\" # forces replacement\n    }}\n\n"
    )
}

fn whole_text(address: &str, id: &str) -> String {
    format!("{HEADING}{}Plan: 1 to add, 0 to change, 1 to destroy.\n", replacement(address, id))
}

#[track_caller]
fn assert_inexact(review: &Json, notice: &str) {
    assert_ne!(review["basis"], "saved-plan");
    assert!(review["notices"].to_string().contains(notice), "{}", review["notices"]);
}

#[test]
fn whole_text_that_agrees_has_the_order_of_its_json() {
    let [from_text, from_json] = ["aws/release/plan.txt", "aws/release/plan.json"]
        .map(|plan| review_with_saved_plan(fixture(plan), fixture("aws/release/tfplan")));
    assert_eq!(from_text["basis"], "saved-plan", "{}", from_text["notices"]);
    assert_eq!(ordered_pairs(&from_text, false), ordered_pairs(&from_json, false));
}

#[test]
fn changes_must_agree_both_ways() {
    let replace = change("t.a", REPLACE, &forced_by("name"));
    let cases = [
        (vec![], "it has 0 to add, 0 to change, 0 to destroy, but not this plan's change to t.a"),
        (vec![change("t.a", UPDATE, b"")], "but not this plan's change to t.a"),
        (vec![replace.clone(), change("t.b[\"CANARY\"]", DELETE, b"")], "with a change to t.b that this plan lacks"),
        (vec![replace.clone(), change("t.a", DELETE, &field(7, b"00aa"))], "1 to add, 0 to change, 2 to destroy"),
    ];
    let json = json!({ "format_version": "1.2", "timestamp": "now", "resource_changes": [
        { "address": "t.a", "change": { "actions": ["delete", "create"], "before": { "id": "i-1" }, "after": {} } },
    ] });
    for plan in [whole_text("t.a", "i-1"), json.to_string()] {
        for (changes, expected) in &cases {
            let review = review_with_saved_plan(plan.clone(), saved_with_id(changes, "i-1"));
            assert_inexact(&review, expected);
            assert!(!review.to_string().contains("CANARY"));
        }
        let unprinted = [replace.clone(), change("data.t.d", DELETE, b""), change("t.b", 0, b"")];
        assert_eq!(review_with_saved_plan(plan.clone(), saved_with_id(&unprinted, "i-1"))["basis"], "saved-plan");
        assert_inexact(&review_with_saved_plan(plan, saved_with_id(&unprinted, "i-2")), "another id for t.a");
    }
    let later = json.to_string().replace("now", "later");
    assert_inexact(&review_with_saved_plan(later, saved_with_id(&[replace], "i-1")), "made at another time");
}

#[test]
fn text_without_changes_is_not_the_plan_of_a_harmful_file() {
    let text = "No changes. Your infrastructure matches the configuration.\n";
    assert_inexact(&review_with_saved_plan(text, fixture("aws/release/tfplan")), "belongs to another plan");
}

#[test]
fn equal_changes_without_proof_give_structure_but_no_exact_order() {
    let replace = change("t.a", REPLACE, &forced_by("name"));
    let moved = change("t.a", REPLACE, &[forced_by("name"), field(14, b"t.old")].concat());
    let creation = format!(
        "{HEADING}  # t.a will be created\n  + resource \"t\" \"a\" {{\n    }}\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n"
    );
    let cases = [
        (whole_text("t.a", "i-1"), vec![change("t.a", REPLACE, &forced_by("zone"))], "differ in what forces"),
        (whole_text("t.a", "i-1"), vec![moved], "only one of the two moves t.a"),
        (whole_text("t.a", "i-***"), vec![replace.clone()], "does not show the id of t.a"),
        (replacement("t.a", "i-1"), vec![replace, change("t.b", DELETE, b"")], "an excerpt does not show every change"),
    ];
    for (text, changes, expected) in cases {
        let review = review_with_saved_plan(text, saved_with_id(&changes, "i-1"));
        assert_inexact(&review, expected);
        assert_eq!(resource(&review, "t.a")["location"], "main.tf:1");
    }
    let first_plan = saved(&[change("t.a", CREATE, b"")], json!([]), &[("main.tf", "resource t a {}")]);
    assert_inexact(&review_with_saved_plan(creation, first_plan), "neither a timestamp nor an id");
}

#[test]
fn text_must_list_the_unchanged_objects_whose_conditions_are_checked() {
    let state =
        json!([{ "index_key": 0, "attributes": { "id": "i-0" } }, { "index_key": 1, "attributes": { "id": "i-1" } }]);
    let source = "resource t a {\nlifecycle {\npostcondition { condition = true }\n}\n}";
    let file = saved(&[change("t.a[1]", REPLACE, &forced_by("name"))], state, &[("main.tf", source)]);
    let text = whole_text("t.a[1]", "i-1");
    assert_inexact(&review_with_saved_plan(text.clone(), file.clone()), "leaves out unchanged objects of t.a");
    let refreshed = format!("t.a[0]: Refreshing state... [id=i-0]\n{text}");
    assert_eq!(review_with_saved_plan(refreshed, file)["basis"], "saved-plan");
}

#[test]
fn a_masked_key_matches_by_its_block_and_action() {
    let state = json!([{ "index_key": "CANARY", "attributes": { "id": "i-1" } }]);
    let with = |action| {
        let changes = [change("t.a[\"CANARY\"]", action, &forced_by("name"))];
        saved(&changes, state.clone(), &[("main.tf", "resource t a {}")])
    };
    for address in ["t.a[\"(sensitive)\"]", "t.a[\"***\"]"] {
        let review = review_with_saved_plan(whole_text(address, "i-1"), with(REPLACE));
        assert_eq!(review["basis"], "saved-plan", "{}", review["notices"]);
        assert!(!review.to_string().contains("CANARY"));
        assert_inexact(&review_with_saved_plan(whole_text(address, "i-1"), with(UPDATE)), "another plan");
    }
}

#[test]
fn a_plan_takes_one_saved_plan_even_without_proof() {
    let file = || saved_with_id(&[change("t.a", REPLACE, &forced_by("name"))], "i-1");
    let text = |name: &str| Input::new(name, whole_text("t.a", "i-***").into());
    let inputs = vec![text("a.txt"), text("b.txt"), Input::saved_plan("a", file()), Input::saved_plan("b", file())];
    let plans = plans_of(&Review::read(inputs, &Settings::default()).unwrap());
    assert_eq!(plans.len(), 2);
    for plan in plans {
        assert_eq!(plan["notices"].to_string().matches("may be from another run").count(), 1);
    }
}

#[test]
fn a_line_break_in_a_for_expression_and_a_repeated_key_are_read() {
    let plan = fixture_text("saved/line-break-in-for/plan.json");
    assert_eq!(review_with_saved_plan(plan, fixture("saved/line-break-in-for/tfplan"))["basis"], "saved-plan");
}

/// Whether the new `t.b` waits for the new `t.a` when this is its argument.
fn refers(expression: &str) -> bool {
    let created = |address| json!({ "address": address, "change": { "actions": ["create"], "after": {} } });
    let plan = json!({ "timestamp": "now", "resource_changes": [created("t.a"), created("t.b")] });
    let source = format!("resource \"t\" \"b\" {{\n  input = {expression}\n}}\nresource \"t\" \"a\" {{}}\n");
    let changes = [change("t.a", CREATE, b""), change("t.b", CREATE, b"")];
    let review = review_with_saved_plan(plan.to_string(), saved(&changes, json!([]), &[("main.tf", &source)]));
    assert_eq!(review["basis"], "saved-plan", "{expression}: {}", review["notices"]);
    !ordered_pairs(&review, false).is_empty()
}

#[test]
fn references_are_found_in_code_and_not_in_text() {
    for expression in [
        "1-t.a.id",
        "f([t.a]...)",
        "(t\n.a\n.id)",
        "{ for k in [1] : k => k == 1 ? 1 :\nt.a.id\n}",
        "{ (t.a.id) = 1, k = 1, k = 2 }",
        r#""\\${"}${t.a.id}"}""#,
        r#""%{~ if t.a.id != "" ~}x%{ endif }""#,
        "<<-E\r\n  \\${t.a.id} \" #\r\n  E\r",
        "[<<E\n${<<F\n${t.a.id}\nF\n}\nE\n]",
        "provider::p::f(x[t.a.id])",
    ] {
        assert!(refers(expression), "{expression}");
    }
    for expression in [
        r#""t.a.id \" $${t.a.id} %%{t.a.id}""#,
        "1 # t.a.id {",
        "1 /* t.a.id\n} */ // \"",
        "<<E\nt.a.id }\nE E\n${1}E\nE",
        "<<E\nE",
        "x[*].t.a",
        "f(1).t.a",
        "t.a-1",
    ] {
        assert!(!refers(expression), "{expression}");
    }
}

#[test]
fn deep_source_needs_no_stack() {
    assert!(refers(&format!("{}t.a.id{}", "[\"${".repeat(50_000), "}\"]".repeat(50_000))));
    assert!(refers(&format!("{}t.a.id", "!a ? b : ".repeat(50_000))));
    assert!(refers(&format!("{}t.a.id", "1 + ".repeat(50_000))));
    for source in ["[".repeat(3_000_000), "\nlocals {".repeat(20_000)] {
        let [plan, saved] = plan_and_saved_plan(format!("locals {{\nx = {source}").as_bytes());
        assert_inexact(&review_with_saved_plan(plan, saved), "cannot be read for locals at main.tf:1");
    }
}

/// `t.a` is replaced. `t.b` and `t.c` are updated, and each reads it through a local of its own. `t.d` is updated too,
/// and no longer depends on `t.b` as its state says.
fn review_of_locals(files: &[(&str, &str)]) -> Json {
    let planned = |address, actions| json!({ "address": address, "change": { "actions": actions, "before": {}, "after": { "input": 1 } } });
    let stored = |address, on| json!({ "address": address, "depends_on": [on] });
    let reads = |address, local| json!({ "address": address, "expressions": { "input": { "references": [local] } } });
    let plan = json!({
        "timestamp": "now",
        "resource_changes": [
            planned("t.a", json!(["delete", "create"])),
            planned("t.b", json!(["update"])),
            planned("t.c", json!(["update"])),
            planned("t.d", json!(["update"])),
        ],
        "prior_state": { "values": { "root_module": { "resources": [stored("t.b", "t.a"), stored("t.c", "t.a"), stored("t.d", "t.b")] } } },
        "configuration": { "root_module": { "resources": [
            { "address": "t.a" }, reads("t.b", "local.b"), reads("t.c", "local.c"), reads("t.d", "local.d"),
        ] } },
    });
    let changes = [("t.a", REPLACE), ("t.b", UPDATE), ("t.c", UPDATE), ("t.d", UPDATE)];
    let changes = changes.map(|(address, action)| change(address, action, b""));
    review_with_saved_plan(plan.to_string(), saved(&changes, json!([{}]), files))
}

#[test]
fn a_block_that_cannot_be_read_costs_only_its_own_exactness() {
    let source = r#"
resource "t" "a" {}
locals { b = t.a.id }
resource "t" "b" { input = local.b }
locals { c = t.a.id }
resource "t" "c" { input = local.c }
locals { d = 1 }
resource "t" "d" { input = local.d }
"#;
    let waits = |review: &Json, address: &str| {
        let wait = ("create t.a".to_string(), format!("update {address}"));
        [false, true].map(|with_assumed| ordered_pairs(review, with_assumed).contains(&wait))
    };
    let [certain, assumed, absent] = [[true, true], [false, true], [false, false]];

    let review = review_of_locals(&[("main.tf", &source.replace("b = t.a.id", "b = (t.a.id"))]);
    assert_inexact(&review, "cannot be read for locals at main.tf:3.");
    assert_eq!(["t.b", "t.c", "t.d"].map(|address| waits(&review, address)), [assumed, certain, absent]);

    let review = review_of_locals(&[("main.tf", &source.replace("input = local.b", "input = \"CANARY"))]);
    assert_inexact(&review, "cannot be read for t.b at main.tf:4.");
    assert_eq!(["t.b", "t.c", "t.d"].map(|address| waits(&review, address)), [certain, certain, absent]);
    assert_eq!(resource(&review, "t.c")["location"], "main.tf:6");

    let rest = source.replace("resource \"t\" \"b\" { input = local.b }", "");
    let review = review_of_locals(&[("main.tf", &rest), ("b.tf.json", "{\"resource\": ")]);
    assert_inexact(&review, "cannot be read for the block at b.tf.json:1 and t.b.");
    assert_eq!(["t.b", "t.c", "t.d"].map(|address| waits(&review, address)), [certain, certain, absent]);
}
