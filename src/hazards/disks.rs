//! What happens to the disks inside a resource, which the plan shows only as an edit to a list.

use super::{Context, Evidence};
use crate::catalog::{Disks, Truth};
use crate::plan::{ResourceId, Value, quoted};

/// A disk that leaves its machine.
pub struct DiskFate<'a> {
    pub disk: &'a Value,
    /// Terraform did not create it.
    pub foreign: bool,
    /// Its file is deleted. Otherwise it is only detached.
    pub deleted: bool,
    pub name: String,
    pub evidence: Evidence,
}

impl<'a> Context<'a> {
    pub fn leaving_disks(&self, id: ResourceId) -> Vec<DiskFate<'a>> {
        let resource = self.resource(id);
        let Some(disks) = self.entry(id).and_then(|entry| entry.disks.as_ref()) else { return Vec::new() };
        let Disks { list, key, kept, label, deleted, detached, foreign } = disks;
        let (label, new) = (label.as_deref().unwrap_or("label"), resource.after.get(list));
        if !(resource.action.destroys() || (resource.action.updates() && *new != Value::Unknown)) {
            return Vec::new();
        }
        let fate = |(at, disk): (usize, &'a Value)| {
            let old_label = disk.first_text(label).unwrap_or_default();
            let same = |attribute: &str| {
                disk.first_text(attribute)
                    .and_then(|own| new.items().iter().find(|other| other.first_text(attribute) == Some(own)))
            };
            let is_marked = |other: &&Value| {
                [deleted, detached].iter().any(|mark| mark.is_some() && other.first_text(label) == mark.as_deref())
            };
            // Plan text shows no key, but a disk on its way out keeps its place in the list.
            let after = same(key).or_else(|| same(label)).or_else(|| {
                new.items()
                    .get(at)
                    .filter(|other| is_marked(other) || (resource.partial && other.find(label).is_none()))
            });
            let after = after.filter(|_| resource.action.updates());
            let new_label = after.and_then(|after| after.first_text(label));
            let is_deleted = match after {
                Some(after) if !is_marked(&after) => return None,
                Some(_) => new_label == deleted.as_deref(),
                None => kept.as_ref().is_none_or(|kept| kept.test(disk, resource.partial, None) != Truth::Yes),
            };
            let text = format!("{} → {}", quoted(old_label), new_label.map_or_else(|| "gone".into(), quoted));
            Some(DiskFate {
                disk,
                foreign: foreign.as_deref().is_some_and(|prefix| old_label.starts_with(prefix)),
                deleted: is_deleted,
                name: format!("the disk {}", quoted(disk.first_text("path").unwrap_or(old_label))),
                evidence: Evidence { resource: id, attribute: format!("{list}[{at}].{label}"), text, other: None },
            })
        };
        resource.before.get(list).items().iter().enumerate().filter_map(fate).collect()
    }
}
