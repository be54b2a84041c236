//! Works out which questions are worth asking about a plan. The catalog says which a type has.

use super::managed::Managed;
use super::names::{group_rule, some_group_rule, tail};
use super::question::{Check, Question, Sought};
use crate::analysis::Analysis;
use crate::analysis::links::HoldKind;
use crate::analysis::order::Kind;
use crate::catalog::{Ask, Topic, Truth, conventions};
use crate::plan::{Resource, ResourceId};
use crate::sort::Sort;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

pub fn checks(analysis: &Analysis) -> Vec<Check> {
    let asks = |id| {
        let all = analysis.entry(id).into_iter().flat_map(|entry| &entry.asks);
        all.filter(move |ask| analysis.test_if_any(id, ask.when.as_ref()) == Truth::Yes)
    };
    let managed = LazyCell::new(|| Managed::new(analysis));
    let mut checks = Vec::new();
    for id in analysis.doomed() {
        let users = LazyCell::new(|| users_in_plan(analysis, id));
        for question in asks(id).filter_map(|ask| about_users(analysis, id, ask)) {
            let (mut excused, mut listed) = users.clone();
            let inside = if question.seeks() == Sought::Contents { managed.inside(id, &question) } else { Vec::new() };
            for (object, name) in inside {
                let is_removed = analysis.resource(*object).action.destroys() && analysis.kept_by(*object).is_none();
                if is_removed { &mut excused } else { &mut listed }.push(name.clone());
            }
            for ids in [&mut excused, &mut listed] {
                ids.stable_sort();
                ids.dedup();
            }
            checks.push(Check { subject: id, question, excused, listed });
        }
    }
    for id in analysis.managed() {
        for ask in asks(id).filter(|ask| ask.question == Topic::VmDisks) {
            checks.extend(about_disks(analysis, id, ask).unwrap_or_default());
        }
    }
    checks
}

/// A question goes into links and to platforms, so it has nothing in the place of a text that is masked.
fn unmasked(analysis: &Analysis, id: ResourceId, path: &str) -> String {
    let shown = analysis.shown.resources[id].before.first_text(path);
    shown.filter(|_| shown == analysis.resource(id).before.first_text(path)).unwrap_or_default().into()
}

fn about_users(analysis: &Analysis, subject: ResourceId, ask: &Ask) -> Option<Question> {
    let text = |path| unmasked(analysis, subject, path);
    let id = text(&ask.about);
    let uid = || text("metadata.uid") + &text("uid");
    Some(match ask.question {
        Topic::PolicyUsers => Question::PolicyUsers { id },
        Topic::VdcContents => Question::VdcContents { id },
        Topic::HostCluster => Question::HostCluster { id },
        Topic::GoogleDiskUsers => Question::GoogleDiskUsers { id },
        Topic::KubernetesPolicyUsers => Question::KubernetesPolicyUsers { name: id, id: text("id") },
        Topic::KubernetesGoogleDisk => Question::KubernetesGoogleDisk { id },
        Topic::KubernetesEbsVolume => Question::KubernetesEbsVolume { id },
        Topic::NamespaceContents => Question::NamespaceContents { name: id, uid: uid() },
        Topic::DefinitionObjects => Question::DefinitionObjects { name: id, uid: uid() },
        Topic::ResourceGroupContents => Question::ResourceGroupContents { id },
        Topic::Ec2Users => {
            // arn:PARTITION:SERVICE:REGION:ACCOUNT:…
            let of_arn = |position| text("arn").split(':').nth(position).map(String::from);
            let region = of_arn(3).unwrap_or_else(|| text("region"));
            Question::Ec2Users { id, region, account: of_arn(4).unwrap_or_default() }
        }
        Topic::VmDisks => return None,
    })
}

/// What an answer could call one of the plan's users.
fn ids_of(user: &Resource) -> Vec<String> {
    let values = &user.before;
    let known_as = conventions().identity.known_as.iter();
    let mut ids = Vec::from_iter(known_as.flat_map(|path| values.texts(path)).map(tail));
    let protocol = values.first_text("ip_protocol").or_else(|| values.first_text("protocol"));
    if let Some((group, protocol)) = values.first_text("security_group_id").zip(protocol) {
        let is_egress = user.kind.contains("egress") || values.first_text("type") == Some("egress");
        let ports = ["from_port", "to_port"].map(|port| values.get(port).as_scalar().unwrap_or_default());
        let rule = group_rule(group, if is_egress { "egress" } else { "ingress" }, protocol, ports);
        ids.extend([tail(&rule), tail(&some_group_rule(group))]);
    }
    ids
}

/// The ids of the plan's own users of an object: those that are gone or detached before its destroy, and the others.
fn users_in_plan(analysis: &Analysis, id: ResourceId) -> (Vec<String>, Vec<String>) {
    let links = &analysis.links;
    let holders = links.holds.on(id).filter(|hold| hold.kind > HoldKind::Mention);
    let holders = holders.map(|hold| (hold.holder, !hold.is_kept));
    let on_its_list =
        links.holds.of(id).iter().filter(|hold| links.is_listed_user(hold)).map(|hold| (hold.held, false));
    let mut excused = Vec::new();
    let mut listed = Vec::new();
    for (user, lets_go) in holders.chain(on_its_list) {
        let is_first = |kind| analysis.runs_before((user, kind), (id, Kind::Destroy)) != Truth::No;
        let leaves_first = is_first(Kind::Destroy) || (lets_go && is_first(Kind::Update));
        let ids = ids_of(&analysis.shown.resources[user]);
        if leaves_first { excused.extend(ids) } else { listed.extend(ids) }
    }
    (excused, listed)
}

/// For a machine that is destroyed or loses foreign disks: which disks it has, and who uses each foreign one.
fn about_disks(analysis: &Analysis, id: ResourceId, ask: &Ask) -> Option<Vec<Check>> {
    let resource = &analysis.shown.resources[id];
    let layout = analysis.entry(id)?.disks.as_ref()?;
    let mut foreign = analysis.leaving_disks(id);
    foreign.retain(|disk| disk.is_foreign);
    if !resource.action.destroys() && foreign.is_empty() {
        return None;
    }
    let vm = unmasked(analysis, id, &ask.about);
    let check = |question, excused| Check { subject: id, question, excused, listed: Vec::new() };
    if resource.before.get(&layout.list) != analysis.resource(id).before.get(&layout.list) {
        // An answer could not be compared with disks that are masked.
        return Some(vec![check(Question::VmDisks { vm: String::new() }, Vec::new())]);
    }
    // The disks that Terraform manages or leaves alone are no news. Any other is one that the apply takes away.
    let disks = resource.before.get(&layout.list).items().iter();
    let leaving = FxHashSet::from_iter(foreign.iter().map(|disk| disk.before));
    let others = disks.filter(|disk| !leaving.contains(disk));
    let excused = others.filter_map(|disk| disk.first_text(&layout.key)).map(tail).collect();
    let mut checks = vec![check(Question::VmDisks { vm: vm.clone() }, excused)];
    for disk in &foreign {
        if let (Some(uuid), Some(path)) = (disk.before.first_text(&layout.key), disk.file()) {
            let question = Question::KubernetesVsphereDisk { vm: vm.clone(), uuid: uuid.into(), path: path.into() };
            checks.push(check(question, Vec::new()));
        }
    }
    Some(checks)
}
