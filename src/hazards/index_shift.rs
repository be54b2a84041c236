//! ## What it finds
//! Removing, inserting or moving one item of a list under `count` renumbers the rest. It names the one real change.
//!
//! ## Why it hurts
//! Each later instance is turned into its neighbour: replaced, or renamed in place with its old contents and
//! permissions. The object that is destroyed is the last one, not the one that was removed.
//!
//! ## What to do
//! Switch the block to `for_each`, with a `moved` block for each instance that stays. Moving from index to index
//! does not work, because Terraform chains the moves.

use super::{Context, Evidence, Finding, Rule, words};
use crate::catalog::Severity;
use crate::plan::{Action, Address, Path, ResourceId, Value, instance_key};
use rustc_hash::{FxHashMap, FxHashSet};

/// Splits an address around its innermost number: the counted resource or module, and what follows.
fn around_index(address: &Address) -> Option<(&str, &str)> {
    let is_number = |key: &str| key.len() > 2 && !key.starts_with("[\"");
    if is_number(address.key()) {
        return Some((address.without_key(), ""));
    }
    let modules = address.module().contains('[').then(|| address.modules())?;
    let depth = modules.iter().rposition(|(_, key)| is_number(key))?;
    let (counted, rest) = address.as_str().split_at(address.module_prefix(depth + 1).len());
    Some((counted.strip_suffix(modules[depth].1)?, rest))
}

pub fn check(context: &Context<'_>) -> Vec<Finding> {
    let mut lists: FxHashMap<_, Vec<ResourceId>> = FxHashMap::default();
    for (id, resource) in context.resources().filter(|(_, resource)| resource.deposed.is_none()) {
        around_index(&resource.address).into_iter().for_each(|key| lists.entry(key).or_default().push(id));
    }
    lists
        .into_iter()
        .filter(|(_, members)| members.len() > 1)
        .filter_map(|((counted, rest), members)| shift(context, counted, rest, &members))
        .collect()
}

/// The instances that take over another's value at `path`, if that value tells the instances apart.
fn takers(context: &Context<'_>, members: &[ResourceId], path: &Path) -> Option<Vec<ResourceId>> {
    let value = |object| {
        Some(Value::at(object, &path.0))
            .filter(|value| matches!(value, Value::Text(_) | Value::Number(_)) && !value.is_empty())
    };
    let (mut owners, mut new) = (FxHashMap::default(), FxHashSet::default());
    for &id in members {
        let resource = context.resource(id);
        if value(&resource.before).is_some_and(|old| owners.insert(old, id).is_some())
            || value(&resource.after).is_some_and(|value| !new.insert(value))
        {
            return None;
        }
    }
    let takes = |id: &ResourceId| {
        value(&context.resource(*id).after).and_then(|new| owners.get(new)).is_some_and(|owner| owner != id)
    };
    Some(members.iter().copied().filter(takes).collect())
}

fn shift(context: &Context<'_>, counted: &str, rest: &str, members: &[ResourceId]) -> Option<Finding> {
    let changed: Vec<ResourceId> =
        members.iter().copied().filter(|&id| context.resource(id).action != Action::Unchanged).collect();
    let example = *changed.iter().find(|&&id| !context.differences[id].is_empty())?;
    let is_telling =
        |path: &Path| (path.is(context.name_path(example)), context.resource(example).replace_paths.contains(path));
    let mut paths: Vec<&Path> = changed
        .iter()
        .take(4)
        .flat_map(|&id| &context.differences[id])
        .filter(|change| change.after != Value::Unknown)
        .map(|change| &change.path)
        .take(40)
        .collect();
    paths.reverse();
    let (path, takers) = paths
        .into_iter()
        .filter_map(|path| Some((path, takers(context, members, path)?)))
        .filter(|(_, takers)| !takers.is_empty())
        .max_by_key(|(path, takers)| (is_telling(path), takers.len()))?;

    let values = |side: fn(&crate::plan::Resource) -> &Value| -> Vec<&Value> {
        members
            .iter()
            .map(|&id| side(context.resource(id)).at(&path.0))
            .filter(|value| !value.is_empty() && **value != Value::Unknown)
            .collect()
    };
    let (old, new) = (values(|resource| &resource.before), values(|resource| &resource.after));
    let only_in = |these: &[&Value], those: &[&Value]| -> Vec<String> {
        let those: FxHashSet<_> = those.iter().collect();
        these
            .iter()
            .filter(|value| !those.contains(value))
            .map(|value| crate::plan::quoted(&words::clip(&text(value), 80)))
            .collect()
    };
    let edits = [("removing", only_in(&old, &new)), ("inserting", only_in(&new, &old))];
    let edits: Vec<String> = edits
        .iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(verb, items)| format!("{verb} {}", words::list(items, items.len())))
        .collect();
    let edit = if edits.is_empty() { "reordering the list".into() } else { edits.join(" and ") };

    let replaces = changed.iter().any(|&id| context.resource(id).action.replaces());
    let address = if rest.is_empty() { counted } else { context.resource(example).address.block() };
    let message = format!(
        "The only real change to {address} is {edit}, but that renumbers {} and {} {}.",
        words::count(takers.len(), "other instance"),
        if replaces { "replaces" } else { "rewrites" },
        words::agree(takers.len(), "it", "them")
    );
    let data = context
        .entry(example)
        .and_then(|entry| entry.data.as_ref())
        .filter(|_| context.data_severity(example).is_some());
    let (severity, at_apply) = match (replaces, data) {
        (true, Some(data)) => (
            context.data_severity(example)?,
            format!("Each of them is destroyed and created again, and loses {}.", data.what),
        ),
        (true, None) => (
            Severity::Warning,
            "Each of them is destroyed and created again at another index, where its name may still be taken.".into(),
        ),
        (false, _) => (
            Severity::Warning,
            format!(
                "Each {} is changed in place into its neighbour, and keeps whatever else belongs to the old one.",
                context.noun(example)
            ),
        ),
    };
    let fact = |&id: &ResourceId| {
        let resource = context.resource(id);
        Evidence {
            resource: id,
            attribute: path.to_string(),
            text: format!(
                "{} → {}",
                words::brief(resource.before.at(&path.0)),
                words::brief(resource.after.at(&path.0))
            ),
            other: None,
        }
    };
    let place =
        if rest.is_empty() && !context.resource(example).address.module().is_empty() { " in its module" } else { "" };
    Some(Finding {
        at_apply,
        evidence: takers.iter().map(fact).collect(),
        fix: format!(
            "Switch from count to for_each over the items, and add these blocks{place}. The keys must match your for_each."
        ),
        snippet: moves(context, members, path, rest, &new),
        related: changed,
        ..Finding::new(Rule::IndexShift, severity, example, address, message)
    })
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn moves(context: &Context<'_>, members: &[ResourceId], path: &Path, rest: &str, staying: &[&Value]) -> String {
    let all: Vec<String> = members
        .iter()
        .map(|&id| text(context.resource(id).before.at(&path.0)))
        .chain(staying.iter().map(|value| text(value)))
        .filter(|text| text != "null")
        .collect();
    // What all the values share, up to a separator, comes from the block and not from the list.
    let first = all.first().cloned().unwrap_or_default();
    let starts = first.match_indices(['-', '_', '/']).map(|(at, _)| &first[..=at]);
    let prefix = starts
        .rev()
        .find(|start| all.iter().all(|text| text.starts_with(start) && text.len() > start.len()))
        .unwrap_or_default();
    let staying: FxHashSet<_> = staying.iter().collect();
    let block = |&id: &ResourceId| {
        let resource = context.resource(id);
        let old = Some(resource.before.at(&path.0))
            .filter(|old| staying.contains(old) || resource.action == Action::Unchanged)?;
        let from =
            if rest.is_empty() { resource.address.local() } else { resource.address.as_str().strip_suffix(rest)? };
        let key = if *old == Value::Null { "KEY".into() } else { text(old).strip_prefix(prefix)?.to_string() };
        Some(words::moved_block(from, &format!("{}{}", &from[..from.rfind('[')?], instance_key(&key))))
    };
    members.iter().filter_map(block).collect::<Vec<_>>().join("\n")
}
