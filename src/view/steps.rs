//! Steps through the apply.

use super::lanes::{foreign_story, story};
use super::protocol::{ListItem, Progress};
use super::sections::{Pointer, list};
use crate::analysis::order::Kind;
use crate::analysis::timeline::Lane;
use crate::catalog::Truth;
use crate::review::{ForeignLane, PlanReview};
use crate::share::Selection;
use rustc_hash::FxHashSet;

pub fn progress(plan: &PlanReview, plan_number: usize, step: usize) -> Progress {
    let pointer = Pointer { plan, from: Selection { plan: plan_number, ..Selection::default() } };
    let stopped = || plan.timeline.lanes().iter().filter(|lane| lane.gone <= step);
    let gone = stopped().filter(|lane| lane.back.is_none());
    let missing = stopped().filter(|lane| lane.absence.gap != Truth::No && lane.back.is_some_and(|back| back > step));
    let (empty, whole): (Vec<&Lane>, Vec<&Lane>) =
        stopped().filter(|lane| lane.back.is_some_and(|back| back <= step)).partition(|lane| lane.absence.loses_data);
    let restorers = FxHashSet::from_iter(empty.iter().chain(&whole).filter_map(|lane| lane.absence.restorer));
    let is_new =
        |id: &_| !restorers.contains(id) && plan.order.step_of(*id, Kind::Create).is_some_and(|own| own <= step);
    let is_broken = |lane: &ForeignLane<'_>| lane.gone <= step && lane.back.is_none_or(|back| back > step);

    let told = |lane: &Lane| pointer.change(lane.absence.object, story(plan, lane));
    let mut sections = vec![list("Gone", gone, told), list("Missing for the moment", missing, told)];
    let others = [
        list("Broken in other stacks", plan.foreign_lanes().into_iter().filter(is_broken), |lane| {
            foreign_item(&pointer, &lane)
        }),
        list("Back empty", empty, told),
        list("Back", whole, told),
        list("New", plan.changes.keys().filter(is_new), |id| pointer.change(id, String::new())),
    ];
    sections.extend(others.into_iter().filter(|section| section.size() > 0));
    Progress { plan: plan_number, step, sections }
}

/// It selects what the object relies on.
fn foreign_item(pointer: &Pointer<'_>, lane: &ForeignLane<'_>) -> ListItem {
    ListItem { badge: None, label: lane.object.address.clone(), ..pointer.change(lane.object.of, foreign_story(lane)) }
}
