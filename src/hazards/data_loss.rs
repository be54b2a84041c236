//! ## What it finds
//! Something that holds data is destroyed, replaced or emptied, or an update deletes a disk. It says whether a
//! final snapshot is taken, reading that from state: a flag changed in the same plan protects nothing.
//!
//! ## Why it hurts
//! A replacement starts empty, and Terraform cannot bring the data back.
//!
//! ## What to do
//! Undo what forces the replacement, or back the data up and move it. If the loss is intended, accept the
//! finding by its fingerprint.

use super::{Context, Evidence, Finding, Rule, words};
use crate::catalog::{Severity, Truth, conventions};
use crate::plan::ResourceId;

pub fn check(context: &Context<'_>) -> Vec<Finding> {
    let updates = context
        .resources()
        .filter(|(_, resource)| resource.action.updates())
        .filter_map(|(id, _)| deleted_disks(context, id));
    context
        .doomed()
        .filter_map(|(id, _)| destroyed(context, id).or_else(|| emptied(context, id)).or_else(|| owner(context, id)))
        .chain(updates)
        .collect()
}

fn destroyed(context: &Context<'_>, id: ResourceId) -> Option<Finding> {
    let (resource, entry, noun) = (context.resource(id), context.entry(id), context.noun(id));
    let data = entry.unwrap_or(conventions()).data.as_ref()?;
    let applies = context.holds(id, data.when.as_ref());
    if applies == Truth::No || (applies == Truth::Undecided && entry.is_none()) {
        return None;
    }
    let (forced, snapshot) =
        (context.holds(id, data.needs.as_ref()), data.snapshot.as_ref().map(|snapshot| context.test(id, snapshot)));
    let flag = data.needs.as_ref().and_then(|needs| needs.paths().next()).unwrap_or_default();
    let (address, fate, what) = (&resource.address, context.fate(id), &data.what);
    let message = match forced {
        Truth::No => {
            format!("{address} is {fate}, which fails unless the {noun} is empty, and loses {what} once it is forced.")
        }
        Truth::Yes if data.needs.is_some() => format!("{address} is {fate}, and {flag} deletes {what}."),
        _ => format!("{address} is {fate}, which loses {what}."),
    };
    let promised_late =
        data.snapshot.as_ref().is_some_and(|snapshot| snapshot.test(&resource.after, true, None) == Truth::Yes);
    let mut at_apply: String = match (forced, snapshot, &data.recovery) {
        (Truth::No, ..) => {
            format!("State has {flag} off, so the delete is refused while there is data, and the apply stops partway.")
        }
        (_, Some(Truth::Yes), _) => "A final snapshot is taken first. Restoring it is a separate, manual step.".into(),
        (_, Some(Truth::Undecided), _) => "This input does not show whether a final snapshot is taken.".into(),
        (_, Some(Truth::No), _) if promised_late => {
            "No final snapshot is taken: this plan asks for one, but the delete reads the old setting.".into()
        }
        (_, _, Some(recovery)) => format!("No final snapshot is taken. {recovery}"),
        _ => "No final snapshot is taken.".into(),
    };
    at_apply += if resource.action.replaces() { " The replacement starts without the data." } else { "" };
    let is_recoverable = forced == Truth::No || snapshot == Some(Truth::Yes) || data.recovery.is_some();
    let severity = data.severity.unwrap_or(Severity::Critical).min(if is_recoverable {
        Severity::Warning
    } else {
        Severity::Critical
    });
    let conditions =
        [&data.needs, &data.snapshot].into_iter().flatten().flat_map(|condition| context.evidence_of(id, condition));
    let finding = context.finding(Rule::DataLoss, severity, id, message);
    Some(with_fix(
        context,
        Finding { certain: applies == Truth::Yes, at_apply, evidence: conditions.collect(), ..finding },
    ))
}

/// A container whose delete takes whatever is inside, though nothing in this plan is known to be.
fn emptied(context: &Context<'_>, id: ResourceId) -> Option<Finding> {
    let contains = context.entry(id)?.contains.as_ref()?;
    let (also, takes) = (contains.also.as_ref()?, context.holds(id, contains.when.as_ref()));
    let severity = match (takes, contains.severity) {
        (Truth::No, _) => return None,
        (Truth::Yes, None | Some(Severity::Critical)) => Severity::Warning,
        _ => Severity::Note,
    };
    let verb = if takes == Truth::Yes { "takes" } else { "may take" };
    let message = format!("{} is {}, and {verb} along {also}.", context.resource(id).address, context.fate(id));
    Some(with_fix(context, Finding {
        certain: takes == Truth::Yes,
        at_apply: "Whatever is inside goes too, including what other configurations or people put there. No final snapshot is taken.".into(),
        evidence: contains.when.iter().flat_map(|when| context.evidence_of(id, when)).collect(),
        ..context.finding(Rule::DataLoss, severity, id, message)
    }))
}

/// Kubernetes deletes what an object owns along with it, and none of that is in the plan.
fn owner(context: &Context<'_>, id: ResourceId) -> Option<Finding> {
    let resource = Some(context.resource(id))
        .filter(|resource| resource.action.replaces() && super::manifests::is_custom(resource))?;
    let message = format!(
        "{} is replaced, and may take along the volume claims and secrets that its operator made for it.",
        resource.address
    );
    let at_apply = "Kubernetes deletes whatever the old object owns. No final snapshot is taken.".into();
    Some(with_fix(
        context,
        Finding { certain: false, at_apply, ..context.finding(Rule::DataLoss, Severity::Warning, id, message) },
    ))
}

fn with_fix(context: &Context<'_>, mut finding: Finding) -> Finding {
    let (id, resource) = (finding.subject, context.resource(finding.subject));
    finding.evidence.extend(context.forcing_evidence(id));
    finding.evidence.extend(finding.evidence.is_empty().then(|| Evidence::attribute(id, resource, "id")).flatten());
    let mut forcing: Vec<&str> = resource.replace_paths.iter().map(|path| path.root()).collect();
    forcing.dedup();
    (finding.fix, finding.snippet) = match (resource.action.replaces(), forcing.is_empty()) {
        (true, false) if context.origins[id].merely_follows => {
            let source =
                context.origins[id].causes.first().map(|cause| context.addresses(&cause.sources)).unwrap_or_default();
            (
                format!(
                    "It only follows the change to {source}. Undo that, or back the data up first and restore it afterwards."
                ),
                String::new(),
            )
        }
        (true, false) => (
            format!(
                "Undo the change to {}, or create a second {} and move the data. To leave the existing one as it is:",
                words::list(&forcing, forcing.len()),
                context.noun(id)
            ),
            words::lifecycle(&resource.address, &format!("ignore_changes = [{}]", forcing.join(", "))),
        ),
        (true, true) if resource.reason == Some(crate::plan::Reason::Tainted) => (
            "If it is healthy, clear the taint. Otherwise back the data up first.".into(),
            format!("{} untaint {}", context.plan.program(), words::shell(resource.address.as_str())),
        ),
        (true, true) => ("Back the data up first, or do without the replacement.".into(), String::new()),
        (false, _) if resource.deposed.is_some() => {
            ("Check that the data has reached the current object first.".into(), String::new())
        }
        (false, _) => {
            ("Back the data up first. To keep it and only stop managing it:".into(), context.keep_snippet(id))
        }
    };
    finding
}

fn deleted_disks(context: &Context<'_>, id: ResourceId) -> Option<Finding> {
    let disks: Vec<_> = context.leaving_disks(id).into_iter().filter(|disk| disk.deleted && !disk.foreign).collect();
    let names = words::list(disks.iter().map(|disk| &disk.name), disks.len());
    let message = format!(
        "The update of {} deletes {names}, with everything on {}.",
        context.resource(id).address,
        words::agree(disks.len(), "it", "them")
    );
    let flag = context
        .entry(id)?
        .disks
        .as_ref()
        .filter(|_| !disks.is_empty())?
        .kept
        .as_ref()
        .and_then(|kept| kept.paths().next());
    Some(Finding {
        at_apply: "The disk is detached and its file is deleted. No final snapshot is taken.".into(),
        evidence: disks.into_iter().map(|disk| disk.evidence).collect(),
        fix: if flag.is_some() {
            "To keep the file, put the disk back, apply this in its block on its own, and then remove it:"
        } else {
            "Back the disk up first."
        }
        .into(),
        snippet: flag.map(|flag| format!("{flag} = true")).unwrap_or_default(),
        ..context.finding(Rule::DataLoss, Severity::Critical, id, message)
    })
}
