//! Folds answers into findings. Only a whole, readable answer can clear one.

use super::{Answer, Check, Platform, Question, tail};
use crate::catalog::Severity;
use crate::hazards::{Finding, Live, LiveState, Rule, fingerprint, words};
use crate::plan::ResourceId;
use std::collections::BTreeMap;

/// The rules whose findings an answer bears on.
const CHECKED: [Rule; 5] =
    [Rule::HiddenCascade, Rule::DestroyBeforeDetach, Rule::DeleteInUse, Rule::OutOfBandRemoval, Rule::LeftBehind];

/// What the answers about one change come to.
struct Outcome {
    live: Live,
    users: Vec<String>,
    outside: Vec<String>,
}

/// Updates `findings`, and gives the outcome for each change that was asked about.
pub fn fold(
    findings: &mut Vec<Finding>,
    checks: &[Check],
    answers: &[Answer],
    address: impl Fn(ResourceId) -> String,
) -> Vec<(ResourceId, Live)> {
    let mut by_subject: BTreeMap<ResourceId, Vec<(&Check, &Answer)>> = BTreeMap::new();
    checks.iter().zip(answers).for_each(|pair| by_subject.entry(pair.0.subject).or_default().push(pair));
    let mut own: BTreeMap<ResourceId, Vec<usize>> = BTreeMap::new();
    findings.iter().enumerate().for_each(|(at, finding)| own.entry(finding.subject).or_default().push(at));

    let mut outcomes = Vec::new();
    for (subject, asked) in by_subject {
        let outcome = judge(&asked);
        let own = own.remove(&subject).unwrap_or_default();
        let mut bearing: Vec<usize> = own.iter().copied().filter(|&at| CHECKED.contains(&findings[at].rule)).collect();
        if bearing.is_empty() && outcome.live.state == LiveState::Confirmed {
            bearing.push(findings.len());
            findings.push(raised(subject, &address(subject), &asked[0].0.question, &outcome));
        } else if bearing.is_empty() {
            // Whether anything uses it is worth knowing beside the loss of its data, which the answer does not ease.
            own.iter()
                .filter(|&&at| findings[at].rule == Rule::DataLoss)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|&at| findings[at].live = Some(outcome.live.clone()));
        }
        for at in bearing {
            let finding = &mut findings[at];
            finding.live = Some(outcome.live.clone());
            match outcome.live.state {
                LiveState::Confirmed => {
                    // What was accepted was a milder finding than this.
                    if finding.severity < Severity::Critical {
                        finding.fingerprint = fingerprint([finding.fingerprint.as_str(), "confirmed"]);
                        finding.waiver = None;
                    }
                    (finding.severity, finding.outside) = (Severity::Critical, outcome.outside.clone());
                }
                // Children that the plan itself places in a container are not eased by a list that lacks them.
                LiveState::Clear
                    if !finding.lists_casualties()
                        && (finding.rule != Rule::DeleteInUse || finding.related.is_empty()) =>
                {
                    finding.severity = Severity::Note;
                    finding.outside.clear();
                }
                _ => {}
            }
        }
        outcomes.push((subject, outcome.live));
    }
    outcomes
}

fn judge(asked: &[(&Check, &Answer)]) -> Outcome {
    let (mut users, mut outside, mut doubts, mut skipped, mut sources, mut time) =
        (Vec::new(), Vec::new(), Vec::new(), false, Vec::new(), "");
    for (check, answer) in asked {
        let platform = check.question.platform();
        match answer {
            Answer::Users { users: found, checked_at } => {
                let is_among = |ids: &[String], known: &[String]| ids.iter().any(|id| known.contains(&tail(id)));
                for user in found.iter().filter(|user| !is_among(&user.ids, &check.excused)) {
                    let list = if is_among(&user.ids, &check.listed) { &mut users } else { &mut outside };
                    list.extend((!list.contains(&user.name)).then(|| user.name.clone()));
                }
                time = checked_at;
                sources.extend((!sources.contains(&platform.title())).then_some(platform.title()));
            }
            // Kubernetes is a second opinion on another platform's object, and many have no cluster to ask.
            Answer::NotConfigured if platform == Platform::Kubernetes => skipped = true,
            Answer::NotConfigured => doubts.push(format!("{} is not in the inventory file.", platform.title())),
            Answer::Unknown { reason } => doubts.push(format!("{}: {reason}.", platform.title())),
        }
    }
    doubts.dedup();
    let (listed, sources) = (users.len(), sources.join(" and "));
    users.splice(0..0, outside.iter().cloned());
    let (state, mut text) = match (users.is_empty(), doubts.is_empty()) {
        (false, _) => {
            let named = if users.len() > 8 {
                format!("{} and {} more", users[..8].join(", "), users.len() - 8)
            } else {
                users.join(", ")
            };
            let share = if listed > 0 && !outside.is_empty() {
                format!(" {} of these {} not in the plan.", outside.len(), words::agree(outside.len(), "is", "are"))
            } else {
                String::new()
            };
            (LiveState::Confirmed, format!("At {time}, {sources} listed: {named}.{share} {}", doubts.join(" ")))
        }
        (true, false) => (LiveState::Unknown, doubts.join(" ")),
        (true, true) => {
            (LiveState::Clear, format!("At {time}, {sources} listed no user that this plan does not remove first."))
        }
    };
    text += if skipped && state == LiveState::Clear {
        " Kubernetes was not asked: it is not in the inventory file."
    } else {
        ""
    };
    Outcome { live: Live { state, text: text.trim().into() }, users, outside }
}

/// A finding that the plan alone could not raise.
fn raised(subject: ResourceId, address: &str, question: &Question, outcome: &Outcome) -> Finding {
    let users =
        words::count(outcome.users.len(), if matches!(question, Question::VmDisks { .. }) { "disk" } else { "object" });
    let uses = words::agree(outcome.users.len(), "uses", "use");
    let (rule, message, at_apply) = match question {
        Question::VdcContents { .. } => (
            Rule::HiddenCascade,
            format!("{address} is destroyed with {users} still inside."),
            "With delete_recursive they are deleted too. Without it, the delete fails.",
        ),
        Question::VmDisks { .. } => (
            Rule::OutOfBandRemoval,
            format!("{address} is destroyed with {users}, which the plan does not list."),
            "A disk that state does not know is not detached first, so it can be deleted with the machine.",
        ),
        Question::GoogleDiskUsers { .. } => (
            Rule::DeleteInUse,
            format!("{address} is destroyed while {users} still {uses} it."),
            "The provider silently detaches the disk from every user, then deletes it.",
        ),
        _ => (
            Rule::DeleteInUse,
            format!("{address} is destroyed while {users} still {uses} it."),
            "The platform refuses to delete an object that is attached, and what only points at it breaks.",
        ),
    };
    Finding {
        at_apply: at_apply.into(),
        fix: "Move or remove those first, and plan again.".into(),
        fingerprint: fingerprint([rule.name(), address].into_iter().chain(outcome.users.iter().map(String::as_str))),
        ..Finding::new(rule, Severity::Critical, subject, address, message)
    }
}
