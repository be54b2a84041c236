//! Reads the output of `show -json`, and HCP Terraform's redacted form of it.

mod config;
mod extras;
mod parser;
mod raw;
mod state;

pub use parser::Parser;

use super::secrets::Secrets;
use super::{InputError, limits};
use crate::plan::{Action, Address, Engine, Output, Path, Plan, Reason, Resource, Step, Value};
use parser::with_unknowns;
use raw::{Change, Document, ResourceChange};
use serde::Deserialize;

/// Top-level fields that are understood and have nothing to show.
const UNUSED: [&str; 5] =
    ["applyable", "provider_schemas", "provider_format_version", "proposed_unknown", "condition_results"];

/// Reads the plan that `text` starts with, and gives its length.
pub fn read(text: &str) -> Result<(Plan, usize), InputError> {
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<Document<'_>>();
    let document = documents.next().ok_or(InputError::Empty)?.map_err(|error| refusal(text, &error))?;
    check_is_plan(&document)?;
    Ok((Reader::default().plan(document)?, documents.byte_offset()))
}

fn refusal(text: &str, error: &serde_json::Error) -> InputError {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: String,
    }
    let version = Versioned::deserialize(&mut serde_json::Deserializer::from_str(text));
    if let Some(error) = version.ok().and_then(|found| check_version(&found.format_version).err()) {
        return error;
    }
    let head = &text[..text.floor_char_boundary(4096)];
    let is_plan =
        ["format_version\"", "\"resource_changes\"", "\"planned_values\""].iter().any(|key| head.contains(key));
    if error.to_string().starts_with("recursion limit") {
        InputError::TooDeep
    } else if error.is_eof() && (is_plan || "{\"format_version\"".starts_with(head.trim())) {
        InputError::Truncated(format!("its JSON stops at line {}, column {}", error.line(), error.column()))
    } else {
        syntax_error(error, is_plan)
    }
}

fn syntax_error(error: &serde_json::Error, is_plan: bool) -> InputError {
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    // A type error quotes the value that it found, which may be a secret.
    let cause =
        if error.is_data() && !message.starts_with("missing field") { "a value has the wrong type" } else { message };
    let (line, column, cause) = (error.line(), error.column(), cause.into());
    if is_plan { InputError::Damaged { line, column, cause } } else { InputError::NotJson { line, column, cause } }
}

fn check_version(version: &str) -> Result<(), InputError> {
    if matches!(version.split('.').next(), Some("0" | "1")) {
        return Ok(());
    }
    let shown = version.chars().filter(|c| c.is_ascii_digit() || *c == '.').take(12);
    Err(InputError::FormatVersion(shown.collect()))
}

fn check_is_plan(document: &Document<'_>) -> Result<(), InputError> {
    let has = |key: &str| document.others.iter().any(|other| other == key);
    let versioned = document.format_version.is_some();
    document.format_version.as_deref().map_or(Ok(()), check_version)?;
    let planned = document.planned_values.is_some() || document.output_changes.is_some() || document.errored.is_some();
    let described =
        document.configuration.is_some() || document.resource_drift.is_some() || has("provider_format_version");
    if document.resource_changes.is_some() || (versioned && (planned || described)) {
        return Ok(());
    }
    Err(match () {
        () if has("encrypted_data") => InputError::Encrypted,
        () if has("remote_plan_format") => InputError::RemotePointer,
        () if has("@level") => InputError::EventStream,
        // `show -json` with no state at all prints nothing but its version.
        () if has("lineage") || (versioned && (has("values") || document.others.is_empty())) => InputError::State,
        () if has("resource") || has("provider") || has("terraform") => InputError::Configuration,
        () => InputError::OtherJson,
    })
}

#[derive(Default)]
struct Reader {
    parser: Parser,
    secrets: Secrets,
}

impl Reader {
    fn plan(mut self, mut document: Document<'_>) -> Result<Plan, InputError> {
        let changes = document.resource_changes.take().unwrap_or_default();
        if changes.len() > limits::RESOURCES {
            return Err(InputError::TooManyResources);
        }
        let hosted_at = |host| {
            changes.iter().any(|change| change.provider_name.as_ref().is_some_and(|name| name.0.starts_with(host)))
        };
        let mut plan = Plan {
            // Terraform has written `complete` since 1.8, and OpenTofu, which forked before that, does not.
            engine: match (document.complete, &document.terraform_version) {
                _ if hosted_at("registry.opentofu.org") => Some(Engine::OpenTofu),
                (Some(_), _) => Some(Engine::Terraform),
                (None, Some(version)) if minor_version(version) >= Some(8) && document.timestamp.is_some() => {
                    Some(Engine::OpenTofu)
                }
                _ => None,
            },
            errored: document.errored == Some(true),
            incomplete: document.complete == Some(false),
            has_dependencies: document.prior_state.is_some(),
            ..Plan::default()
        };
        plan.resources.reserve_exact(changes.len());
        for change in changes {
            plan.resources.push(self.resource(change)?);
        }
        for change in document.resource_drift.take().unwrap_or_default() {
            plan.drift.push(self.resource(change)?);
        }
        for (name, change) in document.output_changes.take().unwrap_or_default() {
            let (before, after) = self.values(&change)?;
            if before != after {
                plan.outputs.push(Output { name, before, after });
            }
        }
        // A first plan has no state, and needs none.
        plan.has_dependencies |=
            document.configuration.is_some() && plan.resources.iter().all(|resource| resource.before == Value::Null);
        self.state(&mut plan, &mut document)?;
        plan.extras = self.extras(&document)?;
        plan.incomplete |= plan.extras.iter().any(|extra| extra.kind == crate::plan::ExtraKind::Deferred);
        let variables = self.parser.parse(document.variables)?;
        plan.config = self.config(document.configuration, &variables)?;
        let mut blocks = |raw, dotted| -> Result<_, InputError> {
            Ok(self
                .parser
                .parse(raw)?
                .texts(dotted)
                .into_iter()
                .map(|address| Address::lenient(address).block().into())
                .collect())
        };
        plan.config.conditioned = blocks(document.checks, "address.to_display")?;
        plan.config.relevant = blocks(document.relevant_attributes, "resource")?;
        document.others.retain(|name| !UNUSED.contains(&name.as_str()));
        if !document.others.is_empty() {
            document.others.truncate(12);
            plan.remarks
                .push(format!("The plan has fields that this release does not read: {}.", document.others.join(", ")));
        }
        (plan.version, plan.timestamp) = (document.terraform_version, document.timestamp);
        drop(self.parser);
        self.secrets.mask(&mut plan);
        Ok(plan)
    }

    fn resource(&mut self, raw: ResourceChange<'_>) -> Result<Resource, InputError> {
        let change = raw.change.unwrap_or_default();
        let action = match change.actions.as_deref() {
            None | Some([]) => Action::Other(vec!["unspecified".into()]),
            Some(names) => Action::from_names(names),
        };
        let mut resource = Resource::new(Address::lenient(&raw.address.0), action);
        resource.kind = self.parser.share(raw.kind.as_ref().map_or(&resource.kind, |kind| &kind.0));
        resource.deposed = raw.deposed.filter(|key| !key.0.is_empty()).map(|key| key.0.into());
        resource.reason = raw.action_reason.filter(|name| !name.0.is_empty()).map(|name| Reason::from_name(&name.0));
        resource.moved_from = raw
            .previous_address
            .filter(|old| !old.0.is_empty() && old.0 != raw.address.0)
            .map(|old| Address::lenient(&old.0));
        resource.importing = change.importing.is_some();
        (resource.before, resource.after) = self.values(&change)?;
        resource.replace_paths = self.parser.parse(change.replace_paths)?.items().iter().map(path).collect();
        Ok(resource)
    }

    fn values(&mut self, change: &Change<'_>) -> Result<(Value, Value), InputError> {
        let before = self.parser.parse(change.before)?;
        let same = change.before.map(|raw| raw.get()) == change.after.map(|raw| raw.get());
        let after = if same { before.clone() } else { self.parser.parse(change.after)? };
        let mut pair = (before, with_unknowns(&after, &self.parser.marks(change.after_unknown)?));
        // A value that is sensitive on one side only is still the same secret on the other.
        for marks in [change.before_sensitive, change.after_sensitive] {
            self.secrets.hide_marked(&mut pair.0, &mut pair.1, &self.parser.marks(marks)?);
        }
        Ok(pair)
    }
}

fn minor_version(version: &str) -> Option<u32> {
    version.strip_prefix("1.")?.split('.').next()?.parse().ok()
}

/// A step that names a set element by its value ends the path.
fn path(steps: &Value) -> Path {
    let step = |step: &Value| match step {
        Value::Text(key) => Some(Step::Key(key.clone())),
        Value::Number(digits) => digits.parse().ok().map(Step::Index),
        _ => None,
    };
    Path(steps.spread().iter().map_while(step).collect())
}
