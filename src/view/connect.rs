//! The edges between folds. An edge passes through the vertices that are not drawn.

use super::fold::Fold;
use super::protocol::Shape;
use super::vertices::{Inflow, Vertex};
use crate::graph::{earliest_first, reachable};
use crate::sort::Sort;

/// More inflows than this through something that is not drawn are gathered in a dot.
const MOST_DIRECT: usize = 6;

/// A fold or a dot, with the edges into it.
pub struct Drawn {
    pub column: Column,
    pub inflows: Vec<Inflow>,
}

/// A dot stands in a narrow column of its own, after the latest that it gathers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column {
    pub step: usize,
    pub is_dot: bool,
}

/// Whether each vertex is on a path through one of a change's own, or through that of one operation.
pub fn paths_through(vertices: &[Vertex<'_>], change: usize, operation: Option<usize>) -> Vec<bool> {
    let is_own = |vertex: &Vertex<'_>| {
        vertex.change.index() == change
            && !matches!(vertex.shape, Shape::Join | Shape::Outside)
            && operation.is_none_or(|operation| operation == vertex.operation)
    };
    let starts = Vec::from_iter((0..vertices.len()).filter(|&at| is_own(&vertices[at])));
    let mut followers = vec![Vec::new(); vertices.len()];
    for (at, vertex) in vertices.iter().enumerate() {
        for inflow in &vertex.inflows {
            followers[inflow.from].push(at);
        }
    }
    let before = reachable(vertices.len(), &starts, |at| vertices[at].inflows.iter().map(|inflow| inflow.from));
    let after = reachable(vertices.len(), &starts, |at| followers[at].iter().copied());
    (0..vertices.len()).map(|at| before[at] || after[at] || is_own(&vertices[at])).collect()
}

/// One for each fold, in their order, and then the dots.
pub fn connect(vertices: &[Vertex<'_>], folds: &[Fold], in_focus: Option<&[bool]>) -> Vec<Drawn> {
    let mut drawn = Vec::new();
    let mut owners = vec![None; vertices.len()];
    for (at, fold) in folds.iter().enumerate() {
        let step = fold.members.iter().map(|&member| vertices[member].column).min().unwrap_or(0);
        drawn.push(Drawn { column: Column { step, is_dot: false }, inflows: Vec::new() });
        for &member in &fold.members {
            owners[member] = Some(at);
        }
    }
    // For each vertex that is not drawn, the edges that go on through it.
    let mut passing: Vec<Vec<Inflow>> = vec![Vec::new(); vertices.len()];
    let order = earliest_first(vertices.len(), |at| vertices[at].inflows.iter().map(|inflow| inflow.from));
    for at in order.into_iter().filter(|&at| in_focus.is_none_or(|paths| paths[at])) {
        let mut arriving = Vec::new();
        for inflow in &vertices[at].inflows {
            let is_join = vertices[inflow.from].shape == Shape::Join;
            match owners[inflow.from] {
                Some(from) => arriving.push(Inflow { from, ..inflow.clone() }),
                None => arriving.extend(passing[inflow.from].iter().map(|earlier| continued(earlier, inflow, is_join))),
            }
        }
        match owners[at] {
            Some(owner) => drawn[owner].inflows.extend(arriving),
            None => passing[at] = gathered(arriving, &mut drawn),
        }
    }
    for one in &mut drawn {
        tidy(&mut one.inflows);
    }
    without_idle_dots(drawn, folds.len())
}

/// The edge that is left of two when the vertex between them is not drawn. Only a join passes a label on.
fn continued(first: &Inflow, second: &Inflow, through_join: bool) -> Inflow {
    let kept = if through_join { second.clone() } else { Inflow::plain(first.from) };
    Inflow { from: first.from, assumed: first.assumed || second.assumed, ..kept }
}

/// The same inflows, or if they are many, one from a new dot that gathers them.
fn gathered(mut inflows: Vec<Inflow>, drawn: &mut Vec<Drawn>) -> Vec<Inflow> {
    tidy(&mut inflows);
    if inflows.len() <= MOST_DIRECT {
        return inflows;
    }
    let step = inflows.iter().map(|inflow| drawn[inflow.from].column.step).max().unwrap_or(0);
    drawn.push(Drawn { column: Column { step, is_dot: true }, inflows });
    vec![Inflow::plain(drawn.len() - 1)]
}

/// Of a certain and an assumed edge between two nodes, the certain one is drawn.
fn tidy(inflows: &mut Vec<Inflow>) {
    inflows.stable_sort_by_key(|inflow| (inflow.from, inflow.assumed, !inflow.strong));
    inflows.dedup_by_key(|inflow| inflow.from);
}

/// A dot that no fold waits for says nothing.
fn without_idle_dots(drawn: Vec<Drawn>, folds: usize) -> Vec<Drawn> {
    let used =
        reachable(drawn.len(), &Vec::from_iter(0..folds), |at| drawn[at].inflows.iter().map(|inflow| inflow.from));
    let (positions, mut kept): (Vec<_>, Vec<_>) =
        drawn.into_iter().enumerate().filter(|&(at, _)| at < folds || used[at]).unzip();
    for inflow in kept.iter_mut().flat_map(|one| &mut one.inflows) {
        inflow.from = positions.partition_point(|&at| at < inflow.from);
    }
    kept
}
