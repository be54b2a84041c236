//! Finds the updates that a reader can take in at once: those that are identical, and those that only touch tags.

use crate::analysis::Analysis;
use crate::analysis::diff::{Difference, all_differences};
use crate::catalog::{Label, conventions};
use crate::plan::{Action, Path, PerResource, ResourceId, Step, Value};
use rustc_hash::FxHashMap;

pub fn changes_only_tags(analysis: &Analysis, id: ResourceId) -> bool {
    let differences = &analysis.all_differences[id];
    analysis.resource(id).action == Action::Update && !differences.is_empty() && differences.iter().all(is_tag)
}

fn is_tag(change: &Difference) -> bool {
    // A list of tags, as on a Google instance or a vSphere VM, selects firewall rules and policies.
    let is_in_list = matches!(change.path.0[..], [_, Step::Index(_), ..])
        && Label::of(&Path(change.path.0[..1].to_vec())) == Some(Label::Tag);
    Label::of(&change.path) == Some(Label::Tag) && !is_in_list && !matches!(change.after, Value::List(_))
}

/// For each update, the first one with exactly the same differences, if it shares them with any.
pub fn leaders(analysis: &Analysis) -> PerResource<Option<ResourceId>> {
    let mut first = FxHashMap::default();
    let mut leaders = PerResource::from(vec![None; analysis.differences.len()]);
    for id in analysis.plan.resources.keys().filter(|&id| analysis.resource(id).action == Action::Update) {
        let edits = comparable(&analysis.all_differences[id]);
        if edits.iter().all(|edit| edit.after.has_unknown()) {
            continue;
        }
        let resource = analysis.resource(id);
        let leader = *first.entry((edits, resource.moved_from.is_some(), resource.importing)).or_insert(id);
        if leader != id {
            leaders[leader] = Some(leader);
            leaders[id] = Some(leader);
        }
    }
    leaders
}

/// Evens out two quirks: only some types mirror their tags, and a map that was null gains its first key as a whole.
fn comparable(own: &[Difference]) -> Vec<Difference> {
    let is_mirror = |edit: &Difference| conventions().is_mirror(edit.path.root());
    let has_original = own.iter().any(|edit| !is_mirror(edit) && Label::of(&edit.path) == Some(Label::Tag));
    let mut edits = Vec::new();
    for edit in own.iter().filter(|edit| !(has_original && is_mirror(edit))) {
        if let (Value::Null, Value::Map(_)) = (&edit.before, &edit.after) {
            let under = |key: Difference| Difference { path: Path([&edit.path.0[..], &key.path.0].concat()), ..key };
            edits.extend(all_differences(&Value::map(Vec::new()), &edit.after).into_iter().map(under));
        } else {
            edits.push(edit.clone());
        }
    }
    edits
}
