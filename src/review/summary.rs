//! The few sentences under the verdict: the worst findings, and then what else the apply does.

use super::{PlanReview, Topic};
use crate::catalog::Severity;
use crate::plan::ResourceId;
use crate::words::{Message, message};
use rustc_hash::FxHashSet;

const MOST_LINES: usize = 5;

pub struct SummaryLine {
    pub message: Message,
    /// The change to look at first.
    pub subject: ResourceId,
    /// The position of the finding that it tells of.
    pub finding: Option<usize>,
}

impl PlanReview {
    pub fn summary(&self) -> Vec<SummaryLine> {
        let mut lines = self.finding_lines();
        // What is removed is named however many findings there are.
        let has_removals = self.listed.iter().any(|listed| listed.topic == Topic::Removed);
        lines.truncate(MOST_LINES - usize::from(has_removals));
        let has_findings = !lines.is_empty();
        let listed = self.listed.iter().filter(|listed| !has_findings || listed.topic < Topic::Updated);
        lines.extend(listed.map(|listed| SummaryLine {
            message: listed.message.clone(),
            subject: listed.subject,
            finding: None,
        }));
        lines.truncate(MOST_LINES);
        lines
    }

    /// One for each change with a warning or worse that counts, and for alike changes one in all.
    fn finding_lines(&self) -> Vec<SummaryLine> {
        let mut told = FxHashSet::default();
        let line = |group: Vec<usize>| {
            let (&position, alike) = group.split_first()?;
            let finding = &self.findings[position];
            let more = (!alike.is_empty()).then(|| message![" And ", alike.len(), " more like it."]);
            (finding.weight() > Some(Severity::Note) && told.insert(finding.subject)).then(|| SummaryLine {
                message: message![&finding.message, more],
                subject: finding.subject,
                finding: Some(position),
            })
        };
        self.finding_groups().into_iter().filter_map(line).take(MOST_LINES).collect()
    }
}
