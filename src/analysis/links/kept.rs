//! Whether a holder's new values still have what it held.

use super::{Hold, HoldKind, normal, words_of};
use crate::plan::{Action, Plan};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

/// Sets [`Hold::is_kept`]. All `holds` are of one holder, and in one of its top-level attributes.
pub fn mark(holds: &mut [Hold], plan: &Plan) {
    let Some(first) = holds.first() else { return };
    let holder = &plan.resources[first.holder];
    let new = holder.after.get(first.path.root());
    let is_untouched = holder.action == Action::Forget || new == holder.before.get(first.path.root());
    let mut leaves = FxHashSet::default();
    if !is_untouched {
        new.for_each_leaf(&mut |leaf| _ = leaves.insert(leaf));
    }
    let words = LazyCell::new(|| {
        FxHashSet::from_iter(leaves.iter().filter_map(|leaf| leaf.as_str()).flat_map(words_of).map(normal))
    });
    // One long text can hold many objects, and is looked up once for them all.
    for of_value in holds.chunk_by_mut(|a, b| a.path == b.path) {
        let has_value = is_untouched || leaves.contains(&of_value[0].value);
        for hold in of_value {
            let id = || plan.resources[hold.held].before.first_text(hold.attribute);
            hold.is_kept =
                has_value || (hold.kind == HoldKind::Mention && id().is_some_and(|id| words.contains(&normal(id))));
        }
    }
}
