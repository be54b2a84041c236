//! Small plans in the shape of `show -json`.

use serde_json::{Value as Json, json};

/// One resource. `"?"` in its new values stands for "known after apply".
#[derive(Clone)]
pub struct Change {
    change: Json,
    depends_on: Vec<String>,
    expressions: Json,
}

fn change(address: &str, actions: &[&str], before: Json, after: Json) -> Change {
    fn unknowns(value: &Json) -> Json {
        match value {
            Json::Array(items) => items.iter().map(unknowns).collect(),
            Json::Object(entries) => entries.iter().map(|(key, item)| (key.clone(), unknowns(item))).collect(),
            _ => json!(value == "?"),
        }
    }
    let change = json!({ "actions": actions, "before": before, "after_unknown": unknowns(&after), "after": after });
    Change { change: json!({ "address": address, "change": change }), depends_on: Vec::new(), expressions: json!({}) }
}

fn merged(before: &Json, edits: Json) -> Json {
    before.as_object().unwrap().clone().into_iter().chain(edits.as_object().unwrap().clone()).collect()
}

pub fn keep(address: &str, values: Json) -> Change {
    change(address, &["no-op"], values.clone(), values)
}

pub fn create(address: &str, values: Json) -> Change {
    change(address, &["create"], Json::Null, values)
}

pub fn read(address: &str, reason: &str, values: Json) -> Change {
    change(address, &["read"], Json::Null, values).with("action_reason", json!(reason))
}

pub fn delete(address: &str, values: Json) -> Change {
    change(address, &["delete"], values, Json::Null)
}

pub fn update(address: &str, before: Json, edits: Json) -> Change {
    change(address, &["update"], before.clone(), merged(&before, edits))
}

/// The edits force the replacement.
pub fn replace(address: &str, before: Json, edits: Json) -> Change {
    let paths: Json = edits.as_object().unwrap().keys().map(|key| json!([key])).collect();
    change(address, &["delete", "create"], before.clone(), merged(&merged(&before, json!({ "id": "?" })), edits))
        .in_change("replace_paths", paths)
}

impl Change {
    pub fn with(mut self, key: &str, value: Json) -> Self {
        self.change[key] = value;
        self
    }

    pub fn in_change(mut self, key: &str, value: Json) -> Self {
        self.change["change"][key] = value;
        self
    }

    pub fn create_first(self) -> Self {
        self.in_change("actions", json!(["create", "delete"]))
    }

    /// A dependency in state.
    pub fn after(mut self, block: &str) -> Self {
        self.depends_on.push(block.into());
        self
    }

    /// An argument that refers to something, which state then records too.
    pub fn refers(mut self, argument: &str, reference: &str) -> Self {
        let references = &mut self.expressions[argument]["references"];
        match references.as_array_mut() {
            Some(earlier) => earlier.push(reference.into()),
            None => *references = json!([reference]),
        }
        self.after(reference.rsplit_once('.').unwrap().0.split('[').next().unwrap())
    }

    pub fn json(&self) -> Json {
        self.change.clone()
    }
}

pub fn plan(changes: &[Change]) -> Json {
    let existing = changes.iter().filter(|own| !own.change["change"]["before"].is_null());
    let state = existing.map(|own| json!({ "address": own.change["address"], "deposed_key": own.change["deposed"], "values": own.change["change"]["before"], "depends_on": own.depends_on }));
    let configured = changes.iter().filter(|own| !own.change["change"]["after"].is_null());
    let blocks = configured.map(|own| json!({ "address": super::text(&own.change["address"]).split('[').next(), "expressions": own.expressions }));
    json!({
        "format_version": "1.2",
        "terraform_version": "1.15.5",
        "complete": true,
        "resource_changes": Vec::from_iter(changes.iter().map(Change::json)),
        "prior_state": { "values": { "root_module": { "resources": Vec::from_iter(state) } } },
        "configuration": { "root_module": { "resources": Vec::from_iter(blocks) } },
    })
}

pub fn review_of(changes: &[Change]) -> Json {
    super::review(plan(changes).to_string())
}

/// `copies` of the release plan, each in a module of its own and with ids of its own.
pub fn stacks(copies: usize) -> String {
    let release: Json = serde_json::from_slice(&super::fixture("aws/release/plan.json")).unwrap();
    let changes = super::list(&release["resource_changes"]);
    let identities: Vec<&Json> = changes
        .iter()
        .flat_map(|own| ["id", "arn", "name"].map(|key| &own["change"]["before"][key]))
        .filter(|value| value.is_string())
        .collect();
    fn copy(value: &Json, key: &str, number: usize, identities: &[&Json]) -> Json {
        match value {
            Json::Array(items) => items.iter().map(|item| copy(item, key, number, identities)).collect(),
            Json::Object(entries) => {
                entries.iter().map(|(key, item)| (key.clone(), copy(item, key, number, identities))).collect()
            }
            Json::String(text) if matches!(key, "address" | "depends_on") => {
                json!(format!("module.stack_{number}.{text}"))
            }
            Json::String(text) if identities.contains(&value) => json!(format!("{text}-{number}")),
            _ => value.clone(),
        }
    }
    let each = |value: &Json| Vec::from_iter((0..copies).map(|number| copy(value, "", number, &identities)));
    let calls: Json = (0..copies)
        .map(|number| (format!("stack_{number}"), json!({ "module": release["configuration"]["root_module"] })))
        .collect();
    json!({
        "format_version": "1.2",
        "resource_changes": Vec::from_iter(each(&release["resource_changes"]).iter().flat_map(super::list)),
        "prior_state": { "values": { "root_module": { "child_modules": each(&release["prior_state"]["values"]["root_module"]) } } },
        "configuration": { "root_module": { "module_calls": calls } },
    }).to_string()
}

/// Blocks of `count` replaced instances, each block following the one before.
pub fn layers(blocks: usize, count: usize) -> String {
    let instance = |(block, index): (usize, usize)| {
        let own = replace(
            &format!("terraform_data.b{block}[{index}]"),
            json!({ "id": format!("id-{block}-{index}"), "input": 1 }),
            json!({ "input": if block == 0 { json!(2) } else { json!("?") } }),
        );
        if block == 0 { own } else { own.refers("input", &format!("terraform_data.b{}.id", block - 1)) }
    };
    plan(&Vec::from_iter((0..blocks).flat_map(|block| (0..count).map(move |index| (block, index))).map(instance)))
        .to_string()
}
