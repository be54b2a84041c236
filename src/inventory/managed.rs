//! The plan's own objects in each container, so that a platform's list of its contents shows what is news.

use super::names::{ANY_RELEASE, helm_release, kubernetes_object, tail};
use super::question::Question;
use crate::analysis::{Analysis, manifests};
use crate::catalog::without_version;
use crate::plan::{Resource, ResourceId, in_module};
use crate::sort::Sort;
use rustc_hash::FxHashMap;

/// `/subscriptions/ID/resourceGroups/NAME` has this many parts, with the empty one at its start.
const PARTS_OF_GROUP_ID: usize = 5;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Container {
    Namespace(String),
    /// An API group, and the stem of a kind in it.
    Kind(String, String),
    ResourceGroup(String),
}

/// Each container's objects, with an id that an answer would know them by.
pub struct Managed<'a> {
    analysis: &'a Analysis,
    /// Sorted by module.
    objects: FxHashMap<Container, Vec<(ResourceId, String)>>,
    /// How many of the plan's own namespaces have each name.
    namesakes: FxHashMap<&'a str, usize>,
}

impl<'a> Managed<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let mut managed = Self { analysis, objects: FxHashMap::default(), namesakes: FxHashMap::default() };
        for (id, resource) in analysis.shown.managed() {
            for (container, name) in places(resource) {
                managed.objects.entry(container).or_default().push((id, name));
            }
            if without_version(&analysis.real_kind(id)) == "kubernetes_namespace"
                && let Some(name) = resource.before.first_text(analysis.name_path(id))
            {
                *managed.namesakes.entry(name).or_default() += 1;
            }
        }
        for objects in managed.objects.values_mut() {
            objects.stable_sort_by_key(|&(id, _)| analysis.resource(id).address.module());
        }
        managed
    }

    /// What the plan has in the container `subject`, which the question is about.
    pub fn inside(&self, subject: ResourceId, question: &Question) -> Vec<&(ResourceId, String)> {
        let objects = |container| self.objects.get(&container).map_or(&[][..], Vec::as_slice);
        match question {
            // Two namespaces of one name are in two clusters, and each has the objects of its own module.
            Question::NamespaceContents { name, .. } if self.namesakes.get(name.as_str()) > Some(&1) => {
                let module_of = |id| self.analysis.resource(id).address.module();
                let all = objects(Container::Namespace(name.clone()));
                in_module(all, module_of(subject), |&(id, _)| module_of(id)).collect()
            }
            Question::NamespaceContents { name, .. } => objects(Container::Namespace(name.clone())).iter().collect(),
            Question::DefinitionObjects { .. } => {
                let kinds = manifests::defined_stems(&self.analysis.shown.resources[subject]).into_iter();
                kinds.flat_map(|(group, stem)| objects(Container::Kind(group.into(), stem))).collect()
            }
            Question::ResourceGroupContents { id } => objects(Container::ResourceGroup(tail(id))).iter().collect(),
            _ => Vec::new(),
        }
    }
}

fn places(resource: &Resource) -> Vec<(Container, String)> {
    let first = |paths: &[&str]| paths.iter().find_map(|path| resource.before.first_text(path));
    if let Some(id) = first(&["id"]).filter(|id| id.starts_with("/subscriptions/")).map(tail) {
        let group = Vec::from_iter(id.split('/').take(PARTS_OF_GROUP_ID)).join("/");
        return vec![(Container::ResourceGroup(group), id)];
    }
    let Some(name) = first(&["manifest.metadata.name", "metadata.name", "name"]) else { return Vec::new() };
    let namespace = first(&["manifest.metadata.namespace", "metadata.namespace", "namespace"]).unwrap_or_default();
    let in_namespace = |id| (Container::Namespace(namespace.into()), id);
    if let Some(((_, kind), (group, stem))) = manifests::kind_of(resource).zip(manifests::kind_stem(resource)) {
        let id = kubernetes_object(kind, namespace, name);
        vec![(Container::Kind(group.into(), stem), id.clone()), in_namespace(id)]
    } else if let Some(typed) = resource.kind.strip_prefix("kubernetes_") {
        // `kubernetes_config_map_v1` manages a `ConfigMap`.
        let is_version = |word: &str| word.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
        let kind = String::from_iter(typed.split('_').filter(|word| !is_version(word)));
        vec![in_namespace(kubernetes_object(&kind, namespace, name))]
    } else if &*resource.kind == "helm_release" {
        [name, ANY_RELEASE].map(|name| in_namespace(helm_release(namespace, name))).into()
    } else {
        Vec::new()
    }
}
