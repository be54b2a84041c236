//! Which nodes and edges stand out for a selection, a search or a step.

use crate::graph::reachable;
use crate::share::Selection;
use crate::view::protocol::{Scene, Shape};

/// For each node, the edges that come in and those that go out.
pub struct Adjacency(Vec<[Vec<u32>; 2]>);

#[derive(Default)]
pub struct Highlight {
    pub selected: Vec<usize>,
    /// Empty when nothing is dimmed.
    pub nodes: Vec<bool>,
    pub edges: Vec<bool>,
}

impl Adjacency {
    pub fn new(scene: &Scene) -> Self {
        let mut lists = vec![<[Vec<u32>; 2]>::default(); scene.nodes.len()];
        for (at, edge) in scene.edges.iter().enumerate() {
            lists[edge.to as usize][0].push(at as u32);
            lists[edge.from as usize][1].push(at as u32);
        }
        Self(lists)
    }
}

/// The nodes that show a change, each with the operation that it is.
pub fn nodes_of(scene: &Scene, change: u32) -> impl Iterator<Item = (u8, usize)> {
    let start = scene.places.partition_point(|(own, ..)| *own < change);
    scene.places[start..]
        .iter()
        .take_while(move |(own, ..)| *own == change)
        .map(|&(_, operation, node)| (operation, node as usize))
}

impl Highlight {
    /// A step or a search decides what stands out. Otherwise it is the paths through the selection, and what a finding cites.
    pub fn new(
        scene: &Scene,
        adjacency: &Adjacency,
        selection: Selection,
        cited: &[u32],
        found: Option<&[u32]>,
        step: usize,
    ) -> Self {
        let own = selection.change.into_iter().flat_map(|change| nodes_of(scene, change as u32));
        let is_meant = |(operation, _): &(u8, usize)| {
            scene.key.impact || selection.operation.is_none_or(|wanted| wanted == usize::from(*operation))
        };
        let selected: Vec<usize> = own.filter(is_meant).map(|(_, node)| node).collect();
        let count = scene.nodes.len();
        let of_changes = |changes: &[u32]| {
            let mut nodes = vec![false; count];
            changes.iter().flat_map(|&change| nodes_of(scene, change)).for_each(|(_, node)| nodes[node] = true);
            nodes
        };
        let between = |nodes: &[bool]| {
            Vec::from_iter(scene.edges.iter().map(|edge| nodes[edge.from as usize] && nodes[edge.to as usize]))
        };
        let nodes = match found {
            _ if step > 0 && !scene.key.impact => scene.nodes.iter().map(|node| node.step as usize <= step).collect(),
            Some(found) => of_changes(found),
            None if selected.is_empty() => return Self::default(),
            None => {
                let end = |edge: &u32, side: usize| {
                    [scene.edges[*edge as usize].from, scene.edges[*edge as usize].to][side] as usize
                };
                let [mut before, mut after] = [0, 1].map(|side| {
                    reachable(count, &selected, |node| adjacency.0[node][side].iter().map(move |edge| end(edge, side)))
                });
                selected.iter().for_each(|&node| (before[node], after[node]) = (true, true));
                let cited = of_changes(cited);
                let edges = [&before, &after, &cited].map(|nodes| between(nodes));
                let nodes = (0..count)
                    .map(|node| before[node] || after[node] || (cited[node] && scene.nodes[node].shape != Shape::Join))
                    .collect();
                return Self {
                    selected,
                    nodes,
                    edges: (0..scene.edges.len()).map(|at| edges.iter().any(|lit| lit[at])).collect(),
                };
            }
        };
        Self { selected, edges: between(&nodes), nodes }
    }
}
