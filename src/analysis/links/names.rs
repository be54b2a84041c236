//! Finds objects by name. Unlike an id, a name can belong to many objects, such as `default` in every module.

use super::identity::{names_of, normal};
use super::{BlockId, Blocks};
use crate::analysis::limits::{Allowance, COMPARED_FOR_EACH, Limit, Limits, MOST_NAMESAKES_COMPARED};
use crate::catalog::Entry;
use crate::plan::{PerResource, Plan, Resource, ResourceId};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

/// Up to this many namesakes are all tried. Among more, those nearest to the holder are the ones meant.
const FEW_NAMESAKES: usize = 8;

pub struct Names<'a> {
    by_name: FxHashMap<Cow<'a, str>, Namesakes<'a>>,
}

pub enum Namesakes<'a> {
    Few(Vec<ResourceId>),
    Many(Box<Crowd<'a>>),
}

/// Many objects of one name, indexed so that no holder has to try them all.
pub struct Crowd<'a> {
    limits: &'a Limits,
    comparisons: Rc<Allowance<'a>>,
    /// By catalog type: in the whole plan, and in each module instance.
    by_type: FxHashMap<(&'a str, Option<&'a str>), Vec<ResourceId>>,
    /// By block and each module instance around them, the root included.
    by_block: FxHashMap<(BlockId, &'a str), Vec<ResourceId>>,
    /// The types among them that other objects can be inside.
    pub containers: Vec<&'a Entry>,
}

impl<'a> Names<'a> {
    pub fn new(
        plan: &'a Plan,
        entries: &'a PerResource<Option<Arc<Entry>>>,
        blocks: &Blocks,
        limits: &'a Limits,
    ) -> Self {
        let mut owners: FxHashMap<Cow<'a, str>, Vec<ResourceId>> = FxHashMap::default();
        for (id, resource) in plan.managed() {
            for name in names_of(resource, entries[id].as_deref()) {
                let ids = owners.entry(normal(name)).or_default();
                if ids.last() != Some(&id) {
                    ids.push(id);
                }
            }
        }
        let comparisons = Rc::new(limits.allowance(Limit::Namesakes, COMPARED_FOR_EACH, plan.resources.len()));
        let index = |ids: Vec<ResourceId>| {
            if ids.len() <= FEW_NAMESAKES {
                return Namesakes::Few(ids);
            }
            let mut crowd = Crowd {
                limits,
                comparisons: comparisons.clone(),
                by_type: FxHashMap::default(),
                by_block: FxHashMap::default(),
                containers: Vec::new(),
            };
            for id in ids {
                crowd.add(id, &plan.resources[id], entries[id].as_deref(), blocks.of[id]);
            }
            Namesakes::Many(Box::new(crowd))
        };
        Self { by_name: owners.into_iter().map(|(name, ids)| (name, index(ids))).collect() }
    }

    pub fn get(&self, text: &str) -> Option<&Namesakes<'a>> {
        self.by_name.get(&*normal(text))
    }
}

impl<'a> Crowd<'a> {
    fn add(&mut self, id: ResourceId, resource: &'a Resource, entry: Option<&'a Entry>, block: BlockId) {
        let address = &resource.address;
        for depth in 0..=address.modules().len() {
            self.by_block.entry((block, address.module_prefix(depth))).or_default().push(id);
        }
        let Some(entry) = entry else { return };
        if entry.contains.is_some() && !self.by_type.contains_key(&(entry.kind.as_str(), None)) {
            self.containers.push(entry);
        }
        for module in [None, Some(address.module())] {
            self.by_type.entry((&entry.kind, module)).or_default().push(id);
        }
    }

    /// Those of a catalog type that pass `fits`: in the holder's own module if there are any, else in the whole plan.
    pub fn of_type(&self, kind: &str, holder: &Resource, fits: impl Fn(ResourceId) -> bool) -> Vec<ResourceId> {
        let near = self.passing(self.by_type.get(&(kind, Some(holder.address.module()))), &fits);
        if near.is_empty() { self.passing(self.by_type.get(&(kind, None)), &fits) } else { near }
    }

    /// The instances of a block, within one module instance, that pass `fits`.
    pub fn of_block(&self, block: BlockId, module: &str, fits: impl Fn(ResourceId) -> bool) -> Vec<ResourceId> {
        self.passing(self.by_block.get(&(block, module)), fits)
    }

    fn passing(&self, ids: Option<&Vec<ResourceId>>, fits: impl Fn(ResourceId) -> bool) -> Vec<ResourceId> {
        let ids = ids.map_or(&[][..], Vec::as_slice);
        if ids.len() > MOST_NAMESAKES_COMPARED || !self.comparisons.grants(ids.len()) {
            self.limits.note(Limit::Namesakes);
            return Vec::new();
        }
        ids.iter().copied().filter(|&id| fits(id)).collect()
    }
}
