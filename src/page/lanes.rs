//! What the timeline's lanes look like, on screen and in a saved image.

use super::graph::highlight::Interest;
use crate::page::within::Within;
use crate::view::protocol::{Existence, LaneLine, Lanes};

const MOST_TICKS: usize = 12;

/// In pixels, for a timeline of this width.
pub fn label_room(width: f64) -> f64 {
    (width * 0.38).within(150.0, 380.0).round()
}

/// How far across the lanes a time is, from 0 to 1.
pub fn share(lanes: &Lanes, time: usize) -> f64 {
    time as f64 / lanes.end() as f64
}

/// The same as CSS.
pub fn percent(lanes: &Lanes, time: usize) -> String {
    format!("calc(100% * {time} / {})", lanes.end())
}

/// The steps that are numbered.
pub fn ticks(lanes: &Lanes) -> impl Iterator<Item = usize> + use<> {
    (1..=lanes.steps).step_by(lanes.steps.div_ceil(MOST_TICKS).max(1))
}

/// The class that colours a span.
pub fn tone(state: Existence) -> &'static str {
    match state {
        Existence::There => "there",
        Existence::Missing | Existence::CutOff | Existence::Disrupted => "down",
        Existence::MaybeMissing => "doubtful",
        Existence::Back | Existence::BackRenamed => "back",
        Existence::BackEmpty => "emptied",
        Existence::Gone => "gone",
        Existence::GoneWithData | Existence::Lost => "lost",
    }
}

/// The lane of the selected change. A lane of another stack selects the change that harms it, and stays current.
pub fn current_row(lanes: &Lanes, picked: Option<usize>, interest: &Interest) -> Option<usize> {
    let is_current =
        |row: &usize| lanes.lanes.get(*row).is_some_and(|lane| interest.selection.change == Some(lane.target));
    picked.filter(is_current).or_else(|| lanes.lanes.iter().position(|lane| is_selected(lane, interest)))
}

fn is_selected(lane: &LaneLine, interest: &Interest) -> bool {
    interest.selection.change.is_some_and(|change| lane.members.binary_search(&(change as u32)).is_ok())
}

/// Whether other lanes stand out, and this one does not. A step shows as a line, and dims none.
pub fn is_dimmed(lane: &LaneLine, interest: &Interest) -> bool {
    let mut changes = lane.members.iter().copied().chain([lane.target as u32]);
    match interest.leading_matches() {
        Some(found) => !changes.any(|change| found.binary_search(&change).is_ok()),
        None if interest.leading_step().is_some() || interest.selection.change.is_none() => false,
        None => !changes.any(|change| interest.concerns(change, 0)),
    }
}
