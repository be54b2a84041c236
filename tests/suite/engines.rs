//! Holds the order against the apply graphs of real Terraform and OpenTofu.

use crate::support::mock::{Mock, answer};
use crate::support::workspace::{Planned, Workspace};
use crate::support::{binary, list, ordered_pairs, resource, run, text};
use planscope::programs::worker::{Request, Response, Section, Selection, Session};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::path::Path;

/// With the saved plan the order is the engine's exactly. Without it, nothing called certain is wrong.
fn check(workspace: &Workspace, planned: &Planned, name: &str) {
    let (truth, exact) = (workspace.true_pairs(planned), planned.exact_review());
    assert_eq!(ordered_pairs(&exact, false), truth, "{name} on {}", workspace.engine);
    assert_eq!(ordered_pairs(&exact, true), truth, "{name} on {} assumes something", workspace.engine);
    let wrong: Vec<_> = ordered_pairs(&planned.review(), false).difference(&truth).cloned().collect();
    assert_eq!(wrong, [], "{name} on {}, from the JSON alone", workspace.engine);
    let actions = |review: &Json| {
        BTreeSet::from_iter(
            list(&review["resources"])
                .iter()
                .map(|own| format!("{} {} {}", own["address"], own["deposed"], own["actions"])),
        )
    };
    assert_eq!(actions(&crate::support::review(workspace.run(&["show", "tfplan"]))), actions(&exact), "{name} as text");
}

fn replay_scenarios(engine: &'static str) {
    let folders: Vec<_> = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(folders.len() >= 20);
    for folder in folders {
        let (workspace, file) = (Workspace::new(engine), |name: &str| std::fs::read_to_string(folder.join(name)).ok());
        for module in std::fs::read_dir(folder.join("modules")).into_iter().flatten() {
            let name = format!("modules/{}/main.tf", module.unwrap().file_name().display());
            workspace.write(&name, &file(&name).unwrap());
        }
        workspace.apply(&file("before.tf").unwrap());
        // This stage is meant to fail, leaving an object deposed or tainted.
        if let Some(source) = file("between.tf") {
            workspace.configure(&source);
            workspace.try_run(&["apply", "-auto-approve"]);
        }
        let flags = file("flags").unwrap_or_default();
        let planned =
            workspace.try_plan(&file("after.tf").unwrap(), &Vec::from_iter(flags.split_whitespace())).unwrap();
        check(&workspace, &planned, &folder.file_name().unwrap().to_string_lossy());
    }
}

#[test]
#[ignore = "needs terraform"]
fn scenarios_match_terraform() {
    replay_scenarios("terraform");
}

#[test]
#[ignore = "needs tofu"]
fn scenarios_match_opentofu() {
    replay_scenarios("tofu");
}

/// A random configuration, and with `edited` its next version. Both draw the same numbers, so they differ only in the edits.
fn generated(seed: u64, edited: bool) -> String {
    let (mut random, mut source, mut earlier) = (fastrand::Rng::with_seed(seed), String::new(), Vec::<String>::new());
    let mut values = Vec::new();
    for number in 0..8 {
        let (fate, count, is_module, create_first) =
            (random.u8(..10), random.u8(..4).saturating_sub(1), random.u8(..5) == 0, random.u8(..7) == 0);
        let mut arguments = [
            vec![u8::from(edited && fate == 1).to_string()],
            vec![u8::from(edited && matches!(fate, 2 | 3)).to_string()],
        ];
        for _ in 0..2 {
            let (target, forces, hidden) = (random.usize(..=number), random.u8(..3) == 0, random.bool());
            if let Some(value) = values.get(target).cloned().flatten() {
                let local = format!("l{}", earlier.len());
                earlier.push(format!("locals {{ {local} = {value} }}\n"));
                arguments[usize::from(forces)].push(if hidden { format!("local.{local}") } else { value });
            }
        }
        let (name, attribute) =
            if is_module { (format!("module.m{number}"), "out") } else { (format!("terraform_data.r{number}"), "id") };
        let value = [format!("{name}.{attribute}"), format!("{name}[0].{attribute}"), format!("{name}[*].{attribute}")]
            [usize::from(count)]
        .clone();
        let is_absent = fate == if edited { 0 } else { 4 };
        values.push((!is_absent).then_some(value));
        let repeat = if count == 0 { String::new() } else { format!("count = {}", 3 - u8::from(edited && fate == 5)) };
        let [input, triggers] = arguments.map(|items| items.join(", "));
        source += &match (is_absent, is_module) {
            (true, _) => String::new(),
            (_, true) => format!(
                "module \"m{number}\" {{\nsource = \"./m\"\n{repeat}\nsoft = [{input}]\nhard = [{triggers}]\n}}\n"
            ),
            _ => format!(
                "resource \"terraform_data\" \"r{number}\" {{\n{repeat}\ninput = [{input}]\ntriggers_replace = [{triggers}]\nlifecycle {{ create_before_destroy = {create_first} }}\n}}\n"
            ),
        };
    }
    source + &earlier.concat()
}

#[test]
#[ignore = "needs terraform and tofu"]
fn generated_configurations_match_both_engines() {
    let module = r#"
        variable "soft" {}
        variable "hard" {}
        resource "terraform_data" "first" { triggers_replace = var.hard }
        resource "terraform_data" "second" { input = [var.soft, terraform_data.first.id] }
        output "out" { value = terraform_data.second.output }
    "#;
    let mut compared = 0;
    for seed in 0..24 {
        let workspace = Workspace::new(if seed % 3 == 0 { "tofu" } else { "terraform" });
        workspace.write("m/main.tf", module);
        workspace.apply(&generated(seed, false));
        if let Some(planned) = workspace.try_plan(&generated(seed, true), &[]) {
            check(&workspace, &planned, &format!("seed {seed}"));
            compared += 1;
        }
    }
    assert!(compared >= 16, "only {compared} seeds could be planned");
}

#[test]
#[ignore = "needs terraform, tofu and the Kubernetes provider"]
fn a_provider_configured_from_a_resource_orders_even_its_destroys() {
    let server = Mock::start(|call| {
        let object =
            json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "a", "namespace": "default" } });
        answer(if call.method == "POST" { 201 } else { 200 }, object).header("Content-Type", "application/json")
    });
    let source = |edit: &str, has_map: bool| {
        let map = "resource \"kubernetes_config_map_v1\" \"a\" {\nmetadata { name = \"a\" }\n}";
        format!(
            "terraform {{\nrequired_providers {{\nkubernetes = {{ source = \"registry.terraform.io/hashicorp/kubernetes\" }}\n}}\n}}\n\
             resource \"terraform_data\" \"cluster\" {{\n{edit}\n}}\n\
             provider \"kubernetes\" {{\nhost = terraform_data.cluster.input[0]\n}}\n{}",
            if has_map { map } else { "" },
        )
    };
    let input = |more: &str| format!("input = [\"{}\"{more}]", server.url);
    let replaced = format!("{}\ntriggers_replace = 1", input(""));
    let edits = [input(", 1"), replaced.clone(), format!("{replaced}\nlifecycle {{ create_before_destroy = true }}")];
    for engine in ["terraform", "tofu"] {
        let workspace = Workspace::new(engine);
        workspace.write("main.tf", &source(&input(""), true));
        workspace.run(&["init", "-plugin-dir", &std::env::var("TERRAFORM_PLUGINS").unwrap()]);
        workspace.run(&["apply", "-auto-approve"]);
        for edit in &edits {
            let planned = workspace.plan(&source(edit, false));
            check(&workspace, &planned, edit);
            assert!(
                ordered_pairs(&planned.exact_review(), false)
                    .iter()
                    .any(|(_, later)| later == "destroy kubernetes_config_map_v1.a")
            );
        }
    }
}

#[test]
#[ignore = "needs terraform"]
fn a_failed_step_leaves_things_as_the_page_says() {
    let source = |version: u8, command: &str| {
        let replaced = |name: &str, after: &str| {
            format!("resource \"terraform_data\" \"{name}\" {{ triggers_replace = [{version}, {after}] }}\n")
        };
        let failing = format!(
            "resource \"terraform_data\" \"failing\" {{\ntriggers_replace = terraform_data.base.id\nprovisioner \"local-exec\" {{ command = \"{command}\" }}\n}}\n"
        );
        [replaced("base", "0"), failing, replaced("top", "terraform_data.failing.id"), replaced("apart", "0")].concat()
    };
    let workspace = Workspace::applied(&source(1, "true"));
    let planned = workspace.plan(&source(2, "false"));
    let events: Vec<Json> = workspace
        .try_run(&["apply", "-json", "tfplan"])
        .out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let position = |kind: &str, action: &str, address: &str| {
        events.iter().position(|event| {
            event["type"] == kind && event["hook"]["action"] == action && event["hook"]["resource"]["addr"] == address
        })
    };
    assert!(position("apply_errored", "create", "terraform_data.failing").is_some());

    let mut session = Session::default();
    session.handle(
        Request::Load(vec![String::new(); 2]),
        vec![planned.json.clone().into(), planned.saved.clone()],
        &|_| {},
    );
    let change = list(&planned.review()["resources"]).iter().position(|own| own["address"] == "terraform_data.failing");
    let Some(Response::Detail(detail)) =
        session.handle(Request::Detail(Selection { change, ..Selection::default() }), Vec::new(), &|_| {})
    else {
        panic!()
    };
    let create = detail.sections.iter().find(|section| section.title.ends_with("create")).unwrap();
    let listed = |title: &str| -> Vec<&str> {
        let outcomes: &Section = create.inner.last().unwrap();
        outcomes
            .inner
            .iter()
            .filter(|list| list.title.starts_with(title))
            .flat_map(|list| list.items.iter())
            .map(|item| item.label.as_str())
            .collect()
    };
    assert_eq!(listed("Certainly"), ["terraform_data.base", "terraform_data.failing", "terraform_data.top"]);
    let started = position("apply_start", "create", "terraform_data.failing").unwrap();
    assert!(listed("Certainly").iter().all(|address| position("apply_complete", "delete", address).unwrap() < started));
    assert_eq!(listed("May have"), ["terraform_data.apart"]);
    assert_eq!(listed("Never"), ["terraform_data.top"]);
    assert_eq!(position("apply_start", "create", "terraform_data.top"), None);
}

#[test]
#[ignore = "needs terraform and tofu"]
fn a_saved_plan_alone_is_enough_for_the_command_even_in_json_syntax() {
    for engine in ["terraform", "tofu"] {
        let workspace = Workspace::new(engine);
        let source = |version: u8| {
            json!({
                "locals": { "id": "${terraform_data.a.id}" },
                "resource": { "terraform_data": { "a": { "triggers_replace": version }, "b": { "input": "${local.id}" }, "c": { "lifecycle": { "replace_triggered_by": ["terraform_data.a"] } } } },
            })
        };
        workspace.write("more.tf.json", &format!("{:#}", source(1)));
        workspace.apply("");
        workspace.write("more.tf.json", &format!("{:#}", source(2)));
        check(&workspace, &workspace.plan(""), "JSON syntax");
        let result = run(binary().args(["report", "--format", "json"]).arg(workspace.folder.path().join("tfplan")));
        let review = &serde_json::from_str::<Json>(&result.out).expect(&result.error)["plans"][0];
        assert_eq!(review["basis"], "saved-plan");
        assert_eq!(text(&resource(review, "terraform_data.b")["location"]), "more.tf.json:10");
        assert_eq!(resource(review, "terraform_data.b")["caused_by"][0]["assumed"], false);
        assert_eq!(resource(review, "terraform_data.c")["root_causes"], json!(["terraform_data.a"]));
    }
}
