//! The Order and Impact graphs in one form, before they are filtered, folded and laid out.

use super::protocol::Shape;
use crate::order::{Kind, Why};
use crate::plan::ResourceId;
use crate::review::PlanReview;
use rustc_hash::FxHashMap;

pub struct Item<'a> {
    pub shape: Shape,
    /// For an outside object, the change that it uses.
    pub change: ResourceId,
    /// Which of the change's operations it is.
    pub operation: usize,
    /// An outside object's name.
    pub name: &'a str,
    /// From 1.
    pub column: usize,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    pub from: usize,
    pub assumed: bool,
    pub strong: bool,
    pub label: Option<std::rc::Rc<str>>,
}

pub fn order(plan: &PlanReview) -> Vec<Item<'_>> {
    let operations = &plan.order.operations;
    operations
        .iter()
        .enumerate()
        .map(|(id, operation)| Item {
            shape: if operation.kind == Kind::Join { Shape::Join } else { Shape::Action(operation.kind.into()) },
            change: operation.resource.unwrap_or_default(),
            operation: operations[..id]
                .iter()
                .rev()
                .take(2)
                .take_while(|other| other.resource == operation.resource)
                .count(),
            name: "",
            column: operation.step,
            inputs: operation
                .waits
                .iter()
                .map(|wait| Input {
                    from: wait.on,
                    assumed: wait.assumed,
                    strong: wait.why == Why::SameObject,
                    label: None,
                })
                .collect(),
        })
        .collect()
}

/// Changes that cause or follow another, objects that vanish with a container, and users outside the plan.
pub fn impact(plan: &PlanReview) -> Vec<Item<'_>> {
    let mut graph = Builder { plan, items: Vec::new(), positions: FxHashMap::default() };
    let mut joins = FxHashMap::default();
    for (id, change) in plan.touched() {
        for cause in &change.origin.causes {
            let from = match *cause.sources {
                [only] => graph.of(only),
                _ => *joins.entry(cause.sources.as_ptr()).or_insert_with(|| {
                    let inputs = cause
                        .sources
                        .iter()
                        .map(|&source| Input { from: graph.of(source), assumed: false, strong: false, label: None })
                        .collect();
                    graph.add(Item { inputs, ..graph.item(Shape::Join, id) })
                }),
            };
            let to = graph.of(id);
            graph.items[to].inputs.push(Input {
                from,
                assumed: cause.assumed,
                strong: cause.forces,
                label: Some(cause.label().into()),
            });
        }
    }
    for finding in &plan.findings {
        // A finding's evidence names the resources that hold its subject, or that are inside it.
        for fact in
            finding.evidence.iter().filter(|fact| !fact.attribute.is_empty() && fact.resource != finding.subject)
        {
            let Some(other) = fact.other else { continue };
            let (from, to) = (graph.of(other), graph.of(fact.resource));
            if finding.lists_casualties() {
                graph.items[to].shape = Shape::Casualty;
            }
            if graph.items[to].inputs.iter().all(|input| input.from != from) {
                let label = fact
                    .attribute
                    .rsplit('.')
                    .nth(1)
                    .filter(|_| fact.attribute.ends_with(".id"))
                    .unwrap_or(&fact.attribute);
                graph.items[to].inputs.push(Input {
                    from,
                    assumed: finding.lists_casualties() && !finding.certain,
                    strong: finding.lists_casualties(),
                    label: Some(label.into()),
                });
            }
        }
        for name in &finding.outside {
            let input = Input {
                from: graph.of(finding.subject),
                assumed: false,
                strong: finding.lists_casualties(),
                label: Some(if finding.lists_casualties() { "contains" } else { "in use" }.into()),
            };
            graph.add(Item { name, inputs: vec![input], ..graph.item(Shape::Outside, finding.subject) });
        }
    }
    let mut items = graph.items;
    for at in crate::graph::earliest_first(items.len(), |at| items[at].inputs.iter().map(|input| input.from)) {
        let latest = items[at].inputs.iter().map(|input| items[input.from].column).max().unwrap_or(0);
        items[at].column = latest + usize::from(items[at].shape != Shape::Join);
    }
    items
}

struct Builder<'a> {
    plan: &'a PlanReview,
    items: Vec<Item<'a>>,
    positions: FxHashMap<ResourceId, usize>,
}

impl<'a> Builder<'a> {
    fn item(&self, shape: Shape, change: ResourceId) -> Item<'a> {
        Item { shape, change, operation: 0, name: "", column: 0, inputs: Vec::new() }
    }

    fn add(&mut self, item: Item<'a>) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    fn of(&mut self, change: ResourceId) -> usize {
        self.positions.get(&change).copied().unwrap_or_else(|| {
            let at = self.add(self.item(Shape::Action(self.plan.changes[change].verb()), change));
            self.positions.insert(change, at);
            at
        })
    }
}
